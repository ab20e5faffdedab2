// A tournament of cursors, which lie from address 0 in the order of their runs. Ties go to the earlier.
import { compareKeys, copyRecord, keyLengthOf, keyWord, sizeOf } from "./record";

const CURSOR: usize = 32;

/** Steps through one block. */
@unmanaged
class Cursor {
  /** The first sixteen bytes of the key at hand. Most comparisons end with these. */
  high: u64;
  low: u64;
  record: usize;
  end: usize;
  /** The tournament's nodes lie here too: node `n` holds the loser of the match between nodes `2n` and `2n + 1`. */
  loser: Cursor;
  /** 1 if `high` and `low` hold all of the key, and are not those of a spent cursor. */
  isShort: u32;

  get isSpent(): bool {
    return this.record === this.end;
  }

  moveTo(record: usize): void {
    this.record = record;
    this.high = this.isSpent ? u64.MAX_VALUE : keyWord(record, 0);
    this.low = this.isSpent ? u64.MAX_VALUE : keyWord(record, 8);
    this.isShort = u32(!this.isSpent && keyLengthOf(record) < 16);
  }
}

let count: usize = 0;
/** The one that gave the last record. */
let winning: usize = 0;

function cursorAt(index: usize): Cursor {
  return changetype<Cursor>(index * CURSOR);
}

function indexOf(cursor: Cursor): usize {
  return changetype<usize>(cursor) / CURSOR;
}

/** With no records, its run has ended. */
export function placeCursor(index: usize, start: usize, end: usize): void {
  cursorAt(index).end = end;
  cursorAt(index).moveTo(start);
}

export function beginMerge(cursors: usize): void {
  count = cursors;
  winning = indexOf(play(1));
}

function play(node: usize): Cursor {
  if (node >= count) return cursorAt(node - count);
  const left = play(2 * node);
  const right = play(2 * node + 1);
  const leftWins = beats(left, right);
  cursorAt(node).loser = leftWins ? right : left;
  return leftWins ? left : right;
}

/** The winner is as hard to foresee as a coin, so here and in `replay` it is worked out with no branch. */
function beats(a: Cursor, b: Cursor): bool {
  if (((a.high ^ b.high) | (a.low ^ b.low) | u64(a.isShort)) === 0) return winsTie(a, b);
  const winsOnLow = i32(a.low < b.low) | (i32(a.low === b.low) & i32(changetype<usize>(a) < changetype<usize>(b)));
  return bool(i32(a.high < b.high) | (i32(a.high === b.high) & winsOnLow));
}

function winsTie(a: Cursor, b: Cursor): bool {
  if (a.isSpent || b.isSpent) return b.isSpent;
  const order = compareKeys(a.record, b.record, 16);
  return order === 0 ? indexOf(a) < indexOf(b) : order < 0;
}

function replay(moved: Cursor): Cursor {
  let winner = moved;
  for (let node = (indexOf(moved) + count) >> 1; node > 0; node >>= 1) {
    const challenger = cursorAt(node).loser;
    const isBeaten = beats(challenger, winner);
    cursorAt(node).loser = select<Cursor>(winner, challenger, isBeaten);
    winner = select<Cursor>(challenger, winner, isBeaten);
  }
  return winner;
}

/** Copies records in order to `to`, until they reach `limit` or a block is used up. Gives where they end. */
export function merge(to: usize, limit: usize): usize {
  let winner = cursorAt(winning);
  do {
    winner = replay(winner);
    if (winner.isSpent) break;
    to = copyRecord(winner.record, to);
    winner.moveTo(winner.record + sizeOf(winner.record));
  } while (to < limit && !winner.isSpent);
  winning = indexOf(winner);
  return to;
}

/** The cursor that must be placed anew before the merge goes on, or -1. */
export function spentCursor(): i32 {
  return cursorAt(winning).isSpent ? i32(winning) : -1;
}
