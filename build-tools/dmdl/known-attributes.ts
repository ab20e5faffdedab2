// The attributes that Sumida has, and the format function and options that each stands for.
import {
  compression,
  dottedName,
  escapeSequence,
  flag,
  javaClass,
  keyword,
  legacyFlag,
  mark,
  meaning,
  type Options,
  orNull,
  type Settings,
  someText,
  text,
} from "./settings.js";
import type { Scalar } from "./syntax.js";

export interface FormatAttribute {
  readonly function: "csv" | "tabular" | "lines" | "json";
  readonly dialect: "asakusa" | "legacy";
  /** What the names of its property attributes start with. */
  readonly family: string;
  /** What follows the model's name in generated code. */
  readonly suffix: string;
  readonly settings: Settings;
  /** For settings that do not stand for one option each. */
  readonly adapt?: (options: Options) => Options;
}

export interface PropertyAttribute {
  readonly settings: Settings;
  /** The options that it stands for by itself. */
  readonly implies?: Options;
  /** The only types that it suits. */
  readonly types?: readonly Scalar[];
}

const inputPolicy = keyword("error", "report", "ignore", "reject");
const quoteStyle = keyword("needed", "always", "never");
const lineSeparator = keyword("unix", "windows");

const FILE: Settings = { charset: someText, compression };

const TIMES: Settings = { date_format: someText, datetime_format: someText, timezone: ["timeZone", orNull(someText)] };

const TEXT_FIELD: Settings = {
  ...TIMES,
  null_format: orNull(text),
  true_format: text,
  false_format: text,
  number_format: orNull(someText),
  decimal_output_style: keyword("scientific", "plain", "engineering"),
  trim_input: flag,
  skip_empty_input: flag,
  on_malformed_input: inputPolicy,
  on_unmappable_output: keyword("error", "report", "ignore"),
  adapter: javaClass,
};

const TEXT_FILE: Settings = {
  ...FILE,
  ...TEXT_FIELD,
  line_separator: lineSeparator,
  field_separator: mark,
  header: keyword("nothing", "force", "skip", "auto"),
  on_more_input: inputPolicy,
  on_less_input: inputPolicy,
  input_transformer: javaClass,
  output_transformer: javaClass,
};

const JSON_FIELD: Settings = {
  ...TIMES,
  null_style: keyword("value", "absent"),
  on_malformed_input: inputPolicy,
  on_missing_input: inputPolicy,
  adapter: javaClass,
};

const LEGACY_FILE: Settings = { ...FILE, has_header: legacyFlag, allow_linefeed: legacyFlag };

const legacyHeader =
  (mode: string) =>
  ({ hasHeader, forceHeader, ...others }: Options): Options =>
    hasHeader || forceHeader ? { header: forceHeader ? "force" : mode, ...others } : others;

export const FORMAT_ATTRIBUTES = new Map<string, FormatAttribute>(
  Object.entries({
    "directio.text.csv": {
      function: "csv",
      dialect: "asakusa",
      family: "directio.text",
      suffix: "Csv",
      settings: {
        ...TEXT_FILE,
        quote_character: mark,
        allow_linefeed: flag,
        quote_style: quoteStyle,
        header_quote_style: quoteStyle,
      },
    },
    "directio.text.tabular": {
      function: "tabular",
      dialect: "asakusa",
      family: "directio.text",
      suffix: "Tabular",
      settings: {
        ...TEXT_FILE,
        escape_character: mark,
        escape_sequence: escapeSequence,
        escape_line_separator: flag,
      },
    },
    "directio.csv": {
      function: "csv",
      dialect: "legacy",
      family: "directio.csv",
      suffix: "LegacyCsv",
      settings: {
        ...LEGACY_FILE,
        force_header: legacyFlag,
        true: ["trueFormat", someText],
        false: ["falseFormat", someText],
        date: ["dateFormat", someText],
        datetime: ["datetimeFormat", someText],
      },
      adapt: legacyHeader("auto"),
    },
    "directio.tsv": {
      function: "tabular",
      dialect: "legacy",
      family: "directio.tsv",
      suffix: "LegacyTsv",
      settings: LEGACY_FILE,
      adapt: legacyHeader("force"),
    },
    "directio.line": {
      function: "lines",
      dialect: "asakusa",
      family: "directio.line",
      suffix: "Lines",
      settings: FILE,
    },
    "directio.json": {
      function: "json",
      dialect: "asakusa",
      family: "directio.json",
      suffix: "Json",
      settings: {
        ...FILE,
        ...JSON_FIELD,
        format: keyword("json", "jsonl"),
        line_separator: lineSeparator,
        decimal_output_style: keyword("scientific", "plain"),
        escape_non_ascii: flag,
        on_unknown_input: inputPolicy,
      },
    },
  } satisfies Record<string, FormatAttribute>),
);

export const MODEL_ATTRIBUTES = new Map<string, { readonly settings: Settings; readonly requires?: string }>([
  ["namespace", { settings: { value: dottedName }, requires: "value" }],
  ["auto_projection", { settings: {} }],
  ...FORMAT_ATTRIBUTES,
]);

const ignore: PropertyAttribute = { settings: {}, implies: { ignore: true } };
const fileName: PropertyAttribute = { settings: {}, implies: { from: "fileName" }, types: ["TEXT"] };
const lineNumber: PropertyAttribute = { settings: {}, implies: { from: "lineNumber" }, types: ["INT", "LONG"] };
const recordNumber: PropertyAttribute = { ...lineNumber, implies: { from: "recordNumber" } };
const NO_FIELD = { ignore, file_name: fileName, line_number: lineNumber, record_number: recordNumber };

const legacyQuote = meaning({ default: "needed", needed: "needed", always: "always" });

const FAMILIES: Readonly<Record<string, Readonly<Record<string, PropertyAttribute>>>> = {
  "directio.text": { field: { settings: { name: text, ...TEXT_FIELD, quote_style: quoteStyle } }, ...NO_FIELD },
  "directio.csv": { field: { settings: { name: someText, quote: ["quoteStyle", legacyQuote] } }, ...NO_FIELD },
  "directio.tsv": { field: { settings: { name: someText } }, ignore, file_name: fileName },
  "directio.line": { body: { settings: {}, types: ["TEXT"] }, file_name: fileName, line_number: lineNumber },
  "directio.json": { field: { settings: { name: text, ...JSON_FIELD } }, ...NO_FIELD },
};

export const PROPERTY_ATTRIBUTES = new Map<string, PropertyAttribute & { readonly family: string }>(
  Object.entries(FAMILIES).flatMap(([family, attributes]) =>
    Object.entries(attributes).map(([name, attribute]) => [`${family}.${name}`, { ...attribute, family }] as const),
  ),
);
