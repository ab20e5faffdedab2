// Values as bytes that sort as the values do. No value's bytes start with 0, which is null, or begin another value's.
// The kernel in `from-cells` writes the same bytes.
import { FIRST_EPOCH_DAY } from "../../model/calendar.js";
import { Decimal } from "../../model/decimal.js";
import { Dynamic } from "../../model/dynamic.js";
import { type Derivation, DynamicLayout } from "../../model/dynamic-layout.js";
import { Instant } from "../../model/instant.js";
import { PlainDate } from "../../model/plain-date.js";
import { PlainDateTime } from "../../model/plain-date-time.js";
import {
  compareText,
  type FieldType,
  forEveryInt,
  rankOfUnit,
  unitOfRank,
  type ValueOf,
} from "../../model/value-types.js";
import { ByteWriter } from "../../support/bytes.js";
import { asciiReader, SHORT_ASCII, SHORT_TEXT, stringOfUnits, units } from "../../support/code-units.js";
import { double, halves, wide } from "../../support/int64.js";

export interface ByteReader {
  view: DataView;
  at: number;
}

/** Decimals are the exception: these keep the scale and do not sort. As keys they use `decimal-keys.ts`. */
export const writeValue: { readonly [T in FieldType]: (out: ByteWriter, value: ValueOf[T]) => void } = {
  boolean: (out, value) => out.byte(value ? 2 : 1),
  ...forEveryInt(writeInteger),
  long(out, value) {
    wide[0] = value;
    writeHalves(out, halves[1], halves[0]);
  },
  float: writeDouble,
  double: writeDouble,
  decimal(out, { units, scale }) {
    writeInteger(out, scale);
    if (typeof units === "number") return writeInteger(out, units);
    out.byte(BIG_UNITS);
    writeText(out, units.toString());
  },
  text: writeText,
  date: writeDate,
  datetime(out, { date, secondOfDay }) {
    writeDate(out, date);
    writeTriple(out, secondOfDay);
  },
  timestamp(out, value) {
    writeInteger(out, value.epochSecond);
    writeInteger(out, value.nanosecond);
  },
  dynamic: writeDynamic,
};

export const readValue: { readonly [T in FieldType]: (input: ByteReader) => ValueOf[T] } = {
  boolean: (input) => input.view.getUint8(input.at++) === 2,
  ...forEveryInt(readInteger),
  long(input) {
    readHalves(input);
    return wide[0];
  },
  float: readDouble,
  double: readDouble,
  decimal(input) {
    const scale = readInteger(input);
    if (input.view.getUint8(input.at) !== BIG_UNITS) return Decimal.ofSafeUnits(readInteger(input), scale);
    input.at++;
    return Decimal.ofUnits(BigInt(readText(input)), scale);
  },
  text: readText,
  date: readDate,
  datetime: (input) => PlainDateTime.atSecond(readDate(input), readTriple(input)),
  timestamp: (input) => Instant.ofEpochSecond(readInteger(input), readInteger(input)) as Instant,
  dynamic: readDynamic,
};

const BIG_UNITS = 0xff;

/** An integer is a tag for its sign and length, and then only the bytes that matter, high first. */
const ZERO_TAG = 0x80;

export function writeInteger(out: ByteWriter, value: number): void {
  const low = value | 0;
  writeHalves(out, low === value ? low >> 31 : Math.floor(value / 2 ** 32) | 0, low);
}

function writeHalves(out: ByteWriter, high: number, low: number): void {
  out.reserve(9);
  const { view, length } = out;
  const sign = high >> 31;
  const count = high === sign ? (39 - Math.clz32(low ^ sign)) >> 3 : (71 - Math.clz32(high ^ sign)) >> 3;
  view.setUint8(length, ZERO_TAG + (count ^ sign));
  if (count <= 4) {
    view.setInt32(length + 1, low << (32 - 8 * count));
  } else {
    view.setInt32(length + 1, high << (64 - 8 * count));
    view.setInt32(length + count - 3, low);
  }
  out.length = length + 1 + count;
}

