// From the settings of an attribute to the options of a format function.
import { checkCharset } from "../../framework/formats/file-options.js";
import { checkValueOptions } from "../../framework/formats/values/options.js";
import type { Fault } from "../../framework/support/errors.js";
import { list, quote, suggest } from "../../framework/support/wording.js";
import type { Diagnostics } from "./diagnostics.js";
import type { Attribute, Value } from "./syntax.js";

/** Plain data, which can be passed to a function or printed as source. */
export type Data = string | boolean | null | readonly Data[] | Options;
export interface Options {
  readonly [name: string]: Data;
}

/** Says what a value must be, and gives `undefined`. */
type Refuse = (expected: string, remedy?: string, culprit?: Value) => undefined;
export type Reader = (value: Value, refuse: Refuse) => Data | undefined;

/** By setting: how its value is read, and the option's name where that is not the setting's own in camel case. */
export type Settings = Readonly<Record<string, Reader | readonly [option: string, read: Reader]>>;

export const camelCase = (name: string): string => name.replace(/_([a-z])/g, (_, next: string) => next.toUpperCase());

export const text: Reader = (value, refuse) => (value.kind === "string" ? value.text : refuse("a string"));

export const someText: Reader = (value, refuse) =>
  value.kind === "string" && value.text !== "" ? value.text : refuse("a string that is not empty");

const character: Reader = (value, refuse) =>
  value.kind === "string" && /^[^\ud800-\udfff]$/.test(value.text) ? value.text : refuse("a string of one character");

/** A separator, a quote, an escape, or the key of an escape sequence. */
export const mark: Reader = (value, refuse) =>
  value.kind === "string" && /^[\r\n]$/.test(value.text)
    ? refuse("a character other than a line end")
    : character(value, refuse);

export const dottedName: Reader = (value, refuse) =>
  value.kind === "path" ? value.text : refuse("a name without quotes, such as shop.stock");

/** The bare word `null` cancels an option. */
export const orNull =
  (read: Reader): Reader =>
  (value, refuse) =>
    value.kind === "path" && value.text === "null" ? null : read(value, refuse);

/** Words may be bare or quoted, and in any case when quoted. */
export const meaning =
  (meanings: Readonly<Record<string, Data>>): Reader =>
  (value, refuse) => {
    const words = Object.keys(meanings);
    const word = "text" in value ? value.text.toLowerCase() : "";
    if (words.includes(word)) return meanings[word];
    const hint = suggest(word, words);
    return refuse(`one of ${list(words)}`, word !== "" && hint.startsWith("Did") ? hint : undefined);
  };

export const keyword = (...words: string[]): Reader => meaning(Object.fromEntries(words.map((word) => [word, word])));

export const flag = meaning({ true: true, false: false });

export const legacyFlag: Reader = (value, refuse) =>
  value.kind === "boolean" ? value.text === "TRUE" : refuse("TRUE or FALSE");

export const compression: Reader = (value, refuse) =>
  value.kind === "string" && value.text === "org.apache.hadoop.io.compress.GzipCodec"
    ? "gzip"
    : keyword("gzip", "zstd")(value, refuse);

export const javaClass: Reader = (_, refuse) =>
  refuse("left out, since Sumida cannot run a Java class", "Do its work in an operator.");

/** An object where that keeps the entries and their order, and otherwise pairs. */
export const escapeSequence: Reader = (value, refuse) => {
  if (value.kind === "list" && value.items.length === 0) return {};
  if (value.kind !== "map") return refuse(String.raw`a map, such as {"t": "\t", "N": null}`);
  const part = (read: Reader, item: Value) => read(item, (expected) => refuse(expected, undefined, item));
  const pairs = value.entries.map(([key, item]) => [part(mark, key) ?? "", part(orNull(character), item) ?? null]);
  const object = Object.fromEntries(pairs) as Options;
  return JSON.stringify(Object.entries(object)) === JSON.stringify(pairs) ? object : pairs;
};

function optionOf(settings: Settings, name: string): readonly [option: string, read: Reader] {
  const entry = settings[name];
  return typeof entry === "function" ? [camelCase(name), entry] : entry;
}

/** Text that says something of its own is checked where it is written, even if no property makes use of it. */
const CHECKS: Readonly<Record<string, (text: string) => Fault[]>> = {
  charset: (charset) => checkCharset({ charset }),
  numberFormat: (numberFormat) => checkValueOptions("decimal", { numberFormat }, "asakusa"),
  dateFormat: (dateFormat) => checkValueOptions("date", { dateFormat }, "asakusa"),
  datetimeFormat: (datetimeFormat) => checkValueOptions("datetime", { datetimeFormat }, "asakusa"),
  timeZone: (timeZone) => checkValueOptions("datetime", { timeZone }, "asakusa"),
};

/** A format's complaint, with its options named as a script names them. */
export function inScriptTerms({ code, problem, remedy }: Fault, known: Settings): [string, string, string?] {
  const names = new Map(Object.keys(known).map((name) => [optionOf(known, name)[0], name]));
  const reword = (text: string): string => text.replace(/"(?:[^"\\]|\\.)*"|\w+/g, (word) => names.get(word) ?? word);
  return [code, reword(problem), remedy && reword(remedy)];
}

export function readSettings(attribute: Attribute, known: Settings, diagnostics: Diagnostics): Options {
  const options: Record<string, Data> = {};
  for (const { name, value } of attribute.settings) {
    if (!Object.hasOwn(known, name.text)) {
      const names = Object.keys(known).filter((other) => known[other] !== javaClass);
      const problem = `@${attribute.name.text} has no setting ${quote(name.text)}`;
      diagnostics.error(
        name.at,
        "unknown-option",
        problem,
        names.length > 0 ? suggest(name.text, names) : "It takes none.",
      );
      continue;
    }
    const [option, read] = optionOf(known, name.text);
    if (Object.hasOwn(options, option)) diagnostics.warn(name.at, `${name.text} is set again, and the last one counts`);
    const data = read(value, (expected, remedy, culprit = value) =>
      diagnostics.error(
        culprit.at,
        "bad-option",
        culprit === value
          ? `${name.text} is ${spell(value)}, but must be ${expected}`
          : `${name.text} holds ${spell(culprit)}, which must be ${expected}`,
        remedy,
      ),
    );
    if (data !== undefined) options[option] = data;
    const faults = typeof data === "string" ? CHECKS[option]?.(data) : undefined;
    for (const fault of faults ?? []) diagnostics.error(value.at, ...inScriptTerms(fault, known));
  }
  return options;
}

function spell(value: Value): string {
  if (!("text" in value)) return `a ${value.kind}`;
  return value.kind === "string" ? quote(value.text) : quote(value.text).replaceAll('"', "");
}
