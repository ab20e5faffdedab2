// Mistakes in options: first what kind of thing each one is, and then what they mean together.
import { MiB } from "../../support/bytes.js";
import { mapValues, repeated } from "../../support/collections.js";
import type { Fault } from "../../support/errors.js";
import {
  aBoolean,
  aList,
  anObject,
  aText,
  aTextList,
  badOption,
  expecting,
  isObject,
  oneOf,
} from "../../support/options.js";
import { quote } from "../../support/wording.js";
import type { Charset } from "../charsets/charset.js";
import {
  aReadPolicy,
  aWritePolicy,
  DYNAMIC_ONLY_RULES,
  FILE_RULES,
  type OptionRules,
  PROPERTY_RULES,
  within,
} from "../file-options.js";
import { checkValueOptions, VALUE_RULES } from "../values/options.js";
import type { AnyOptions, FormatName, TextColumn, TextSettings } from "./settings.js";

const LARGEST_RECORD = 128 * MiB;

const isCharacter = (value: unknown): boolean =>
  typeof value === "string" && value.length === 1 && !/\p{Surrogate}/u.test(value);
const isMark = (value: unknown): boolean => isCharacter(value) && value !== "\r" && value !== "\n";
const isPrefix = (value: unknown): boolean => typeof value === "string" && /^[^\r\n]+$/.test(value);
const isSequence = (pair: unknown): boolean =>
  Array.isArray(pair) && pair.length === 2 && isMark(pair[0]) && (pair[1] === null || isCharacter(pair[1]));

export const aMark = expecting("one character other than a line end", isMark);
export const aPrefix = expecting("text with no line end", isPrefix);
export const aSize = expecting(
  `a number of bytes from 1 to ${LARGEST_RECORD}`,
  (value) => Number.isInteger(value) && Number(value) >= 1 && Number(value) <= LARGEST_RECORD,
);
const aCount = expecting("a whole number, 0 or more", (value) => Number.isSafeInteger(value) && Number(value) >= 0);
const aQuoteStyle = oneOf("needed", "always", "never");
const aDialect = oneOf("sumida", "asakusa", "legacy");

const POLICY_RULES = { onMalformedInput: aReadPolicy, onUnmappableOutput: aWritePolicy };
const SHAPE_RULES = { ...DYNAMIC_ONLY_RULES, onMoreInput: aReadPolicy, onLessInput: aReadPolicy, structure: anObject };
const SOURCE_RULES = { from: PROPERTY_RULES.from, ignore: PROPERTY_RULES.ignore };

const FIXED_FIELD_RULES = {
  ...VALUE_RULES,
  ...POLICY_RULES,
  trimInput: aBoolean,
  nullFormat: expecting("text, or null", (value) => value === null || typeof value === "string"),
};

export const PROPERTY_PART_RULES = {
  ...FIXED_FIELD_RULES,
  property: aText,
  width: aSize,
  align: oneOf("left", "right"),
  pad: aMark,
  truncate: aBoolean,
};

export const IN_LAYOUT = { remedy: "In fixed width, a property's options go in its part of layout, beside its width." };

export const DELIMITED_FIELD_RULES = {
  ...FIXED_FIELD_RULES,
  skipEmptyInput: aBoolean,
  quoteStyle: aQuoteStyle,
  escapeFormulas: aBoolean,
};

const LINE_RULES = {
  ...FILE_RULES,
  lineSeparator: oneOf("unix", "windows"),
  skipFirstLines: aCount,
  skipLastLines: aCount,
  commentPrefix: expecting("text with no line end, or a list of it", (value) => [value].flat().every(isPrefix)),
  maxRecordSize: aSize,
  fields: anObject,
};

const DELIMITED = {
  file: {
    ...LINE_RULES,
    ...SHAPE_RULES,
    ...DELIMITED_FIELD_RULES,
    dialect: aDialect,
    header: oneOf("match", "nothing", "force", "skip", "auto"),
    columns: aTextList,
    fieldSeparator: aMark,
    quoteCharacter: expecting("one character other than a line end, or null", (mark) => mark === null || isMark(mark)),
    headerQuoteStyle: aQuoteStyle,
    allowLinefeed: aBoolean,
    escapeCharacter: aMark,
    escapeSequence: expecting(
      'a map from one character to one character or null, such as { t: "\\t", N: null }',
      (value) =>
        isObject(value) ? Object.entries(value).every(isSequence) : Array.isArray(value) && value.every(isSequence),
    ),
    escapeLineSeparator: aBoolean,
  },
  field: { ...DELIMITED_FIELD_RULES, ...PROPERTY_RULES },
};

