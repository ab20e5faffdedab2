import { quote } from "../../framework/support/wording.js";
import type { Diagnostics } from "./diagnostics.js";
import type { Lexer, Token } from "./lexer.js";
import type { Name } from "./syntax.js";

const MAX_NESTING = 64;

/** Thrown past the rest of a model once its mistake is reported. */
class Abandoned extends Error {}

export const isName = (word: string): boolean => /^[a-z][a-z0-9_]*$/.test(word) && !/__|_$/.test(word);

/** The parser's place in a script: what comes next, what is expected, and how to go on after a mistake. */
export class Tokens {
  next: Token;
  private depth = 0;

  constructor(
    private readonly lexer: Lexer,
    private readonly diagnostics: Diagnostics,
  ) {
    this.next = lexer.next();
  }

  take(): Token {
    const token = this.next;
    if (this.sees("{")) this.depth++;
    if (this.sees("}")) this.depth = Math.max(0, this.depth - 1);
    this.next = this.lexer.next();
    return token;
  }

  sees(symbol: string): boolean {
    return this.next.kind === "symbol" && this.next.text === symbol;
  }

  accept(symbol: string): boolean {
    const isThere = this.sees(symbol);
    if (isThere) this.take();
    return isThere;
  }

  expect(symbol: string, expected = quote(symbol)): void {
    if (symbol === "{" && this.depth >= MAX_NESTING) {
      this.fail("too-deep", `braces are nested more than ${MAX_NESTING} deep`);
    }
    if (!this.accept(symbol)) this.unexpected(expected);
  }

  name(expected: string): Name {
    if (this.next.kind !== "word") this.unexpected(expected);
    const { text, at } = this.take();
    if (!isName(text)) this.diagnostics.error(at, "bad-name", `${quote(text)} is not a name`, nameRemedy(text));
    return { text, at };
  }

  /** One or more, with a symbol between them. */
  separated<T>(symbol: string, item: () => T): T[] {
    const items = [item()];
    while (this.accept(symbol)) items.push(item());
    return items;
  }

  /** Any number, up to and with `close`. A comma may follow the last. */
  commasUntil<T>(close: string, item: () => T): T[] {
    const items: T[] = [];
    while (!this.accept(close)) {
      items.push(item());
      if (!this.sees(close)) this.expect(",", `"," or ${quote(close)}`);
    }
    return items;
  }

  unexpected(expected: string, remedy?: string): never {
    const { kind, text } = this.next;
    const found = kind === "end" ? "the end of the script" : `${kind === "string" ? "the string " : ""}${quote(text)}`;
    this.fail("syntax", `expected ${expected}, but found ${found}`, remedy);
  }

  abandon(): never {
    throw new Abandoned();
  }

  /** Reads items to the end of the script. After one with a mistake, it goes on from the next outermost `;`. */
  all<T>(item: () => T): T[] {
    const items: T[] = [];
    while (this.next.kind !== "end") {
      try {
        items.push(item());
      } catch (error) {
        if (!(error instanceof Abandoned)) throw error;
        this.skipItem();
      }
    }
    return items;
  }

  private skipItem(): void {
    while (this.next.kind !== "end" && !(this.depth === 0 && this.accept(";"))) this.take();
  }

  private fail(code: string, problem: string, remedy?: string): never {
    if (this.next.kind !== "broken") this.diagnostics.error(this.next.at, code, problem, remedy);
    this.abandon();
  }
}

function nameRemedy(word: string): string {
  const words = word.replace(/([a-z0-9])([A-Z])/g, "$1_$2").split("_");
  const snake = words.filter(Boolean).join("_").toLowerCase();
  if (isName(snake)) return `Names are in lower case, with "_" between words. Did you mean ${quote(snake)}?`;
  return 'A name starts with a letter, and has only a to z, digits, and "_" between words.';
}
