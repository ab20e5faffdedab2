import { type Decimal, POWERS_OF_TEN } from "../../model/decimal.js";
import type { PlainDate } from "../../model/plain-date.js";
import type { PlainDateTime } from "../../model/plain-date-time.js";
import { forEveryInt, type ValueOf, type ValueType } from "../../model/value-types.js";
import { numberOf } from "../../support/int64.js";
import { COLON, MINUS, POINT, SPACE, ZERO } from "../ascii.js";

/** What a fast writer gives, in place of the next offset, for a value that it leaves to the plain one. */
export const DECLINED = -1;

/** The room that any value but text needs, with what a writer may scribble beyond its end. */
export const ROOM_FOR_VALUE = 48;

/** The characters that fast writers write. With one of them as the separator, values may need quotes. */
export const FAST_ALPHABET = "0123456789-./: ";

export type FastWriter<T> = (view: DataView, at: number, value: T) => number;

/** These write what `spell` gives, with no string between. The other types go by way of `spell` and `writeBareText`. */
export const fastWriters: { readonly [T in ValueType]?: FastWriter<ValueOf[T]> } = {
  ...forEveryInt(writeInteger),
  long(view, at, value) {
    const number = numberOf(value);
    return Number.isSafeInteger(number) ? writeInteger(view, at, number) : writeAscii(view, at, String(value));
  },
  decimal: writeDecimal,
  date: writeDate,
  datetime: writeDateTime,
};

/** Each number below 10,000 as its four digits, the first in the highest byte. */
const QUADS = new Int32Array(10_000).fill(0x30303030);
for (let n = 1; n < QUADS.length; n++) QUADS[n] = (QUADS[(n / 10) | 0] << 8) | (ZERO + (n % 10));

function writeAscii(view: DataView, at: number, text: string): number {
  for (let i = 0; i < text.length; i++) view.setUint8(at + i, text.charCodeAt(i));
  return at + text.length;
}

/** The last `count` of the four digits of `value`. */
function writeQuad(view: DataView, at: number, value: number, count: number): number {
  view.setInt32(at, QUADS[value] << (32 - 8 * count));
  return at + count;
}

/** For less than 10 ** 8, which V8 divides as an integer. Leading zeros are counted with no branch. */
function writeSmall(view: DataView, at: number, value: number): number {
  const high = (value / 10_000) | 0;
  const leading = high === 0 ? value : high;
  const next = writeQuad(view, at, leading, 4 - (Math.clz32((QUADS[leading] & 0x0f0f0f00) | 1) >> 3));
  return high === 0 ? next : writeQuad(view, next, value - high * 10_000, 4);
}

function writeNatural(view: DataView, at: number, value: number): number {
  if (value < 1e8) return writeSmall(view, at, value | 0);
  const high = Math.floor(value / 1e8);
  return writeEight(view, writeSmall(view, at, high | 0), (value - high * 1e8) | 0);
}

function writeEight(view: DataView, at: number, value: number): number {
  const high = (value / 10_000) | 0;
  return writeQuad(view, writeQuad(view, at, high, 4), value - high * 10_000, 4);
}

function writePadded(view: DataView, at: number, value: number, count: number): number {
  if (count <= 4) return writeQuad(view, at, value | 0, count);
  const high = Math.floor(value / 10_000);
  return writeQuad(view, writePadded(view, at, high, count - 4), (value - high * 10_000) | 0, 4);
}

function writeInteger(view: DataView, at: number, value: number): number {
  view.setUint8(at, MINUS);
  return writeNatural(view, value < 0 ? at + 1 : at, Math.abs(value));
}

/** As `POWERS_OF_TEN`, for V8 to divide by as integers. */
const SMALL_POWERS = Int32Array.of(1, 10, 100, 1000, 10_000);

/** Most amounts need no doubles. */
function writeDecimal(view: DataView, at: number, { units, scale }: Decimal): number {
  if (typeof units !== "number") return DECLINED;
  if (Math.abs(units) >= 1e8 || scale >>> 0 >= SMALL_POWERS.length) return writeAnyDecimal(view, at, units, scale);
  const size = Math.abs(units) | 0;
  const whole = (size / SMALL_POWERS[scale]) | 0;
  view.setUint8(at, MINUS);
  const point = writeSmall(view, at + (units >>> 31), whole);
  view.setUint8(point, POINT);
  return scale === 0 ? point : writeQuad(view, point + 1, size - Math.imul(whole, SMALL_POWERS[scale]), scale);
}

function writeAnyDecimal(view: DataView, at: number, units: number, scale: number): number {
  if (scale < 0 || scale >= POWERS_OF_TEN.length) return DECLINED;
  const size = Math.abs(units);
  const whole = Math.floor(size / POWERS_OF_TEN[scale]);
  view.setUint8(at, MINUS);
  const point = writeNatural(view, units < 0 ? at + 1 : at, whole);
  if (scale === 0) return point;
  view.setUint8(point, POINT);
  return writePadded(view, point + 1, size - whole * POWERS_OF_TEN[scale], scale);
}

/** A mark and then two digits. */
function writePart(view: DataView, at: number, mark: number, value: number): void {
  view.setInt32(at, (mark << 24) | ((QUADS[value] & 0xffff) << 8));
}

function writeDate(view: DataView, at: number, { year, month, day }: PlainDate): number {
  view.setInt32(at, QUADS[year]);
  writePart(view, at + 4, MINUS, month);
  writePart(view, at + 7, MINUS, day);
  return at + 10;
}

function writeDateTime(view: DataView, at: number, value: PlainDateTime): number {
  writeDate(view, at, value.date);
  writePart(view, at + 10, SPACE, value.hour);
  writePart(view, at + 13, COLON, value.minute);
  writePart(view, at + 16, COLON, value.second);
  return at + 19;
}
