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

/** While signals are not caught, they end the process at once. */
export type CatchSignals = (areCaught: boolean) => void;

/** Turns the signals and stray errors that would end the process into an abort, so that `work` can clean up first. */
export async function interruptible<T>(
  work: (signal: AbortSignal, catchSignals: CatchSignals) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const abort = (signal: (typeof SIGNALS)[number]): void => controller.abort(new Interruption(signal));
  const fail = (error: unknown): void => controller.abort(strayError(error));
  const catchSignals: CatchSignals = (areCaught) => {
    for (const signal of SIGNALS) process[areCaught ? "on" : "off"](signal, abort);
  };
  catchSignals(true);
  process.on("uncaughtException", fail);
  try {
    return await work(controller.signal, catchSignals);
  } catch (error) {
    // Ctrl-C also reaches the bundler's process, whose failure is then only a symptom.
    throw controller.signal.aborted ? controller.signal.reason : error;
  } finally {
    catchSignals(false);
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
