import { isModel, type Model } from "../../model/model.js";
import { SumidaError } from "../../support/errors.js";
import { aBoolean, aFunction, aText, badOption, checkOptions, isObject } from "../../support/options.js";
import { refuse } from "../../support/refuse.js";
import { show } from "../../support/wording.js";
import type { DeclaredPart, FileHeader } from "../dynamic/contract.js";
import { withDynamicColumns } from "../dynamic/dynamic-format.js";
import type { DynamicOptions } from "../dynamic/options.js";
import type { FileOptions, PropertyOptions } from "../file-options.js";
import { type ByteSource, type CodecContext, defineFormat, type Format } from "../format.js";
import { spell } from "../values/spellings.js";
import type { CompressionChoice } from "./compression-plugin.js";
import type { FormatPlugin } from "./contract.js";
import { explainThrown, FirstFailure, pluginFault } from "./data-error.js";
import { inputFileOf } from "./input-file.js";
import {
  describeOptions,
  type OptionDeclarations,
  type OptionsArgument,
  type OptionValues,
  someDeclarations,
} from "./option.js";
import { PluginReader } from "./reader.js";
import { type AnyPlugin, resolveUse } from "./settings.js";
import { PluginWriter } from "./writer.js";

/** The options that every format has. */
export interface CommonOptions<R, F extends OptionDeclarations> extends DynamicOptions<Partial<OptionValues<F>>> {
  fields?: { [K in keyof R]?: Partial<OptionValues<F>> & PropertyOptions };
}

/** Where a format compresses within its files, a name is its own option, and a call such as `zip()` packs the file. */
export interface CompressionOption<O extends OptionDeclarations> {
  compression?: "compression" extends keyof O
    ? OptionValues<O>["compression"] | CompressionChoice
    : FileOptions["compression"];
}

/** Makes a format from a model and options, as `csv` does. */
export type FormatFunction<O extends OptionDeclarations, F extends OptionDeclarations> = <R>(
  model: Model<R>,
  ...options: OptionsArgument<Omit<O, "compression">, CommonOptions<NoInfer<R>, F> & CompressionOption<O>>
) => Format<R>;

const MEMBERS = {
  name: aText,
  options: someDeclarations("fields"),
  fieldOptions: someDeclarations("name", "from", "ignore"),
  check: aFunction,
  parse: aFunction,
  header: aFunction,
  foldsHeadings: aBoolean,
  needsRandomAccess: aBoolean,
  isSplittable: aBoolean,
  formatter: aFunction,
  isJoinable: aBoolean,
} satisfies Record<keyof AnyPlugin, unknown>;

/** Adds a format, which then works with every store, compression and engine. */
export function formatPlugin<O extends OptionDeclarations = {}, F extends OptionDeclarations = {}>(
  declaration: FormatPlugin<O, F>,
): FormatFunction<O, F> {
  refuse("formatPlugin", checkOptions(declaration, MEMBERS));
  const plugin = declaration as unknown as AnyPlugin;
  if (!plugin?.name || !(plugin.parse || plugin.formatter)) {
    refuse("formatPlugin", [badOption("it needs a name, and parse or formatter or both")]);
  }
  return (model, ...[options]) => {
    if (!isModel(model)) refuse(plugin.name, [{ code: "bad-model", problem: `${show(model)} is not a model` }]);
    // A plugin that has the option columns itself takes it for the names of a file with no header.
    const listed = plugin.options?.columns && isObject(options) ? options.columns : undefined;
    return withDynamicColumns(model, options as object | undefined, {
      flat: (flat, own) => flatFormat(plugin, flat, listed ? { ...own, columns: listed } : own),
      headerOf:
        plugin.header && !listed
          ? (source, declared, context) => headerOf(plugin, source, declared, context)
          : undefined,
      foldsHeadings: plugin.foldsHeadings ?? false,
    });
  };
}

function flatFormat<R>(plugin: AnyPlugin, model: Model<R>, options: unknown): Format<R> {
  const use = resolveUse(plugin, model, options);
  const countsRecords = use.properties.some(({ from }) => from === "lineNumber" || from === "recordNumber");
  return defineFormat(model, {
    description: `${plugin.name} ${describeOptions([use.settings, use.properties, use.compression?.name])}`,
    faults: use.faults,
    isSplittable: plugin.isSplittable === true && !countsRecords,
    isJoinable: plugin.isJoinable === true,
    canReject: use.canReject,
    needsPositions: false,
    needsRandomAccess: plugin.needsRandomAccess,
    compression: use.compression,
    reader: (wanted, context) => new PluginReader(use, wanted, context),
    writer: (out, context) => new PluginWriter(use, out, context),
  });
}

async function headerOf(
  plugin: AnyPlugin,
  source: ByteSource,
  { model, options, position }: DeclaredPart<unknown>,
  { timeZone }: CodecContext,
): Promise<FileHeader> {
  const { settings, who, properties } = resolveUse(plugin, model, options);
  const failure = new FirstFailure();
  let header: unknown;
  try {
    header = await plugin.header?.(inputFileOf(source, failure), { ...settings, position, timeZone });
  } catch (error) {
    failure.rethrow();
    throw explainThrown(error, who, source.name);
  }
  failure.rethrow();
  if (isHeader(header)) {
    // Declaring a column with `ignore` is the way to pass over one that no property can hold.
    const ignored = new Set(properties.filter(({ ignore }) => ignore).map(({ heading }) => heading));
    const columns = header.columns.filter(({ name }) => !ignored.has(name));
    return { columns: columns.map(({ name, type }) => ({ name, type })), line: header.line };
  }
  const fault = pluginFault(
    who,
    `gave ${show(header)} as a header, which must be such as { columns: [{ name: "qty" }] }`,
  );
  throw new SumidaError({ ...fault, at: { file: source.name } });
}

const isColumn = (column: unknown): boolean =>
  isObject(column) &&
  typeof column.name === "string" &&
  (column.type === undefined || column.type === "json" || Object.hasOwn(spell, column.type as string));

const isHeader = (header: unknown): header is FileHeader =>
  isObject(header) && Array.isArray(header.columns) && header.columns.every(isColumn);
