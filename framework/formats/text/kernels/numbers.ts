// Each reads the cell at `position` of the first `count` records, and leaves two words at its place in `numbers`. They
// take only what `fast-readers.ts` would, and of that only what fits. For any other cell both words are `UNREAD`.
import { cells, firstCells, numbers } from "./layout";

const MINUS: u8 = 0x2d;
const POINT: u8 = 0x2e;
const SLASH: u8 = 0x2f;
const FIRST_EPOCH_DAY = -719_162;
const ZEROS: u64 = 0x3030303030303030;
const UNREAD: i64 = i64.MIN_VALUE;

/** Both words are the number, which has up to sixteen digits. */
export function readIntegers(count: usize, position: usize): void {
  for (let record: usize = 0; record < count; record++) {
    const cell = cellOf(record, position);
    if (cell >= 0) store<i64>(numbers + cell, integerIn(startOf(cell), endOf(cell)));
  }
}

/** The units, and the scale. */
export function readDecimals(count: usize, position: usize): void {
  for (let record: usize = 0; record < count; record++) {
    const cell = cellOf(record, position);
    if (cell >= 0) store<i64>(numbers + cell, decimalIn(startOf(cell), endOf(cell)));
  }
}

/** The days since 1970-01-01, and 0. */
export function readDates(count: usize, position: usize): void {
  for (let record: usize = 0; record < count; record++) {
    const cell = cellOf(record, position);
    if (cell >= 0) store<i64>(numbers + cell, dateIn(startOf(cell), endOf(cell)));
  }
}

/** As a date, and then the second of the day. */
export function readDateTimes(count: usize, position: usize): void {
  for (let record: usize = 0; record < count; record++) {
    const cell = cellOf(record, position);
    if (cell >= 0) store<i64>(numbers + cell, dateTimeIn(startOf(cell), endOf(cell)));
  }
}

/** Its offset in `cells`, or -1 if the record is too short. */
function cellOf(record: usize, position: usize): isize {
  const cell = load<usize>(firstCells + 4 * record) + 2 * position;
  return cell < load<usize>(firstCells + 4 * record, 4) ? 4 * cell : -1;
}

function startOf(cell: usize): usize {
  return load<usize>(cells + cell);
}

function endOf(cell: usize): usize {
  return load<usize>(cells + cell, 4);
}

function pair(first: i64, second: i64): i64 {
  return (second << 32) | (first & 0xffffffff);
}

/** For bytes that have had the code of zero taken away. */
function areDigits(bytes: u64): bool {
  return (((bytes + 0x7676767676767676) | bytes) & 0x8080808080808080) === 0;
}

/** Each byte becomes the number that it starts with the next. */
function paired(digits: u64): u64 {
  return digits * 10 + (digits >> 8);
}

/** The value of eight bytes that are digits, the first in the lowest, or -1. */
function valueOf(digits: u64): i64 {
  const quads = ((paired(digits) & 0x00ff00ff00ff00ff) * (1 + (100 << 16))) >> 16;
  const value = ((quads & 0x0000ffff0000ffff) * (1 + (u64(10_000) << 32))) >> 32;
  return select<i64>(value, -1, areDigits(digits));
}

/** One to eight digits at once, or -1. */
function naturalAt(start: usize, count: usize): i64 {
  return count - 1 < 8 ? valueOf((load<u64>(start) ^ ZEROS) << u64(64 - 8 * count)) : -1;
}

function signWidthAt(start: usize): usize {
  return usize(load<u8>(start) === MINUS);
}

function signed(size: i64, signWidth: usize): i64 {
  return select<i64>(0 - size, size, signWidth);
}

function integerIn(start: usize, end: usize): i64 {
  const sign = signWidthAt(start);
  const first = start + sign;
  const split = usize(max<isize>(first, end - 8));
  const high = split === first ? 0 : naturalAt(first, split - first);
  const low = naturalAt(split, end - split);
  return (high | low) < 0 ? UNREAD : signed(high * 100_000_000 + low, sign);
}

