// The likely cause of a record or field that cannot be read, and what settles it.
import { isUtf8 } from "node:buffer";
import { DECIMAL_LIMIT } from "../../model/decimal.js";
import { EXPECTED, forEveryInt, type ValueType } from "../../model/value-types.js";
import type { Fault } from "../../support/errors.js";
import { formatSize, plural, quote } from "../../support/wording.js";
import { type Flaw, MAX_FIELDS, MAX_RECORD_BYTES } from "./scanner.js";
import type { TextColumn, TextSettings } from "./settings.js";

const NOT_UTF8: readonly (readonly [signature: RegExp, what: string, remedy: string])[] = [
  [/^1f8b/, "compressed with gzip", "Decompress it first."],
  [/^28b52ffd/, "compressed with zstd", "Decompress it first."],
  [/^504b0304/, "a ZIP archive or an Excel workbook", "Unpack it, or save it as CSV."],
  [/^d0cf11e0/, "an Excel workbook", "Save it as CSV."],
  [/^(fffe|feff|([2-7].00){2}|(00[2-7].){2})/, "UTF-16 text", "Save it as UTF-8."],
];

/** From a file's first bytes. */
export function diagnoseSignature(bytes: Buffer): Fault | undefined {
  const [, what, remedy] = NOT_UTF8.find(([signature]) => signature.test(bytes.toString("hex", 0, 4))) ?? [];
  return what ? { code: "not-text", problem: `the file is ${what}, not UTF-8 text`, remedy } : undefined;
}

export function diagnoseBytes(text: Buffer): Fault {
  const bytes = text.subarray(firstBadByte(text));
  const hex = bytes
    .toString("hex", 0, 24)
    .toUpperCase()
    .replace(/..(?!$)/g, "$& ");
  return {
    code: "bad-encoding",
    problem: `the bytes ${hex}${bytes.length > 24 ? " ..." : ""} are not UTF-8`,
    remedy: "The file is damaged or in another charset, such as Shift_JIS (Windows-31J). Save it as UTF-8.",
  };
}

/** Decoding puts U+FFFD in place of bad bytes, so the first one is where the text stops encoding to the same. */
function firstBadByte(bytes: Buffer): number {
  const repaired = Buffer.from(bytes.toString());
  return Math.max(
    0,
    bytes.findIndex((byte, at) => byte !== repaired[at]),
  );
}

export function diagnoseFlaw(flaw: Flaw, firstLine: Buffer): Fault {
  const quoting = 'Close the quote, and double each quote inside a quoted field ("").';
  const [problem, remedy] = {
    "open-quote": ["a quote is never closed", quoting],
    "text-after-quote": ["a quoted field has text after its closing quote", quoting],
    "too-long": [
      `the record is longer than the limit of ${formatSize(MAX_RECORD_BYTES)}`,
      "Look for a quote that is never closed, or for missing line ends.",
    ],
    "too-many-fields": [
      `the record has more than the limit of ${plural(MAX_FIELDS, "field")}`,
      "Look for missing line ends.",
    ],
  }[flaw];
  return { code: flaw, problem, remedy, details: [showLine(firstLine)] };
}

export function diagnoseCount(found: number, expected: number, firstLine: Buffer, settings: TextSettings): Fault {
  const owner = settings.header === "match" ? "the header" : `the model ${quote(settings.modelName)}`;
  const remedy =
    found > expected
      ? `Quote values that contain ${quote(settings.separator)}, or set onMoreInput: "ignore" to drop the extra fields.`
      : "Add the missing fields, or quote values that contain a line break.";
  return {
    code: found > expected ? "more-input" : "less-input",
    problem: `found ${plural(found, "field")}, but ${owner} has ${expected}`,
    remedy: (found === 1 ? separatorRemedy(firstLine.toString(), settings) : undefined) ?? remedy,
    details: [showLine(firstLine)],
  };
}

export function separatorRemedy(line: string, settings: TextSettings): string | undefined {
  const other = [",", ";", "\t", "|"].find((separator) => separator !== settings.separator && line.includes(separator));
  return other && `If ${quote(other)} separates the fields, set fieldSeparator: ${quote(other)}.`;
}

const showLine = (line: Buffer): string => `text: ${quote(line.toString(isUtf8(line) ? "utf8" : "latin1").trimEnd())}`;

/** Said only of a well-formed number, which can be wrong in nothing but its size. */
const RANGES: Partial<Record<ValueType, string>> = {
  long: "an integer of at most 64 bits",
  double: "a number within the range of a double",
  decimal: `a decimal of at most ${DECIMAL_LIMIT} digits, counting the zeros of an exponent`,
};

const SPELLED: Partial<Record<ValueType, string>> = {
  boolean: "true or false",
  ...forEveryInt("an integer"),
  long: "an integer",
  float: "a number",
  double: "a number",
  decimal: "a decimal number",
  date: "a date such as 2024-04-01",
  datetime: "a date and time in whole seconds with no offset, such as 2024-04-01 09:30:00",
  timestamp: "a time such as 2024-04-01T09:30:00+09:00",
};

type Cause = readonly [shape: RegExp, cause: string];

const NO_VALUE: Cause = [
  /^(null|none|nil|#?n\/?a|\\N|-+)$/i,
  "If it means no value, leave the field empty and make it nullable()",
];
const TIME_CAUSES: readonly Cause[] = [
  [/^\d\d?[-/.]\d\d?[-/.]\d{2,4}\b/, "The order of day, month and year is ambiguous. Write a four-digit year first"],
  [/^\d{5}(\.\d+)?$/, "It may be a spreadsheet's day number. Format the column as a date before saving"],
  [/\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/i, "Names of months are not read. Write digits, year first"],
];
const NUMBER_CAUSES: readonly Cause[] = [
  [/\d,\d/, "A comma could mark thousands or a fraction. Write plain digits and a point"],
  [/^(\([\d.]+\)|[\d.]+-|[▲△][\d.]+)$/, "If it is negative, write a minus sign before it"],
  [/^-?[\d.]+ ?[\p{Sc}%円]$|^-?\p{Sc}/u, "Leave out the unit"],
  [/^[+-]?\d+\.\d+$/, "Write it with no point, make the field t.decimal()"],
];

export function diagnoseValue(text: string, { type, heading }: TextColumn): Fault {
  if (text === "") {
    const remedy = "Fill it in, or make the field nullable().";
    return { code: "null-value", problem: "it is empty, but the property is not nullable", remedy };
  }
  const isTime = type === "date" || type === "datetime" || type === "timestamp";
  const likely = isTime ? TIME_CAUSES : type === "boolean" ? [] : NUMBER_CAUSES;
  const isTooLarge = likely === NUMBER_CAUSES && /^[+-]?(\d+|[\d.]+e[+-]?\d\d+)$/i.test(text);
  const [, cause = "Correct the value"] = [NO_VALUE, ...likely].find(([shape]) => shape.test(text)) ?? [];
  return {
    code: "malformed-value",
    problem: `${quote(text)} is not ${isTooLarge ? (RANGES[type] ?? EXPECTED[type]) : SPELLED[type]}`,
    remedy:
      text === heading
        ? "This looks like the header again, as in files that were joined end to end. Remove it, or read them apart."
        : `${cause}, or read the field as t.text() and convert it in an operator.`,
  };
}
