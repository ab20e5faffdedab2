import { KiB, MiB, viewOf } from "../../support/bytes.js";
import { CR, LF, QUOTE } from "../ascii.js";
import { findMarks, marks, NO_MORE_MARKS } from "./marks.js";

export const MAX_RECORD_BYTES = 16 * MiB;
export const MAX_FIELDS = 32_768;

/** Small enough that a batch's bytes and cells are still in the processor's cache when they are converted. */
export const BATCH_RECORDS = 512;
const BATCH_CELLS = 8192;

/** Readers load whole words, so this many bytes follow any cell. */
const CELL_PADDING = 16;

export type Flaw = "open-quote" | "text-after-quote" | "too-long" | "too-many-fields";

const INCOMPLETE = -1;
const UNCLOSED = -2;

/**
 * Frames records and their cells in a window of bytes. It does no I/O and converts nothing.
 *
 * A cell is a pair of offsets in `cells` that bound its text in `bytes`, without quotes. Text with doubled quotes is
 * copied, undoubled, to the spare second half of `bytes`, so the window always holds the file's own bytes.
 */
export class RecordScanner {
  bytes = Buffer.allocUnsafeSlow(2 * 512 * KiB);
  view = viewOf(this.bytes);
  readonly cells = new Int32Array(2 * (BATCH_CELLS + MAX_FIELDS));
  /** Record `r` of the batch has the entries of `cells` from `firstCells[r]` up to `firstCells[r + 1]`. */
  readonly firstCells = new Int32Array(BATCH_RECORDS + 1);
  /** Where each record of the batch starts, in `bytes` and in lines. */
  readonly starts = new Int32Array(BATCH_RECORDS);
  readonly lines = new Float64Array(BATCH_RECORDS);
  count = 0;
  /** What is wrong with the batch's last record, which then has no cells and is taken to end with its first line. */
  flaw: Flaw | undefined;

  /** Where the next record starts. */
  at = 0;
  line = 1;
  /** How much of `bytes` holds input. */
  length = 0;
  /** The offset in the file of `bytes[0]`. */
  origin = 0;
  /** Whether the window reaches the end of the file. */
  isFinal = false;

  private spare = 0;
  private quotedLineEnds = 0;

  constructor(private readonly separator: number) {}

  /** The offset in the file at which the next record starts. */
  get offset(): number {
    return this.origin + this.at;
  }

  restart(origin: number): void {
    this.origin = origin;
    this.at = this.length = this.count = 0;
    this.line = 1;
    this.isFinal = false;
  }

  /** Drops the records that have been framed, and adds more input. */
  feed(chunk: Uint8Array): void {
    const { bytes, at, length } = this;
    const needed = 2 * (length - at + chunk.length + CELL_PADDING);
    if (needed > bytes.length) this.bytes = Buffer.allocUnsafeSlow(Math.max(needed, 2 * bytes.length));
    if (at > 0 || this.bytes !== bytes) bytes.copy(this.bytes, 0, at, length);
    this.view = viewOf(this.bytes);
    this.bytes.set(chunk, length - at);
    this.origin += at;
    this.at = 0;
    this.length = length - at + chunk.length;
  }