export const RULES: Readonly<Record<FormatName, Record<"file" | "field", OptionRules>>> = {
  csv: DELIMITED,
  tabular: DELIMITED,
  lines: { file: { ...LINE_RULES, ...POLICY_RULES, dialect: aDialect }, field: SOURCE_RULES },
  fixedWidth: {
    file: {
      ...LINE_RULES,
      ...SHAPE_RULES,
      ...FIXED_FIELD_RULES,
      lineSeparator: oneOf("unix", "windows", "none"),
      recordLength: aSize,
      layout: aList,
    },
    field: { ...mapValues(PROPERTY_PART_RULES, () => IN_LAYOUT), ...SOURCE_RULES },
  },
};

/** Of `names`, the options that are set although they can have no effect. */
export function needless(
  options: AnyOptions,
  names: readonly (keyof AnyOptions)[],
  why: string,
  remedy = "Leave it out.",
): Fault[] {
  return names
    .filter((name) => options[name] !== undefined)
    .map((name) => badOption(`${name} is set, but ${why}`, remedy));
}

export function checkMarks(format: FormatName, options: AnyOptions, settings: TextSettings): Fault[] {
  const { separator, quote: quoteMark, escapes, isLegacyTsv, charset, commentPrefixes } = settings;
  const marks = [separator, quoteMark, escapes?.character].filter((mark) => mark !== undefined);
  const sequences = (escapes?.sequences ?? []).flat().filter((text) => text !== null);
  const hasQuoteOptions = quoteMark !== undefined || options.quoteCharacter === null;
  return [
    ...(format === "csv" ? needless(options, ["escapeCharacter"], "csv has quotes instead", "Use tabular.") : []),
    ...(isLegacyTsv ? needless(options, ["escapeCharacter"], "the legacy dialect has its own escapes") : []),
    ...(options.escapeCharacter
      ? []
      : needless(options, ["escapeSequence", "escapeLineSeparator"], "escapeCharacter is not", "Set both.")),
    ...(hasQuoteOptions ? [] : needless(options, ["quoteCharacter"], "this format has no quotes", "Use csv.")),
    ...repeated(marks).map((mark) =>
      badOption(`${quote(mark)} is both the separator and the quote or escape`, "Choose two characters."),
    ),
    ...commentPrefixes.flatMap((prefix) => checkCommentPrefix(prefix, settings)),
    ...checkEncodable([...marks, ...sequences, ...commentPrefixes], charset),
  ];
}

/** Quotes are what keeps a row from looking like a comment, and escapes are added after that has been looked at. */
function checkCommentPrefix(prefix: string, { quote: quoteMark, escapes }: TextSettings): Fault[] {
  const isQuoted = quoteMark !== undefined && prefix.startsWith(quoteMark);
  if (!isQuoted && !(escapes && prefix.includes(escapes.character))) return [];
  const cause = isQuoted ? "starts with the quote" : "holds the escape";
  return [
    badOption(`commentPrefix ${quote(prefix)} ${cause}, so rows would be taken for comments`, "Choose other text."),
  ];
}

/** For text that must be found in a file by its bytes. */
export function checkEncodable(texts: readonly string[], charset: Charset): Fault[] {
  const isExact = (codePoint: number): boolean =>
    charset.canEncode(codePoint) && charset.readsBackAs(codePoint) === undefined;
  return [...new Set(texts)]
    .filter((text) => !Array.from(text).every((character) => isExact(character.codePointAt(0) as number)))
    .map((text) => badOption(`${charset.name} cannot spell ${quote(text)}`, "Choose other characters."));
}

/** A mistake in an option of the whole file is told once, for the first field that it touches. */
export function checkFieldSettings(columns: readonly TextColumn[], settings: TextSettings): Fault[] {
  const told = new Set<string>();
  return columns.flatMap((column) => {
    const faults = [
      ...checkValueOptions(column.type, column.values, settings.valueDialect),
      ...checkQuoting(column, settings),
    ];
    return within(
      `field ${quote(column.name)}`,
      faults.filter(({ problem }) => !told.has(problem) && told.add(problem)),
    );
  });
}

function checkQuoting({ nullFormat, quoteStyle }: TextColumn, settings: TextSettings): Fault[] {
  if (settings.quote === undefined) {
    return quoteStyle === "always"
      ? [badOption('quoteStyle is "always", but this format has no quotes', "Use csv.")]
      : [];
  }
  const specials = [settings.separator, settings.quote, "\r", "\n"];
  if (settings.dialect !== "sumida" || !nullFormat || !specials.some((mark) => mark && nullFormat.includes(mark)))
    return [];
  return [
    badOption(`nullFormat ${quote(nullFormat)} needs quotes, and what is quoted is not null`, "Choose other text."),
  ];
}
