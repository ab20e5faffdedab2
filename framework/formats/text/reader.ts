import type { AnyRow } from "../../model/value-types.js";
import { diagnoseUtf8, SAMPLE_BYTES, SIGNATURE_BYTES } from "../charsets/diagnose.js";
import {
  type ByteSource,
  type Extent,
  NO_COUNTS,
  type ReadContext,
  type RowBatch,
  type RowReader,
  type Span,
} from "../format.js";
import { BYTE_ORDER_MARK, checkSignature, transcoded } from "../transcoded.js";
import type { Widths } from "./cells.js";
import { diagnoseTooFewLines } from "./diagnoses.js";
import { withoutLastLines } from "./last-lines.js";
import { RecordStream } from "./record-stream.js";
import { Records } from "./records.js";
import { RecordScanner } from "./scanner.js";
import type { TextSettings } from "./settings.js";
import type { Shortcut } from "./shortcut.js";

/** Of the scanner, in one batch of rows. The fewer the batches, the less of what awaits them V8 spends time compiling. */
const MOST_SCANS = 32;

/** How the records of one file become rows. */
export interface Body {
  /** Visits the rows among the records that the scanner has framed. */
  readonly batch: RowBatch;
  readonly widths?: Widths;
  /** Checks what can only be told at the end of the file. */
  readonly finish?: () => void;
}

/** Reads past a file's header, if the format has one. Only the file's first span reports what it finds there. */
export type BodyOpener = (stream: RecordStream, isFirstSpan: boolean) => Body | Promise<Body>;

/** Reads a span of a text file. Each span reads the file's header for itself, so tasks need nothing from each other. */
export class TextReader implements RowReader {
  private readonly scanner: RecordScanner;
  private readonly records: Records;
  private readonly openBody: BodyOpener;
  private start: number | undefined;
  private before = NO_COUNTS;

  constructor(
    private readonly settings: TextSettings,
    context: ReadContext,
    openerFor: (records: Records) => BodyOpener,
  ) {
    this.scanner = new RecordScanner(settings);
    this.records = new Records(this.scanner, settings, context);
    this.openBody = openerFor(this.records);
  }

  get extent(): Extent | undefined {
    const { start, scanner, before } = this;
    if (start === undefined) return undefined;
    return {
      start,
      end: scanner.offset,
      lines: scanner.line - 1 - before.lines,
      records: scanner.records - before.records,
    };
  }

  get line(): number {
    return this.records.line;
  }

  async *read(file: ByteSource, span: Span): AsyncGenerator<RowBatch> {
    const { scanner, records, settings } = this;
    const isFirst = span.start === 0;
    this.start = scanner.widths = undefined;
    this.before = (!isFirst && span.before) || NO_COUNTS;
    records.file = file.name;
    const source = await withoutLastLines(transcoded(file, settings.charset, settings.dialect === "sumida"), settings);
    const end = source.size === Infinity ? Infinity : span.end;
    let stream = new RecordStream(scanner, settings, source, 0, isFirst ? end : 0);
    try {
      await this.readStart(stream, isFirst);
      const body = await this.openBody(stream, isFirst);
      const { offset } = scanner;
      scanner.widths = body.widths;
      if (span.start > offset) {
        await stream.close();
        const { at, isGuess } = this.entryTo(span, offset, source.size);
        stream = new RecordStream(scanner, settings, source, at, end);
        if (isGuess) await stream.guessRecordStart(body.widths?.least ?? 1);
      }
      if (!isFirst) [scanner.line, scanner.records] = [this.before.lines + 1, this.before.records];
      this.start = isFirst ? 0 : scanner.offset;
      const batch: RowBatch = { forEach: (visit, shortcut) => this.visitWindow(body, end, visit, shortcut) };
      while (await stream.next(end)) {
        yield batch;
        this.checkLastRecord();
      }
      if (body.finish) yield { forEach: body.finish };
    } finally {
      await stream.close();
    }
  }

  /** Visits the records that have been framed, and then more for as long as that needs no waiting. */
  private visitWindow({ batch }: Body, end: number, visit: (row: AnyRow) => void, shortcut?: Shortcut): void {
    const { scanner } = this;
    batch.forEach(visit, shortcut);
    for (let scans = 1; scans < MOST_SCANS; scans++) {
      this.checkLastRecord();
      scanner.scan(end);
      if (scanner.count === 0) return;
      batch.forEach(visit, shortcut);
    }
  }

  /** A survey visits no record, but must not go on past one whose end is unknown. */
  private checkLastRecord(): void {
    const { scanner, records } = this;
    if (scanner.flaws.get(scanner.count - 1) !== "too-long") return;
    records.current = scanner.count - 1;
    records.isWellFramed();
  }

  private async readStart(stream: RecordStream, isFirstSpan: boolean): Promise<void> {
    const { scanner } = this;
    const { charset, dialect, skipFirstLines } = this.settings;
    await stream.fill(SIGNATURE_BYTES);
    if (dialect === "sumida" && !charset.transcoding) await this.checkCharset(stream, isFirstSpan);
    if (charset.byteOrderMark !== "never" && scanner.holds(BYTE_ORDER_MARK, 0)) scanner.at = BYTE_ORDER_MARK.length;
    if (!(await stream.skipLines(skipFirstLines)) && stream.hasSkippedText)
      throw this.records.fileError(diagnoseTooFewLines(scanner.line - 1, this.settings));
  }

  /** Asakusa's dialects take any bytes for what the charset says they are. */
  private async checkCharset(stream: RecordStream, isFirstSpan: boolean): Promise<void> {
    const { scanner } = this;
    const { file, context } = this.records;
    const { charset } = this.settings;
    checkSignature(scanner.bytes.subarray(0, scanner.length), charset, file);
    if (!isFirstSpan || charset.name === "UTF-8") return;
    await stream.fill(SAMPLE_BYTES);
    const diagnosis = diagnoseUtf8(scanner.bytes.subarray(0, scanner.length), charset);
    if (diagnosis) context.warn(() => ({ code: "other-charset", at: { file }, ...diagnosis }));
  }

  /** Where to read from for a span that starts after the file's first record, which is at `first`. */
  private entryTo({ start, isAligned }: Span, first: number, size: number): { at: number; isGuess: boolean } {
    const { lineEnd, recordLength = 1 } = this.settings;
    if (isAligned || start >= size) return { at: Math.min(start, size), isGuess: false };
    // One byte early, so that a guess sees the line end before a record that starts the span.
    if (lineEnd !== "") return { at: start - 1, isGuess: true };
    return { at: Math.min(size, first + Math.ceil((start - first) / recordLength) * recordLength), isGuess: false };
  }
}
