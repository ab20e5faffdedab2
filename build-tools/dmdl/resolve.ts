import { figure, list, quote, suggest } from "../../framework/support/wording.js";
import { type Diagnostics, formatPosition } from "./diagnostics.js";
import { resolveJoin } from "./joins.js";
import { componentsOf } from "./order.js";
import { resolveRecord } from "./records.js";
import type { Schema, Scope, Shape } from "./schema.js";
import { resolveSummary } from "./summaries.js";
import { type ModelSyntax, type Name, sourcesOf } from "./syntax.js";

/** Inheritance lets a short script stand for very many. */
const MAX_INHERITED = 1_000_000;

/** Each model after those that it is made of. One with a mistake is left out, and so are those that need it. */
export function resolve(models: readonly ModelSyntax[], diagnostics: Diagnostics): Schema[] {
  const schemas = new Map<string, Schema>();
  const scope: Scope = { schemaOf: ({ text }) => schemas.get(text) as Schema, diagnostics };
  const sizes = new Map<string, number>();
  let total = 0;
  for (const syntax of inOrderOfNeed(models, diagnostics)) {
    const sources = sourcesOf(syntax);
    if (!sources.every(({ text }) => schemas.has(text))) continue;
    for (const { text } of sources) total += sizes.get(text) as number;
    if (total > MAX_INHERITED) {
      const most = figure(MAX_INHERITED);
      const problem = `the models take more than ${most} members, attributes and targets from each other`;
      diagnostics.error(syntax.name.at, "too-large", problem);
      break;
    }
    const shape = diagnostics.unlessFaulty(() => shapeOf(syntax, scope));
    if (!shape) continue;
    schemas.set(syntax.name.text, { ...syntax, ...shape });
    sizes.set(syntax.name.text, sizeOf(shape));
  }
  return [...schemas.values()];
}

function sizeOf({ properties, references }: Shape): number {
  let size = 0;
  for (const { attributes } of properties.values()) size += 1 + attributes.length;
  for (const { targets = [] } of references?.values() ?? []) size += 1 + [...targets].length;
  return size;
}

function shapeOf(syntax: ModelSyntax, scope: Scope): Shape | undefined {
  if (syntax.kind === "joined") return resolveJoin(syntax, scope);
  return syntax.kind === "summarized" ? resolveSummary(syntax, scope) : resolveRecord(syntax, scope);
}

function inOrderOfNeed(models: readonly ModelSyntax[], diagnostics: Diagnostics): ModelSyntax[] {
  const declared = new Map<string, ModelSyntax>();
  for (const model of models) {
    const { text, at } = model.name;
    const first = declared.get(text)?.name.at;
    if (!first) declared.set(text, model);
    else
      diagnostics.error(at, "name-in-use", `the model ${quote(text)} is already declared, at ${formatPosition(first)}`);
  }
  const find = ({ text, at }: Name): ModelSyntax | undefined =>
    declared.get(text) ??
    diagnostics.error(at, "unknown-model", `there is no model ${quote(text)}`, suggest(text, [...declared.keys()]));
  const components = componentsOf(declared.values(), (model) => sourcesOf(model).flatMap((name) => find(name) ?? []));
  return components.flatMap((component) => {
    const names = component.map(({ name }) => name.text);
    if (names.length === 1 && !sourcesOf(component[0]).some(({ text }) => text === names[0])) return component;
    for (const { name } of component) {
      const others = names.filter((other) => other !== name.text);
      const way = others.length > 0 ? `, by way of ${list(others)}` : "";
      diagnostics.error(name.at, "cycle", `the model ${quote(name.text)} is made of itself${way}`);
    }
    return [];
  });
}
