import { apply } from "../../../framework/directio/transaction/apply.js";
import { clear } from "../../../framework/directio/transaction/clear.js";
import { repair } from "../../../framework/directio/transaction/repair.js";
import { SumidaError } from "../../../framework/support/errors.js";
import { oneLine, plural } from "../../../framework/support/wording.js";
import { type Found, refusal } from "./finding.js";

export async function applyTransaction({ transaction, seenAt }: Found, isForced: boolean): Promise<string> {
  const state = await transaction.state();
  const decision = await transaction.decision();
  if (state !== "lost" && decision?.verdict !== "commit") {
    const problem = `${transaction.description} was not committed, so there is nothing to apply`;
    const remedy = `To drop it, run: ${transaction.command("abort", seenAt)}`;
    throw refusal({ code: "not-committed", problem, remedy });
  }
  if (isForced && state === "committed" && decision?.verdict === "commit") {
    const lost = await apply(transaction, decision, { passesLost: true });
    await clear(transaction, { isDecided: true });
    if (lost.length > 0) return describeLoss(transaction.description, lost);
  } else {
    await repair(transaction, state, seenAt);
  }
  return `Finished ${transaction.description}.`;
}

const describeLoss = (description: string, lost: readonly string[]): string =>
  [
    `Ended ${description} without ${plural(lost.length, "file")}:`,
    ...lost.map((file) => `  ${oneLine(file)}`),
    "Its other files are published. Its deletions and triggers are dropped, and --resume runs the jobflow again.",
    "First see that the inputs are as they were, also any that an output replaces, and remove what it archived.",
  ].join("\n");

export async function abortTransaction({ transaction, seenAt }: Found, isForced: boolean): Promise<string> {
  const state = await transaction.state();
  if (!isForced && transaction.liveness === "alive") {
    const remedy = "Stop that process, which then cleans up after itself, or add --force.";
    throw new SumidaError({ code: "busy", problem: `${transaction.description} is still running`, remedy });
  }
  // Its owner may commit at any moment, and only the decision record settles which of us came first.
  const decision = await (state === "undecided" ? transaction.decide({ verdict: "abort" }) : transaction.decision());
  const isHalfDone = state !== "ended" && decision?.verdict === "commit";
  if (isHalfDone && !isForced) {
    throw refusal({
      code: "already-committed",
      problem: `${transaction.description} was committed, and may be partly published`,
      remedy: `To leave its files as they are, add --force. To finish it, run: ${transaction.command("apply", seenAt)}`,
    });
  }
  // A store that replaces a file in two steps puts the old one back.
  for (const { site, path, handle } of isHalfDone ? decision.publish : []) {
    await transaction.fileSystemOf(site).discard({ target: path, handle });
  }
  await (isForced ? clear(transaction, { isDecided: true }) : repair(transaction, state, seenAt));
  if (state === "ended") return `Removed what was left of ${transaction.description}, which had ended.`;
  return `Aborted ${transaction.description}.${isHalfDone ? " What it had published stays, so run its batch again." : ""}`;
}
