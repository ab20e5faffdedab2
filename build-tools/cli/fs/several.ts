import { Interruption } from "../../../framework/launcher/interruption.js";
import { mapAtOnce } from "../../../framework/support/at-once.js";
import { SumidaError } from "../../../framework/support/errors.js";
import { heed } from "../../../framework/support/heed.js";
import { figure, plural } from "../../../framework/support/wording.js";

const AT_ONCE = 8;

/** As `mapAtOnce`, but the first failure also stops the work that is running. */
export async function forSeveral<T>(
  items: readonly T[],
  signal: AbortSignal,
  work: (item: T, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const failure = new AbortController();
  const either = AbortSignal.any([signal, failure.signal]);
  const workOn = (item: T): Promise<void> =>
    heed(either)
      .then(() => work(item, either))
      .catch((error: unknown) => {
        failure.abort(error);
        throw failure.signal.reason;
      });
  await mapAtOnce(items, workOn, AT_ONCE);
}

/** Says how far the work had come when it stopped. `verb` is as in "copied". */
export function withTally(error: unknown, done: number, total: number, verb: string): unknown {
  const tally = `${figure(done)} of ${plural(total, "file")} ${verb}`;
  if (error instanceof Interruption) return endingWith(error, `, with ${tally}.`);
  if (!(error instanceof SumidaError) || total === 1) return error;
  return new SumidaError({ ...error.fault, details: [...(error.fault.details ?? []), tally] }, { cause: error });
}

/** An interruption's own message goes on to speak of jobflows. */
export const endingWith = (interruption: Interruption, ending: string): Interruption =>
  Object.assign(interruption, { message: interruption.message.replace(/[.,].*/s, ending) });
