import type { Value } from "../../model/value-types.js";
import { quote } from "../../support/wording.js";
import type { CodecContext } from "../format.js";
import { Escaper } from "./escaping.js";
import { FieldWriter } from "./field-writer.js";
import { guardFormula } from "./formulas.js";
import type { TextColumn, TextSettings } from "./settings.js";

/** Where a cell is in its record. */
export interface Position {
  readonly isFirst: boolean;
  readonly isLast: boolean;
}

/** The plain way from a value to its cell in a delimited record, for whatever the fast writers decline. */
export class CellWriter extends FieldWriter {
  private readonly escaper: Escaper;
  private readonly specials: readonly string[];

  constructor(
    column: TextColumn,
    private readonly settings: TextSettings,
    context: CodecContext,
    private readonly position: Position,
  ) {
    super(column, settings, context);
    this.escaper = new Escaper(settings);
    this.specials = [settings.separator, settings.quote, "\r", "\n"].filter((mark) => mark !== undefined);
  }

  cellOf(value: Value | null): string {
    if (value === null) return this.nullCell();
    const { type, escapeFormulas, nullFormat } = this.column;
    const spelled = this.spell(value);
    const text = this.encodable(escapeFormulas && type === "text" ? guardFormula(spelled) : spelled);
    if (this.settings.dialect !== "sumida") return this.enclose(text, this.misreading(text));
    // Quotes tell empty text from null, and a leading U+FEFF from a byte order mark.
    const likeNull = text === nullFormat || (type !== "text" && text.trim() === nullFormat);
    const misreading = text !== "" && likeNull ? "null" : this.misreading(text);
    return this.enclose(text, misreading, text === "" || text.startsWith("\ufeff"));
  }

  private nullCell(): string {
    const { nullFormat } = this.column;
    if (nullFormat === null) {
      const { nullSequence } = this.escaper;
      if (nullSequence === undefined) this.unmappable("is null, which this format cannot write", "Set nullFormat.");
      return nullSequence ?? "";
    }
    const text = this.encodable(nullFormat);
    const { dialect, quote: quoteMark } = this.settings;
    const misreading = this.misreading(text);
    if (quoteMark === undefined || dialect === "asakusa" || (dialect === "legacy" && text !== ""))
      return this.enclose(text, misreading);
    if (misreading) this.unmappable(`is null, which would be read as ${misreading}`, "Choose another nullFormat.");
    return text;
  }

  /** What the text would be read as if it were bare, other than itself. */
  private misreading(text: string): string | undefined {
    const { commentPrefixes, separator = "" } = this.settings;
    if (!this.position.isFirst || commentPrefixes.length === 0) return undefined;
    const start = this.position.isLast ? text : text + separator;
    const couldStart = (prefix: string): boolean =>
      start.startsWith(prefix) || (start !== text && prefix.startsWith(start));
    return commentPrefixes.some(couldStart) ? "a comment" : undefined;
  }

  private enclose(text: string, misreading: string | undefined, prefersQuotes = false): string {
    const { quote: mark, allowLinefeed } = this.settings;
    const { quoteStyle } = this.column;
    if (mark === undefined || quoteStyle === "never") {
      if (misreading)
        this.unmappable(`is ${quote(text)}, which would be read as ${misreading}`, "Change it, or let it be quoted.");
      return mark === undefined
        ? this.escaper.escape(text, this.position.isLast, this.unmappableIn(text))
        : this.unquoted(text);
    }
    const isQuoted =
      quoteStyle === "always" || prefersQuotes || misreading || this.specials.some((special) => text.includes(special));
    if (!isQuoted) return text;
    for (let at = allowLinefeed ? -1 : text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) {
      this.unmappableIn(text)("a line feed", "Remove it, or set allowLinefeed: true.");
    }
    return mark + text.split(mark).join(mark + mark) + mark;
  }

  private unquoted(text: string): string {
    for (let at = 0; at < text.length; at++) {
      if (!this.specials.includes(text[at]) || (text[at] === "\n" && text[at - 1] === "\r")) continue;
      this.unmappableIn(text)(`${quote(text[at])}, which needs quotes`, 'Remove it, or set quoteStyle: "needed".');
    }
    return text;
  }
}
