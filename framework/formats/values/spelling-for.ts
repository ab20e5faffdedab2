import type { ValueType } from "../../model/value-types.js";
import { booleanSpelling } from "./booleans.js";
import { malformed, padded, tooLong } from "./diagnoses.js";
import { plainNumberSpelling, trimmer } from "./numbers.js";
import { impliedSpelling, patternedNumberSpelling } from "./patterned-numbers.js";
import type { Spelling, ValueDialect, ValueOptions } from "./spelling.js";
import { isTimeType, timeSpelling } from "./times.js";

/** In characters. It leaves room for the longest decimal, with a comma after each digit and the longest pattern. */
export const LONGEST_VALUE = 25_000;

const TEXT: Spelling<string> = {
  parse: (text) => text,
  spell: (text) => text,
  diagnose: (text) => malformed(text, "text"),
};

/**
 * For options that `checkValueOptions` has passed. `runZone` is the zone of the run's datetimes: a name, an offset, or
 * `local` for the process's own.
 */
export function spellingFor(type: ValueType, options: ValueOptions, dialect: ValueDialect, runZone: string): Spelling {
  if (type === "text") return TEXT as Spelling;
  const spelling = untrimmedSpelling(type, options, dialect, runZone) as Spelling;
  const isBlankNull = dialect === "legacy-csv" && type !== "boolean";
  const trim = dialect === "sumida" ? (text: string) => text.trim() : isBlankNull ? trimAsJava : (text: string) => text;

  function parse(field: string): ReturnType<Spelling["parse"]> {
    const text = trim(field);
    if (isBlankNull && text === "") return null;
    return text.length > LONGEST_VALUE ? undefined : spelling.parse(text);
  }

  function diagnose(field: string): ReturnType<Spelling["diagnose"]> {
    const text = trim(field);
    if (text.length > LONGEST_VALUE) return tooLong(text, LONGEST_VALUE);
    const isOnlyPadded = dialect === "asakusa" && text !== trimAsJava(text) && parse(trimAsJava(text)) !== undefined;
    return isOnlyPadded ? padded(text) : spelling.diagnose(text);
  }

  return { parse, spell: spelling.spell, diagnose, read: spelling.read, write: spelling.write };
}

/** Java's white space takes in four control characters that JavaScript's does not, and no no-break space. */
// oxlint-disable-next-line no-control-regex -- those four
const JAVA_SPACE = /[\t-\r\x1c-\x20\u1680\u2000-\u2006\u2008-\u200a\u2028\u2029\u205f\u3000]/;
export const trimAsJava = trimmer((character) => JAVA_SPACE.test(character));

function untrimmedSpelling(
  type: Exclude<ValueType, "text">,
  options: ValueOptions,
  dialect: ValueDialect,
  runZone: string,
) {
  const { impliedDecimals, numberFormat } = options;
  if (type === "boolean") return booleanSpelling(options, dialect);
  if (isTimeType(type)) return timeSpelling(type, options, dialect, runZone);
  if (type === "decimal" && typeof impliedDecimals === "number")
    return impliedSpelling(impliedDecimals, options, dialect);
  if (typeof numberFormat === "string") return patternedNumberSpelling(type, numberFormat, options, dialect);
  return plainNumberSpelling(type, options, dialect);
}
