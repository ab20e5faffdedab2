import { ByteWriter, compareBytes } from "../../support/bytes.js";

const FIRST_SLOTS = 64;
/** Each key is stored after its entry number and its length. */
const PREFIX = 8;

/** Numbers keys from 0 as they are added. Hashing their bytes needs no string, and serves keys of any kinds. */
export class KeyTable {
  size = 0;
  private readonly keys = new ByteWriter();
  /** Pairs of a hash and an offset in `keys`; offset 0 marks a free slot. */
  private slots = new Int32Array(2 * FIRST_SLOTS);

  get bytesUsed(): number {
    return this.keys.length + this.slots.byteLength;
  }

  /** Reads what a `find` of this hash will most likely need, to bring it into the processor's cache. */
  touch(hash: number): number {
    return this.keys.bytes[this.slots[((hash << 1) & (this.slots.length - 2)) + 1]];
  }

  /** The key's entry, or -1. `hash` is what `hashBytes` gives for it. */
  find(hash: number, view: DataView, start: number, length: number): number {
    const key = this.slots[this.slotFor(hash, view, start, length) + 1];
    return key === 0 ? -1 : this.keys.view.getInt32(key - PREFIX, true);
  }

  /** Adds a key that `find` did not find, and gives its entry. */
  add(hash: number, view: DataView, start: number, length: number): number {
    if (4 * this.size >= this.slots.length) this.grow();
    const { keys } = this;
    const slot = this.slotFor(hash, view, start, length);
    keys.reserve(PREFIX);
    keys.view.setInt32(keys.length, this.size, true);
    keys.view.setInt32(keys.length + 4, length, true);
    keys.length += PREFIX;
    this.slots[slot] = hash;
    this.slots[slot + 1] = keys.length;
    keys.copy(view, start, length);
    return this.size++;
  }

  /** Visits the keys in the order in which they were added, and forgets them. */
  drain(visit: (entry: number, view: DataView, start: number, length: number) => void): void {
    const { view } = this.keys;
    for (let entry = 0, at = 0; entry < this.size; entry++) {
      const length = view.getInt32(at + 4, true);
      visit(entry, view, at + PREFIX, length);
      at += PREFIX + length;
    }
    this.size = this.keys.length = 0;
    this.slots = new Int32Array(2 * FIRST_SLOTS);
  }

  /** The slot that holds the key, or else the free one where it belongs. */
  private slotFor(hash: number, view: DataView, start: number, length: number): number {
    const { slots } = this;
    const keys = this.keys.view;
    const mask = slots.length - 2;
    for (let slot = (hash << 1) & mask; ; slot = (slot + 2) & mask) {
      const key = slots[slot + 1];
      if (key === 0) return slot;
      if (slots[slot] === hash && compareBytes(keys, key, keys.getInt32(key - 4, true), view, start, length) === 0)
        return slot;
    }
  }

  private grow(): void {
    const old = this.slots;
    const slots = new Int32Array(2 * old.length);
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] << 1) & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.slots = slots;
  }
}
