import { KiB } from "../../support/bytes.js";
import type { ByteSource } from "../format.js";
import { MAX_RECORD_BYTES, type RecordScanner } from "./scanner.js";

/** How much a guess looks at: bytes, candidate lines, and records after each candidate. */
const GUESS_BYTES = 128 * KiB;
const GUESS_LINES = 256;
const GUESS_RECORDS = 8;

/** Feeds a scanner from a file, starting at `start`. It asks the store for little beyond `likelyEnd`. */
export class RecordStream {
  private readonly chunks: AsyncGenerator<Uint8Array>;

  constructor(
    private readonly scanner: RecordScanner,
    source: ByteSource,
    start: number,
    likelyEnd: number,
  ) {
    this.chunks = chunksOf(source, start, likelyEnd);
    scanner.restart(start);
  }

  /** Frames the next batch of records that start before `limit`, and tells whether there was one. */
  async next(limit: number, most?: number): Promise<boolean> {
    const { scanner } = this;
    for (;;) {
      scanner.scan(limit, most);
      if (scanner.count > 0) return true;
      if (scanner.offset >= limit || scanner.isFinal) return false;
      // A long record is scanned anew after each wait, so doubling keeps that work linear.
      await this.fill(Math.min(2 * (scanner.length - scanner.at), MAX_RECORD_BYTES) + 1);
    }
  }

  /** Reads until `count` bytes lie ahead of the scanner, or the file ends. */
  async fill(count: number): Promise<void> {
    const { scanner } = this;
    while (!scanner.isFinal && scanner.length - scanner.at < count) {
      const chunk = await this.chunks.next();
      if (chunk.done) scanner.isFinal = true;
      else scanner.feed(chunk.value);
    }
  }

  /**
   * Moves to the first line start from which records of `width` cells follow. A line break inside quotes can still
   * mislead it, so the coordinator checks the guess against where the span before ended.
   */
  async guessRecordStart(width: number): Promise<void> {
    const { scanner } = this;
    await this.fill(GUESS_BYTES);
    const candidates = [Math.min(scanner.afterLineEnd(scanner.at), scanner.length)];
    while (candidates.length < GUESS_LINES && !this.recordsFollow(candidates[candidates.length - 1], width)) {
      candidates.push(Math.min(scanner.afterLineEnd(candidates[candidates.length - 1]), scanner.length));
    }
    scanner.at = candidates[candidates.length < GUESS_LINES ? candidates.length - 1 : 0];
  }

  async close(): Promise<void> {
    await this.chunks.return(undefined);
  }

  private recordsFollow(at: number, width: number): boolean {
    const { scanner } = this;
    scanner.at = at;
    scanner.scan(Infinity, GUESS_RECORDS);
    const isBlankLine = (record: number): boolean =>
      scanner.cellCount(record) === 1 && scanner.cellBytes(record, 0).length === 0;
    for (let record = 0; record < scanner.count; record++) {
      if (scanner.cellCount(record) < width && !isBlankLine(record)) return false;
    }
    return true;
  }
}

async function* chunksOf(source: ByteSource, start: number, likelyEnd: number): AsyncGenerator<Uint8Array> {
  let extra = 16 * KiB;
  for (let at = start; at < source.size; extra *= 4) {
    const end = Math.min(source.size, Math.max(at, likelyEnd) + extra);
    yield* source.read(at, end);
    at = end;
  }
}
