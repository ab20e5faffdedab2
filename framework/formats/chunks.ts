import { KiB } from "../support/bytes.js";
import type { ByteSource } from "./format.js";

/** The bytes from `start` on. It asks the store for little beyond `likelyEnd`. */
export async function* chunksOf(source: ByteSource, start: number, likelyEnd: number): AsyncGenerator<Uint8Array> {
  let extra = 16 * KiB;
  for (let at = start; at < source.size; extra *= 4) {
    const end = Math.min(source.size, Math.max(at, likelyEnd) + extra);
    yield* source.read(at, end);
    at = end;
  }
}
