import { faultOf, formatFault } from "../../support/errors.js";
import { forgetLauncher } from "../locks/presence.js";
import { CODES } from "../logs/codes.js";
import type { Log } from "../logs/log.js";
import type { Retention } from "../settings.js";
import type { RunRecord } from "./record.js";
import { type RecordName, type RecordStore, runIdAt } from "./store.js";

const DAY = 24 * 60 * 60 * 1000;

/** Removes a batch's old records, except those that a resumption would still need. A failure is only a warning. */
export async function prune(store: RecordStore, batch: string, retention: Retention, log: Log): Promise<void> {
  try {
    const names = store.list(batch);
    const oldest = runIdAt(Math.max(0, Date.now() - retention.keepDays * DAY));
    const expired = names.slice(retention.keepRuns).filter(({ id }) => retention.keepDays === 0 || id < oldest);
    const isOpen = async (name: RecordName, stored: RunRecord): Promise<boolean> =>
      canBeResumed(store, await store.withTrueStatus(stored), laterThan(name, names));
    let openBackfills: Set<string | undefined> | undefined;
    // From the oldest on. What came after an open run with its arguments tells what has been mended since.
    const openKeys = new Set<string>();
    for (const name of expired.reverse()) {
      const { record, damage } = store.read(name);
      if (record && (await isOpen(name, record))) openKeys.add(name.key);
      if (openKeys.has(name.key)) continue;
      if (record?.backfill !== undefined) {
        openBackfills ??= await backfillsWhere(isOpen, store, names);
        if (openBackfills.has(record.backfill)) continue;
      }
      if (damage)
        log.write(CODES.damagedRecord, formatFault({ ...damage, remedy: "It is old, and is being removed." }));
      store.remove(name);
      if (record?.status === "running") forgetLauncher(store.stateFolder, record.launcher);
    }
  } catch (error) {
    log.write(CODES.cannotWrite, formatFault(faultOf(error)));
  }
}

/** A backfill that is resumed would run again any round whose record had gone. */
async function backfillsWhere(
  isOpen: (name: RecordName, record: RunRecord) => Promise<boolean>,
  store: RecordStore,
  names: readonly RecordName[],
): Promise<Set<string | undefined>> {
  const backfills = new Set<string | undefined>();
  for (const name of names) {
    const { record } = store.read(name);
    if (record && (await isOpen(name, record))) backfills.add(record.backfill);
  }
  return backfills;
}

function* laterThan(name: RecordName, names: readonly RecordName[]): Generator<RecordName> {
  for (const other of names) if (other.key === name.key && other.id > name.id) yield other;
}

function canBeResumed(store: RecordStore, record: RunRecord, later: Iterable<RecordName>): boolean {
  if (record.status === "running") return true;
  if (record.status === "succeeded" || record.phase !== undefined) return false;
  // A later run takes over each jobflow that it was asked for, unless a lock held it up.
  const untold = new Set(record.jobflows.map(({ id }) => id));
  for (const name of later) {
    const { record: successor } = store.read(name);
    if (!successor || successor.phase !== undefined || successor.jobflows.some(({ heldBy }) => heldBy)) continue;
    for (const { id } of successor.jobflows) untold.delete(id);
    if (untold.size === 0) return false;
  }
  return true;
}
