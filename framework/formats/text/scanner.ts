import { KiB, viewOf } from "../../support/bytes.js";
import { CR, LF, QUOTE } from "../ascii.js";
import { isTolerant } from "../policies.js";
import { CarefulFramer } from "./careful-framer.js";
import { type Flaw, MAX_FIELDS, startsWith, type Widths, type Window } from "./cells.js";
import { findMarks, marks, NO_MORE_MARKS } from "./marks.js";
import type { TextSettings } from "./settings.js";

/** Small enough that a batch's bytes and cells are still in the processor's cache when they are converted. */
export const BATCH_RECORDS = 512;
const BATCH_CELLS = 8192;

/** Readers load whole words, so this many bytes follow any cell. The careful framer looks no further ahead either. */
export const PADDING = 16;

/** The window is followed by room for its cells' copies, which an escape sequence can make twice as long. */
const ROOM_FACTOR = 3;

/** Broken quotes on line after line can pair up without end. Giving up this many cells too late keeps the work linear. */
const SURPLUS_CELLS = 256;

/** No byte has this value. */
const NONE = -1;

/**
 * Frames records and their cells in a window of bytes. It does no I/O and converts nothing.
 *
 * A plain record is cut at the marks that `findMarks` lists, and its cells stay where they are. Any other is left to the
 * careful framer. The window itself always holds the file's own bytes.
 */
export class RecordScanner implements Window {
  bytes = Buffer.allocUnsafeSlow(ROOM_FACTOR * 512 * KiB);
  view = viewOf(this.bytes);
  readonly cells = new Int32Array(2 * (BATCH_CELLS + MAX_FIELDS));
  /** Record `r` of the batch has the entries of `cells` from `firstCells[r]` up to `firstCells[r + 1]`. */
  readonly firstCells = new Int32Array(BATCH_RECORDS + 1);
  /** Where each record of the batch starts and ends in `bytes`, without its line end, and the line that it starts on. */
  readonly starts = new Int32Array(BATCH_RECORDS);
  readonly ends = new Int32Array(BATCH_RECORDS);
  readonly lines = new Float64Array(BATCH_RECORDS);
  readonly oddQuotes = new Int32Array(BATCH_RECORDS);
  /** By record. One that has a flaw has no cells, and is taken to end with its first line. */
  readonly flaws = new Map<number, Flaw>();
  count = 0;

  /** Where the next record starts. */
  at = 0;
  line = 1;
  /** How many records came before the next. */
  records = 0;
  /** How much of `bytes` holds input. */
  length = 0;
  /** The offset in the file of `bytes[0]`. */
  origin = 0;
  isFinal = false;
  /** Where they are known, they help to tell a broken quote from a line break. */
  widths: Widths | undefined;

  private readonly framer: CarefulFramer;
  private readonly comments: readonly Uint8Array[];
  private readonly separator: number;
  /** The first byte of the quote or the escape. */
  private readonly special: number;
  private readonly canUseMarks: boolean;
  private quotedLineEnds = 0;

  constructor(private readonly settings: TextSettings) {
    const { encode, isInsideCharacters } = settings.charset.encoding;
    const special = settings.quote ?? settings.escapes?.character;
    this.framer = new CarefulFramer(this, settings);
    this.comments = settings.commentPrefixes.map((prefix) => encode(prefix));
    this.separator = settings.separator?.charCodeAt(0) ?? NONE;
    this.special = special === undefined ? NONE : encode(special)[0];
    const isPlain = (byte: number): boolean => byte < 0x80 && byte !== QUOTE && !isInsideCharacters(byte);
    this.canUseMarks = (this.separator === NONE || isPlain(this.separator)) && !settings.isLegacyTsv;
  }

  /** The offset in the file at which the next record starts. */
  get offset(): number {
    return this.origin + this.at;
  }

  restart(origin: number): void {
    this.origin = origin;
    this.at = this.length = this.records = 0;
    this.line = 1;
    this.isFinal = false;
  }

  /** Drops the records that have been framed, and adds more input. */
  feed(chunk: Uint8Array): void {
    const { bytes, at, length } = this;
    const needed = ROOM_FACTOR * (length - at + chunk.length + PADDING);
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
    const stop = Math.max(0, Math.min(this.length, limit - this.origin)) | 0;
    this.bytes[this.length] = LF;
    this.framer.spare = this.length + PADDING;
    this.oddQuotes.fill(0, 0, this.count);
    this.count = 0;
    if (this.flaws.size > 0) this.flaws.clear();
    if (this.settings.lineEnd === "") this.scanLengths(stop, most);
    else this.scanLines(stop, most);
    this.records += this.count;
  }

