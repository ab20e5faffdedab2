// Kernels are the few loops that touch every byte. The build compiles each folder `kernels` to WebAssembly.
import { KiB } from "./bytes.js";
import { mapValues } from "./collections.js";
import { SumidaError } from "./errors.js";
import { once } from "./once.js";
import { formatSize } from "./wording.js";

export interface Memory {
  readonly buffer: ArrayBuffer;
}

export interface Global {
  value: number;
}

/** The part of the global that is used here. TypeScript declares it only with the browser's library. */
declare const WebAssembly: {
  Memory: new (pages: { initial: number }) => Memory;
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { readonly exports: unknown };
};

const PAGE = 64 * KiB;

/** It must never grow: once any memory has, V8 checks every typed array of the thread on every access. */
export function memoryOf(size: number): Memory {
  try {
    return new WebAssembly.Memory({ initial: Math.ceil(size / PAGE) });
  } catch {
    throw new SumidaError({
      code: "no-memory",
      problem: `the system refused a buffer of ${formatSize(size)}, for which Node reserves 10 GiB of addresses`,
      remedy: "Lift ulimit -v, or set NODE_OPTIONS=--disable-wasm-trap-handler.",
    });
  }
}

/** A chunk of a local file, and the rest of the one before. */
export const USUAL_TEXT_BYTES = 1280 * KiB;

/** Places arrays, of these sizes in bytes, after a text at address 0. Kernels reach a little past it, and past the last. */
export function layOut(
  textBytes: number,
  sizes: Readonly<Record<string, number>>,
): { addresses: Record<string, number>; size: number } {
  let end = Math.ceil(textBytes / KiB + 1) * KiB;
  const addresses = mapValues(sizes, (bytes) => (end += bytes) - bytes);
  return { addresses, size: end + KiB };
}

/** `addresses` are what the kernels declare in their file `layout.ts`. */
export function kernelsFrom<K>(wasm: Uint8Array): (memory: Memory, addresses?: Record<string, number>) => K {
  const compiled = once(() => new WebAssembly.Module(wasm));
  return (memory, layout = {}) => new WebAssembly.Instance(compiled(), { env: { memory }, layout }).exports as K;
}
