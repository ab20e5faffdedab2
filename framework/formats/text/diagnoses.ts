// The likely cause of a record or field that cannot be read, and what settles it.
import { isUtf8 } from "node:buffer";
import { DECIMAL_LIMIT } from "../../model/decimal.js";
import { EXPECTED, type ValueType } from "../../model/value-types.js";
import type { Fault } from "../../support/errors.js";
import { formatSize, plural, quote } from "../../support/wording.js";
import { type Flaw, MAX_FIELDS, MAX_RECORD_BYTES } from "./scanner.js";
import type { TextSettings } from "./settings.js";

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

export function diagnoseBytes(bytes: Buffer): Fault {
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

const SPELLED: Partial<Record<ValueType, string>> = {
  boolean: "true or false",
  long: "an integer of at most 64 bits",
  double: "a number within the range of a double",
  decimal: `a decimal number, with up to ${DECIMAL_LIMIT} digits and an exponent no larger`,
  date: "a date such as 2024-04-01",
  datetime: "a date and time in whole seconds with no offset, such as 2024-04-01 09:30:00",
  timestamp: "a time such as 2024-04-01T09:30:00+09:00",
};

export function diagnoseValue(text: string, type: ValueType): Fault {
  if (text === "") {
    const remedy = "Fill it in, or make the field nullable().";
    return { code: "null-value", problem: "it is empty, but the property is not nullable", remedy };
  }
  const isTime = type === "date" || type === "datetime" || type === "timestamp";
  const cause =
    isTime && /^\d\d?[-/.]\d\d?[-/.]\d{2,4}\b/.test(text)
      ? "The order of day, month and year is ambiguous. Write a four-digit year first"
      : !isTime && /\d,\d/.test(text)
        ? "A comma could mark thousands or a fraction. Write plain digits and a point"
        : "Correct the value";
  return {
    code: "malformed-value",
    problem: `${quote(text)} is not ${SPELLED[type] ?? EXPECTED[type]}`,
    remedy: `${cause}, or read the field as t.text() and convert it in an operator.`,
  };
}
