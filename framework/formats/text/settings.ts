// The options with the defaults of their dialect filled in.
import { type AnyModel, flatColumnsOf } from "../../model/model.js";
import type { FlatColumn } from "../../model/value-types.js";
import { MiB } from "../../support/bytes.js";
import { type FileSettings, fileSettings, type PropertyOptions } from "../file-options.js";
import type { Policy } from "../format.js";
import { VALUE_RULES } from "../values/options.js";
import type { ValueDialect, ValueOptions } from "../values/spelling.js";
import type { Dialect, FixedWidthOptions, QuoteStyle, TextFieldOptions, TextOptions } from "./options.js";

export type FormatName = "csv" | "tabular" | "lines" | "fixedWidth";

type Unknown = Record<string, unknown>;

/** The options of any of the formats. */
export type AnyOptions = Omit<TextOptions<Unknown>, "lineSeparator"> &
  Partial<Pick<FixedWidthOptions<Unknown>, "lineSeparator" | "recordLength" | "layout">>;

export interface FieldSettings {
  readonly values: ValueOptions;
  readonly trimInput: boolean;
  readonly skipEmptyInput: boolean;
  readonly nullFormat: string | null;
  readonly quoteStyle: QuoteStyle;
  readonly escapeFormulas: boolean;
  readonly onMalformedInput: Policy;
  readonly onUnmappableOutput: Exclude<Policy, "reject">;
}

export interface TextColumn extends FlatColumn, FieldSettings, Omit<PropertyOptions, "name"> {
  readonly heading: string;
}

export interface Escapes {
  readonly character: string;
  readonly sequences: readonly (readonly [key: string, value: string | null])[];
  /** Whether an escape before a line end makes it text. */
  readonly coversLineEnds: boolean;
}

export interface TextSettings extends FileSettings {
  readonly dialect: Dialect;
  readonly valueDialect: ValueDialect;
  /** Empty where records follow each other directly. */
  readonly lineEnd: string;
  readonly skipFirstLines: number;
  readonly skipLastLines: number;
  readonly commentPrefixes: readonly string[];
  readonly maxRecordSize: number;
  readonly recordLength: number | undefined;
  /** With none, a record is one cell. */
  readonly separator: string | undefined;
  /** A format has quotes, or escapes, or neither. */
  readonly quote: string | undefined;
  readonly escapes: Escapes | undefined;
  readonly allowLinefeed: boolean;
  /** Whether space can stand before an opening quote and after a closing one. */
  readonly allowsSpaceAroundQuotes: boolean;
  /** There, only LF ends a record, the last record needs one too, and an unknown escape is a flaw. */
  readonly isLegacyTsv: boolean;
  readonly passesOverEmptyRows: boolean;
  readonly header: NonNullable<AnyOptions["header"]>;
  readonly headerQuoteStyle: QuoteStyle;
  readonly onMoreInput: Policy;
  readonly onLessInput: Policy;
  readonly canReject: boolean;
  /** What a field has unless its own options differ. */
  readonly field: FieldSettings;
}

const LEGACY_ESCAPES: Escapes = {
  character: "\\",
  sequences: Object.entries({ "\t": "\t", "\\": "\\", N: null }),
  coversLineEnds: true,
};

export function settingsOf(format: FormatName, options: AnyOptions, canReject: boolean): TextSettings {
  const { dialect = "sumida", commentPrefix = [] } = options;
  const isDelimited = format === "csv" || format === "tabular";
  const isLegacyTsv = dialect === "legacy" && format === "tabular";
  const escapes = isLegacyTsv ? LEGACY_ESCAPES : escapesOf(options);
  const hasQuotes = format === "csv" || (format === "tabular" && dialect === "sumida" && !escapes);
  const hasNullSequence = escapes?.sequences.some(([, value]) => value === null) ?? false;
  const isEmptyNull = format !== "lines" && dialect !== "asakusa" && !hasNullSequence;
  const hasHeader = isDelimited && dialect === "sumida" && !options.structure;
  const lineSeparator = options.lineSeparator ?? (format === "csv" || format === "fixedWidth" ? "windows" : "unix");
  const field = overridden({ ...FIELD_DEFAULTS, nullFormat: isEmptyNull ? "" : null }, options);
  return {
    ...fileSettings(options),
    dialect,
    valueDialect: dialect !== "legacy" ? dialect : isLegacyTsv ? "legacy-tsv" : "legacy-csv",
    lineEnd: { unix: "\n", windows: "\r\n", none: "" }[lineSeparator],
    skipFirstLines: options.skipFirstLines ?? 0,
    skipLastLines: options.skipLastLines ?? 0,
    commentPrefixes: [commentPrefix].flat(),
    maxRecordSize: options.maxRecordSize ?? 16 * MiB,
    recordLength: options.recordLength,
    separator: isDelimited ? (options.fieldSeparator ?? (format === "csv" ? "," : "\t")) : undefined,
    quote: hasQuotes && options.quoteCharacter !== null ? (options.quoteCharacter ?? '"') : undefined,
    escapes,
    allowLinefeed: options.allowLinefeed ?? dialect === "sumida",
    allowsSpaceAroundQuotes: hasQuotes && dialect === "sumida" && field.trimInput,
    isLegacyTsv,
    passesOverEmptyRows: dialect === "sumida" && format !== "lines",
    header: options.header ?? (options.columns ? "auto" : hasHeader ? "match" : "nothing"),
    headerQuoteStyle: options.headerQuoteStyle ?? field.quoteStyle,
    onMoreInput: options.onMoreInput ?? "error",
    onLessInput: options.onLessInput ?? "error",
    canReject,
    field,
  };
}

function escapesOf({ escapeCharacter, escapeSequence = [], escapeLineSeparator }: AnyOptions): Escapes | undefined {
  if (escapeCharacter === undefined) return undefined;
  return {
    character: escapeCharacter,
    sequences: Array.isArray(escapeSequence) ? escapeSequence : Object.entries(escapeSequence),
    coversLineEnds: escapeLineSeparator ?? false,
  };
}

const FIELD_DEFAULTS: FieldSettings = {
  values: {},
  trimInput: false,
  skipEmptyInput: false,
  nullFormat: null,
  quoteStyle: "needed",
  escapeFormulas: false,
  onMalformedInput: "error",
  onUnmappableOutput: "error",
};

/** An option that is undefined is left as it was, but null cancels it. */
export function overridden<S extends FieldSettings>(settings: S, options: TextFieldOptions): S {
  const among = (known: object): object =>
    Object.fromEntries(Object.entries(options).filter(([name, value]) => name in known && value !== undefined));
  return { ...settings, ...among(FIELD_DEFAULTS), values: { ...settings.values, ...among(VALUE_RULES) } };
}

/** The model's properties with their settings. Each of `fields` overrides the file's settings and the one before it. */
export function textColumnsOf(
  model: AnyModel,
  settings: TextSettings,
  ...fields: AnyOptions["fields"][]
): TextColumn[] {
  const layers = fields.map((options) => new Map(Object.entries(options ?? {})));
  return flatColumnsOf(model).map((column) => {
    let result: TextColumn = { ...column, ...settings.field, heading: column.name };
    for (const options of layers.map((layer) => layer.get(column.name) ?? {})) {
      const { name: heading = result.heading, from, ignore } = options;
      result = { ...overridden(result, options), heading, from, ignore };
    }
    return result;
  });
}

export const isInFile = ({ from, ignore }: TextColumn): boolean => from === undefined && !ignore;