export function readInteger(input: ByteReader): number {
  const word = input.view.getInt32(input.at);
  const count = (word >>> 24) - ZERO_TAG;
  if (count >= 0 && count <= 3) {
    input.at += 1 + count;
    return (word & 0xffffff) >> (24 - 8 * count);
  }
  readHalves(input);
  return halves[1] === halves[0] >> 31 ? halves[0] : halves[1] * 2 ** 32 + (halves[0] >>> 0);
}

function readHalves(input: ByteReader): void {
  const { view, at } = input;
  const tag = view.getUint8(at) - ZERO_TAG;
  const sign = tag >> 31;
  const count = tag ^ sign;
  const leading = count === 0 ? sign : ((view.getInt32(at + 1) ^ sign) >>> ((-8 * count) & 31)) ^ sign;
  halves[0] = count <= 4 ? leading : view.getInt32(at + count - 3);
  halves[1] = count <= 4 ? sign : leading;
  input.at = at + 1 + count;
}

/** A day or a second of it is three bytes. This keeps a day's first from being 0. */
const DAY_BIAS = 0x10000 - FIRST_EPOCH_DAY;

function writeTriple(out: ByteWriter, value: number): void {
  out.reserve(3);
  out.view.setInt32(out.length, value << 8);
  out.length += 3;
}

const readTriple = (input: ByteReader): number => input.view.getInt32((input.at += 3) - 3) >>> 8;

function writeDate(out: ByteWriter, { epochDay }: PlainDate): void {
  writeTriple(out, epochDay + DAY_BIAS);
}

function readDate(input: ByteReader): PlainDate {
  return PlainDate.ofEpochDay(readTriple(input) - DAY_BIAS);
}

/** A double's bits sort as an integer does once a negative one's are turned over. Every NaN becomes the same one. */
function writeDouble(out: ByteWriter, value: number): void {
  double[0] = value;
  if (Number.isNaN(value)) wide[0] = 0x7ff8_0000_0000_0000n;
  const sign = halves[1] >> 31;
  writeHalves(out, halves[1] ^ (sign >>> 1), halves[0] ^ sign);
}

function readDouble(input: ByteReader): number {
  readHalves(input);
  const sign = halves[1] >> 31;
  halves[1] ^= sign >>> 1;
  halves[0] ^= sign;
  return double[0];
}

/**
 * Text is its code units, ranked by code point, and then an end mark. ASCII takes one byte and kana and kanji two.
 * Unlike UTF-8 this also carries half a surrogate pair, so no string changes by being spilled.
 */
export const TEXT_END = 1;
export const ONE_BYTE = 2;
const BEFORE_JAPANESE = ONE_BYTE + 0x80;
const AFTER_JAPANESE = 0xff;
/** The units from the ideographic space to the last kanji, as two bytes that lie between those two. */
const FIRST_JAPANESE = 0x3000;
const JAPANESE_UNITS = 0x7000;
const JAPANESE_BIAS = ((BEFORE_JAPANESE + 1) << 8) - FIRST_JAPANESE;

function writeText(out: ByteWriter, text: string): void {
  const count = text.length;
  out.reserve(3 * count + 1);
  const { view } = out;
  let at = out.length;
  for (let i = 0; i < count; i++) {
    const unit = text.charCodeAt(i);
    if (unit < 0x80) {
      view.setUint8(at++, ONE_BYTE + unit);
    } else if ((unit - FIRST_JAPANESE) >>> 0 < JAPANESE_UNITS) {
      view.setUint16(at, unit + JAPANESE_BIAS);
      at += 2;
    } else {
      view.setInt32(at, ((unit < FIRST_JAPANESE ? BEFORE_JAPANESE : AFTER_JAPANESE) << 24) | (rankOfUnit(unit) << 8));
      at += 3;
    }
  }
  view.setUint8(at, TEXT_END);
  out.length = at + 1;
}

const stringOfOneByteUnits = asciiReader(ONE_BYTE);

