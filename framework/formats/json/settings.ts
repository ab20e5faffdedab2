import { type AnyModel, flatColumnsOf } from "../../model/model.js";
import type { FlatColumn } from "../../model/value-types.js";
import { MiB } from "../../support/bytes.js";
import { repeated } from "../../support/collections.js";
import type { Fault } from "../../support/errors.js";
import { aBoolean, anObject, badOption, checkOptions, expecting, oneOf } from "../../support/options.js";
import { formatSize, quote } from "../../support/wording.js";
import type { DynamicOptions } from "../dynamic/options.js";
import {
  aReadPolicy,
  checkCharset,
  checkFieldOptions,
  checkIgnored,
  DYNAMIC_ONLY_RULES,
  FILE_RULES,
  type FileSettings,
  fileSettings,
  PROPERTY_RULES,
  type PropertyOptions,
  within,
} from "../file-options.js";
import type { Codec, Policy } from "../format.js";
import { checkValueOptions, VALUE_RULES } from "../values/options.js";
import type { ValueOptions } from "../values/spelling.js";
import type { JsonFieldOptions, JsonOptions } from "./options.js";

export interface JsonColumn extends FlatColumn, Pick<PropertyOptions, "from" | "ignore"> {
  readonly key: string;
  readonly values: ValueOptions;
  readonly writesNull: boolean;
  readonly asJson: boolean;
  readonly onMalformedInput: Policy;
  readonly onMissingInput: Policy;
}

/** The options with their defaults filled in. */
export interface JsonSettings extends FileSettings {
  readonly modelName: string;
  readonly dialect: "sumida" | "asakusa";
  readonly format: "json" | "jsonl" | "array";
  readonly columns: readonly JsonColumn[];
  /** The columns that are keys of the file. */
  readonly fields: readonly JsonColumn[];
  readonly lineEnd: string;
  readonly escapeNonAscii: boolean;
  readonly onUnknownInput: Policy;
  /** For a line of JSON Lines that is no JSON. */
  readonly onBrokenLine: "error" | "reject";
  readonly maxRecordSize: number;
}

type Options = JsonOptions<Record<string, unknown>>;

const DEFAULT_RECORD_BYTES = 16 * MiB;
/** Any text of such a record fits in a string. */
const MOST_RECORD_BYTES = 256 * MiB;

const FIELD_RULES = {
  dateFormat: VALUE_RULES.dateFormat,
  datetimeFormat: VALUE_RULES.datetimeFormat,
  timestampFormat: VALUE_RULES.timestampFormat,
  defaultDate: VALUE_RULES.defaultDate,
  timeZone: VALUE_RULES.timeZone,
  decimalOutputStyle: VALUE_RULES.decimalOutputStyle,
  nullStyle: oneOf("value", "absent"),
  asJson: aBoolean,
  onMalformedInput: aReadPolicy,
  onMissingInput: aReadPolicy,
} satisfies Record<keyof JsonFieldOptions, unknown>;

const RULES = {
  ...FILE_RULES,
  ...FIELD_RULES,
  dialect: oneOf("sumida", "asakusa"),
  format: oneOf("json", "jsonl", "array"),
  lineSeparator: oneOf("unix", "windows"),
  escapeNonAscii: aBoolean,
  onUnknownInput: aReadPolicy,
  maxRecordSize: expecting(
    `a number of bytes from 1 to ${formatSize(MOST_RECORD_BYTES)}`,
    (value) => Number.isInteger(value) && Number(value) >= 1 && Number(value) <= MOST_RECORD_BYTES,
  ),
  fields: anObject,
} satisfies Record<Exclude<keyof Options, keyof DynamicOptions>, unknown>;

export function resolveSettings(
  model: AnyModel,
  given: Options | undefined,
): { settings: JsonSettings; faults: Codec["faults"] } {
  const properties = flatColumnsOf(model);
  const optionFaults = [
    ...checkOptions(given, { ...DYNAMIC_ONLY_RULES, columns: DYNAMIC_ONLY_RULES.types, ...RULES }),
    ...checkFieldOptions(given?.fields, properties, { ...FIELD_RULES, ...PROPERTY_RULES }, given?.dialect),
  ];
  const options = (optionFaults.length === 0 && given) || {};
  const { dialect = "sumida", format = "json" } = options;
  const fieldOptions = new Map(Object.entries(options.fields ?? {}));
  const columns = properties.map((column) => columnOf(column, options, fieldOptions.get(column.name) ?? {}));
  const rejectsLines = dialect === "sumida" && format === "jsonl" && options.onMalformedInput === "reject";
  const settings: JsonSettings = {
    ...fileSettings(options),
    modelName: model.name,
    dialect,
    format,
    columns,
    fields: columns.filter(({ from, ignore }) => !from && !ignore),
    lineEnd: options.lineSeparator === "windows" ? "\r\n" : "\n",
    escapeNonAscii: options.escapeNonAscii ?? false,
    onUnknownInput: options.onUnknownInput ?? "error",
    onBrokenLine: rejectsLines ? "reject" : "error",
    maxRecordSize: options.maxRecordSize ?? DEFAULT_RECORD_BYTES,
  };
  const faults = [...optionFaults, ...checkCharset(options), ...checkSettings(settings)];
  return { settings, faults: { read: [...faults, ...checkIgnored(columns)], write: faults } };
}

function columnOf(column: FlatColumn, file: JsonFieldOptions, own: JsonFieldOptions & PropertyOptions): JsonColumn {
  const option = <K extends keyof JsonFieldOptions>(name: K): JsonFieldOptions[K] =>
    own[name] === undefined ? file[name] : own[name];
  return {
    ...column,
    from: own.from,
    ignore: own.ignore,
    key: own.name ?? column.name,
    values: {
      dateFormat: option("dateFormat"),
      datetimeFormat: option("datetimeFormat"),
      timestampFormat: option("timestampFormat"),
      defaultDate: option("defaultDate"),
      timeZone: option("timeZone"),
      decimalOutputStyle: option("decimalOutputStyle"),
    },
    writesNull: option("nullStyle") !== "absent",
    asJson: column.type === "text" && option("asJson") === true,
    onMalformedInput: option("onMalformedInput") ?? "error",
    onMissingInput: option("onMissingInput") ?? "ignore",
  };
}

function checkSettings({ fields, dialect, format }: JsonSettings): Fault[] {
  const isArrayRefused = dialect === "asakusa" && format === "array";
  return [
    ...(fields.length === 0 ? [{ code: "no-columns", problem: "the model has no fields" }] : []),
    ...(isArrayRefused ? [badOption("the asakusa dialect has no arrays", "Leave out dialect or format.")] : []),
    ...repeated(fields.map(({ key }) => key)).map((key) =>
      badOption(`the key ${quote(key)} is used twice`, "Give each property a name of its own under fields."),
    ),
    ...fields.flatMap(({ name, type, values }) =>
      within(`field ${quote(name)}`, checkValueOptions(type, values, dialect)),
    ),
  ];
}
