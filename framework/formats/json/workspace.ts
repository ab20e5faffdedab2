import { KiB, SLACK } from "../../support/bytes.js";
import { kernelsFrom, layOut, memoryOf, USUAL_TEXT_BYTES } from "../../support/kernels.js";
import { WASM } from "./kernels.wasm.js";

/** See the folder `kernels`. */
export interface Kernels {
  readonly match: (at: number, fieldCount: number) => number;
}

const instantiate = kernelsFrom<Kernels>(WASM);

/** Memory for kernels costs more than a small file does, and dynamic columns can need a scanner for each file. */
export const BYTES_BEFORE_KERNELS = 256 * KiB;
const MOST_STEP_BYTES = 64 * KiB;

/** A scanner's memory: the bytes at hand, and what has been found in them. */
export class Workspace {
  bytes!: Buffer;
  /** By field, for the record at hand. The offsets take in the quotes. */
  kinds!: Uint8Array;
  starts!: Int32Array;
  ends!: Int32Array;
  /** These two are for a `Pattern`. */
  steps!: Uint8Array;
  kernels: Kernels | undefined = undefined;
  private fed = 0;

  constructor(readonly fieldCount: number) {
    this.allocate(SLACK);
  }

  /** For a chunk that follows the bytes that are kept, and `SLACK` more. It may replace everything, and copies nothing. */
  makeRoom(kept: number, chunk: number): void {
    this.fed += chunk;
    const wantsKernels = this.fed >= BYTES_BEFORE_KERNELS && !this.kernels;
    if (wantsKernels || kept + chunk + SLACK > this.bytes.length) this.allocate(2 * kept + chunk + SLACK);
  }

  private allocate(least: number): void {
    const { fieldCount } = this;
    const hasKernels = this.fed >= BYTES_BEFORE_KERNELS;
    const room = hasKernels ? Math.max(least, USUAL_TEXT_BYTES) : least;
    // One more takes the values of no field.
    const slots = SLACK * Math.ceil((fieldCount + 1) / SLACK);
    const steps = hasKernels ? MOST_STEP_BYTES : 0;
    const { addresses, size } = layOut(room, { kinds: slots, starts: 4 * slots, ends: 4 * slots, steps });
    const memory = hasKernels ? memoryOf(size) : undefined;
    const buffer = memory?.buffer ?? new ArrayBuffer(size);
    this.bytes = Buffer.from(buffer, 0, room);
    this.kinds = new Uint8Array(buffer, addresses.kinds, fieldCount);
    this.starts = new Int32Array(buffer, addresses.starts, fieldCount);
    this.ends = new Int32Array(buffer, addresses.ends, fieldCount);
    this.steps = new Uint8Array(buffer, addresses.steps, steps);
    this.kernels = memory && instantiate(memory, addresses);
  }
}
