// A record is three lengths (its own, its key's, and that of the key's group part), then the key, then the rest.
// Sorting and merging need no more than that, and so know nothing of models.
import { type ByteWriter, compareBytes } from "../../support/bytes.js";

export const HEADER = 12;

export const sizeOf = (view: DataView, record: number): number => view.getInt32(record, true);
export const keyLengthOf = (view: DataView, record: number): number => view.getInt32(record + 4, true);
export const groupLengthOf = (view: DataView, record: number): number => view.getInt32(record + 8, true);

/** Leaves room for the header, and gives the record's start. */
export function beginRecord(out: ByteWriter): number {
  out.reserve(HEADER);
  out.length += HEADER;
  return out.length - HEADER;
}

export function endRecord(out: ByteWriter, record: number, groupEnd: number, keyEnd: number): void {
  const { view } = out;
  view.setInt32(record, out.length - record, true);
  view.setInt32(record + 4, keyEnd - record - HEADER, true);
  view.setInt32(record + 8, groupEnd - record - HEADER, true);
}

/** Four bytes of a record's key from `depth` on, padded with zeros, as the bits of an unsigned integer. */
export function keyWord(view: DataView, record: number, depth: number): number {
  const left = keyLengthOf(view, record) - depth;
  const at = record + HEADER + depth;
  if (left >= 4) return view.getInt32(at);
  let word = 0;
  for (let i = 0; i < left; i++) word |= view.getUint8(at + i) << (24 - 8 * i);
  return word;
}

/** For two keys that are known to agree up to `depth`. */
export function compareKeys(a: DataView, aRecord: number, b: DataView, bRecord: number, depth: number): number {
  const from = HEADER + depth;
  return compareBytes(
    a,
    aRecord + from,
    keyLengthOf(a, aRecord) - depth,
    b,
    bRecord + from,
    keyLengthOf(b, bRecord) - depth,
  );
}
