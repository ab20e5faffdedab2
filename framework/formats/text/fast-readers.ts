import { isUtf8 } from "node:buffer";
import { epochDayOf, isDate } from "../../model/calendar.js";
import { Decimal, POWERS_OF_TEN } from "../../model/decimal.js";
import { PlainDate } from "../../model/plain-date.js";
import { PlainDateTime } from "../../model/plain-date-time.js";
import { accept, type ValueOf, type ValueType } from "../../model/value-types.js";
import { SHORT_TEXT, stringOfAscii, stringOfUnits, units } from "../../support/code-units.js";
import { bigintOf } from "../../support/int64.js";
import { COLON, MINUS, POINT, SLASH, SPACE, ZERO } from "./ascii.js";

/** Any integer of this many digits is a safe one. */
const SAFE_DIGITS = 15;

type FastReader<T> = (bytes: Buffer, start: number, end: number) => T | undefined;

/**
 * Read each type's commonest spelling straight from bytes. They give `undefined` for anything else, right or wrong,
 * and `spellings.ts` then decides.
 */
export const fastReaders: { readonly [T in ValueType]: FastReader<ValueOf[T]> } = {
  boolean: (bytes, start, end) => BOOLEANS.get(readText(bytes, start, end)),
  int8: (bytes, start, end) => accept.int8(readInteger(bytes, start, end)),
  int16: (bytes, start, end) => accept.int16(readInteger(bytes, start, end)),
  int32: (bytes, start, end) => accept.int32(readInteger(bytes, start, end)),
  int: readInteger,
  long(bytes, start, end) {
    const value = readInteger(bytes, start, end);
    return value === undefined ? undefined : bigintOf(value);
  },
  float: () => undefined,
  double: readDouble,
  decimal: readDecimal,
  text: readText,
  date: (bytes, start, end) => (end - start === 10 ? readDate(bytes, start) : undefined),
  datetime: readDateTime,
  timestamp: () => undefined,
};

const BOOLEANS = new Map<string | undefined, boolean>([
  ["true", true],
  ["false", false],
]);

function readInteger(bytes: Buffer, start: number, end: number): number | undefined {
  const first = bytes[start] === MINUS ? start + 1 : start;
  if (first >= end || end - first > SAFE_DIGITS) return undefined;
  let value = 0;
  for (let at = first; at < end; at++) {
    const digit = bytes[at] - ZERO;
    if (digit < 0 || digit > 9) return undefined;
    value = value * 10 + digit;
  }
  return first === start ? value : 0 - value;
}

function readDecimal(bytes: Buffer, start: number, end: number): Decimal | undefined {
  const first = bytes[start] === MINUS ? start + 1 : start;
  if (first >= end || end - first > SAFE_DIGITS) return undefined;
  let value = 0;
  let scale = 0;
  for (let at = first; at < end; at++) {
    const digit = bytes[at] - ZERO;
    if (digit >= 0 && digit <= 9) value = value * 10 + digit;
    else if (bytes[at] === POINT && scale === 0 && at + 1 < end) scale = end - at - 1;
    else return undefined;
  }
  return Decimal.ofSafeUnits(first === start ? value : 0 - value, scale);
}

/** Both operands are exact, so the one division rounds correctly. Zero is left out for the sake of its sign. */
function readDouble(bytes: Buffer, start: number, end: number): number | undefined {
  const decimal = readDecimal(bytes, start, end);
  return decimal === undefined || decimal.units === 0
    ? undefined
    : Number(decimal.units) / POWERS_OF_TEN[decimal.scale];
}

/** Negative, also when multiplied and added to others, if either byte is no digit. */
function twoDigits(bytes: Buffer, at: number): number {
  const tens = bytes[at] - ZERO;
  const ones = bytes[at + 1] - ZERO;
  return tens >>> 0 <= 9 && ones >>> 0 <= 9 ? tens * 10 + ones : -10_000;
}

function readDate(bytes: Buffer, at: number): PlainDate | undefined {
  const mark = bytes[at + 4];
  if ((mark !== MINUS && mark !== SLASH) || bytes[at + 7] !== mark) return undefined;
  const year = twoDigits(bytes, at) * 100 + twoDigits(bytes, at + 2);
  const month = twoDigits(bytes, at + 5);
  const day = twoDigits(bytes, at + 8);
  return isDate(year, month, day) ? PlainDate.ofEpochDay(epochDayOf(year, month, day)) : undefined;
}

function readDateTime(bytes: Buffer, at: number, end: number): PlainDateTime | undefined {
  if (end - at !== 19 || bytes[at + 13] !== COLON || bytes[at + 16] !== COLON) return undefined;
  const date = bytes[at + 10] === SPACE || bytes[at + 10] === 0x54 /* T */ ? readDate(bytes, at) : undefined;
  return (
    date && PlainDateTime.onDate(date, twoDigits(bytes, at + 11), twoDigits(bytes, at + 14), twoDigits(bytes, at + 17))
  );
}

/** Gives `undefined` only for bytes that are not UTF-8. */
export function readText(bytes: Buffer, start: number, end: number): string | undefined {
  let at = start;
  while (at < end && bytes[at] < 0x80) at++;
  if (at === end && end - start <= SHORT_TEXT) return stringOfAscii(bytes, start, end);
  const count = decodeShortText(bytes, start, end);
  if (count >= 0) return stringOfUnits(count);
  return isUtf8(bytes.subarray(start, end)) ? bytes.toString("utf8", start, end) : undefined;
}

/** As `readText`, for a column that nobody reads. */
export function isText(bytes: Buffer, start: number, end: number): boolean {
  return decodeShortText(bytes, start, end) >= 0 || isUtf8(bytes.subarray(start, end));
}

/** Decodes ASCII and the three-byte codes, which Japanese is made of, into `units`. Gives -1 for anything else. */
function decodeShortText(bytes: Buffer, start: number, end: number): number {
  if (end - start > SHORT_TEXT) return -1;
  let count = 0;
  for (let at = start; at < end; ) {
    const lead = bytes[at];
    if (lead < 0x80) {
      units[count++] = lead;
      at++;
      continue;
    }
    if (at + 3 > end) return -1;
    const code = (lead << 16) | (bytes[at + 1] << 8) | bytes[at + 2];
    const unit = ((code >> 4) & 0xf000) | ((code >> 2) & 0xfc0) | (code & 0x3f);
    if ((code & 0xf0c0c0) !== 0xe08080 || unit < 0x800 || (unit & 0xf800) === 0xd800) return -1;
    units[count++] = unit;
    at += 3;
  }
  return count;
}
