import type { Value } from "../../../model/value-types.js";
import { spellingFor } from "../../values/spelling-for.js";
import type { TextColumn, TextSettings } from "../settings.js";

/** What a reader gets for a value that was written in some field. `undefined` if that is malformed. */
export type AsWritten = (value: Value) => Value | null | undefined;

/** A pattern rounds a number, and leaves parts out of a time. */
export function asWrittenIn({ type, values }: TextColumn, settings: TextSettings, timeZone: string): AsWritten {
  const { parse, spell } = spellingFor(type, values, settings.valueDialect, timeZone);
  return (value) => parse(spell(value));
}
