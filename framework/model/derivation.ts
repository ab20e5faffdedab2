// What joined and summarized models have in common: each property is made from one of another model.
import type { Fault } from "../support/errors.js";
import { aTextList, checkOptions, expecting, isObject, type OptionRule } from "../support/options.js";
import { quote, show, suggest } from "../support/wording.js";
import { TypedField } from "./field.js";
import { type AnyModel, isModel } from "./model.js";
import type { Column } from "./value-types.js";

type Kind = Omit<Column, "name">;

export interface Result {
  readonly name: string;
  readonly from: AnyModel;
  readonly source: string;
  /** What becomes of the source's kind, unless it stays as it is. */
  readonly convert?: (source: Kind) => Kind | undefined;
}

export const faultyModel = (problem: string, remedy?: string): Fault => ({ code: "bad-model", problem, remedy });

export function kindIn({ fields }: AnyModel, name: string): Kind | undefined {
  const field = fields[name];
  return field instanceof TypedField ? { type: field.type, nullable: field.isNullable } : undefined;
}

export const spellKind = ({ type, nullable }: Kind): string => (nullable ? `nullable ${type}` : type);

/** Whether every value of `kind` is one of `target`, with no conversion. */
export const fitsKind = (kind: Kind | undefined, target: Kind): boolean =>
  kind?.type === target.type && (target.nullable || !kind.nullable);

/** Checks the form of `{ from, by, fields }`. */
export function checkDefinition(definition: unknown, fields: OptionRule): Fault[] {
  const rules = { from: expecting("a model", isModel), by: aTextList, fields };
  if (!isObject(definition)) return [faultyModel(`expected { from, by, fields }, but found ${show(definition)}`)];
  const missing = Object.entries(rules).filter(([name, rule]) => definition[name] === undefined && rule(undefined));
  return [...checkOptions(definition, rules), ...missing.map(([name]) => faultyModel(`${name} is missing`))];
}

export function unknownProperties(owner: string, names: readonly string[], known: ReadonlySet<string>): Fault[] {
  return names
    .filter((name) => !known.has(name))
    .map((name) => faultyModel(`${owner} has no property ${quote(name)}`, suggest(name, [...known])));
}

/** Every property of `made` must be among the results, and able to hold what it is made from. */
export function checkResults(made: AnyModel, results: readonly Result[]): Fault[] {
  const given = new Set(results.map(({ name }) => name));
  const orphans = Object.keys(made.fields).filter((name) => !given.has(name));
  return [
    ...results.flatMap((result) => checkResult(made, result)),
    ...orphans.map((name) => faultyModel(`nothing gives ${quote(name)} its value`, "Name it under fields.")),
  ];
}

function checkResult(made: AnyModel, { name, from, source, convert = (kind) => kind }: Result): Fault[] {
  const unknown = (owner: AnyModel, property: string): Fault[] =>
    unknownProperties(`the model ${quote(owner.name)}`, [property], new Set(Object.keys(owner.fields)));
  const [declared, origin] = [kindIn(made, name), kindIn(from, source)];
  if (!declared) return unknown(made, name);
  if (!origin) return unknown(from, source);
  const kind = convert(origin);
  if (!kind) return [faultyModel(`${quote(name)} cannot be made from ${quote(source)}, which is ${origin.type}`)];
  if (fitsKind(kind, declared)) return [];
  return [faultyModel(`${quote(name)} is declared as ${spellKind(declared)}, but is made as ${spellKind(kind)}`)];
}
