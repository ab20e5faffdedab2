import type { Decimal } from "../../model/decimal.js";
import type { PlainDate } from "../../model/plain-date.js";
import type { PlainDateTime } from "../../model/plain-date-time.js";
import { forEveryInt, type ValueOf, type ValueType } from "../../model/value-types.js";
import type { ByteWriter } from "../../support/bytes.js";
import { COLON, MINUS, POINT, SPACE, ZERO } from "./ascii.js";

/** These write what `spell` gives, as bytes and with no string between. The other types go by way of `spell`. */
export const fastWriters: { readonly [T in ValueType]?: (out: ByteWriter, value: ValueOf[T]) => void } = {
  ...forEveryInt(writeInteger),
  long(out, value) {
    const number = Number(value);
    if (Number.isSafeInteger(number)) writeInteger(out, number);
    else writeAscii(out, String(value));
  },
  decimal: writeDecimal,
  date: writeDate,
  datetime: writeDateTime,
};

/** The characters that `fastWriters` can write. With one of them as the separator, values need quotes. */
export const FAST_ALPHABET = "0123456789-.: ";

/** Each number below 100 as its two digits, in the order of a big-endian 16-bit write. */
const PAIRS = Uint16Array.from({ length: 100 }, (_, n) => ((ZERO + Math.floor(n / 10)) << 8) | (ZERO + (n % 10)));

function writeAscii(out: ByteWriter, text: string): void {
  out.reserve(text.length);
  out.length += out.bytes.write(text, out.length, "latin1");
}

function writeInteger(out: ByteWriter, value: number): void {
  out.reserve(17);
  if (value < 0) out.bytes[out.length++] = MINUS;
  writeDigits(out, Math.abs(value), 1);
}

/** Writes a safe natural number with at least `least` digits, into room that has been reserved. */
function writeDigits(out: ByteWriter, value: number, least: number): void {
  if (value < 1e9) {
    writeSmallDigits(out, value | 0, least);
  } else {
    const high = Math.floor(value / 1e8);
    writeSmallDigits(out, high | 0, least - 8);
    writeSmallDigits(out, (value - high * 1e8) | 0, 8);
  }
}

function writeSmallDigits(out: ByteWriter, value: number, least: number): void {
  let count = 1;
  for (let bound = 10; count < 9 && value >= bound; bound = (bound * 10) | 0) count++;
  const { bytes, length } = out;
  let at = length + (count < least ? least : count);
  out.length = at;
  for (let rest = value; at > length; ) {
    const tens = (rest / 10) | 0;
    bytes[--at] = ZERO + rest - tens * 10;
    rest = tens;
  }
}

function writeDecimal(out: ByteWriter, value: Decimal): void {
  const { units, scale } = value;
  if (typeof units !== "number" || scale < 0) return writeAscii(out, value.toString());
  out.reserve(19 + scale);
  if (units < 0) out.bytes[out.length++] = MINUS;
  writeDigits(out, Math.abs(units), scale + 1);
  if (scale === 0) return;
  const { bytes } = out;
  const end = out.length++;
  for (let at = end; at > end - scale; at--) bytes[at] = bytes[at - 1];
  bytes[end - scale] = POINT;
}

function writeDate(out: ByteWriter, { year, month, day }: PlainDate): void {
  out.reserve(10);
  const { bytes, view, length } = out;
  view.setUint16(length, PAIRS[(year / 100) | 0]);
  view.setUint16(length + 2, PAIRS[year % 100]);
  bytes[length + 4] = MINUS;
  view.setUint16(length + 5, PAIRS[month]);
  bytes[length + 7] = MINUS;
  view.setUint16(length + 8, PAIRS[day]);
  out.length = length + 10;
}

function writeDateTime(out: ByteWriter, value: PlainDateTime): void {
  writeDate(out, value.date);
  out.reserve(9);
  const { bytes, view, length } = out;
  bytes[length] = SPACE;
  view.setUint16(length + 1, PAIRS[value.hour]);
  bytes[length + 3] = COLON;
  view.setUint16(length + 4, PAIRS[value.minute]);
  bytes[length + 6] = COLON;
  view.setUint16(length + 7, PAIRS[value.second]);
  out.length = length + 9;
}

/**
 * Writes text that needs no quotes, and whose characters take one byte or three. For any other it writes nothing and
 * gives false. `needsQuotes` marks ASCII codes.
 */
export function writeBareText(out: ByteWriter, text: string, needsQuotes: Uint8Array): boolean {
  const count = text.length;
  out.reserve(3 * count);
  const { bytes } = out;
  let at = out.length;
  for (let i = 0; i < count; i++) {
    const unit = text.charCodeAt(i);
    if (unit < 0x80) {
      if (needsQuotes[unit] !== 0) return false;
      bytes[at++] = unit;
    } else {
      if (unit < 0x800 || (unit & 0xf800) === 0xd800 || unit === 0xfeff) return false;
      bytes[at++] = 0xe0 | (unit >> 12);
      bytes[at++] = 0x80 | ((unit >> 6) & 0x3f);
      bytes[at++] = 0x80 | (unit & 0x3f);
    }
  }
  out.length = at;
  return count > 0;
}
