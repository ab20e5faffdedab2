import { RequestError, SumidaError } from "../../support/errors.js";
import { describeOwner } from "../../support/owner.js";
import { displayPath } from "../../support/source-site.js";
import { livenessOfLauncher } from "../locks/presence.js";
import { isFinished, type JobflowRecord, type RunRecord, type TableDigests } from "./record.js";
import type { RecordName, RecordStore } from "./store.js";

/** Where earlier runs with the same arguments left off. */
export interface History {
  readonly latest: RunRecord;
  /** By id, each from the latest run that was asked for it. */
  readonly jobflows: ReadonlyMap<string, JobflowRecord>;
}

/** `names` are the records that count, the latest first. It reads only as many as it needs. */
export async function historyOf(
  store: RecordStore,
  names: readonly RecordName[],
  wanted: readonly string[],
): Promise<History | undefined> {
  let latest: RunRecord | undefined;
  const jobflows = new Map<string, JobflowRecord>();
  for (const name of names) {
    if (jobflows.size === wanted.length) break;
    const record = readable(store, name);
    const news = record.jobflows.filter(({ id }) => wanted.includes(id) && !jobflows.has(id));
    if (record.phase !== undefined || news.length === 0) continue;
    await refuseIfLive(store, record);
    latest ??= record;
    const holders = holdersOf(store, record, names);
    for (const holder of holders) await refuseIfLive(store, holder);
    const theirs = holders.flatMap((holder) => holder.jobflows);
    for (const own of news) {
      const inItsPlace = theirs.filter(({ id }) => id === own.id && own.phases.length === 0 && !isFinished(own));
      jobflows.set(own.id, inItsPlace.find(({ heldBy }) => heldBy === undefined) ?? own);
    }
  }
  return latest && { latest, jobflows };
}

/** The runs of the same work that held a lock which this one wanted. What it never began, they may have done. */
function holdersOf(store: RecordStore, { jobflows }: RunRecord, names: readonly RecordName[]): RunRecord[] {
  const tokens = new Set(jobflows.flatMap(({ heldBy }) => heldBy ?? []));
  if (tokens.size === 0) return [];
  return names.flatMap((name) => store.read(name).record ?? []).filter(({ launcher }) => tokens.has(launcher.token));
}

/** The table's latest backfill. What ran before it, such as each night's own run, does not count. */
export function latestBackfill(
  store: RecordStore,
  names: readonly RecordName[],
  { place, rounds }: TableDigests,
  roundKeys: ReadonlySet<string>,
): string | undefined {
  for (const name of names) {
    const record = roundKeys.has(name.key) ? readable(store, name) : store.read(name).record;
    if (record?.table?.place === place || record?.table?.rounds === rounds) return record.backfill;
  }
  return undefined;
}

/**
 * For each jobflow that a run found committed, the earlier run that ran its graph, if that is still on record. A
 * receipt's name is handed on from run to run, so it tells which runs continue each other.
 */
export function committersOf(store: RecordStore, name: RecordName, record: RunRecord): Map<string, RunRecord> {
  const ranGraph = ({ phases }: JobflowRecord): boolean => phases.some(({ phase }) => phase === "main");
  const sought = new Set(
    record.jobflows.filter((one) => one.committed && !ranGraph(one)).map(({ receipt }) => receipt),
  );
  const committers = new Map<string, RunRecord>();
  for (const other of store.list(name.batch).filter(({ id, key }) => key === name.key && id < name.id)) {
    if (sought.size === 0) break;
    const { record: earlier } = store.read(other);
    if (!earlier) continue;
    for (const jobflow of earlier.jobflows)
      if (ranGraph(jobflow) && sought.delete(jobflow.receipt)) committers.set(jobflow.id, earlier);
  }
  return committers;
}

/** To go on without it could commit a jobflow twice. */
function readable(store: RecordStore, name: RecordName): RunRecord {
  const { record, damage } = store.read(name);
  if (record) return record;
  const remedy =
    "So it cannot be resumed. Leave out --resume, and name the jobflows that are done in -D skipFlows. " +
    "In a backfill, take its round out of the table and run that alone. " +
    `The log ${displayPath(store.pathOf(name, "log"))} tells which.`;
  throw new RequestError([{ ...damage, remedy }]);
}

async function refuseIfLive(store: RecordStore, { id, status, launcher }: RunRecord): Promise<void> {
  if (status !== "running" || (await livenessOfLauncher(store.stateFolder, launcher)) !== "alive") return;
  const problem = `the run ${id} is still going on, in ${describeOwner(launcher.owner)}`;
  throw new SumidaError({ code: "busy", problem, remedy: "Try again when it has ended." });
}
