// Where no function sees a row between its file and a shuffle, the row need not be made at all.
import type { Shortcut } from "../../../formats/text/shortcut.js";
import { type Global, kernelsFrom, type Memory } from "../../../support/kernels.js";
import type { Layout } from "../row-codec.js";
import { WASM } from "./kernels.wasm.js";
import { programFor } from "./program.js";

/** See the folder `kernels`. */
interface Kernels {
  readonly encode: (first: number, end: number, steps: number, stepsEnd: number, limit: number) => number;
  readonly encodedEnd: Global;
  readonly longest: Global;
}

const instantiate = kernelsFrom<Kernels>(WASM);

/** `records` last only for the call. */
export type RecordTaker = (records: Uint8Array, count: number, longest: number) => void;

/** Makes of a reader's cells the records that `recordEncoder` would make of their rows. */
export function cellEncoder(layout: Layout, take: RecordTaker): Shortcut {
  return (window, columns) => {
    const program = programFor(layout, columns);
    if (!program || program.byteLength > window.guest.byteLength / 2) return undefined;
    let memory: Memory | undefined;
    let kernels: Kernels;
    return (first, end) => {
      const { guest } = window;
      if (memory !== window.memory) kernels = instantiate((memory = window.memory), window.addresses);
      guest.set(program);
      const start = guest.byteOffset + program.byteLength;
      const next = kernels.encode(first, end, guest.byteOffset, start, guest.byteOffset + guest.byteLength);
      if (next > first)
        take(
          new Uint8Array(guest.buffer, start, kernels.encodedEnd.value - start),
          next - first,
          kernels.longest.value,
        );
      return next;
    };
  };
}
