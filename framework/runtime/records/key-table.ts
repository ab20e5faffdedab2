import { areSameBytes, ByteWriter, hashBytes, mix } from "../../support/bytes.js";

const FIRST_SLOTS = 64;
/** A slot is three words of key and then the value plus one, which is 0 in a free slot and negated for a long key. */
const SLOT_WORDS = 4;
/** A key this short is held in its slot, so one cache miss finds it. A longer one's slot has its hash, length and offset. */
export const SHORT_KEY = 12;

export const KEY_WORDS = SHORT_KEY / 4;

/**
 * The most keys that `findAll` takes. If a hundred rows were held back for it, V8 could find all that it was watching
 * alive, and from then on make every row in the old heap, at half the speed.
 */
export const KEY_BATCH = 64;
/** Stands for the value of a key that is in words, and has yet to be looked up. */
export const PACKED = -2;
const hashes = new Int32Array(KEY_BATCH);
/** What `findAll` loads ahead is stored here, so that the loads are not optimized away. */
const loaded = new Int32Array(KEY_BATCH);

/** Four bytes of a short key, with zeros for those past its end. No key begins another, so that loses nothing. */
function wordOf(view: DataView, start: number, length: number, offset: number): number {
  const left = length - offset;
  if (left <= 0) return 0;
  const word = view.getInt32(start + offset, true);
  return left >= 4 ? word : word & ~(-1 << (8 * left));
}

/** Puts the short key at the start of `view` into `words`. */
export function packKey(view: DataView, length: number, words: Int32Array, at: number): void {
  words[at] = wordOf(view, 0, length, 0);
  words[at + 1] = wordOf(view, 0, length, 4);
  words[at + 2] = wordOf(view, 0, length, 8);
}

const hashOfWords = (first: number, second: number, third: number): number => mix(mix(mix(first) ^ second) ^ third);

/** A hash table from keys to natural numbers. Keys are bytes, which needs no string and serves keys of any kinds. */
export class KeyTable {
  private size = 0;
  private slots: Int32Array;
  private readonly longKeys = new ByteWriter();

  /** It grows as needed, but not before it has `expected` keys. */
  constructor(expected = 0) {
    this.slots = new Int32Array(SLOT_WORDS * Math.max(FIRST_SLOTS, 2 ** Math.ceil(Math.log2(2 * expected))));
  }

  /** The key's value, or -1. */
  find(view: DataView, start: number, length: number): number {
    if (length > SHORT_KEY) return this.findLong(hashBytes(view, start, length), view, start, length);
    return this.findWords(
      wordOf(view, start, length, 0),
      wordOf(view, start, length, 4),
      wordOf(view, start, length, 8),
    );
  }

  /** As `find`, for a short key as three little-endian words. */
  findWords(first: number, second: number, third: number): number {
    return this.findShort(hashOfWords(first, second, third), first, second, third);
  }

  /**
   * Replaces each `PACKED` among the first `count` values with that of its key. In a large table each is a cache miss,
   * and only in a short loop of independent loads does the processor wait for many at once.
   */
  findAll(words: Int32Array, count: number, values: Int32Array): void {
    const { slots } = this;
    const mask = slots.length - 1;
    for (let i = 0, at = 0; i < count; i++, at += KEY_WORDS) {
      hashes[i] = hashOfWords(words[at], words[at + 1], words[at + 2]);
    }
    for (let i = 0; i < count; i++) loaded[i] = slots[(hashes[i] << 2) & mask];
    for (let i = 0, at = 0; i < count; i++, at += KEY_WORDS) {
      if (values[i] === PACKED) values[i] = this.findShort(hashes[i], words[at], words[at + 1], words[at + 2]);
    }
  }

  /** For a key that is not there yet. */
  add(view: DataView, start: number, length: number, value: number): void {
    if (2 * SLOT_WORDS * ++this.size > this.slots.length) this.grow();
    if (length > SHORT_KEY) {
      this.place(hashBytes(view, start, length), length, this.longKeys.length, -value - 1);
      this.longKeys.copy(view, start, length);
    } else {
      this.place(
        wordOf(view, start, length, 0),
        wordOf(view, start, length, 4),
        wordOf(view, start, length, 8),
        value + 1,
      );
    }
  }

  clear(): void {
    this.size = this.longKeys.length = 0;
    this.slots.fill(0);
  }

  private findShort(hash: number, first: number, second: number, third: number): number {
    const { slots } = this;
    const mask = slots.length - 1;
    for (let slot = (hash << 2) & mask; ; slot = (slot + SLOT_WORDS) & mask) {
      const stored = slots[slot + 3];
      const difference =
        (slots[slot] ^ first) | (slots[slot + 1] ^ second) | (slots[slot + 2] ^ third) | (stored >> 31);
      if (difference === 0 || stored === 0) return stored - 1;
    }
  }

  private findLong(hash: number, view: DataView, start: number, length: number): number {
    const { slots, longKeys } = this;
    const mask = slots.length - 1;
    for (let slot = (hash << 2) & mask; slots[slot + 3] !== 0; slot = (slot + SLOT_WORDS) & mask) {
      const isAlike = slots[slot + 3] < 0 && slots[slot] === hash && slots[slot + 1] === length;
      if (isAlike && areSameBytes(longKeys.view, slots[slot + 2], view, start, length)) return -slots[slot + 3] - 1;
    }
    return -1;
  }

  private place(first: number, second: number, third: number, stored: number): void {
    const { slots } = this;
    const mask = slots.length - 1;
    let slot = ((stored < 0 ? first : hashOfWords(first, second, third)) << 2) & mask;
    while (slots[slot + 3] !== 0) slot = (slot + SLOT_WORDS) & mask;
    slots[slot] = first;
    slots[slot + 1] = second;
    slots[slot + 2] = third;
    slots[slot + 3] = stored;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    for (let slot = 0; slot < old.length; slot += SLOT_WORDS) {
      if (old[slot + 3] !== 0) this.place(old[slot], old[slot + 1], old[slot + 2], old[slot + 3]);
    }
  }
}
