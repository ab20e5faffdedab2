import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { repairJobflow } from "../../engines/jobflow-files.js";
import { list } from "../../support/wording.js";
import { CODES } from "../logs/codes.js";
import type { Log } from "../logs/log.js";
import { PHASES } from "../phases/phases.js";
import type { PreparedBatch } from "../prepare.js";
import type { History } from "../records/history.js";
import { isFinished, type JobflowRecord, type Progress } from "../records/record.js";
import type { RecordStore } from "../records/store.js";
import type { LaunchRequest } from "./context.js";
import { directPrerequisites } from "./order.js";
import { selectedJobflows } from "./selection.js";

const THROUGH_MAIN = PHASES.slice(1, PHASES.indexOf("main") + 1);

/** Where each jobflow stands as a run starts: at its beginning, or where `history` left it. */
export function startingPoints(
  batch: PreparedBatch,
  request: LaunchRequest,
  history: History | undefined,
  store: RecordStore,
): JobflowRecord[] {
  const prerequisites = directPrerequisites(batch.jobflows);
  return selectedJobflows(batch, request).map(({ graph: { id, commands } }) => {
    const earlier = history?.jobflows.get(id);
    const progress = progressOf(earlier, store);
    const isThrough = progress.committed && commands.every(({ phase }) => progress.done.includes(phase));
    const isPassed = isThrough || (earlier !== undefined && isFinished(earlier));
    const status = request.skipFlows.includes(id) ? "skipped" : isPassed ? "passed" : "pending";
    return { id, after: prerequisites.get(id) ?? [], status, ...progress, phases: [], warnings: [] };
  });
}

/** The receipt's name is handed on, so that a commit is seen however late someone finishes it. */
function progressOf(earlier: JobflowRecord | undefined, store: RecordStore): Progress {
  if (!earlier) return { receipt: `${randomUUID()}.committed`, committed: false, done: [], needsFinalize: false };
  const { executionId, receipt, needsFinalize } = earlier;
  const committed = earlier.committed || store.hasReceipt(receipt);
  const done = committed ? [...new Set([...THROUGH_MAIN, ...earlier.done])] : [];
  return { executionId, receipt, committed, done, needsFinalize };
}

/** Finishes or aborts the commits that a killed or failed run left half done, so that the receipts tell the truth. */
export async function settleCommits(batch: PreparedBatch, history: History, log: Log): Promise<void> {
  for (const jobflow of batch.jobflows) {
    const earlier = history.jobflows.get(jobflow.graph.id);
    if (!earlier || earlier.committed || isFinished(earlier)) continue;
    await repairJobflow(jobflow, (message) => log.write(CODES.report.warn, `commit: ${message}`));
  }
}

export const isComplete = ({ latest }: History, jobflows: readonly JobflowRecord[]): boolean =>
  latest.status === "succeeded" && jobflows.every(isFinished);

export function describeResumption({ latest }: History, jobflows: readonly JobflowRecord[]): string {
  const passed = jobflows.filter(({ status }) => status === "passed").map(({ id }) => id);
  return `Resuming the run ${latest.id}${passed.length > 0 ? `, passing over ${list(passed)}` : ""}.`;
}

export const describeFreshStart = ({ stateFolder }: RecordStore): string =>
  `No earlier run in ${resolve(stateFolder)} has these arguments, so this one starts afresh.`;
