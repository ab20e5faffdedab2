// A stable radix sort of entries, each a word of a record's key and the record's address.
import { compareKeys, copyRecord, keyLengthOf, keyWord, sizeOf } from "./record";

const ENTRY: usize = 16;
const DIGITS: usize = 256;
/** Up to this many entries are sorted by insertion. */
const FEW: usize = 24;

let entries: usize = 0;
let entriesEnd: usize = 0;
/** For each digit, where its next entry goes. The spare entries follow. */
let places: usize = 0;

function wordOf(entry: usize): u64 {
  return load<u64>(entry);
}

function recordOf(entry: usize): usize {
  return load<usize>(entry, 8);
}

function digitOf(entry: usize, highShift: u64, lowShift: u64, lowMask: usize): usize {
  const word = wordOf(entry);
  return ((usize(word >> highShift) & ~lowMask) | (usize(word >> lowShift) & lowMask)) & (DIGITS - 1);
}

/** Sorts the records from address 0 up to `end`. It takes 1 KiB, and 32 bytes for each record, from `room` on. */
export function sort(end: usize, room: usize): void {
  let entry = room;
  for (let record: usize = 0; record < end; record += sizeOf(record), entry += ENTRY) {
    store<u64>(entry, keyWord(record, 0));
    store<usize>(entry, record, 8);
  }
  entries = room;
  entriesEnd = entry;
  places = entry;
  sortEntries(entries, entriesEnd, 0);
}

/** The keys agree up to `depth`. It calls itself only for the lesser half, so long keys cannot exhaust the stack. */
function sortEntries(start: usize, end: usize, depth: usize): void {
  while (end - start > FEW * ENTRY) {
    const differing = differingBits(start, end);
    if (differing === 0) {
      depth += 8;
      if (keyLengthOf(recordOf(start)) <= depth) return;
      for (let entry = start; entry < end; entry += ENTRY) store<u64>(entry, keyWord(recordOf(entry), depth));
      continue;
    }
    // A digit is the first eight bits that differ. Where the last of them do not, as in a code of ASCII digits, the next
    // that do take their place.
    const highShift = shiftFor(differing, 8);
    const lowBits = ctz(differing >> highShift);
    const lowShift = shiftFor(differing & ((u64(1) << highShift) - 1), lowBits);
    const lowMask = (usize(1) << usize(lowBits)) - 1;
    distribute(start, end, highShift, lowShift, lowMask);

    const half = (end - start) / 2;
    const last = end;
    let first = start;
    end = start;
    while (first < last) {
      const digit = digitOf(first, highShift, lowShift, lowMask);
      let next = first + ENTRY;
      while (next < last && digitOf(next, highShift, lowShift, lowMask) === digit) next += ENTRY;
      if (next - first > half) {
        start = first;
        end = next;
      } else if (next - first > ENTRY) sortEntries(first, next, depth);
      first = next;
    }
  }
  insertionSort(start, end, depth);
}

/** What leaves only so many of the highest bits, from the first that is set. */
function shiftFor(bits: u64, count: u64): u64 {
  return u64(max<i64>(0, 64 - i64(count + clz(bits))));
}

function differingBits(start: usize, end: usize): u64 {
  const first = wordOf(start);
  let bits: u64 = 0;
  for (let entry = start; entry < end; entry += ENTRY) bits |= wordOf(entry) ^ first;
  return bits;
}

function distribute(start: usize, end: usize, highShift: u64, lowShift: u64, lowMask: usize): void {
  const table = places;
  const spare = table + 4 * DIGITS;
  memory.fill(table, 0, 4 * DIGITS);
  for (let entry = start; entry < end; entry += ENTRY) {
    const size = table + 4 * digitOf(entry, highShift, lowShift, lowMask);
    store<usize>(size, load<usize>(size) + ENTRY);
  }
  for (let place = table, next = spare; place < spare; place += 4) {
    const size = load<usize>(place);
    store<usize>(place, next);
    next += size;
  }
  for (let entry = start; entry < end; entry += ENTRY) {
    const place = table + 4 * digitOf(entry, highShift, lowShift, lowMask);
    const to = load<usize>(place);
    v128.store(to, v128.load(entry));
    store<usize>(place, to + ENTRY);
  }
  memory.copy(start, spare, end - start);
}

function insertionSort(start: usize, end: usize, depth: usize): void {
  for (let entry = start + ENTRY; entry < end; entry += ENTRY) {
    const word = wordOf(entry);
    const record = recordOf(entry);
    const whole = v128.load(entry);
    let gap = entry;
    for (; gap > start; gap -= ENTRY) {
      const before = gap - ENTRY;
      if (wordOf(before) < word) break;
      if (wordOf(before) === word && compareKeys(recordOf(before), record, depth + 8) <= 0) break;
      v128.store(gap, v128.load(before));
    }
    v128.store(gap, whole);
  }
}

/** Where `gather` put its last record, and where that ends. */
export let lastGathered: usize = 0;
export let gatheredEnd: usize = 0;

/** Copies the next sorted records to `to`, until they reach `limit`. Gives their number. */
export function gather(to: usize, limit: usize): i32 {
  const first = entries;
  let entry = first;
  let last = to;
  for (; entry < entriesEnd && to < limit; entry += ENTRY) {
    last = to;
    to = copyRecord(recordOf(entry), to);
  }
  entries = entry;
  lastGathered = last;
  gatheredEnd = to;
  return i32((entry - first) / ENTRY);
}
