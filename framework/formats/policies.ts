import { type Fault, SumidaError } from "../support/errors.js";
import type { CodecContext, Policy } from "./format.js";

/** Applies a policy that keeps the record or fails the run. It returns only if the fault is tolerated. */
export function tolerate(policy: Exclude<Policy, "reject">, describe: () => Fault, context: CodecContext): void {
  if (policy === "error") throw new SumidaError(describe());
  if (policy === "report") context.warn(describe);
}

export const isTolerant = (policy: Policy): policy is "report" | "ignore" => policy === "report" || policy === "ignore";
