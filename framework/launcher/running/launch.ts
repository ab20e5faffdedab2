import { plural, quote } from "../../support/wording.js";
import { EXIT, worstStatus } from "../exit-status.js";
import { Locks } from "../locks/locks.js";
import { type Launcher, Presence } from "../locks/presence.js";
import { launchLocks } from "../locks/scopes.js";
import { CODES } from "../logs/codes.js";
import type { Log } from "../logs/log.js";
import { Pools } from "../phases/pools.js";
import type { PreparedBatch } from "../prepare.js";
import { prune } from "../records/prune.js";
import { nextRunId, RecordStore } from "../records/store.js";
import { maskFor } from "../secrets.js";
import type { Launch } from "./context.js";
import { type Plan, planRounds } from "./plan.js";
import { settleCommits } from "./resumption.js";
import { runRound } from "./round.js";

/**
 * Runs a batch under its locks, once for each set of arguments, and gives the exit status. The failure of a run is
 * told to the log. It throws for what keeps a run from starting.
 */
export async function launchBatch(batches: readonly PreparedBatch[], launch: Launch): Promise<number> {
  const { settings, request, log } = launch;
  const [{ id }] = batches;
  const presence = await Presence.announce(settings.stateFolder);
  try {
    const locks = new Locks(settings.stateFolder, presence.launcher, id);
    const release = await locks.take(
      batches.flatMap((batch) => launchLocks(settings.lockScope, batch, request.resume)),
    );
    try {
      const store = new RecordStore(settings.stateFolder);
      const status = await runRounds(batches, launch, { store, locks, launcher: presence.launcher });
      await prune(store, id, settings.records, log);
      if (status !== EXIT.done) sayHowToResume(batches[0], launch);
      return status;
    } finally {
      release();
    }
  } finally {
    presence.withdraw();
  }
}

async function runRounds(
  batches: readonly PreparedBatch[],
  launch: Launch,
  shared: { store: RecordStore; locks: Locks; launcher: Launcher },
): Promise<number> {
  const { request, settings, signals, log } = launch;
  const pools = new Pools(settings.pools);
  warnOfUnknownPools(batches, pools, log);
  const plan = await planRounds(batches, request, shared.store);
  let { backfill } = plan;
  if (request.resume && request.table) log.write(CODES.resuming, describeResumedBackfill(plan, batches.length));
  let runId = shared.store.list(batches[0].id).at(0)?.id;
  const statuses: number[] = [];
  const failed: number[] = [];
  for (const { batch, history } of plan.rounds) {
    if (history) await settleCommits(batch, history, log);
    runId = nextRunId(runId);
    if (request.table) backfill ??= runId;
    const number = batches.indexOf(batch) + 1;
    const place = request.table ? `Round ${number} of ${batches.length}` : undefined;
    const status = await runRound({ ...launch, ...shared, pools, batch, history, runId, backfill, place });
    statuses.push(status);
    if (status !== EXIT.done) failed.push(number);
    if (signals.stop.aborted || (status !== EXIT.done && !request.keepGoing)) break;
  }
  if (request.table && failed.length > 0) {
    const left = plan.rounds.length - statuses.length;
    const notRun = left > 0 ? `; ${plural(left, "round")} did not run` : "";
    log.write(CODES.failedRounds, `the backfill failed in round ${failed.join(", ")} of ${batches.length}${notRun}.`);
  }
  return worstStatus(statuses);
}

function describeResumedBackfill({ backfill, rounds }: Plan, all: number): string {
  if (backfill === undefined) return "No earlier backfill has this table, so this one starts afresh.";
  return `Resuming the backfill that began with the run ${backfill}, passing over ${plural(all - rounds.length, "round")}.`;
}

export function warnOfUnknownPools(batches: readonly PreparedBatch[], pools: Pools, log: Log): void {
  const commands = batches.flatMap(({ jobflows }) => jobflows.flatMap(({ graph }) => graph.commands));
  for (const pool of new Set(commands.map((command) => command.pool))) {
    if (pool === undefined || pools.has(pool)) continue;
    log.write(
      CODES.unknownPool,
      `the configuration gives the pool ${quote(pool)} no size, so the default pool serves.`,
    );
  }
}

function sayHowToResume(batch: PreparedBatch, { caller, log }: Launch): void {
  const command = caller.resumeCommand(batch, maskFor(batch.definition, batch.given));
  if (command !== undefined) log.write(CODES.howToResume, `To resume: ${command}`);
}
