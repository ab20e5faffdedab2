export const KiB = 1024;
export const MiB = 1024 * KiB;

/** Hot loops load and store whole words, so this many spare bytes follow what they work on. */
export const SLACK = 16;

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

const NO_BYTES: Buffer = Buffer.allocUnsafeSlow(0);
const NO_VIEW = viewOf(NO_BYTES);

/** A growing buffer. Hot loops call `reserve`, write through `bytes` or `view`, and then move `length`. */
export class ByteWriter {
  // Set twice, so that V8 does not take them for constants, and discard its compiled code when a buffer first grows.
  bytes = NO_BYTES;
  view = NO_VIEW;
  length = 0;
  private capacity = 0;

  constructor(capacity = KiB) {
    this.capacity = capacity;
    this.bytes = Buffer.allocUnsafeSlow(capacity + SLACK);
    this.view = viewOf(this.bytes);
  }

  /** Makes room for `count` more bytes. This may replace `bytes` and `view`. */
  reserve(count: number): void {
    if (this.length + count > this.capacity) this.grow(this.length + count);
  }

  byte(value: number): void {
    this.reserve(1);
    this.bytes[this.length++] = value;
  }

  append(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.bytes.set(bytes, this.length);
    this.length += bytes.length;
  }

  /** As `append`, for the few bytes of a key or a record, where a loop beats making a subarray. */
  copy(from: DataView, start: number, count: number): void {
    this.reserve(count);
    this.length = copyBytes(from, start, count, this.view, this.length);
  }

  /** What has been written. It shares memory with this writer. */
  contents(): Buffer {
    return this.bytes.subarray(0, this.length);
  }

  private grow(needed: number): void {
    this.capacity = Math.max(needed, this.capacity * 2);
    const bytes = Buffer.allocUnsafeSlow(this.capacity + SLACK);
    bytes.set(this.contents());
    this.bytes = bytes;
    this.view = viewOf(bytes);
  }
}

/** As `set`, which goes byte by byte where either side is shared memory. There must be at least one byte. */
export function copyShared(bytes: Uint8Array, to: Uint8Array, at: number): void {
  Buffer.from(to.buffer, to.byteOffset + at, bytes.length).fill(bytes);
}

/** Both sides need their `SLACK`. Gives the end of the copy. */
export function copyBytes(from: DataView, start: number, count: number, to: DataView, at: number): number {
  for (let i = 0; i < count; i += SLACK) {
    const source = (start + i) | 0;
    const target = (at + i) | 0;
    // A double is the widest word that there is, and keeps its bits unless it is NaN.
    const low = from.getFloat64(source, true);
    const high = from.getFloat64((source + 8) | 0, true);
    if (Number.isNaN(low + high)) {
      copyWords(from, source, to, target);
    } else {
      to.setFloat64(target, low, true);
      to.setFloat64((target + 8) | 0, high, true);
    }
  }
  return at + count;
}

function copyWords(from: DataView, source: number, to: DataView, target: number): void {
  for (let i = 0; i < SLACK; i += 4) to.setInt32(target + i, from.getInt32(source + i, true), true);
}

/** Both sides need their `SLACK`. */
export function areSameBytes(a: DataView, aAt: number, b: DataView, bAt: number, count: number): boolean {
  for (let i = 0; i < count; i += 4) {
    const difference = a.getInt32(aAt + i, true) ^ b.getInt32(bAt + i, true);
    if (difference !== 0) return count - i < 4 && difference << (32 - 8 * (count - i)) === 0;
  }
  return true;
}

/** Negative, zero or positive as the first bytes sort before, with or after the second. */
export function compareBytes(
  a: DataView,
  aAt: number,
  aCount: number,
  b: DataView,
  bAt: number,
  bCount: number,
): number {
  const count = aCount < bCount ? aCount : bCount;
  let i = 0;
  while (i + 4 <= count && a.getInt32(aAt + i, true) === b.getInt32(bAt + i, true)) i += 4;
  for (; i < count; i++) {
    const difference = a.getUint8(aAt + i) - b.getUint8(bAt + i);
    if (difference !== 0) return difference;
  }
  return aCount - bCount;
}

/** A 32-bit hash. File names are drawn from it, so it must stay the same in every release. */
export function hashBytes(view: DataView, start: number, count: number): number {
  let hash = count;
  let i = 0;
  for (; i + 4 <= count; i += 4) hash = mix(hash ^ view.getInt32(start + i, true));
  let tail = 0;
  for (; i < count; i++) tail = (tail << 8) | view.getUint8(start + i);
  return mix(mix(hash ^ tail));
}

export function mix(value: number): number {
  const product = Math.imul(value, 0x9e3779b1);
  return product ^ (product >>> 15);
}
