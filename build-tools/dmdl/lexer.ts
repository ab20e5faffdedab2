import { quote } from "../../framework/support/wording.js";
import type { Diagnostics, Position } from "./diagnostics.js";

export interface Token {
  /** A `word` may or may not be a well-formed name. What is `broken` has been reported already. */
  readonly kind: "word" | "string" | "number" | "symbol" | "broken" | "end";
  /** Of a string, its value. */
  readonly text: string;
  readonly at: Position;
}

const BLANK = /[ \t\n]+|(?:--|\/\/)[^\n]*/y;
const SYMBOL = /->|=>|[{}()=+:;,.%@]/y;
const NUMBER = /(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?![\w.])/y;
/** Wider than a name, so that `taxRate` and `単価` are each one mistake. */
const WORD = /[\w\u00c0-\u1fff\u3005\u3041-\ud7ff\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\uff66-\uff9f]+/y;
const STRING_STOP = /["\\]/g;
const ESCAPE = /\\(?:([btnfr\\"])|u([\da-fA-F]{4})|0([0-3][0-7]{2}|[0-7]{0,2}))/y;
const ESCAPED: Readonly<Record<string, string>> = { b: "\b", t: "\t", n: "\n", f: "\f", r: "\r" };

/** Cuts a script into tokens, one at a time. */
export class Lexer {
  private readonly text: string;
  private offset = 0;
  private line = 1;
  private lineStart = 0;

  constructor(
    private readonly file: string,
    script: string,
    private readonly diagnostics: Diagnostics,
  ) {
    this.text = script.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
    const garbled = this.text.search(/[\ufffd\0]/);
    if (garbled < 0) return;
    this.advanceTo(garbled);
    const remedy = "It may be Shift_JIS or UTF-16: save it as UTF-8.";
    this.abandon(this.position, "bad-charset", "the script is not UTF-8 text", remedy);
  }

  next(): Token {
    this.skipBlanks();
    const at = this.position;
    if (this.offset === this.text.length) return { kind: "end", text: "", at };
    if (this.text.startsWith("/*", this.offset)) {
      return this.abandon(at, "syntax", "this comment is never closed", 'End it with "*/".');
    }
    if (this.text[this.offset] === '"') return this.string(at);
    const token = this.token("number", NUMBER, at) ?? this.token("symbol", SYMBOL, at) ?? this.token("word", WORD, at);
    return token ?? this.stray(at);
  }

  private get position(): Position {
    return { file: this.file, line: this.line, column: this.offset - this.lineStart + 1 };
  }

  private advanceTo(end: number): void {
    while (this.offset < end) {
      if (this.text[this.offset++] !== "\n") continue;
      this.line++;
      this.lineStart = this.offset;
    }
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.offset;
    const match = pattern.exec(this.text);
    if (match) this.advanceTo(pattern.lastIndex);
    return match;
  }

  private token(kind: Token["kind"], pattern: RegExp, at: Position): Token | undefined {
    const match = this.take(pattern);
    return match ? { kind, text: match[0], at } : undefined;
  }

  private skipBlanks(): void {
    for (;;) {
      if (this.take(BLANK)) continue;
      const close = this.text.startsWith("/*", this.offset) ? this.text.indexOf("*/", this.offset + 2) : -1;
      if (close < 0) return;
      this.advanceTo(close + 2);
    }
  }

  private string(at: Position): Token {
    let text = "";
    this.offset++;
    for (;;) {
      STRING_STOP.lastIndex = this.offset;
      const stop = STRING_STOP.exec(this.text);
      if (!stop) return this.abandon(at, "syntax", "this string is never closed", "Look for a missing quote.");
      text += this.text.slice(this.offset, stop.index);
      this.advanceTo(stop.index);
      if (stop[0] === '"') break;
      text += this.escape();
    }
    this.offset++;
    return { kind: "string", text, at };
  }

  private escape(): string {
    const match = this.take(ESCAPE);
    if (!match) {
      const problem = `a backslash cannot come before ${quote(this.text.charAt(this.offset + 1))}`;
      const remedy = String.raw`The escapes are \b, \t, \n, \f, \r, \\, \", \uXXXX, and \0 with octal digits.`;
      this.diagnostics.error(this.position, "syntax", problem, remedy);
      this.offset++;
      return "";
    }
    const [, letter, hex, octal] = match;
    if (letter) return ESCAPED[letter] ?? letter;
    return String.fromCharCode(hex ? Number.parseInt(hex, 16) : Number.parseInt(`0${octal}`, 8));
  }

  private stray(at: Position): Token {
    const text = String.fromCodePoint(this.text.codePointAt(this.offset) ?? 0);
    this.offset += text.length;
    this.diagnostics.error(at, "syntax", `the character ${quote(text)} has no meaning here`, remedyFor(text));
    return { kind: "broken", text, at };
  }

  /** Nothing can be made of the rest of the script. */
  private abandon(at: Position, code: string, problem: string, remedy: string): Token {
    this.diagnostics.error(at, code, problem, remedy);
    this.advanceTo(this.text.length);
    return { kind: "broken", text: "", at };
  }
}

function remedyFor(character: string): string | undefined {
  if ("'“”‘’".includes(character)) return "Put strings in plain double quotes.";
  if (character === "-") return 'Words in a name are joined by "_", and numbers have no sign.';
  if (character === "#") return 'A comment starts with "--" or "//".';
  const plain = character.normalize("NFKC");
  return plain === character ? undefined : `Write ${quote(plain)} in its place.`;
}
