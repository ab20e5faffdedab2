import type { ByteSource, Extent, RowBatch, RowReader, Span } from "../format.js";
import { diagnoseSignature } from "./diagnoses.js";
import { HeaderReader } from "./header.js";
import { RecordStream } from "./record-stream.js";
import { type Layout, Records } from "./records.js";
import { rowLoop } from "./row-loop.js";
import { RecordScanner } from "./scanner.js";
import type { TextSettings } from "./settings.js";

const BYTE_ORDER_MARK = Buffer.from("\ufeff");

/** Reads a span of a text file. Each span reads the file's header for itself, so tasks need nothing from each other. */
export class TextReader implements RowReader {
  private readonly scanner: RecordScanner;
  private readonly records: Records;
  private readonly header: HeaderReader;
  private readonly loops = new Map<string, RowBatch>();
  private start: number | undefined;

  constructor(
    private readonly settings: TextSettings,
    private readonly wanted: readonly string[],
  ) {
    this.scanner = new RecordScanner(settings.separator.charCodeAt(0));
    this.records = new Records(this.scanner, settings);
    this.header = new HeaderReader(this.scanner, this.records, settings);
  }

  get extent(): Extent | undefined {
    const { start, scanner } = this;
    return start === undefined ? undefined : { start, end: scanner.offset, lines: scanner.line - 1, records: 0 };
  }

  get line(): number {
    return this.records.line;
  }

  async *read(source: ByteSource, span: Span): AsyncGenerator<RowBatch> {
    const { scanner } = this;
    const isFirst = span.start === 0;
    this.records.file = source.name;
    this.start = undefined;
    let stream = new RecordStream(scanner, source, 0, isFirst ? span.end : 0);
    try {
      await this.readSignature(stream);
      const layout = await this.header.read(stream);
      if (span.start > scanner.offset) {
        await stream.close();
        // One byte early, so that a guess sees the line end before a record that starts the span.
        stream = new RecordStream(scanner, source, span.isAligned ? span.start : span.start - 1, span.end);
        if (!span.isAligned) await stream.guessRecordStart(layout.width - layout.unnamed.length);
      }
      if (!isFirst) scanner.line = 1;
      this.start = isFirst ? 0 : scanner.offset;
      const batch = this.loopFor(layout);
      while (await stream.next(span.end)) yield batch;
    } finally {
      await stream.close();
    }
  }

  private async readSignature(stream: RecordStream): Promise<void> {
    await stream.fill(4);
    const head = this.scanner.bytes.subarray(0, this.scanner.length);
    const fault = diagnoseSignature(head);
    if (fault) throw this.records.error(fault, undefined, 1);
    if (BYTE_ORDER_MARK.equals(head.subarray(0, BYTE_ORDER_MARK.length))) this.scanner.at = BYTE_ORDER_MARK.length;
  }

  private loopFor(layout: Layout): RowBatch {
    const key = JSON.stringify(layout);
    const loop = this.loops.get(key) ?? rowLoop(this.scanner, this.records, layout, this.settings.columns, this.wanted);
    this.loops.set(key, loop);
    return loop;
  }
}