/** It has at most eight bytes after its sign, or nine with a point. */
function decimalIn(start: usize, end: usize): i64 {
  const sign = signWidthAt(start);
  const first = start + sign;
  const length = end - first;
  const point = min<usize>(length, ctz(i8x16.bitmask(i8x16.eq(v128.load(first), i8x16.splat(POINT)))));
  const count = length - usize(point < length);
  if (count - 1 >= 8 || point + 1 === length) return UNREAD;
  const whole = select<u64>(u64.MAX_VALUE, ~(u64.MAX_VALUE << u64(8 * point)), point === 8);
  const digits = ((load<u64>(first) & whole) | (load<u64>(first, 1) & ~whole)) ^ ZEROS;
  const size = valueOf(digits << u64(64 - 8 * count));
  return size < 0 ? UNREAD : pair(signed(size, sign), count - point);
}

function dateIn(start: usize, end: usize): i64 {
  const day = dayAt(start);
  return end - start !== 10 || day < 0 ? UNREAD : pair(day + FIRST_EPOCH_DAY, 0);
}

function dateTimeIn(start: usize, end: usize): i64 {
  const gap = load<u8>(start, 10);
  if (end - start !== 19 || (gap !== 0x20 && gap !== 0x54)) return UNREAD;
  const day = dayAt(start);
  const second = secondOfDayAt(start + 11);
  return (day | second) < 0 ? UNREAD : pair(day + FIRST_EPOCH_DAY, second);
}

/** The month that was last read: its first eight bytes, the days from 0001-01-01 to its start, and its length. */
let monthBytes: u64 = 0;
let monthStart: u32 = 0;
let monthLength: u32 = 0;

/** The days since 0001-01-01 of `2024-04-01` or `2024/04/01`, and otherwise -1. */
function dayAt(at: usize): i64 {
  if (load<u64>(at) !== monthBytes) enterMonth(load<u64>(at));
  const digits = u64(load<u16>(at, 8) ^ 0x3030);
  const day = u32(paired(digits) & 0xff) - 1;
  return select<i64>(monthStart + day, -1, areDigits(digits) && day < monthLength);
}

/** What is no month has no days. It counts years from March, so that a leap day is the last of one. */
function enterMonth(bytes: u64): void {
  const mark = u8(bytes >> 32);
  const digits = (bytes ^ ZEROS) & 0x00ffff00ffffffff;
  const pairs = paired(digits);
  const year = u32((pairs & 0xff) * 100 + ((pairs >> 16) & 0xff));
  const month = u32(pairs >> 40) & 0xff;
  monthBytes = bytes;
  monthLength = 0;
  if ((mark !== MINUS && mark !== SLASH) || u8(bytes >> 56) !== mark) return;
  if (!areDigits(digits) || year === 0 || month - 1 >= 12) return;
  const isLeap = (year & 3) === 0 && (year % 100 !== 0 || (year & 15) === 0);
  const years = year - u32(month <= 2);
  const months = select(month + 9, month - 3, month <= 2);
  monthStart = years * 365 + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 - 306;
  monthLength = month === 2 ? 28 + u32(isLeap) : 30 + ((month + (month >> 3)) & 1);
}

/** For `23:59:59`, and otherwise -1. */
function secondOfDayAt(at: usize): i64 {
  const digits = load<u64>(at) ^ 0x30303a30303a3030;
  const pairs = paired(digits);
  const hour = pairs & 0xff;
  const minute = (pairs >> 24) & 0xff;
  const second = (pairs >> 48) & 0xff;
  // A byte that is too large overflows into its highest bit: a digit or colon in the first sum, a part in the second.
  const excess = digits | (digits + 0x76767f76767f7676) | ((pairs & 0x00ff0000ff0000ff) + 0x0044000044000068);
  return (excess & 0x8080808080808080) === 0 ? hour * 3600 + minute * 60 + second : -1;
}