  /** Frames the next batch: whole records that start before the file offset `limit`. None means more input is needed. */
  scan(limit: number, most = BATCH_RECORDS): void {
    const { bytes, cells, separator, length, isFinal } = this;
    const stop = Math.max(0, Math.min(length, limit - this.origin)) | 0;
    bytes[length] = LF; // A sentinel, so that the last record has a mark to end at.
    this.spare = bytes.length >> 1;
    this.flaw = undefined;
    let count = 0;
    let cell = 0;
    let marked = this.at;
    let nextMark = 0;
    marks[0] = NO_MORE_MARKS;

    while (count < most && cell < 2 * BATCH_CELLS && this.at < stop && this.flaw === undefined) {
      const start = this.at;
      const firstCell = cell;
      let at = start;
      let last = 0;
      this.quotedLineEnds = 0;
      for (;;) {
        const mark = marks[nextMark++];
        if (mark < at) {
          if (mark !== NO_MORE_MARKS) continue;
          marked = findMarks(bytes, Math.max(marked, at), length + 1, separator);
          nextMark = 0;
          continue;
        }
        last = bytes[mark];
        if (last !== QUOTE) {
          cells[cell] = at;
          cells[cell + 1] = mark;
          at = mark + 1;
        } else if (mark === at) {
          at = this.scanQuoted(at + 1, cell);
          if (at < 0) break;
          last = bytes[at++];
        } else {
          continue; // Inside a bare cell, a quote is text.
        }
        cell += 2;
        if (last !== separator) break;
      }

      let flaw: Flaw | undefined;
      if (at === UNCLOSED) flaw = "open-quote";
      else if (at === INCOMPLETE) at = length + 1;
      else if (last !== LF && last !== CR) flaw = "text-after-quote";
      else if (last === CR && bytes[at] === LF) at++;
      if (at > length && !isFinal && length - start <= MAX_RECORD_BYTES) break;
      if (Math.min(at, length) - start > MAX_RECORD_BYTES) flaw = "too-long";
      else if (cell - firstCell > 2 * MAX_FIELDS) flaw ??= "too-many-fields";

      if (flaw !== undefined) {
        at = this.afterLineEnd(start);
        if (at > length && !isFinal && flaw !== "too-long") break;
        this.flaw = flaw;
        this.quotedLineEnds = 0;
        cell = firstCell;
      }
      this.starts[count] = start;
      this.lines[count] = this.line;
      this.firstCells[++count] = cell;
      this.line += 1 + this.quotedLineEnds;
      this.at = Math.min(at, length);
    }
    this.count = count;
  }

  /** Just past the next line end, or past `length` if the window does not show all of one. */
  afterLineEnd(from: number): number {
    const { bytes, length } = this;
    bytes[length] = LF;
    let at = from;
    while (bytes[at] !== LF && bytes[at] !== CR) at++;
    return bytes[at] === CR && bytes[at + 1] === LF ? at + 2 : at + 1;
  }

  cellCount(record: number): number {
    return (this.firstCells[record + 1] - this.firstCells[record]) >> 1;
  }

  cellBytes(record: number, position: number): Buffer {
    const cell = this.firstCells[record] + 2 * position;
    return this.bytes.subarray(this.cells[cell], this.cells[cell + 1]);
  }

  isQuoted(record: number, position: number): boolean {
    return isQuotedAt(this.bytes, this.cells[this.firstCells[record] + 2 * position]);
  }

  flawOf(record: number): Flaw | undefined {
    return record === this.count - 1 ? this.flaw : undefined;
  }

  /** Frames the cell whose text starts at `start`, and gives the offset just past its closing quote. */
  private scanQuoted(start: number, cell: number): number {
    const { bytes, length } = this;
    let hasDoubled = false;
    for (let at = start; at < length; at++) {
      const byte = bytes[at];
      if (byte > QUOTE) continue;
      if (byte === QUOTE && bytes[at + 1] !== QUOTE) {
        if (hasDoubled) this.undouble(start, at, cell);
        else this.bound(cell, start, at);
        return at + 1;
      }
      if (byte === QUOTE) {
        hasDoubled = true;
        at++;
      } else if (byte === LF || (byte === CR && bytes[at + 1] !== LF)) {
        this.quotedLineEnds++;
      }
    }
    return this.isFinal && length - start <= MAX_RECORD_BYTES ? UNCLOSED : INCOMPLETE;
  }

  private undouble(start: number, end: number, cell: number): void {
    const { bytes } = this;
    let to = this.spare;
    bytes[to++] = QUOTE;
    for (let at = start; at < end; at += bytes[at] === QUOTE ? 2 : 1) bytes[to++] = bytes[at];
    this.bound(cell, this.spare + 1, to);
    this.spare = to;
  }

  private bound(cell: number, start: number, end: number): void {
    this.cells[cell] = start;
    this.cells[cell + 1] = end;
  }
}

/** A bare cell follows a separator or a line end, so the byte before a cell's text tells. */
export const isQuotedAt = (bytes: Uint8Array, start: number): boolean => start > 0 && bytes[start - 1] === QUOTE;
