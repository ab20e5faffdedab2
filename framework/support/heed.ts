import { setImmediate } from "node:timers/promises";

/**
 * Throws if the signal is aborted, after a turn of the event loop. Only in such a turn is a signal or a timer heard, or
 * a promise that was left to fail noticed, and calls of the local disk never give one.
 */
export async function heed(signal: AbortSignal): Promise<void> {
  await setImmediate();
  signal.throwIfAborted();
}
