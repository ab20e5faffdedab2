import { type AnyModel, flatColumnsOf } from "../../model/model.js";
import type { FlatColumn } from "../../model/value-types.js";
import { repeated } from "../../support/collections.js";
import type { Fault } from "../../support/errors.js";
import { anObject, badOption, checkOptions, isObject } from "../../support/options.js";
import { quote, showThrown } from "../../support/wording.js";
import type { Compression } from "../compression/compression.js";
import {
  checkFieldOptions,
  checkIgnored,
  DYNAMIC_ONLY_RULES,
  FILE_RULES,
  type FileOptions,
  fileSettings,
  PROPERTY_RULES,
  type PropertyOptions,
  within,
} from "../file-options.js";
import type { Codec } from "../format.js";
import { isChoice } from "./compression-plugin.js";
import type { FormatColumn, FormatPlugin, FormatSettings } from "./contract.js";
import { type PluginName, pluginFault } from "./data-error.js";
import { checkRequired, choosesReject, type OptionDeclarations, rulesOf, withDefaults } from "./option.js";
import { checkSpelling } from "./value-text.js";

type Given = Readonly<Record<string, unknown>>;
export type AnyPlugin = FormatPlugin<OptionDeclarations, OptionDeclarations>;

/** A plugin with the model and the options of one use. */
export interface PluginUse {
  readonly plugin: AnyPlugin;
  readonly who: PluginName;
  readonly settings: FormatSettings<Given, Given>;
  /** All of the model's, also those that are no column of the file. */
  readonly properties: readonly (FlatColumn & PropertyOptions & { readonly heading: string })[];
  readonly compression: Compression | undefined;
  readonly canReject: boolean;
}

export function resolveUse(plugin: AnyPlugin, model: AnyModel, given: unknown): PluginUse & Pick<Codec, "faults"> {
  const { name, options: declared = {}, fieldOptions = {} } = plugin;
  const isPacked = !declared.compression || (isObject(given) && isChoice(given.compression));
  const packing = isPacked && { compression: FILE_RULES.compression };
  const rules = { ...DYNAMIC_ONLY_RULES, ...rulesOf(declared), ...packing, fields: anObject };
  const fieldRules = { ...rulesOf(fieldOptions), ...PROPERTY_RULES };
  const misspelt = [
    ...checkOptions(given, rules),
    ...checkFieldOptions(isObject(given) && given.fields, flatColumnsOf(model), fieldRules, name),
  ];
  const file = misspelt.length === 0 && isObject(given) ? given : {};
  const fields = new Map(Object.entries((file.fields ?? {}) as Record<string, PropertyOptions & Given>));
  const options = withDefaults(declared, isPacked ? { ...file, compression: undefined } : file);
  const properties = flatColumnsOf(model).map((column) => {
    const { name: heading = column.name, from, ignore } = fields.get(column.name) ?? {};
    return { ...column, heading, from, ignore };
  });
  const columns = properties
    .filter(({ from, ignore }) => !from && !ignore)
    .map((column) => columnOf(column, fields.get(column.name) ?? {}, options, fieldOptions));
  const compression = (isPacked ? file.compression : undefined) as FileOptions["compression"];
  const use: PluginUse = {
    plugin,
    who: { kind: "format", name },
    settings: { modelName: model.name, columns, options },
    properties,
    compression: fileSettings({ compression }).compression,
    canReject: choosesReject(declared, options) || columns.some((each) => choosesReject(fieldOptions, each.options)),
  };
  const faults = misspelt.length > 0 ? misspelt : [...checkRequired(declared, file), ...checkColumns(use, fields)];
  const faultsFor = (way: "read" | "write"): Fault[] =>
    within(name, faults.length > 0 ? faults : [...checkWay(use, way), ...askPlugin(use, way)]);
  return { ...use, faults: { read: faultsFor("read"), write: faultsFor("write") } };
}

function columnOf(
  { name, type, nullable }: FlatColumn,
  own: PropertyOptions & Given,
  file: Given,
  declared: OptionDeclarations,
): FormatColumn<Given> {
  const stated = Object.fromEntries(Object.entries(own).filter(([, value]) => value !== undefined));
  return { name, heading: own.name ?? name, type, nullable, options: withDefaults(declared, { ...file, ...stated }) };
}

function checkColumns({ plugin, settings: { columns } }: PluginUse, fields: ReadonlyMap<string, Given>): Fault[] {
  const declared = plugin.fieldOptions ?? {};
  return [
    ...repeated(columns.map(({ heading }) => heading)).map((heading) =>
      badOption(`the heading ${quote(heading)} is used twice`, "Give each property a name of its own under fields."),
    ),
    ...columns.flatMap((column) =>
      within(`field ${quote(column.name)}`, [
        ...checkRequired(declared, column.options),
        ...checkSpelling(column, declared, fields.get(column.name) ?? {}),
      ]),
    ),
  ];
}

function checkWay({ plugin, properties }: PluginUse, way: "read" | "write"): Fault[] {
  if (way === "write") return plugin.formatter ? [] : [{ code: "wrong-way", problem: "this format can only be read" }];
  return plugin.parse ? checkIgnored(properties) : [{ code: "wrong-way", problem: "this format can only be written" }];
}

function askPlugin({ plugin, who, settings }: PluginUse, way: "read" | "write"): Fault[] {
  try {
    return (plugin.check?.(settings, way) ?? []).map(({ code = "bad-option", problem, remedy, field }) => ({
      code,
      problem: field === undefined ? problem : `field ${quote(field)}: ${problem}`,
      remedy,
    }));
  } catch (error) {
    return [pluginFault(who, `threw ${showThrown(error)}`, error)];
  }
}
