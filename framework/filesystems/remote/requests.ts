import pLimit, { type LimitFunction } from "p-limit";
import { SumidaError } from "../../support/errors.js";
import { storageError } from "../filesystem.js";
import { type RemoteOptions, remoteOptionsOf } from "./options.js";
import { Setback, setbackOf } from "./setbacks.js";
import { watchdog } from "./watchdog.js";

const LONGEST_DELAY = 15;
/** For a store that has never answered: it is tried this often, and not once this many seconds have passed. */
const FIRST_CONTACT = { retries: 2, retryTime: 3 };

/** One try of a request. */
export interface Attempt {
  /** Aborted when the try fails or is given up. The loop goes on without waiting for an action that ignores it. */
  readonly signal: AbortSignal;
  /** Whether there was an earlier try, on which the server may have acted though its answer was lost. */
  readonly isRepeat: boolean;
  /** Says that bytes are moving, which puts off the timeout. */
  progress(this: void): void;
  /** Says that something was gained that no later try has to redo, so the retries are counted afresh. */
  advance(this: void): void;
}

export interface RequestOptions {
  /** Gives the request up, with the signal's reason as its error. */
  readonly signal?: AbortSignal;
  /** Multiplies the timeout, for a request on which the server works in silence. */
  readonly patience?: number;
}

/** Time in seconds, and chance. */
export interface Clock {
  now(): number;
  sleep(seconds: number, signal?: AbortSignal): Promise<void>;
  random(): number;
}

const REAL_CLOCK: Clock = {
  now: () => performance.now() / 1000,
  sleep: (seconds, signal) =>
    process.getBuiltinModule("node:timers/promises").setTimeout(seconds * 1000, undefined, { signal }),
  random: Math.random,
};

/** All that one thread asks of one remote store goes through here, to be bounded, timed and retried. */
export class Requests {
  readonly options: RemoteOptions;
  private readonly limit: LimitFunction;
  private hasBeenAnswered = false;

  constructor(
    options: Partial<RemoteOptions>,
    private readonly clock = REAL_CLOCK,
  ) {
    this.options = remoteOptionsOf(options);
    this.limit = pLimit(this.options.concurrency);
  }

  /**
   * Runs `action` until it gives a result, or throws something other than a `Setback` or a network error. So it must be
   * safe to repeat. `what` follows "cannot" in the error, as in `read s3://bucket/a.csv`.
   *
   * A try holds one of the `concurrency` places. It may make several calls in turn, but must never wait for another
   * `send`, or for its caller: with all places taken, that would wait for ever.
   */
  async send<T>(what: string, action: (attempt: Attempt) => Promise<T>, options: RequestOptions = {}): Promise<T> {
    const { clock } = this;
    let failures = 0;
    let since: number | undefined;
    const advance = (): void => {
      this.hasBeenAnswered = true;
      failures = 0;
      since = clock.now();
    };
    for (let isRepeat = false; ; isRepeat = true) {
      try {
        const result = await this.limit(() => {
          since ??= clock.now();
          return this.tryOnce(action, { isRepeat, advance }, options);
        });
        this.hasBeenAnswered = true;
        return result;
      } catch (error) {
        options.signal?.throwIfAborted();
        this.hasBeenAnswered ||= error instanceof SumidaError;
        const setback = setbackOf(error);
        if (!setback) throw error;
        const spent = clock.now() - (since as number);
        const delay = this.delayAfter(++failures);
        if (!this.mayRetry(setback, failures, spent + delay)) throw gaveUp(what, setback, failures, spent);
        await clock.sleep(delay, options.signal);
      }
    }
  }

  /** Between half of the doubled delay and all of it, so that workers that failed together do not retry together. */
  private delayAfter(failures: number): number {
    const { retryDelay } = this.options;
    const longest = Math.min(retryDelay * 2 ** (failures - 1), Math.max(retryDelay, LONGEST_DELAY));
    return (longest * (1 + this.clock.random())) / 2;
  }

  private mayRetry({ kind }: Setback, failures: number, seconds: number): boolean {
    const bounds = kind === "unreachable" && !this.hasBeenAnswered ? [this.options, FIRST_CONTACT] : [this.options];
    return kind !== "lasting" && bounds.every(({ retries, retryTime }) => failures <= retries && seconds <= retryTime);
  }

  private async tryOnce<T>(
    action: (attempt: Attempt) => Promise<T>,
    history: Pick<Attempt, "isRepeat" | "advance">,
    { signal, patience = 1 }: RequestOptions,
  ): Promise<T> {
    signal?.throwIfAborted();
    const controller = new AbortController();
    const seconds = this.options.timeout * patience;
    let giveUp!: (reason: unknown) => void;
    const cancel = (): void => giveUp(signal?.reason);
    const { feed, stop } = watchdog(seconds, () => giveUp(new Setback(`the server was silent for ${seconds} s`)));
    signal?.addEventListener("abort", cancel);
    try {
      return await new Promise<T>((resolve, reject) => {
        giveUp = reject;
        action({ ...history, signal: controller.signal, progress: feed }).then(resolve, reject);
      });
    } catch (error) {
      controller.abort(error);
      throw error;
    } finally {
      stop();
      signal?.removeEventListener("abort", cancel);
    }
  }
}

function gaveUp(what: string, setback: Setback, tries: number, seconds: number): Error {
  const effort = `${tries} ${tries === 1 ? "try" : "tries"} in ${seconds.toFixed(1)} s`;
  const usualRemedy =
    setback.kind === "unreachable"
      ? "Check the address, the network and that the server is up."
      : "Run again when the store is well, or raise the data source's options retries and timeout.";
  return storageError("storage", `cannot ${what}: ${setback.message}; gave up after ${effort}`, {
    remedy: setback.remedy ?? usualRemedy,
  });
}
