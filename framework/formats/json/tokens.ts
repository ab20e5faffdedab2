// The tokens of JSON, found in bytes. Each method takes the offset of one, and gives the offset after it.
import { SLACK, viewOf } from "../../support/bytes.js";
import { COLON, CR, LF, MINUS, POINT, QUOTE, SLASH, SPACE, ZERO } from "../ascii.js";
import type { Encoding } from "../charsets/charset.js";
import type { JsonSettings } from "./settings.js";
import type { Workspace } from "./workspace.js";

export const OPEN_BRACE = 0x7b;
export const CLOSE_BRACE = 0x7d;
export const OPEN_BRACKET = 0x5b;
export const CLOSE_BRACKET = 0x5d;
export const COMMA = 0x2c;
const TAB = 0x09;
const APOSTROPHE = 0x27;
const STAR = 0x2a;
const PLUS = 0x2b;
const BACKSLASH = 0x5c;
const LETTER_E = 0x65;
const LETTER_U = 0x75;
const LOWER_CASE = 0x20;

/** What a value is. Those from `BOOLEAN` on can be read straight from their bytes. */
export const ABSENT = 0;
export const NULL = 1;
export const NESTED = 2;
export const ESCAPED_STRING = 3;
export const BOOLEAN = 4;
export const NUMBER = 5;
export const STRING = 6;

export const MAX_DEPTH = 1000;

/** Zeros follow the bytes at hand. No token takes one in, so no loop has to look for the end. */
const PADDING = SLACK;

/** What was expected, or else what is wrong. */
export type Flaw =
  | "object"
  | "array"
  | "key"
  | "colon"
  | "value"
  | "after-member"
  | "after-element"
  | "digit"
  | "leading-zero"
  | "escape"
  | "string-end"
  | "comment-end"
  | "line-end"
  | "too-deep"
  | "too-long";

/** Thrown where the bytes stop being JSON, which is also what running out of them looks like. It needs no stack. */
export class Stop {
  constructor(
    readonly flaw: Flaw,
    readonly at: number,
  ) {}
}

const byteSet = (holds: (character: string) => boolean): Uint8Array =>
  new Uint8Array(0x100).map((_, byte) => Number(holds(String.fromCharCode(byte))));