  /** Puts back the first record of the batch, and those after it. */
  unscan(): void {
    this.at = this.starts[0];
    this.line = this.lines[0];
    this.records -= this.count;
  }

  /** Passes over one line, unless the window does not show all of it or it is longer than any record may be. */
  skipLine(): boolean {
    const end = this.lineEndFrom(this.at);
    const next = this.afterLineEnd(end);
    if ((next > this.length && !this.isFinal) || end - this.at > this.settings.maxRecordSize) return false;
    this.at = Math.min(next, this.length);
    this.line++;
    return true;
  }

  /** The next line end, or the end of the window. */
  lineEndFrom(from: number): number {
    const { bytes, length } = this;
    const other = this.settings.isLegacyTsv ? LF : CR;
    bytes[length] = LF;
    let at = from;
    while (bytes[at] !== LF && bytes[at] !== other) at++;
    return at;
  }

  /** Just past the line end at `end`, which is past `length` if the window may not show all of it. */
  afterLineEnd(end: number): number {
    return this.bytes[end] === CR && this.bytes[end + 1] === LF ? end + 2 : end + 1;
  }

  cellCount(record: number): number {
    return (this.firstCells[record + 1] - this.firstCells[record]) >> 1;
  }

  private scanLines(stop: number, most: number): void {
    const { bytes, cells, firstCells, separator, special, length, isFinal, canUseMarks } = this;
    const { maxRecordSize, allowLinefeed, canReject, quote, dialect } = this.settings;
    const hasPlainQuotes = quote === '"';
    const isBareQuoteText = hasPlainQuotes && dialect !== "asakusa";
    const isLineBreakPlain = allowLinefeed && !canReject;
    const hasComments = this.comments.length > 0;
    let cell = 0;
    let marked = this.at;
    let nextMark = 0;
    marks[0] = NO_MORE_MARKS;

    while (this.count < most && cell < 2 * BATCH_CELLS && this.at < stop) {
      const start = this.at;
      if (hasComments && this.isComment(start)) {
        if (this.skipLine()) continue;
        if (this.lineEndFrom(start) - start <= maxRecordSize) return;
      }
      const firstCell = cell;
      const { spare } = this.framer;

      let at = start;
      /** The byte that ended the last cell. The record is plain only if that is a line end. */
      let last = NONE;
      this.quotedLineEnds = 0;
      while (canUseMarks) {
        const mark = marks[nextMark++];
        if (mark < at) {
          if (mark !== NO_MORE_MARKS) continue;
          if (cell - firstCell > 2 * MAX_FIELDS) break;
          marked = findMarks(bytes, Math.max(marked, at), length + 1, orLf(separator), orLf(special));
          nextMark = 0;
          continue;
        }
        last = bytes[mark];
        if (last !== special) {
          cells[cell] = at;
          cells[cell + 1] = mark;
          at = mark + 1;
        } else if (mark === at && hasPlainQuotes) {
          const after = this.scanQuoted(at + 1, cell);
          if (after === NONE || (this.quotedLineEnds > 0 && !isLineBreakPlain)) break;
          last = bytes[after];
          at = after + 1;
        } else if (isBareQuoteText) {
          continue;
        }
        cell += 2;
        if (last !== separator) break;
      }

      const end = at - 1;
      if (last === CR && bytes[at] === LF) at++;
      const isWithinLimits = end - start <= maxRecordSize && cell - firstCell <= 2 * MAX_FIELDS;
      if ((last === LF || last === CR) && isWithinLimits) {
        if (at > length && !isFinal) return;
        this.add(end, at, cell, this.quotedLineEnds);
      } else {
        this.framer.spare = spare;
        if (!this.scanCarefully(start, firstCell)) return;
        cell = firstCells[this.count];
        if (this.at < at || marks[nextMark - 1] === NO_MORE_MARKS) {
          // It was cut short, so marks that are still needed have been used, or the end of their list has.
          marked = this.at;
          nextMark = 0;
          marks[0] = NO_MORE_MARKS;
        }
      }
    }
  }

