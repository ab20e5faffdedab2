import { KiB, viewOf } from "../../support/bytes.js";
import { SHORT_TEXT } from "../../support/code-units.js";
import { mapValues } from "../../support/collections.js";
import { type Global, kernelsFrom, layOut, type Memory, memoryOf, USUAL_TEXT_BYTES } from "../../support/kernels.js";
import { MAX_FIELDS } from "./cells.js";
import { WASM } from "./kernels.wasm.js";

/** Small enough that a batch's bytes and cells are still in the processor's cache when they are converted. */
export const BATCH_RECORDS = 512;
export const BATCH_CELLS = 8192;

/** Readers load whole words, so this many bytes follow any cell. The careful framer looks no further ahead either. */
export const PADDING = 16;

/** The input is followed by room for its cells' copies, which an escape sequence can make twice as long. */
const ROOM_FACTOR = 3;

/** A record may have one field too many before it is refused. */
const MOST_CELLS = BATCH_CELLS + MAX_FIELDS + 1;

/** In words of 32 bits. */
const ARRAY_SIZES = {
  cells: 2 * MOST_CELLS,
  numbers: 2 * MOST_CELLS,
  firstCells: BATCH_RECORDS + 1,
  starts: BATCH_RECORDS,
  ends: BATCH_RECORDS,
  lineEnds: BATCH_RECORDS,
  bounds: BATCH_RECORDS + 1,
  units: (BATCH_RECORDS * SHORT_TEXT) / 2,
  guest: 64 * KiB,
};

export type NumberKernel = "readIntegers" | "readDecimals" | "readDates" | "readDateTimes";

/** See the folder `kernels`. */
interface Kernels extends Record<NumberKernel, (count: number, position: number) => void> {
  readonly spare: Global;
  readonly frame: (
    start: number,
    stop: number,
    length: number,
    record: number,
    most: number,
    mostCells: number,
    mostBytes: number,
    mostLineEnds: number,
    separator: number,
    special: number,
    quote: number,
  ) => number;
  readonly joinCells: (first: number, count: number, position: number, mostBytes: number) => number;
}

const instantiate = kernelsFrom<Kernels>(WASM);

/** The bytes of a file that are at hand, and the arrays that describe a batch of them, in memory that WebAssembly shares. */
export class Window {
  bytes!: Buffer;
  view!: DataView;
  cells!: Int32Array;
  /** Beside each cell, what a kernel read in it: as two words, and as one. */
  numbers!: Int32Array;
  longs!: BigInt64Array;
  /** Record `r` of the batch has the entries of `cells` from `firstCells[r]` up to `firstCells[r + 1]`. */
  firstCells!: Int32Array;
  /** Where each record of the batch starts and ends in `bytes`, without its line end. */
  starts!: Int32Array;
  ends!: Int32Array;
  /** How many line ends are inside each record that the kernel framed. */
  lineEnds!: Int32Array;
  /** Where one column is decoded: record `r` has the `units` from `bounds[r]` up to `bounds[r + 1]`. */
  bounds!: Int32Array;
  units!: Uint16Array;
  kernels!: Kernels;
  /** For the kernels of a shortcut: room of their own, and where everything is. */
  guest!: Int32Array;
  memory!: Memory;
  addresses!: Readonly<Record<string, number>>;

  /** Where the next record starts. */
  at = 0;
  /** How much of `bytes` holds input. An LF follows it, so that no search runs past the end. */
  length = 0;
  /** The offset in the file of `bytes[0]`. */
  origin = 0;
  /** Whether the input reaches the end of the file. */
  isFinal = false;

  constructor() {
    this.allocate(ROOM_FACTOR * USUAL_TEXT_BYTES);
  }

  /** The offset in the file at which the next record starts. */
  get offset(): number {
    return this.origin + this.at;
  }

  /** Drops the records that have been framed, and adds more input. */
  feed(chunk: Uint8Array): void {
    const { bytes, at, length } = this;
    const needed = ROOM_FACTOR * (length - at + chunk.length + PADDING);
    if (needed > bytes.length) this.allocate(Math.max(needed, 2 * bytes.length));
    if (at > 0 || this.bytes !== bytes) bytes.copy(this.bytes, 0, at, length);
    this.bytes.set(chunk, length - at);
    this.origin += at;
    this.at = 0;
    this.length = length - at + chunk.length;
  }

  holds(token: Uint8Array, at: number): boolean {
    if (at + token.length > this.length) return false;
    for (let i = 0; i < token.length; i++) if (this.bytes[at + i] !== token[i]) return false;
    return true;
  }

  private allocate(room: number): void {
    const { addresses, size } = layOut(
      room,
      mapValues(ARRAY_SIZES, (words) => 4 * words),
    );
    const memory = memoryOf(size);
    const arrays = mapValues(ARRAY_SIZES, (words, name) => new Int32Array(memory.buffer, addresses[name], words));
    this.bytes = Buffer.from(memory.buffer, 0, room);
    this.view = viewOf(this.bytes);
    this.cells = arrays.cells;
    this.numbers = arrays.numbers;
    this.longs = new BigInt64Array(memory.buffer, addresses.numbers, MOST_CELLS);
    this.firstCells = arrays.firstCells;
    this.starts = arrays.starts;
    this.ends = arrays.ends;
    this.lineEnds = arrays.lineEnds;
    this.bounds = arrays.bounds;
    this.units = new Uint16Array(memory.buffer, addresses.units, 2 * ARRAY_SIZES.units);
    this.guest = arrays.guest;
    this.memory = memory;
    this.addresses = addresses;
    this.kernels = instantiate(memory, addresses);
  }
}
