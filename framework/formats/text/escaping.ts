// Text as a field of a format that has no quotes.
import { quote } from "../../support/wording.js";
import type { Unmappable } from "../characters.js";
import type { Escapes, TextSettings } from "./settings.js";

export class Escaper {
  /** How null is written, if some sequence stands for it. */
  readonly nullSequence: string | undefined;
  private readonly sequenceOf = new Map<string | null, string>();
  private readonly keys: ReadonlySet<string>;

  constructor(private readonly settings: TextSettings) {
    const { character, sequences = [] }: Partial<Escapes> = settings.escapes ?? {};
    for (const [key, value] of sequences.toReversed()) this.sequenceOf.set(value, character + key);
    this.keys = new Set(sequences.map(([key]) => key));
    this.nullSequence = this.sequenceOf.get(null);
  }

  escape(text: string, isLast: boolean, unmappable: Unmappable): string {
    const { separator, escapes } = this.settings;
    let result = "";
    for (let at = 0; at < text.length; at++) {
      const character = text[at];
      const sequence = this.sequenceOf.get(character);
      if (sequence === undefined) {
        if (this.isLineEnd(character)) result += this.beforeLineEnd(text, at, isLast, unmappable);
        else if (character === separator) unmappable(`the separator ${quote(separator)}`, this.remedy);
        else if (character === escapes?.character && this.wouldEscape(text[at + 1], isLast)) {
          unmappable(`the escape ${quote(character)} where it would change what follows`, this.remedy);
        }
      }
      result += sequence ?? character;
    }
    return result;
  }

  private isLineEnd(character: string): boolean {
    return character === "\n" || (character === "\r" && !this.settings.isLegacyTsv);
  }

  private beforeLineEnd(text: string, at: number, isLast: boolean, unmappable: Unmappable): string {
    const { escapes, isLegacyTsv, allowLinefeed, lineEnd, dialect } = this.settings;
    const isSecondHalf = text[at] === "\n" && text[at - 1] === "\r" && !this.sequenceOf.has("\r") && !isLegacyTsv;
    if (isSecondHalf) return "";
    if (!escapes?.coversLineEnds) unmappable("a line end", this.remedy);
    else if (isLegacyTsv && !allowLinefeed) unmappable("a line feed", "Remove it, or set allowLinefeed: true.");
    else if (dialect === "sumida" && isLast && text.slice(at) === "\r" && lineEnd === "\n") {
      unmappable("a carriage return that would join the record's line feed", this.remedy);
    }
    return escapes?.coversLineEnds ? escapes.character : "";
  }

  /** Whether an escape that is written as itself would be read together with `next`, or with the end of its field. */
  private wouldEscape(next: string | undefined, isLast: boolean): boolean {
    const { escapes, separator = "" } = this.settings;
    const coversLineEnds = escapes?.coversLineEnds ?? false;
    if (next === undefined) return isLast ? coversLineEnds : this.keys.has(separator) || this.sequenceOf.has(separator);
    return !this.sequenceOf.has(next) && (this.keys.has(next) || (coversLineEnds && this.isLineEnd(next)));
  }

  private get remedy(): string {
    return this.settings.separator === undefined ? "Remove it." : "Remove it, or give it an escapeSequence.";
  }
}
