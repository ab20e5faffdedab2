import { KiB } from "../../support/bytes.js";
import { CTRL_Z } from "../ascii.js";
import { chunksOf } from "../chunks.js";
import type { Shortened } from "./last-lines.js";
import type { RecordScanner } from "./scanner.js";
import type { TextSettings } from "./settings.js";

/** How much a guess looks at: bytes, candidate lines, and records after each candidate. */
const GUESS_BYTES = 128 * KiB;
const GUESS_LINES = 256;
const GUESS_RECORDS = 8;

/** Feeds a scanner from a file, starting at `start`. It asks the store for little beyond `likelyEnd`. */
export class RecordStream {
  private readonly chunks: AsyncGenerator<Uint8Array>;
  /** The offset in the file from which the window must keep what has been framed. */
  private keptFrom = Infinity;

  constructor(
    private readonly scanner: RecordScanner,
    private readonly settings: TextSettings,
    private readonly source: Shortened,
    start: number,
    likelyEnd: number,
  ) {
    this.chunks = chunksOf(source, start, likelyEnd);
    scanner.restart(start);
  }

  /** Whether the options have passed over some text, so that the file is not empty even if it has no records. */
  get hasSkippedText(): boolean {
    return this.scanner.hasSkippedText || this.source.hasLostText;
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
      if (chunk.done) this.end();
      else this.feed(chunk.value);
    }
  }

  /** Puts back the records that `search` has framed, unless it finds something. */
  async tentatively<T>(search: () => Promise<T | undefined>): Promise<T | undefined> {
    const { scanner } = this;
    const { offset, line, records } = scanner;
    this.keptFrom = offset;
    const found = await search();
    this.keptFrom = Infinity;
    if (found === undefined)
      [scanner.at, scanner.line, scanner.records] = [(offset - scanner.origin) | 0, line, records];
    return found;
  }

  /** False if the file ends first. It stops at a line that is too long, which is then refused as a record. */
  async skipLines(count: number): Promise<boolean> {
    const { scanner } = this;
    for (let left = count; left > 0; ) {
      if (scanner.isFinal && scanner.at === scanner.length) return false;
      if (scanner.skipLine()) left--;
      else if (scanner.lineEndFrom(scanner.at) - scanner.at > this.settings.maxRecordSize) break;
      else await this.fillMore();
    }
    return true;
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

  /** Old programs end a file with Ctrl-Z. Where records have no line ends, it could be the last one's own byte. */
  private end(): void {
    const { scanner } = this;
    const { dialect, lineEnd } = this.settings;
    scanner.isFinal = true;
    if (dialect !== "sumida" || lineEnd === "") return;
    while (scanner.length > scanner.at && scanner.bytes[scanner.length - 1] === CTRL_Z) scanner.length--;
  }

  private feed(chunk: Uint8Array): void {
    const { scanner } = this;
    const kept = Math.max(0, scanner.offset - this.keptFrom) | 0;
    scanner.at -= kept;
    scanner.feed(chunk);
    scanner.at += kept;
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
