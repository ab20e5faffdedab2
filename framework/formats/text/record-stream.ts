import { KiB } from "../../support/bytes.js";
import { chunksOf } from "../chunks.js";
import type { ByteSource } from "../format.js";
import type { RecordScanner } from "./scanner.js";
import type { TextSettings } from "./settings.js";

/** How much a guess looks at: bytes, candidate lines, and records after each candidate. */
const GUESS_BYTES = 128 * KiB;
const GUESS_LINES = 256;
const GUESS_RECORDS = 8;

/** Feeds a scanner from a file, starting at `start`. It asks the store for little beyond `likelyEnd`. */
export class RecordStream {
  private readonly chunks: AsyncGenerator<Uint8Array>;

  constructor(
    private readonly scanner: RecordScanner,
    private readonly settings: TextSettings,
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
      await this.fillMore();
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

  /** It stops at a line that is too long, which is then refused as a record. */
  async skipLines(count: number): Promise<void> {
    const { scanner } = this;
    for (let left = count; left > 0 && !(scanner.isFinal && scanner.at === scanner.length); ) {
      if (scanner.skipLine()) left--;
      else if (scanner.lineEndFrom(scanner.at) - scanner.at > this.settings.maxRecordSize) return;
      else await this.fillMore();
    }
  }

  /**
   * Moves to the next line start or, if that seems to be inside a field, to the first from which records of `width`
   * cells follow. That can still be wrong, so the coordinator checks the guess against where the span before ended.
   */
  async guessRecordStart(width: number): Promise<void> {
    const { scanner } = this;
    const { quote, escapes, charset } = this.settings;
    await this.fill(GUESS_BYTES);
    const nextLine = (at: number): number => Math.min(scanner.afterLineEnd(scanner.lineEndFrom(at)), scanner.length);
    const first = nextLine(scanner.at);
    let guess = first;
    if (quote !== undefined || escapes?.coversLineEnds) {
      let tries = GUESS_LINES;
      while (--tries > 0 && !this.recordsFollow(guess, width)) guess = nextLine(guess);
      // The rest of a quoted field holds its closing quote. Lines with paired quotes are merely ragged records.
      const passed = scanner.bytes.subarray(first, guess);
      const isRagged = quote !== undefined && occurrences(passed, charset.encoding.encode(quote)) % 2 === 0;
      if (tries === 0 || isRagged) guess = first;
    }
    scanner.at = guess;
  }

  async close(): Promise<void> {
    await this.chunks.return(undefined);
  }

  /** A long record is scanned anew after each wait, so doubling keeps that work linear. */
  private fillMore(): Promise<void> {
    const ahead = this.scanner.length - this.scanner.at;
    return this.fill(Math.max(ahead, Math.min(2 * ahead, this.settings.maxRecordSize + KiB)) + 1);
  }

  private recordsFollow(at: number, width: number): boolean {
    const { scanner } = this;
    scanner.at = at;
    scanner.scan(Infinity, GUESS_RECORDS);
    for (let record = 0; record < scanner.count; record++) {
      if (scanner.cellCount(record) < width && scanner.ends[record] > scanner.starts[record]) return false;
    }
    return true;
  }
}

function occurrences(bytes: Buffer, token: Uint8Array): number {
  let count = 0;
  for (let at = bytes.indexOf(token); at >= 0; at = bytes.indexOf(token, at + token.length)) count++;
  return count;
}
