// Finds the records in the bytes at hand, and in each record the value of each field.
import { type Fault, SumidaError } from "../../support/errors.js";
import { LF } from "../ascii.js";
import { BYTE_ORDER_MARK } from "../transcoded.js";
import { diagnoseSyntax, SHOWN_BYTES } from "./diagnoses.js";
import { Keys, UNKNOWN } from "./keys.js";
import { Pattern } from "./pattern.js";
import type { JsonSettings } from "./settings.js";
import {
  ABSENT,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COMMA,
  ESCAPED_STRING,
  isBlank,
  isLineEnd,
  NESTED,
  OPEN_BRACE,
  OPEN_BRACKET,
  Stop,
  Tokens,
} from "./tokens.js";
import { Workspace } from "./workspace.js";

/** One key and its value, by their offsets. */
export interface Member {
  readonly field: number;
  readonly name: string | undefined;
  readonly keyStart: number;
  readonly keyEnd: number;
  readonly kind: number;
  readonly start: number;
  readonly end: number;
}

/** The longest thing between records that has to be seen whole: a byte order mark. */
const LONGEST_MARK = BYTE_ORDER_MARK.length;

/** Of the records that do not match the pattern, the first and then one in so many becomes the next. */
const LEARNING_INTERVAL = 256;

export class RecordScanner {
  readonly tokens: Tokens;
  readonly workspace: Workspace;

  /** The record at hand lies from `start` up to `at`. */
  start = 0;
  at = 0;
  startLine = 1;
  /** How many records there have been, with the one at hand. */
  count = 0;
  /** Whether it has a key twice, has an unknown one that matters, or is `broken`. */
  isIrregular = false;
  /** Why it is no JSON, where such lines are rejected. */
  broken: Fault | undefined = undefined;

  file = "";
  /** Whether the file has no bytes beyond those at hand. */
  isFinal = false;
  isDone = false;

  private readonly keys: Keys;
  private readonly pattern: Pattern;
  private readonly mindsUnknown: boolean;
  private readonly rejectsLines: boolean;
  /** The offset in the file up to which the line at hand has been checked. */
  private soundUpTo = 0;
  /** The offset in the file of the first byte at hand. */
  private base = 0;
  private limit = 0;
  private misses = 0;
  private isLineStart = true;
  /** An array of no rows is still `[]`, so a file with nothing in it is a failed export. */
  private awaitsArray = false;
  private place: "outside" | "before-element" | "after-element" = "outside";

  constructor(private readonly settings: JsonSettings) {
    this.workspace = new Workspace(settings.fields.length);
    this.pattern = new Pattern(this.workspace);
    this.tokens = new Tokens(settings, this.workspace);
    this.keys = new Keys(this.tokens, settings);
    this.mindsUnknown = settings.onUnknownInput !== "ignore";
    this.rejectsLines = settings.onBrokenLine === "reject";
  }

  get offset(): number {
    return this.base + this.at;
  }

  /** How many bytes are at hand and not yet scanned. */
  get ahead(): number {
    return this.tokens.length - this.at;
  }

  /** It will stop at the first line that starts between records, at or after `limit`. */
  restart(offset: number, limit: number): void {
    this.base = this.soundUpTo = offset;
    this.limit = limit;
    this.at = this.tokens.length = 0;
    this.isFinal = this.isDone = false;
    this.isLineStart = true;
    this.awaitsArray = this.settings.format === "array";
    this.place = "outside";
    this.feed(new Uint8Array(0));
  }

  feed(chunk: Uint8Array): void {
    this.tokens.refill(this.at, chunk);
    this.base += this.at;
    this.at = 0;
  }

  /** Moves past the next LF if there is one at hand before `limit`, or else as far as it looked. */
  passLine(): boolean {
    const end = Math.min(this.tokens.length, this.limit - this.base);
    const found = this.tokens.bytes.subarray(0, end).indexOf(LF, this.at);
    this.at = found < 0 ? end : found + 1;
    return found >= 0;
  }

  /** Scans the next record. If there is none, either `isDone` or it needs more bytes. */
  next(): boolean {
    try {
      if (!this.toRecord()) return false;
      const end = this.record();
      if (end - this.start > this.settings.maxRecordSize) throw new Stop("too-long", end);
      if (this.rejectsLines && !isLineEnd(this.tokens.bytes[end])) this.checkRestOfLine(end);
      if (this.place !== "outside") this.place = "after-element";
      this.broken = undefined;
      return this.accept(end);
    } catch (error) {
      if (error instanceof Stop) return this.recover(error);
      throw error;
    }
  }

  /** Goes over the record at hand again, in order. */
  forEachMember(visit: (member: Member) => void): void {
    const { line } = this.tokens;
    this.members(visit);
    this.tokens.line = line;
  }

  /** A broken line is set aside whole, so none of its objects is handed on until all of it is known to be JSON. */
  private checkRestOfLine(from: number): void {
    if (this.base + from <= this.soundUpTo) return;
    const { tokens } = this;
    const end = tokens.restOfLine(from);
    const mayGoOn = end === tokens.length && !this.isFinal;
    if (mayGoOn || end - this.start > this.settings.maxRecordSize) throw new Stop("line-end", end);
    for (let at = from; at < end; ) {
      const byte = tokens.bytes[at];
      at = isBlank(byte) ? at + 1 : byte === OPEN_BRACE ? tokens.value(at, 0) : this.passMark(at);
    }
    this.soundUpTo = this.base + end;
  }

