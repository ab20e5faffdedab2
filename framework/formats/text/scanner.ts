import { CR, LF, QUOTE } from "../ascii.js";
import { isTolerant } from "../policies.js";
import { CarefulFramer } from "./careful-framer.js";
import { type Flaw, MAX_FIELDS, type Widths } from "./cells.js";
import type { TextSettings } from "./settings.js";
import { BATCH_CELLS, BATCH_RECORDS, PADDING, Window } from "./window.js";

/** Broken quotes on line after line can pair up without end. Giving up this many cells too late keeps the work linear. */
const SURPLUS_CELLS = 256;

/** Most lines have fewer bytes than this. */
const USUAL_LINE = 2048;

/** No byte has this value. */
const NONE = -1;

/**
 * Frames records and their cells in a window of bytes. It does no I/O and converts nothing.
 *
 * A WebAssembly loop frames plain records, whose cells stay where they are. Any other is left to the careful framer.
 * The window itself always holds the file's own bytes.
 */
export class RecordScanner extends Window {
  /** The line that each record of the batch starts on. */
  readonly lines = new Float64Array(BATCH_RECORDS);
  /** 1 for each that the careful framer took. */
  readonly areCareful = new Uint8Array(BATCH_RECORDS);
  readonly oddQuotes = new Int32Array(BATCH_RECORDS);
  /** By record. One that has a flaw has no cells, and is taken to end with its first line. */
  readonly flaws = new Map<number, Flaw>();
  count = 0;

  line = 1;
  /** How many records came before the next. */
  records = 0;
  /** Where they are known, they help to tell a broken quote from a line break. */
  widths: Widths | undefined;
  /** Whether `skipLine` has passed over a line that is not empty. */
  hasSkippedText = false;

  private readonly framer: CarefulFramer;
  private readonly comments: readonly Uint8Array[];
  private readonly separator: number;
  /** The first byte of the quote or the escape. */
  private readonly special: number;
  private readonly canBePlain: boolean;

  constructor(private readonly settings: TextSettings) {
    super();
    const { encode, isInsideCharacters } = settings.charset.encoding;
    const special = settings.quote ?? settings.escapes?.character;
    this.framer = new CarefulFramer(this, settings);
    this.comments = settings.commentPrefixes.map((prefix) => encode(prefix));
    this.separator = settings.separator?.charCodeAt(0) ?? NONE;
    this.special = special === undefined ? NONE : encode(special)[0];
    const isPlain = (byte: number): boolean => byte < 0x80 && byte !== QUOTE && !isInsideCharacters(byte);
    this.canBePlain = (this.separator === NONE || isPlain(this.separator)) && !settings.isLegacyTsv;
  }

  restart(origin: number): void {
    this.origin = origin;
    this.at = this.length = this.records = 0;
    this.line = 1;
    this.isFinal = this.hasSkippedText = false;
  }

  /** Frames the next batch: whole records that start before the file offset `limit`. None means more input is needed. */
  scan(limit: number, most = BATCH_RECORDS): void {
    const stop = Math.max(0, Math.min(this.length, limit - this.origin)) | 0;
    this.bytes[this.length] = LF;
    this.framer.spare = this.length + PADDING;
    this.areCareful.fill(0, 0, this.count);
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
    if (end > this.at) this.hasSkippedText = true;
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
    const hasComments = this.comments.length > 0;
    const hasRoom = (): boolean => this.count < most && this.firstCells[this.count] < 2 * BATCH_CELLS && this.at < stop;
    while (hasRoom()) {
      const { at: start, count } = this;
      if (hasComments && this.isComment(start)) {
        if (this.skipLine()) continue;
        if (this.lineEndFrom(start) - start <= this.settings.maxRecordSize) return;
      }
      if (this.canBePlain) this.scanPlain(stop, hasComments ? count + 1 : most);
      if (this.count === count && (this.isCutOff(start) || !this.scanCarefully(start, this.firstCells[count]))) return;
    }
  }

  /** Whether the window ends within this line. A clean file then never reaches the careful framer, nor V8 compiles it. */
  private isCutOff(start: number): boolean {
    const { length } = this;
    const isNearEnd = length - start <= Math.min(USUAL_LINE, this.settings.maxRecordSize);
    return isNearEnd && !this.isFinal && this.lineEndFrom(start) + PADDING > length;
  }

  /** Frames the records that come next for as long as they are plain. */
  private scanPlain(stop: number, most: number): void {
    const { at, length, count, lines, lineEnds, kernels, framer } = this;
    const { maxRecordSize, quote, allowLinefeed, canReject } = this.settings;
    kernels.spare.value = framer.spare;
    const next = kernels.frame(
      at,
      stop,
      this.isFinal ? length + 1 : length,
      count,
      most,
      2 * MAX_FIELDS,
      maxRecordSize,
      allowLinefeed && !canReject ? maxRecordSize : 0,
      this.separator,
      this.special,
      quote === '"' ? QUOTE : NONE,
    );
    if (next === count) return;
    let { line } = this;
    for (let record = count; record < next; line += 1 + lineEnds[record++]) lines[record] = line;
    this.line = line;
    this.count = next;
    framer.spare = kernels.spare.value;
    this.at = Math.min(this.afterLineEnd(this.ends[next - 1]), length);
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
    return this.comments.some((prefix) => this.holds(prefix, start));
  }

  private add(end: number, next: number, nextCell: number, lineEnds: number): void {
    const record = this.count++;
    this.areCareful[record] = 1;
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
