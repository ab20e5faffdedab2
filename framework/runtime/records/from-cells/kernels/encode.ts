import { cells, firstCells, numbers } from "./layout";
import { invert, writeDate, writeDecimalKey, writeInteger, writeText, writeTriple } from "./values";

const HEADER: usize = 12;
const QUOTE: u8 = 0x22;
/** What the reader's kernels leave in `numbers` for a cell that they do not take. */
const UNREAD = i64.MIN_VALUE;
/** What any value takes, with its scribbles, beside twice the length of its cell. */
const ROOM: usize = 32;

// `program.ts` has the same numbers.
const STEP: usize = 4;
const enum Action {
  Int32,
  Integer,
  Long,
  Decimal,
  DecimalKey,
  Date,
  DateTime,
  Text,
  EndGroup,
  EndKey,
}
const enum Flag {
  NullIfEmpty = 1,
  Descending = 2,
  Dropped = 4,
}

/** Where the records that `encode` wrote end, and the size of the longest. */
export let encodedEnd: usize = 0;
export let longest: usize = 0;

/**
 * Encodes the batch's records from `first` up to `end`, by the steps from `steps` up to `stepsEnd`, to the bytes that
 * follow those. Gives the first record that it left: one that has a cell that it declines, or would pass `limit`.
 */
export function encode(first: usize, end: usize, steps: usize, stepsEnd: usize, limit: usize): usize {
  let record = first;
  let to = stepsEnd;
  let most: usize = 0;
  for (; record < end; record++) {
    const next = encodeRecord(4 * load<usize>(firstCells + 4 * record), steps, stepsEnd, to, limit);
    if (next === 0) break;
    most = max(most, next - to);
    to = next;
  }
  encodedEnd = to;
  longest = most;
  return record;
}

/** Gives where the record ends, or 0. */
function encodeRecord(firstCell: usize, steps: usize, stepsEnd: usize, record: usize, limit: usize): usize {
  let to = record + HEADER;
  for (let step = steps; step < stepsEnd; step += STEP) {
    const action: Action = load<u8>(step);
    if (action >= Action.EndGroup) {
      store<usize>(record + (action === Action.EndGroup ? 8 : 4), to - record - HEADER);
      continue;
    }
    const flags: Flag = load<u8>(step, 1);
    const cell = firstCell + 8 * load<u16>(step, 2);
    const next = writeCell(action, flags, cell, to, limit);
    if (next === 0) return 0;
    if (flags & Flag.Descending) invert(to, next);
    if (!(flags & Flag.Dropped)) to = next;
  }
  store<usize>(record, to - record);
  return to;
}

function writeCell(action: Action, flags: Flag, cell: usize, to: usize, limit: usize): usize {
  const start = load<usize>(cells + cell);
  const end = load<usize>(cells + cell, 4);
  if (to + 2 * (end - start) + ROOM > limit) return 0;
  if (start === end && flags & Flag.NullIfEmpty) {
    store<u8>(to, 0);
    return start > 0 && load<u8>(start - 1) === QUOTE ? 0 : to + 1;
  }
  if (action === Action.Text) return writeText(to, start, end);

  const both = load<i64>(numbers + cell);
  const first = i32(both);
  const second = i32(both >> 32);
  if (both === UNREAD) return 0;
  switch (action) {
    case Action.Int32:
      return both === first ? writeInteger(to, both) : 0;
    case Action.Integer:
      return abs(both) <= i64(f64.MAX_SAFE_INTEGER) ? writeInteger(to, both) : 0;
    case Action.Long:
      return writeInteger(to, both);
    case Action.Decimal:
      return writeInteger(writeInteger(to, second), first);
    case Action.DecimalKey:
      return writeDecimalKey(to, first, second);
    case Action.Date:
      return writeDate(to, first);
    default:
      return writeTriple(writeDate(to, first), second);
  }
}
