// The options that every format of text has, and their checks.
import { namesOf } from "../model/model.js";
import type { Column, FlatColumn } from "../model/value-types.js";
import { indexFinder } from "../support/collections.js";
import type { Fault } from "../support/errors.js";
import { aBoolean, aText, badOption, checkOptions, isObject, type OptionRules, oneOf } from "../support/options.js";
import { quote, suggest } from "../support/wording.js";
import type { Charset } from "./charsets/charset.js";
import { CHARSET_NAMES, charsetNamed, UTF_8 } from "./charsets/registry.js";
import type { Compression } from "./compression/compression.js";
import { aCompression, compressionOf } from "./compression/compressions.js";
import type { CompressionChoice } from "./plugins/compression-plugin.js";
import { checkOptionKinds } from "./values/option-kinds.js";

/** What only one property can have. */
export interface PropertyOptions {
  /** Its heading in the file. */
  name?: string;
  /** It is no field of the file, and is read from where the record is. */
  from?: "fileName" | "lineNumber" | "recordNumber";
  /** It is no field of the file, and is read as null. */
  ignore?: true;
}

/** What every kind of text file has. */
export interface FileOptions {
  charset?: string;
  /** Never guessed from a file's name. */
  compression?: "gzip" | "zstd" | "zip" | CompressionChoice;
  /** Writes a byte order mark. One is always dropped on reading. */
  byteOrderMark?: boolean;
}

export type { OptionRules };

export const aReadPolicy = oneOf("error", "report", "ignore", "reject");
export const aWritePolicy = oneOf("error", "report", "ignore");

export const FILE_RULES = { charset: aText, compression: aCompression, byteOrderMark: aBoolean };

const FOR_DYNAMIC = { remedy: "It is for a model that has a t.dynamic()." };

/** Where the model has a dynamic field, these have been taken out before the format sees its options. */
export const DYNAMIC_ONLY_RULES = { types: FOR_DYNAMIC, onMissingColumn: FOR_DYNAMIC, columnOrder: FOR_DYNAMIC };

export const PROPERTY_RULES = {
  name: aText,
  from: oneOf("fileName", "lineNumber", "recordNumber"),
  ignore: oneOf(true),
};

export interface FileSettings {
  readonly charset: Charset;
  readonly compression: Compression | undefined;
  readonly byteOrderMark: boolean;
}

/** For options that obey `FILE_RULES`. UTF-8 stands in for a charset that `checkCharset` refuses. */
export function fileSettings(options: FileOptions): FileSettings {
  const charset = charsetNamed(options.charset ?? UTF_8.name) ?? UTF_8;
  return {
    charset,
    compression: options.compression && compressionOf(options.compression),
    byteOrderMark: options.byteOrderMark ?? charset.byteOrderMark === "always",
  };
}

export function checkCharset({ charset: label = UTF_8.name, byteOrderMark }: FileOptions): Fault[] {
  const charset = charsetNamed(label);
  if (!charset) return [badOption(`there is no charset ${quote(label)}`, suggest(label, CHARSET_NAMES))];
  if (!byteOrderMark || charset.byteOrderMark !== "never") return [];
  return [badOption(`${charset.name} has no byte order mark`, "Leave out byteOrderMark.")];
}

/** Checks the option `fields`: that it names properties, and that their options obey `rules` and suit them. */
export function checkFieldOptions(
  fields: unknown,
  columns: readonly FlatColumn[],
  rules: OptionRules,
  dialect = "sumida",
): Fault[] {
  const indexOf = indexFinder(namesOf(columns));
  return Object.entries(isObject(fields) ? fields : {}).flatMap(([name, options]) => {
    const column = columns[indexOf(name)];
    if (!column) {
      const remedy = suggest(name, namesOf(columns));
      return [{ code: "unknown-property", problem: `fields names ${quote(name)}`, remedy }];
    }
    const faults = checkOptions(options, rules);
    if (faults.length > 0) return within(`field ${quote(name)}`, faults);
    const unsuited = dialect === "sumida" ? checkOptionKinds(column.type, options ?? {}) : [];
    return within(`field ${quote(name)}`, [...unsuited, ...checkSource(column, options ?? {})]);
  });
}

function checkSource({ type }: Column, { from, ignore }: PropertyOptions): Fault[] {
  if (from === undefined) return [];
  if (ignore) return [badOption("it has both from and ignore", "Keep one.")];
  const types = from === "fileName" ? ["text"] : ["int", "int32", "long"];
  const remedy = from === "fileName" ? "Make it t.text()." : "Make it t.int() or t.long().";
  return types.includes(type) ? [] : [badOption(`it is ${type}, which cannot hold a ${from}`, remedy)];
}

/** An ignored property is read as null. Such a format can still be written. */
export function checkIgnored(columns: readonly (Column & PropertyOptions)[]): Fault[] {
  return columns
    .filter(({ ignore, nullable }) => ignore && !nullable)
    .map(({ name }) => badOption(`${quote(name)} is ignored, and so read as null`, "Make it nullable()."));
}

/** Says which part of the options these faults are in. */
export const within = (part: string, faults: readonly Fault[]): Fault[] =>
  faults.map((fault) => ({ ...fault, problem: `${part}: ${fault.problem}` }));
