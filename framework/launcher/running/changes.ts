// What a resumption warns of, because the work that it passes over may no longer fit the work that is left.
import { list, quote } from "../../support/wording.js";
import { filesDigest } from "../argument-values.js";
import { digestOf } from "../digest.js";
import { CODES } from "../logs/codes.js";
import type { Log } from "../logs/log.js";
import type { PreparedBatch } from "../prepare.js";
import type { JobflowRecord, RunRecord } from "../records/record.js";
import type { LaunchRequest } from "./context.js";
import type { Resumed } from "./plan.js";

export function digestsOf(batch: PreparedBatch): RunRecord["digests"] {
  const mounts = batch.application.sources.sources.flatMap(({ mount, location }) =>
    mount === undefined ? [] : [`${mount}=${location}`],
  );
  return { code: batch.buildId, fileArguments: filesDigest(batch), mounts: digestOf(mounts.sort()) };
}

export function warnOfChanges(
  batch: PreparedBatch,
  request: LaunchRequest,
  { latest, overwrites }: Resumed,
  jobflows: readonly JobflowRecord[],
  log: Log,
): void {
  const warn = (message: string): void => log.write(CODES.changed, message);
  const [then, now] = [latest.digests, digestsOf(batch)];
  const changes = [
    then.code !== now.code && `the code of the batch ${quote(batch.id)}`,
    then.fileArguments !== now.fileArguments && "the text of a file argument",
    latest.profile !== request.profile && "the profile",
    (then.mounts ?? now.mounts) !== now.mounts && "a mount",
  ];
  for (const what of changes.filter((change) => change !== false))
    warn(`${what} has changed since that run. What it committed is not made again.`);

  const remade = jobflows.filter((one) => one.status === "pending" && !one.committed).map((one) => one.id);
  for (const { id, after, receipt } of jobflows.filter(({ committed }) => committed)) {
    const missed = after.filter((other) => remade.includes(other));
    if (missed.length > 0) {
      const remedy = "If it needs that work, run it again with --flow.";
      warn(`${quote(id)} has committed ahead of ${list(missed)}, and is not made again. ${remedy}`);
    }
    const overwrite = overwrites.get(receipt);
    if (overwrite) {
      const since = `the run ${overwrite.byRun}, with other arguments, has replaced ${overwrite.file} since ${quote(id)} wrote it`;
      warn(`${since}. What is left to do gets that run's data.`);
    }
  }
}
