import { codecOf, type Format } from "../../framework/formats/format.js";
import { csv, json, lines, tabular } from "../../framework/index.js";
import type { AnyModel } from "../../framework/model/model.js";
import type { Diagnostics } from "./diagnostics.js";
import { argumentOf, type FormatCall } from "./format-calls.js";
import { inScriptTerms, type Options } from "./settings.js";

export type AnyFormat = Format<Record<string, unknown>>;

const FUNCTIONS: Record<FormatCall["kind"]["function"], (model: AnyModel, options: Options) => AnyFormat> = {
  csv,
  tabular,
  lines,
  json,
};

/** Makes the call, and reports options that are wrong together. What hinders only reading or writing shows on use. */
export function formatOf(call: FormatCall, model: AnyModel, diagnostics: Diagnostics): AnyFormat {
  const format = FUNCTIONS[call.kind.function](model, argumentOf(call));
  const { read = [], write = [] } = codecOf(format)?.faults ?? {};
  const ofWriting = new Set(write.map(({ problem }) => problem));
  for (const fault of read.filter(({ problem }) => ofWriting.has(problem))) {
    diagnostics.error(call.attribute.name.at, ...inScriptTerms(fault, call.kind.settings));
  }
  return format;
}
