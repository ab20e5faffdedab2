import type { BatchDefinition } from "../dsl/batch.js";
import type { GivenArguments } from "./arguments.js";

export const HIDDEN = "***";

/** Narrower than for a store's options, since a batch's `key` or `pass` is mostly business data. */
const SECRET_NAME = /passw(or)?d|passphrase|secret(?!ar)|token(?!i[sz])|credential|(api|access|private)[-_.]?key/i;
/** People leave `@` and `/` in it unescaped. Only digits before a `/` are a port. */
const URL_PASSWORD = /(:\/\/[^\s/:@[]*:)(?:[^\s/]+|(?!\d+\/)[^\s"]{1,256})@/g;
/** To hide anything shorter wherever it occurs would garble the messages, and show what it is. */
const SHORTEST_SOUGHT = 4;
/** What follows a text that a message has cut short. */
const CUT = /(?=["'`]\.\.\. )/;
/** These hold only Sumida's own words, which a secret such as `2027` must not spoil. */
const OWN_KEYS = new Set(["code", "kind", "status", "startedAt"]);

/** A text argument is a secret if its declaration says so or, where that is silent, if its name does. */
export const isSecret = (batch: BatchDefinition, name: string): boolean =>
  (Object.hasOwn(batch.args, name) ? batch.args[name].reading.isSecret : undefined) ?? SECRET_NAME.test(name);

export type Mask = (text: string) => string;

export const hideUrlPasswords: Mask = (text) => text.replace(URL_PASSWORD, `$1${HIDDEN}@`);

/** Hides the secret arguments in any text, such as what a command prints. */
export function maskFor(batch: BatchDefinition, given: GivenArguments): Mask {
  const defaults = Object.entries(batch.args).map(([name, { whenAbsent }]) => [name, whenAbsent?.value] as const);
  const secrets = [...given, ...defaults]
    .flatMap(([name, value]) => (isSecret(batch, name) && typeof value === "string" ? [value] : []))
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1), ...value.split(/\r?\n/)])
    .filter((value) => value.length >= SHORTEST_SOUGHT)
    .sort((a, b) => b.length - a.length);
  return (text) => hideUrlPasswords(secrets.reduce(hide, text));
}

function hide(text: string, secret: string): string {
  const pieces = text.replaceAll(secret, HIDDEN).split(CUT);
  return pieces.map((piece, index) => (index < pieces.length - 1 ? hideStart(piece, secret) : piece)).join("");
}

/** For a text that may end partway through the secret. */
function hideStart(text: string, secret: string): string {
  const head = secret.slice(0, SHORTEST_SOUGHT);
  for (let at = text.indexOf(head, text.length - secret.length); at >= 0; at = text.indexOf(head, at + 1)) {
    if (secret.startsWith(text.slice(at))) return text.slice(0, at) + HIDDEN;
  }
  return text;
}

/** A copy of plain data with all its text masked. */
export function maskAll<T>(data: T, mask: Mask): T {
  const masked = (key: string, value: unknown): unknown =>
    typeof value === "string" && !OWN_KEYS.has(key) ? mask(value) : value;
  return JSON.parse(JSON.stringify(data, masked)) as T;
}