const IS_HEX = byteSet((character) => /[\da-f]/i.test(character));
const IS_ESCAPE = byteSet((character) => '"\\/bfnrt'.includes(character));
const IS_IN_BARE_KEY = byteSet((character) => /[\w$@#*+-]|\P{ASCII}/u.test(character));

const WORDS = { true: BOOLEAN, false: BOOLEAN, null: NULL };
/** As Python writes them. */
const NUMBER_WORDS = { NaN: NUMBER, Infinity: NUMBER, "-Infinity": NUMBER };

const isDigit = (byte: number): boolean => (byte - ZERO) >>> 0 <= 9;
export const isQuote = (byte: number): boolean => byte === QUOTE || byte === APOSTROPHE;
export const isLineEnd = (byte: number): boolean => byte === LF || byte === CR;
export const isBlank = (byte: number): boolean => byte === SPACE || byte === TAB;

export class Tokens {
  bytes: Buffer;
  view: DataView;
  length = 0;
  /** The line that scanning has reached. */
  line = 1;
  /** Of the value that was scanned last. */
  kind = ABSENT;

  readonly encoding: Encoding;
  /** Whether no record or comment goes past the end of its line. */
  readonly isLineBound: boolean;
  /** Asakusa's leniency could misread, as with `"C:\data"`. Sumida's is for what has one meaning, as a last comma has. */
  readonly isAsakusa: boolean;
  private readonly words: readonly { readonly bytes: Buffer; readonly kind: number }[];
  /** Whether the byte of a backslash can be part of another character. */
  readonly hidesBackslashes: boolean;
  private readonly endsPlainText: Uint8Array;

  constructor(
    { charset, dialect, format }: JsonSettings,
    private readonly workspace: Workspace,
  ) {
    this.bytes = workspace.bytes;
    this.view = viewOf(this.bytes);
    this.encoding = charset.encoding;
    this.isAsakusa = dialect === "asakusa";
    this.isLineBound = !this.isAsakusa && format === "jsonl";
    const words = this.isAsakusa ? WORDS : { ...WORDS, ...NUMBER_WORDS };
    this.words = Object.entries(words).map(([word, kind]) => ({ bytes: Buffer.from(word), kind }));
    this.hidesBackslashes = this.encoding.isInsideCharacters(BACKSLASH);
    this.endsPlainText = byteSet(
      (character) => character < " " || "\"'\\".includes(character) || (this.hidesBackslashes && character > "\x7f"),
    );
  }

  /** Drops the bytes before `from`, and adds a chunk after the rest. */
  refill(from: number, chunk: Uint8Array): void {
    const kept = this.length - from;
    const old = this.bytes;
    this.length = kept + chunk.length;
    this.workspace.makeRoom(kept, chunk.length);
    if (this.workspace.bytes !== old) {
      this.bytes = this.workspace.bytes;
      this.view = viewOf(this.bytes);
    }
    if (from > 0 || old !== this.bytes) old.copy(this.bytes, 0, from, from + kept);
    this.bytes.set(chunk, kept);
    this.bytes.fill(0, this.length, this.length + PADDING);
  }

  /** White space and comments, if there are any. */
  space(at: number): number {
    const byte = this.bytes[at];
    return byte > SPACE && byte !== SLASH ? at : this.someSpace(at);
  }

  private someSpace(start: number): number {
    const { bytes } = this;
    for (let at = start; ; ) {
      if (isBlank(bytes[at])) at++;
      else if (isLineEnd(bytes[at])) at = this.innerLineEnd(at);
      else if (this.isComment(at)) at = this.comment(at);
      else return at;
    }
  }

  lineEnd(at: number): number {
    this.line++;
    return this.bytes[at] === CR && this.bytes[at + 1] === LF ? at + 2 : at + 1;
  }

  private innerLineEnd(at: number): number {
    if (this.isLineBound) throw new Stop("line-end", at);
    return this.lineEnd(at);
  }

  isComment(at: number): boolean {
    return this.bytes[at] === SLASH && (this.bytes[at + 1] === SLASH || this.bytes[at + 1] === STAR);
  }

  comment(start: number): number {
    const { bytes } = this;
    if (bytes[start + 1] === SLASH) return this.restOfLine(start);
    for (let at = start + 2; at < this.length; at = isLineEnd(bytes[at]) ? this.innerLineEnd(at) : at + 1) {
      if (bytes[at] === STAR && bytes[at + 1] === SLASH) return at + 2;
    }
    throw new Stop("comment-end", this.length);
  }

  /** Up to the line end, or the end of the bytes at hand. */
  restOfLine(start: number): number {
    let at = start;
    while (at < this.length && !isLineEnd(this.bytes[at])) at++;
    return at;
  }

  key(start: number): number {
    const { bytes } = this;
    if (isQuote(bytes[start])) return this.string(start);
    let at = start;
    while (IS_IN_BARE_KEY[bytes[at]] === 1) at += this.encoding.widthAt(bytes, at);
    if (at === start) throw new Stop("key", at);
    return at;
  }

  /** From the end of a key to the start of its value. */
  colon(afterKey: number): number {
    const at = this.space(afterKey);
    if (this.bytes[at] !== COLON) throw new Stop("colon", at);
    return this.space(at + 1);
  }

  /** From the end of a member or an element to the start of the next, or else to `closer`. */
  comma(afterValue: number, closer: number): number {
    const at = this.space(afterValue);
    if (this.bytes[at] === closer) return at;
    if (this.bytes[at] !== COMMA) throw new Stop(closer === CLOSE_BRACE ? "after-member" : "after-element", at);
    const next = this.space(at + 1);
    if (this.isAsakusa && this.bytes[next] === closer) throw new Stop(closer === CLOSE_BRACE ? "key" : "value", next);
    return next;
  }

  /** `depth` counts the objects and arrays round it, from the record's own. */
  value(at: number, depth: number): number {
    const byte = this.bytes[at];
    if (byte === QUOTE) return this.hidesBackslashes ? this.string(at) : this.usualString(at);
    if (isDigit(byte)) return this.number(at);
    if (byte === MINUS && isDigit(this.bytes[at + 1])) return this.number(at + 1);
    if (byte === OPEN_BRACE || byte === OPEN_BRACKET) return this.nested(at, depth + 1);
    return byte === APOSTROPHE ? this.string(at) : this.word(at);
  }

  /** Looks at four bytes at once for a quote, a backslash or a control code, and hopes that it is the quote. */
  private usualString(start: number): number {
    const { view } = this;
    for (let at = start + 1; ; at += 4) {
      const word = view.getInt32(at, true);
      const borrows = ((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101) | (word - 0x20202020);
      const marks = borrows & ~word & 0x80808080;
      if (marks === 0) continue;
      const first = at + ((31 - Math.clz32(marks & -marks)) >> 3);
      this.kind = STRING;
      return view.getUint8(first) === QUOTE ? first + 1 : this.string(start);
    }
  }

  private string(start: number): number {
    const { bytes, endsPlainText } = this;
    this.kind = STRING;
    for (let at = start + 1; ; ) {
      while (endsPlainText[bytes[at]] === 0) at++;
      const byte = bytes[at];
      if (byte === bytes[start]) return at + 1;
      if (byte < SPACE) throw new Stop("string-end", at);
      at = byte === BACKSLASH ? this.escape(at, bytes[start]) : at + this.encoding.widthAt(bytes, at);
    }
  }

  private escape(at: number, quote: number): number {
    const { bytes } = this;
    const next = bytes[at + 1];
    this.kind = ESCAPED_STRING;
    if (next === LETTER_U) {
      if (IS_HEX[bytes[at + 2]] & IS_HEX[bytes[at + 3]] & IS_HEX[bytes[at + 4]] & IS_HEX[bytes[at + 5]]) return at + 6;
    } else if (IS_ESCAPE[next] === 1 || next === quote) return at + 2;
    else if (this.isAsakusa && at + 1 < this.length) {
      if (next === LF || (next === CR && bytes[at + 2] !== LF)) this.line++;
      return at + 1 + this.encoding.widthAt(bytes, at + 1);
    }
    throw new Stop("escape", at);
  }

  /** From its first digit. */
  private number(start: number): number {
    const { bytes } = this;
    let at = this.digits(start);
    if (bytes[start] === ZERO && at > start + 1 && !this.isAsakusa) throw new Stop("leading-zero", start);
    if (bytes[at] === POINT) at = this.digits(at + 1);
    if ((bytes[at] | LOWER_CASE) === LETTER_E) {
      at = this.digits(bytes[at + 1] === PLUS || bytes[at + 1] === MINUS ? at + 2 : at + 1);
    }
    this.kind = NUMBER;
    return at;
  }

  private digits(start: number): number {
    const { bytes } = this;
    let at = start;
    while (isDigit(bytes[at])) at++;
    if (at === start) throw new Stop("digit", at);
    return at;
  }

  private word(at: number): number {
    for (const { bytes, kind } of this.words) {
      let count = 0;
      while (count < bytes.length && this.bytes[at + count] === bytes[count]) count++;
      if (count < bytes.length) continue;
      this.kind = kind;
      return at + count;
    }
    throw new Stop("value", at);
  }

  /** It is only checked: a property that holds one takes it as text. */
  private nested(start: number, depth: number): number {
    if (depth > MAX_DEPTH) throw new Stop("too-deep", start);
    const closer = this.bytes[start] === OPEN_BRACE ? CLOSE_BRACE : CLOSE_BRACKET;
    let at = this.space(start + 1);
    while (this.bytes[at] !== closer) {
      if (closer === CLOSE_BRACE) at = this.colon(this.key(at));
      at = this.comma(this.value(at, depth), closer);
    }
    this.kind = NESTED;
    return at + 1;
  }

  /** What a key, or a value that is not nested, says. `undefined` if its bytes are broken. */
  textOf(start: number, end: number): string | undefined {
    const first = this.bytes[start];
    if (!isQuote(first)) return this.encoding.read(this.view, start, end);
    const text = this.encoding.read(this.view, start + 1, end - 1);
    if (text === undefined || !text.includes("\\")) return text;
    return first === QUOTE && !this.isAsakusa ? JSON.parse(`"${text}"`) : text.replace(/\\(u....|.)/gs, unescaped);
  }

  /** For messages and rejects. Each broken byte is shown as U+FFFD. */
  show(start: number, end: number): string {
    const { encoding, view, bytes } = this;
    const whole = encoding.read(view, start, end);
    if (whole !== undefined) return whole;
    const parts: string[] = [];
    let sound = start;
    for (let at = start; at < end; ) {
      const next = Math.min(end, at + encoding.widthAt(bytes, at));
      if (bytes[at] >= 0x80 && !encoding.isText(view, at, next)) {
        parts.push(`${encoding.read(view, sound, at)}\ufffd`);
        sound = next;
      }
      at = next;
    }
    return parts.join("") + encoding.read(view, sound, end);
  }
}

const CONTROLS: Readonly<Record<string, string>> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

const unescaped = (_: string, code: string): string =>
  code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (CONTROLS[code] ?? code);