  private accept(end: number): true {
    this.at = end;
    this.count++;
    this.isLineStart = false;
    return true;
  }

  /** Passes what lies between records. Each step is final, so white space of any length takes no memory. */
  private toRecord(): boolean {
    const { tokens } = this;
    for (;;) {
      const { at } = this;
      this.start = at;
      this.startLine = tokens.line;
      const isAtEnd = this.isFinal && at === tokens.length && this.place === "outside" && !this.awaitsArray;
      this.isDone = isAtEnd || (this.isLineStart && this.offset >= this.limit);
      if (this.isDone || (!this.isFinal && this.ahead < LONGEST_MARK)) return false;
      const byte = tokens.bytes[at];
      if (byte === OPEN_BRACE || byte === OPEN_BRACKET) this.awaitsArray = false;
      if (byte === OPEN_BRACE && this.place !== "after-element") return true;
      this.at = isLineEnd(byte) ? tokens.lineEnd(at) : isBlank(byte) ? at + 1 : this.passMark(at);
      this.isLineStart = tokens.bytes[this.at - 1] === LF;
    }
  }

  private passMark(at: number): number {
    const { tokens, place, settings } = this;
    const byte = tokens.bytes[at];
    if (tokens.isComment(at)) {
      const end = tokens.comment(at);
      const mayGoOn = end === tokens.length && !this.isFinal;
      if (mayGoOn || end - at > settings.maxRecordSize) throw new Stop("comment-end", end);
      return end;
    }
    // Files that were joined end to end have marks further in.
    const canBeMark = settings.charset.byteOrderMark !== "never" && (this.offset === 0 || !tokens.isAsakusa);
    if (canBeMark && BYTE_ORDER_MARK.equals(tokens.bytes.subarray(at, at + LONGEST_MARK))) return at + LONGEST_MARK;
    const takesArrays = !tokens.isAsakusa && !tokens.isLineBound;
    if (byte === OPEN_BRACKET && place === "outside" && takesArrays) this.place = "before-element";
    else if (byte === COMMA && place === "after-element") this.place = "before-element";
    else if (byte === CLOSE_BRACKET && place !== "outside") this.place = "outside";
    else throw new Stop(place === "after-element" ? "after-element" : this.awaitsArray ? "array" : "object", at);
    return at + 1;
  }

  private record(): number {
    const { pattern, tokens } = this;
    const end = pattern.match(this.start);
    if (end === 0) return this.isTimeToLearn() ? this.learn() : this.members(undefined);
    tokens.line += pattern.lineEnds;
    this.isIrregular = false;
    return end;
  }

  private isTimeToLearn(): boolean {
    const canMatch = this.workspace.kernels !== undefined && !this.tokens.hidesBackslashes;
    return canMatch && this.misses++ % LEARNING_INTERVAL === 0;
  }

  /** Scans the record, and makes it the pattern unless it is irregular, or some value could hold a line end. */
  private learn(): number {
    const { start, tokens } = this;
    const values: Member[] = [];
    const end = this.members((member) =>
      values.push({ ...member, start: member.start - start, end: member.end - start }),
    );
    if (!this.isIrregular && values.every(({ kind }) => kind !== NESTED && kind !== ESCAPED_STRING))
      this.pattern.learn(tokens.bytes.subarray(start, end), values, tokens.line - this.startLine);
    return end;
  }

  private members(visit: ((member: Member) => void) | undefined): number {
    const { tokens, keys } = this;
    const { kinds, starts, ends } = this.workspace;
    for (let field = 0; field < kinds.length; field++) kinds[field] = ABSENT;
    let isIrregular = false;
    let key = keys.start;
    let at = tokens.space(this.start + 1);
    while (tokens.bytes[at] !== CLOSE_BRACE) {
      let keyEnd: number;
      if (key.next?.isAt(tokens, at)) {
        key = key.next;
        keyEnd = at + key.length;
      } else {
        keyEnd = tokens.key(at);
        key = keys.find(at, keyEnd, key);
      }
      const { field } = key;
      const start = tokens.colon(keyEnd);
      const end = tokens.value(start, 1);
      visit?.({ field, name: key.name, keyStart: at, keyEnd, kind: tokens.kind, start, end });
      if (field >= 0) {
        if (kinds[field] !== ABSENT) isIrregular = true;
        kinds[field] = tokens.kind;
        starts[field] = start;
        ends[field] = end;
      } else if (field === UNKNOWN && this.mindsUnknown) isIrregular = true;
      at = tokens.comma(end, CLOSE_BRACE);
    }
    this.isIrregular = isIrregular;
    return at + 1;
  }

  /** Waits until it has all the bytes that bear on the fault, so that the outcome does not depend on the chunks. */
  private recover(stop: Stop): boolean {
    const { tokens, start, settings, rejectsLines } = this;
    const { line } = tokens;
    tokens.line = this.startLine;
    const end = rejectsLines ? tokens.restOfLine(stop.at) : stop.at;
    if (end - start > settings.maxRecordSize)
      throw new SumidaError(this.fault(new Stop("too-long", start), tokens.line));
    if (!this.isFinal && end + SHOWN_BYTES >= tokens.length) return false;
    if (!rejectsLines) throw new SumidaError(this.fault(stop, line));
    this.broken = this.fault(stop, line);
    this.isIrregular = true;
    return this.accept(end);
  }

  private fault(stop: Stop, line: number): Fault {
    return { ...diagnoseSyntax(stop, this.start, this.tokens, this.settings), at: { file: this.file, line } };
  }
}
