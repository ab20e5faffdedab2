import { constants } from "node:os";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export class Interruption extends Error {
  /** As a shell reports a process that the signal ended. */
  readonly status: number;

  constructor(signal: (typeof SIGNALS)[number]) {
    super(`Interrupted by ${signal}. The jobflow that was running published nothing.`);
    this.status = 128 + constants.signals[signal];
  }
}

/** Turns the signals that would end the process into an abort, so that `work` can clean up first. */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abort = (signal: (typeof SIGNALS)[number]): void => controller.abort(new Interruption(signal));
  for (const signal of SIGNALS) process.on(signal, abort);
  try {
    return await work(controller.signal);
  } catch (error) {
    // Ctrl-C also reaches the bundler's process, whose failure is then only a symptom.
    throw controller.signal.aborted ? controller.signal.reason : error;
  } finally {
    for (const signal of SIGNALS) process.off(signal, abort);
  }
}
