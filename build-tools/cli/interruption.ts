import { constants } from "node:os";
import { SumidaError } from "../../framework/support/errors.js";
import { authorLine } from "../../framework/support/source-site.js";
import { showThrown } from "../../framework/support/wording.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export class Interruption extends Error {
  /** As a shell reports a process that the signal ended. */
  readonly status: number;

  constructor(signal: (typeof SIGNALS)[number]) {
    super(`Interrupted by ${signal}. Jobflows that had not finished published nothing.`);
    this.status = 128 + constants.signals[signal];
  }
}

/**
 * Turns stray errors, and from the call of `catchSignals` on also signals, into an abort, so that `work` can clean up.
 * Until then a signal ends the process at once: the author's `describe` runs in this thread, which could not hear one
 * if it were stuck in a loop. So `work` must put nothing on disk before that call.
 */
export async function interruptible<T>(
  work: (signal: AbortSignal, catchSignals: () => void) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const abort = (signal: (typeof SIGNALS)[number]): void => controller.abort(new Interruption(signal));
  const fail = (error: unknown): void => controller.abort(strayError(error));
  const catchSignals = (): void => {
    for (const signal of SIGNALS) process.on(signal, abort);
  };
  process.on("uncaughtException", fail);
  try {
    return await work(controller.signal, catchSignals);
  } catch (error) {
    throw controller.signal.aborted ? controller.signal.reason : error;
  } finally {
    for (const signal of SIGNALS) process.off(signal, abort);
    process.off("uncaughtException", fail);
  }
}

function strayError(error: unknown): SumidaError {
  return new SumidaError({
    code: "stray-error",
    source: authorLine(error),
    problem: `the launcher met an error outside any operator's call: ${showThrown(error)}`,
    remedy: "Look for a timer or a promise that the batch leaves behind.",
  });
}
