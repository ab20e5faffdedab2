// A prepared batch's arguments, as locks, records and people see them.
import { digestOf } from "./digest.js";
import type { PreparedBatch } from "./prepare.js";
import { HIDDEN, isSecret, maskFor } from "./secrets.js";

const LONGEST_SHOWN = 200;

/** As they were typed, but with secrets hidden and long text cut. A file argument is its path. */
export function shownArguments({ definition, given }: PreparedBatch): Record<string, string> {
  const shorten = (text: string): string => (text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}...` : text);
  const mask = maskFor(definition, given);
  return Object.fromEntries(
    given.map(([name, text]) => [name, isSecret(definition, name) ? HIDDEN : shorten(mask(text))]),
  );
}

/** One spelling for each value, so that 2024/4/1 is 2024-04-01, and to give a default is to leave it out. */
export function canonicalValue({ definition, given }: PreparedBatch, name: string): string | undefined {
  const { reading, whenAbsent } = definition.args[name];
  const text = given.find((pair) => pair[0] === name)?.[1];
  return spell(text === undefined ? whenAbsent?.value : reading.parse(text));
}

/** Equal for runs that do the same work, one of which can so resume the other. */
export function argumentsKey(batch: PreparedBatch): string {
  const chosen = Object.entries(batch.definition.args)
    .filter(([name]) => !isSecret(batch.definition, name))
    .filter(([name, { whenAbsent }]) => canonicalValue(batch, name) !== spell(whenAbsent?.value))
    .map(([name]) => name);
  return digestOf(chosen.sort().map((name) => [name, canonicalValue(batch, name)]));
}

/** Changes when the text of a file argument does. */
export function filesDigest({ definition, application }: PreparedBatch): string {
  const names = Object.keys(application.args).filter((name) => definition.args[name].reading.isFile);
  return digestOf(names.sort().map((name) => [name, application.args[name]]));
}

const spell = (value: unknown): string | undefined => (value as { toString(): string } | undefined)?.toString();
