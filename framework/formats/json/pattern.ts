// Most records differ from the one before in their values alone. A kernel finds those by matching the bytes between them.
import { KiB, SLACK, viewOf } from "../../support/bytes.js";
import { mapValues } from "../../support/collections.js";
import { kernelsFrom, memoryOf } from "../../support/kernels.js";
import { WASM } from "./kernels.wasm.js";

/** See the folder `kernels`. */
interface Kernels {
  readonly match: (at: number, fieldCount: number) => number;
}

const instantiate = kernelsFrom<Kernels>(WASM);

/** A chunk of a local file, and the rest of the one before. */
const FIRST_TEXT_BYTES = 1280 * KiB;
const MOST_STEP_BYTES = 64 * KiB;
/** A step is a field and a length, and then the bytes that come before that field's value. */
const STEP_HEADER = 8;
/** The field of the last step. */
const END = -1;

/** A value, by its offsets. A negative `field` is none. */
export interface ValueSpan {
  readonly field: number;
  readonly start: number;
  readonly end: number;
}

/** The bytes that lie between the values of some record, in the memory that holds the text and what is found in it. */
export class Pattern {
  /** By field, for the record at hand. The offsets take in the quotes. */
  kinds!: Uint8Array;
  starts!: Int32Array;
  ends!: Int32Array;
  /** How many line ends a record that matches holds. */
  lineEnds = 0;
  private isKnown = false;
  private steps!: Uint8Array;
  private kernels!: Kernels;

  constructor(private readonly fieldCount: number) {}

  /** New room for at least `size` bytes of text. It replaces the arrays, and the pattern is forgotten. */
  allocate(size: number): Buffer {
    const room = Math.max(size, FIRST_TEXT_BYTES);
    // One more takes the values of no field.
    const slots = SLACK * Math.ceil((this.fieldCount + 1) / SLACK);
    const sizes = { kinds: slots, starts: 4 * slots, ends: 4 * slots, steps: MOST_STEP_BYTES };
    let end = Math.ceil(room / KiB + 1) * KiB;
    const addresses = mapValues(sizes, (bytes) => (end += bytes) - bytes);
    const memory = memoryOf(end + KiB);
    this.kinds = new Uint8Array(memory.buffer, addresses.kinds, this.fieldCount);
    this.starts = new Int32Array(memory.buffer, addresses.starts, this.fieldCount);
    this.ends = new Int32Array(memory.buffer, addresses.ends, this.fieldCount);
    this.steps = new Uint8Array(memory.buffer, addresses.steps, MOST_STEP_BYTES);
    this.kernels = instantiate(memory, addresses);
    this.isKnown = false;
    return Buffer.from(memory.buffer, 0, room);
  }

  /** Gives the end of the record at `at`, and fills the arrays. If it does not match, it gives 0 and spoils them. */
  match(at: number): number {
    return this.isKnown ? this.kernels.match(at, this.fieldCount) : 0;
  }

  /** From a well-formed record that has no field twice. The offsets of its `values` count from its start. */
  learn(record: Uint8Array, values: readonly ValueSpan[], lineEnds: number): void {
    const { steps } = this;
    const view = viewOf(steps);
    let at = 0;
    let from = 0;
    const add = (field: number, to: number): void => {
      view.setInt32(at, field, true);
      view.setInt32(at + 4, to - from, true);
      steps.set(record.subarray(from, to), at + STEP_HEADER);
      at += STEP_HEADER + to - from;
    };
    if (record.length + STEP_HEADER * (values.length + 1) > steps.length) return;
    for (const { field, start, end } of values) {
      add(field < 0 ? this.fieldCount : field, start);
      from = end;
    }
    add(END, record.length);
    this.lineEnds = lineEnds;
    this.isKnown = true;
  }
}
