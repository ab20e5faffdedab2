import { expecting, type OptionRules } from "../../support/options.js";

/** How hard a remote store is tried. Times are in seconds. */
export interface RemoteOptions {
  /** How often a failed request is sent again. */
  readonly retries: number;
  /** The longest wait before the first retry. It doubles with each. */
  readonly retryDelay: number;
  /** No retry starts later than this after a request's first try. */
  readonly retryTime: number;
  /** A try is given up when no byte has moved for this long. */
  readonly timeout: number;
  /** The most requests that one thread has in flight to one store. */
  readonly concurrency: number;
}

const DEFAULTS: RemoteOptions = { retries: 10, retryDelay: 0.1, retryTime: 180, timeout: 30, concurrency: 16 };

const DAY = 86_400;

const aCountFrom = (least: number) =>
  expecting(`a whole number, ${least} or more`, (value) => Number.isSafeInteger(value) && (value as number) >= least);
const someSeconds = expecting(
  `a number of seconds, above 0 and up to ${DAY}`,
  (value) => typeof value === "number" && value > 0 && value <= DAY,
);

export const AN_ENDPOINT = "an http: or https: URL with no user or query";

export function isEndpoint(value: unknown): boolean {
  if (typeof value !== "string" || !URL.canParse(value)) return false;
  const { protocol, username, password, search } = new URL(value);
  return /^https?:$/.test(protocol) && !username && !password && !search;
}

/** Every remote driver takes these beside its own. */
export const REMOTE_OPTIONS: OptionRules = {
  retries: aCountFrom(0),
  retryDelay: someSeconds,
  retryTime: someSeconds,
  timeout: someSeconds,
  concurrency: aCountFrom(1),
};

export function remoteOptionsOf(given: Partial<RemoteOptions>): RemoteOptions {
  const option = (name: keyof RemoteOptions): number => given[name] ?? DEFAULTS[name];
  return {
    retries: option("retries"),
    retryDelay: option("retryDelay"),
    retryTime: option("retryTime"),
    timeout: option("timeout"),
    concurrency: option("concurrency"),
  };
}