/** Short ASCII, as most codes are, is read four bytes at a time. */
function readText(input: ByteReader): string {
  const { view, at: start } = input;
  for (let at = start; at < start + SHORT_ASCII; at += 4) {
    const others = (view.getInt32(at, true) - ONE_BYTE * 0x01010101) & 0x80808080;
    if (others === 0) continue;
    const end = at + ((31 - Math.clz32(others & -others)) >> 3);
    if (view.getUint8(end) !== TEXT_END) break;
    input.at = end + 1;
    return stringOfOneByteUnits(view, start, end) as string;
  }
  return readAnyText(input);
}

function readAnyText(input: ByteReader): string {
  const { view } = input;
  let { at } = input;
  let earlier = "";
  let count = 0;
  for (let word = view.getInt32(at); word >>> 24 !== TEXT_END; word = view.getInt32(at)) {
    if (count === SHORT_TEXT) {
      earlier += stringOfUnits(count);
      count = 0;
    }
    const lead = word >>> 24;
    if (lead < BEFORE_JAPANESE) {
      units[count++] = lead - ONE_BYTE;
      at += 1;
    } else if (lead > BEFORE_JAPANESE && lead < AFTER_JAPANESE) {
      units[count++] = (word >>> 16) - JAPANESE_BIAS;
      at += 2;
    } else {
      units[count++] = unitOfRank((word >> 8) & 0xffff);
      at += 3;
    }
  }
  input.at = at + 1;
  return earlier === "" ? stringOfUnits(count) : earlier + stringOfUnits(count);
}

/** Rows mostly have the layout of a row just before them, whose bytes are then only copied or compared. */
const recentLayouts: { readonly layout: DynamicLayout; readonly bytes: Uint8Array }[] = [];
const MOST_RECENT_LAYOUTS = 8;

function remember(layout: DynamicLayout): (typeof recentLayouts)[number] {
  const out = new ByteWriter();
  writeText(out, layout.key);
  recentLayouts.unshift({ layout, bytes: new Uint8Array(out.contents()) });
  recentLayouts.length = Math.min(recentLayouts.length, MOST_RECENT_LAYOUTS);
  return recentLayouts[0];
}

/** Each record has its names with it, so any task can read it, and no table of layouts can outgrow the memory. */
function writeDynamic(out: ByteWriter, { layout, values }: Dynamic): void {
  out.append((recentLayouts.find((recent) => recent.layout === layout) ?? remember(layout)).bytes);
  for (const value of values) {
    if (value === null) out.byte(0);
    else writeText(out, value);
  }
}

function readDynamic(input: ByteReader): Dynamic {
  const layout = readLayout(input);
  const values = new Array<string | null>(layout.names.length);
  for (let index = 0; index < values.length; index++) {
    values[index] = input.view.getUint8(input.at) === 0 ? (input.at++, null) : readText(input);
  }
  return Dynamic.of(layout, values);
}

function readLayout(input: ByteReader): DynamicLayout {
  const { view, at } = input;
  for (const { layout, bytes: own } of recentLayouts) {
    let same = 0;
    while (same < own.length && own[same] === view.getUint8(at + same)) same++;
    if (same < own.length) continue;
    input.at += same;
    return layout;
  }
  return remember(DynamicLayout.parse(readText(input))).layout;
}

/** As a key, which is never read back: values that are `equals` give the same bytes, whatever their layouts. */
export function writeDynamicKey(out: ByteWriter, dynamic: Dynamic): void {
  const { layout, sources } = dynamic.layout.derive("key", [], inOrderOfNames);
  for (const [position, index] of sources.entries()) {
    const value = dynamic.values[index];
    out.byte(ONE_BYTE);
    writeText(out, layout.foldedNames[position]);
    if (value === null) out.byte(0);
    else writeText(out, value);
  }
  out.byte(TEXT_END);
}

function inOrderOfNames(layout: DynamicLayout): Derivation {
  const { names, foldedNames } = layout;
  const order = (a: number, b: number): number =>
    compareText(foldedNames[a], foldedNames[b]) || compareText(names[a], names[b]);
  return layout.select([...names.keys()].sort(order));
}

/** Turns over the bytes written since `start`, which reverses their order. */
export function invert(out: ByteWriter, start: number): void {
  const { bytes, length } = out;
  for (let at = start; at < length; at++) bytes[at] = ~bytes[at];
}
