import { KiB } from "../../support/bytes.js";
import { WASM } from "./marks.wasm.js";

/** Small, so that little is marked in vain when a batch of records ends. */
const SLICE = 8 * KiB;
const MARKS_ADDRESS = 16 * KiB;

/** Ends the list of marks. */
export const NO_MORE_MARKS = -1;

interface Exports {
  readonly memory: { readonly buffer: ArrayBuffer };
  readonly mark: (length: number, separator: number, special: number, origin: number, out: number) => number;
}

/** The part of the global that is used here. TypeScript declares it only with the browser's library. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { readonly exports: Exports };
};

const { memory, mark } = new WebAssembly.Instance(new WebAssembly.Module(WASM)).exports;
const slice = new Uint8Array(memory.buffer, 0, MARKS_ADDRESS);

/** What `findMarks` found last. All the scanners of a thread share it, so none may wait while it uses it. */
export const marks = new Int32Array(memory.buffer, MARKS_ADDRESS);

/** Lists the offsets of the separators, special bytes and line ends from `start` on, and gives how far it looked. */
export function findMarks(bytes: Uint8Array, start: number, end: number, separator: number, special: number): number {
  const length = Math.min(SLICE, end - start);
  slice.set(bytes.subarray(start, start + length));
  slice.fill(0xff, length, length + 16);
  marks[(mark(length, separator, special, start, MARKS_ADDRESS) - MARKS_ADDRESS) >> 2] = NO_MORE_MARKS;
  return start + length;
}
