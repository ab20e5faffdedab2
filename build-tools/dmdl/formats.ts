import { codecOf, type Format } from "../../framework/formats/format.js";
import * as sumida from "../../framework/index.js";
import type { AnyModel } from "../../framework/model/model.js";
import type { Diagnostics } from "./diagnostics.js";
import { argumentOf, type FormatCall } from "./format-calls.js";
import type { Options } from "./settings.js";

export type AnyFormat = Format<Record<string, unknown>>;

const FUNCTIONS = sumida as unknown as Record<string, (model: AnyModel, options: Options) => AnyFormat>;

/** Makes the call, and reports what the format finds wrong with its options. */
export function formatOf(call: FormatCall, model: AnyModel, diagnostics: Diagnostics): AnyFormat {
  const format = FUNCTIONS[call.kind.function](model, argumentOf(call));
  const { read = [], write = [] } = codecOf(format)?.faults ?? {};
  for (const { code, problem, remedy } of [...read, ...write]) {
    diagnostics.error(call.attribute.name.at, code, problem, remedy);
  }
  return format;
}
