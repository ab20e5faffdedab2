import type { FileOptions, PropertyOptions } from "../file-options.js";
import type { Policy } from "../format.js";
import type { ValueOptions } from "../values/spelling.js";

/** Options that the whole file has, and that a field can have another value of. */
export interface TextFieldOptions extends ValueOptions {
  /** Strips white space, full-width too, from both ends. */
  trimInput?: boolean;
  /** Passes over empty fields, so that the later ones shift left. */
  skipEmptyInput?: boolean;
  /** The text that stands for null. Null cancels the file's. */
  nullFormat?: string | null;
  quoteStyle?: QuoteStyle;
  /** Writes an apostrophe before text that a spreadsheet would run as a formula, and drops it on reading. */
  escapeFormulas?: boolean;
  onMalformedInput?: Policy;
  onUnmappableOutput?: Exclude<Policy, "reject">;
}

/** Whose rules and defaults apply: `asakusa` for its formatted text, and `legacy` for its older csv and tsv. */
export type Dialect = "sumida" | "asakusa" | "legacy";

export type QuoteStyle = "needed" | "always" | "never";

/** What every file of lines has. */
export interface LineOptions extends FileOptions {
  /** What ends a written record: CRLF for `windows`, or LF for `unix`. Reading takes any line end. */
  lineSeparator?: "unix" | "windows";
  skipFirstLines?: number;
  /** Empty rows at the very end are passed over too, and do not count. */
  skipLastLines?: number;
  /** Lines that start with this text, or with one of these, are passed over. */
  commentPrefix?: string | readonly string[];
  /** In bytes. */
  maxRecordSize?: number;
}

export interface TextOptions<R> extends LineOptions, TextFieldOptions {
  dialect?: Dialect;
  header?: "match" | "nothing" | "force" | "skip" | "auto";
  /** The headings of a file that has no header, in the file's order. */
  columns?: readonly string[];
  fieldSeparator?: string;
  /** With null, nothing is quoted, and a quote is text. */
  quoteCharacter?: string | null;
  headerQuoteStyle?: QuoteStyle;
  /** Whether a field can hold a line feed. */
  allowLinefeed?: boolean;
  escapeCharacter?: string;
  /** From the character after the escape to what the two stand for. Pairs may repeat a key or a value: the first counts. */
  escapeSequence?: Readonly<Record<string, string | null>> | readonly (readonly [key: string, value: string | null])[];
  escapeLineSeparator?: boolean;
  onMoreInput?: Policy;
  onLessInput?: Policy;
  fields?: { [K in keyof R]?: TextFieldOptions & PropertyOptions };
}

export interface LinesOptions<R> extends LineOptions {
  /** Only `sumida` writes the look-alike of a character that the charset lacks. */
  dialect?: Dialect;
  onMalformedInput?: Policy;
  onUnmappableOutput?: Exclude<Policy, "reject">;
  /** The one property that has neither `from` nor `ignore` holds the line. */
  fields?: { [K in keyof R]?: Omit<PropertyOptions, "name"> };
}
