import { RequestError } from "../../support/errors.js";
import { argumentsKey } from "../argument-values.js";
import type { PreparedBatch } from "../prepare.js";
import { type History, historyOf, latestBackfill } from "../records/history.js";
import { type Overwrite, overwritesIn } from "../records/overwrites.js";
import type { RecordStore } from "../records/store.js";
import type { LaunchRequest } from "./context.js";
import { isComplete, startingPoints } from "./resumption.js";
import { selectedJobflows } from "./selection.js";

export interface Resumed extends History {
  /** By receipt. */
  readonly overwrites: ReadonlyMap<string, Overwrite>;
}

export interface PlannedRound {
  readonly batch: PreparedBatch;
  readonly history?: Resumed;
}

export interface Plan {
  /** Those that are still to be run. */
  readonly rounds: readonly PlannedRound[];
  /** The backfill that is being resumed. */
  readonly backfill?: string;
}

/** Finds where each round of a launch was left, if it is to be resumed. It changes nothing. */
export async function planRounds(
  batches: readonly PreparedBatch[],
  request: LaunchRequest,
  store: RecordStore,
): Promise<Plan> {
  const afresh = { rounds: batches.map((batch) => ({ batch })) };
  if (!request.resume) return afresh;
  const keys = batches.map(argumentsKey);
  const names = store.list(batches[0].id);
  const backfill = request.table && latestBackfill(store, names, request.table, new Set(keys));
  if (request.table && backfill === undefined) return afresh;

  const overwrites = overwritesIn(store, names);
  const rounds: PlannedRound[] = [];
  for (const [index, batch] of batches.entries()) {
    const own = names.filter(({ id, key }) => key === keys[index] && id >= (backfill ?? ""));
    const wanted = selectedJobflows(batch, request).map(({ graph }) => graph.id);
    const history = await historyOf(store, own, wanted);
    if (!history || !isComplete(history, startingPoints(batch, request, history, store)))
      rounds.push({ batch, history: history && { ...history, overwrites } });
  }
  if (rounds.length > 0) return { rounds, backfill };
  const problem = `there is nothing to resume: the latest ${request.table ? "backfill" : "run"} with these arguments succeeded`;
  throw new RequestError([{ code: "nothing-to-resume", problem, remedy: "To run it again, leave out --resume." }]);
}
