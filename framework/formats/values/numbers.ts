// Numbers with no pattern.
import { Decimal } from "../../model/decimal.js";
import { accept, type ValueOf } from "../../model/value-types.js";
import { asciiDigits } from "../patterns/folding.js";
import { DECIMAL_STYLES, MOST_PLAIN_SCALE } from "./decimal-styles.js";
import { diagnoseNumber } from "./diagnoses.js";
import { fastReaders } from "./fast-readers.js";
import { DECLINED, fastWriters } from "./fast-writers.js";
import { parseDouble, parseSingle } from "./floating.js";
import type { FastWriter, Spelling, ValueDialect, ValueOptions } from "./spelling.js";
import { parse, parseInteger, spell } from "./spellings.js";

export type NumberType = "int8" | "int16" | "int32" | "int" | "long" | "float" | "double" | "decimal";
export type NumberValue = ValueOf[NumberType];

export const isFloating = (type: string): type is "float" | "double" => type === "float" || type === "double";

/** Changes the places of the point and the comma, which also changes them back. */
export function markSwapper({ decimalSeparator }: ValueOptions): (text: string) => string {
  return decimalSeparator === "," ? (text) => text.replace(/[.,．，]/g, otherMark) : (text) => text;
}

const otherMark = (mark: string): string => (mark === "." || mark === "．" ? "," : ".");

/** `undefined` if it is out of the type's range. */
export const integerAs = (type: NumberType, value: bigint | undefined): NumberValue | undefined =>
  type === "long" ? accept.long(value) : accept[type](value === undefined ? value : Number(value));

export function plainNumberSpelling(
  type: NumberType,
  options: ValueOptions,
  dialect: ValueDialect,
): Spelling<NumberValue> {
  const style = options.decimalOutputStyle ?? (dialect === "sumida" ? "plain" : "scientific");
  const parsePlain = dialect === "sumida" ? parse[type] : javaParser(type, dialect === "legacy-tsv");
  const spellPlain = (type === "decimal" ? DECIMAL_STYLES[style] : spell[type]) as (value: NumberValue) => string;
  const diagnose = (text: string) => diagnoseNumber(text, type, options, dialect);
  if (options.decimalSeparator === "," && (type === "decimal" || isFloating(type))) {
    const swapMarks = markSwapper(options);
    return { parse: (text) => parsePlain(swapMarks(text)), spell: (value) => swapMarks(spellPlain(value)), diagnose };
  }
  const write = type === "decimal" && style !== "plain" ? writeIfPlain : fastWriters[type];
  return {
    parse: parsePlain,
    spell: spellPlain,
    diagnose,
    read: fastReaders[type],
    write: write as FastWriter<NumberValue> | undefined,
  };
}

const writeDecimal = fastWriters.decimal as FastWriter<Decimal>;
const writeIfPlain: FastWriter<Decimal> = (view, at, value) =>
  value.scale > MOST_PLAIN_SCALE ? DECLINED : writeDecimal(view, at, value);

/** As Java's `parseLong`, `BigDecimal` and `parseDouble` read, less hexadecimal, suffixes and overflow. */
function javaParser(type: NumberType, isTsv: boolean): (text: string) => NumberValue | undefined {
  if (type === "decimal") return (text) => Decimal.parse(asciiDigits(text));
  if (isFloating(type)) {
    const parseFinite = type === "float" ? parseSingle : parseDouble;
    const special = isTsv ? /^[+-]?(?:[Nn]a[Nn]|(Inf)(?:inity)?)$/ : /^[+-]?(?:NaN|(Inf)inity)$/;
    return (padded) => {
      const text = trimControls(padded);
      const match = special.exec(text);
      if (match) return match[1] ? (text.startsWith("-") ? -Infinity : Infinity) : Number.NaN;
      return /\d/.test(text) ? parseFinite(text) : undefined;
    };
  }
  if (isTsv) return (text) => (text.startsWith("+") ? undefined : integerAs(type, parseInteger(text)));
  return (text) => integerAs(type, parseInteger(asciiDigits(text)));
}

/** Gives a function that strips from both ends the characters that `isBlank` picks. */
export const trimmer =
  (isBlank: (character: string) => boolean) =>
  (text: string): string => {
    let [start, end] = [0, text.length];
    while (start < end && isBlank(text[start])) start++;
    while (start < end && isBlank(text[end - 1])) end--;
    return text.slice(start, end);
  };

const trimControls = trimmer((character) => character <= " ");
