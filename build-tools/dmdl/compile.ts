import { joinedModel } from "../../framework/model/joined-model.js";
import { type AnyModel, modelOf } from "../../framework/model/model.js";
import { summarizedModel } from "../../framework/model/summarized-model.js";
import { MiB } from "../../framework/support/bytes.js";
import { RequestError } from "../../framework/support/errors.js";
import { readAttributes } from "./attributes.js";
import { Diagnostics } from "./diagnostics.js";
import { type FormatCall, formatCallsOf, warnOfIdleAttributes } from "./format-calls.js";
import { type AnyFormat, formatOf } from "./formats.js";
import { parse } from "./parser.js";
import { resolve } from "./resolve.js";
import type { Schema } from "./schema.js";
import { SCALARS } from "./syntax.js";

export const MAX_SCRIPT_SIZE = 16 * MiB;

export interface Compiled {
  readonly schema: Schema;
  readonly model: AnyModel;
  readonly formats: readonly { readonly call: FormatCall; readonly format: AnyFormat }[];
}

export interface Compilation {
  /** Each after those that it is made of. */
  readonly models: readonly Compiled[];
  readonly warnings: string[];
}

export const tooLarge = (file: string): RequestError =>
  new RequestError([{ code: "too-large", source: file, problem: "the script is larger than 16 MiB" }]);

/** From the scripts, by file name, to their models and formats. It throws all their errors together. */
export function compile(scripts: ReadonlyMap<string, string>): Compilation {
  const diagnostics = new Diagnostics();
  const syntaxes = [...scripts].flatMap(([file, script]) => {
    if (script.length > MAX_SCRIPT_SIZE) throw tooLarge(file);
    return parse(file, script, diagnostics);
  });
  // A model that could not be read would seem to be missing wherever it is used.
  diagnostics.throwErrors();
  if (syntaxes.length === 0) {
    const source = [...scripts.keys()].join(", ") || undefined;
    const remedy = "Declare one, as in item = { code : TEXT; };";
    throw new RequestError([{ code: "no-models", source, problem: "there is no model", remedy }]);
  }
  const meanings = readAttributes(syntaxes, diagnostics);
  const made = new Map<string, AnyModel>();
  const schemas = resolve(syntaxes, diagnostics);
  warnOfIdleAttributes(schemas, diagnostics);
  const models = schemas.map((schema): Compiled => {
    const model = modelFor(schema, made);
    made.set(model.name, model);
    const calls = formatCallsOf(schema, meanings, diagnostics);
    return { schema, model, formats: calls.map((call) => ({ call, format: formatOf(call, model, diagnostics) })) };
  });
  diagnostics.throwErrors();
  return { models, warnings: diagnostics.warnings };
}

function modelFor({ name, properties, sides, summary }: Schema, made: ReadonlyMap<string, AnyModel>): AnyModel {
  const columns = [...properties].map(([key, { type }]) => ({ name: key, type: SCALARS[type], nullable: true }));
  const model = modelOf(name.text, columns);
  const linked = <T extends { from: string }>(term: T) => ({ ...term, from: made.get(term.from) as AnyModel });
  if (sides) return joinedModel(model.name, model.fields, linked(sides[0]), linked(sides[1]));
  return summary ? summarizedModel(model.name, model.fields, linked(summary)) : model;
}
