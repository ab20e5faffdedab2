import { ByteWriter, MiB } from "../../support/bytes.js";
import type { Run, RunWriter } from "./blocks.js";
import { compareKeys, keyLengthOf, keyWord } from "./record.js";

/** Larger runs sort no faster, since they no longer fit the processor's caches. */
const MAX_RUN_BYTES = 64 * MiB;
/** Up to this many records are sorted by insertion. */
const FEW = 12;

/** Sorts records by key, ties in the order of arrival, into runs that each fit `budget`. */
export class Sorter {
  /** Records are encoded straight into this, and then announced to `added`. */
  readonly out = new ByteWriter();
  private readonly limit: number;
  private readonly runs: Run[] = [];
  /** For each record, its offset and then the word of its key that is being sorted: together, one 64-bit integer. */
  private entries = new Int32Array(256);
  private count = 0;
  private writer!: RunWriter;

  constructor(budget: number) {
    this.limit = Math.min(budget, MAX_RUN_BYTES);
  }

  begin(writer: RunWriter): void {
    this.writer = writer;
  }

  added(record: number): void {
    if (2 * this.count === this.entries.length) {
      const entries = new Int32Array(2 * this.entries.length);
      entries.set(this.entries);
      this.entries = entries;
    }
    this.entries[2 * this.count++] = record;
    if (this.out.length + 8 * this.count >= this.limit) this.spill();
  }

  finish(): Run[] {
    if (this.count > 0) this.spill();
    return this.runs.splice(0);
  }

  private spill(): void {
    const { entries, count, writer } = this;
    const { view } = this.out;
    sortEntries(entries, count, view);
    for (let i = 0; i < count; i++) writer.add(view, entries[2 * i]);
    this.runs.push(writer.endRun());
    this.out.length = this.count = 0;
  }
}

/**
 * Sorts four key bytes at a time, by the engine's own sort of 64-bit integers, and goes deeper only among ties.
 * Offsets rise in the order of arrival and are the low half of each integer, which makes the sort stable.
 */
function sortEntries(entries: Int32Array, count: number, view: DataView): void {
  const integers = new BigUint64Array(entries.buffer);
  const pending = [0, count, 0];
  while (pending.length > 0) {
    const depth = pending.pop() as number;
    const end = pending.pop() as number;
    const start = pending.pop() as number;
    if (loadWords(entries, start, end, view, depth)) integers.subarray(start, end).sort();
    for (let first = start, next = start; first < end; first = next) {
      while (next < end && entries[2 * next + 1] === entries[2 * first + 1]) next++;
      // No key begins another, so if one of these ends here they are all the same.
      if (next - first === 1 || keyLengthOf(view, entries[2 * first]) <= depth + 4) continue;
      if (next - first <= FEW) insertionSort(entries, first, next, view, depth + 4);
      else pending.push(first, next, depth + 4);
    }
  }
}

/** Tells whether any word is out of order. */
function loadWords(entries: Int32Array, start: number, end: number, view: DataView, depth: number): boolean {
  let isUnsorted = false;
  let previous = 0;
  for (let i = start; i < end; i++) {
    const word = keyWord(view, entries[2 * i], depth);
    entries[2 * i + 1] = word;
    if (word >>> 0 < previous >>> 0) isUnsorted = true;
    previous = word;
  }
  return isUnsorted;
}

function insertionSort(entries: Int32Array, start: number, end: number, view: DataView, depth: number): void {
  for (let i = start + 1; i < end; i++) {
    const record = entries[2 * i];
    let j = i;
    for (; j > start && compareKeys(view, entries[2 * j - 2], view, record, depth) > 0; j--)
      entries[2 * j] = entries[2 * j - 2];
    entries[2 * j] = record;
  }
}