  /** Frames the cell whose text starts at `start`, and gives the offset just past its closing quote, if it has one. */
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
    return NONE;
  }

  private undouble(start: number, end: number, cell: number): void {
    const { bytes, framer } = this;
    let to = framer.spare;
    bytes[to++] = QUOTE;
    for (let at = start; at < end; at += bytes[at] === QUOTE ? 2 : 1) bytes[to++] = bytes[at];
    this.bound(cell, framer.spare + 1, to);
    framer.spare = to;
  }

  /** False if the batch ends here: more input is needed, or the record is past a limit. */
  private scanCarefully(start: number, firstCell: number): boolean {
    const { framer, length } = this;
    const { maxRecordSize, canReject, quote } = this.settings;
    const { spare } = framer;
    const widths = canReject && quote !== undefined ? this.widths : undefined;
    const stop = Math.min(length, start + maxRecordSize + 1);
    const frame = (): void => framer.frame(start, stop, firstCell, (widths?.most ?? Infinity) + SURPLUS_CELLS);
    frame();
    const { at: end, cell, lineEnds, oddQuotes } = framer;
    let { flaw } = framer;
    if (end + PADDING > length && !this.isFinal) return false;
    if (end - start > maxRecordSize) flaw = canReject && flaw === "open-quote" && lineEnds > 0 ? flaw : "too-long";
    else if (flaw === undefined && widths && lineEnds > 0 && !this.isUsable((cell - firstCell) / 2, widths)) {
      if (this.hasSwallowedRecord(start, end, firstCell, spare, widths)) flaw = "open-quote";
      else frame();
    }
    if (flaw === undefined) {
      this.oddQuotes[this.count] = oddQuotes;
      this.add(end, this.afterLineEnd(end), cell, lineEnds);
      return true;
    }

    const lineEnd = this.lineEndFrom(start);
    const next = this.afterLineEnd(lineEnd);
    if (lineEnd - start > maxRecordSize) flaw = "too-long";
    else if (next > length && !this.isFinal) return false;
    framer.spare = spare;
    this.flaws.set(this.count, flaw);
    this.add(lineEnd, next, firstCell, 0);
    return flaw !== "too-long";
  }

  private isUsable(cellCount: number, { least, most }: Widths): boolean {
    const { onLessInput, onMoreInput, field } = this.settings;
    if (cellCount < least) return isTolerant(onLessInput);
    return cellCount <= most || isTolerant(onMoreInput) || field.skipEmptyInput;
  }

  /** Whether a later line of a record that has the wrong number of cells is a good record by itself. */
  private hasSwallowedRecord(start: number, end: number, firstCell: number, spare: number, widths: Widths): boolean {
    const { framer } = this;
    for (let lineEnd = this.lineEndFrom(start); lineEnd < end; ) {
      const lineStart = this.afterLineEnd(lineEnd);
      lineEnd = this.lineEndFrom(lineStart);
      framer.spare = spare;
      framer.frame(lineStart, lineEnd, firstCell, Infinity);
      framer.spare = spare;
      const cellCount = (framer.cell - firstCell) / 2;
      if (framer.flaw === undefined && cellCount >= widths.least && cellCount <= widths.most) return true;
    }
    return false;
  }

  /** Where records have no line ends, each is one cell, and counts as a line. */
  private scanLengths(stop: number, most: number): void {
    const recordLength = this.settings.recordLength as number;
    while (this.count < most && this.at < stop && (this.isFinal || this.at + recordLength <= this.length)) {
      const end = Math.min(this.at + recordLength, this.length);
      this.bound(2 * this.count, this.at, end);
      this.add(end, end, 2 * this.count + 2, 0);
    }
  }

  private isComment(start: number): boolean {
    return this.comments.some((prefix) => startsWith(this, start, prefix));
  }

  private add(end: number, next: number, nextCell: number, lineEnds: number): void {
    const record = this.count++;
    this.starts[record] = this.at;
    this.ends[record] = end;
    this.lines[record] = this.line;

    this.firstCells[record + 1] = nextCell;
    this.line += 1 + lineEnds;
    this.at = Math.min(next, this.length);
  }

  private bound(cell: number, start: number, end: number): void {
    this.cells[cell] = start;
    this.cells[cell + 1] = end;
  }
}

/** A line end is marked anyway. */
const orLf = (byte: number): number => (byte === NONE ? LF : byte);
