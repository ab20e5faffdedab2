import type { Fields } from "../../model/field.js";
import { type AnyModel, checkFields, columnsOf, findColumn, modelOf, namesOf } from "../../model/model.js";
import type { Column } from "../../model/value-types.js";
import { aFunction, anObject, aTextList, oneOf } from "../../support/options.js";
import type { Options } from "../flow.js";
import { columnsAt, modelAt, Node, type NodeParts, type Outputs, type Port, type UserFunction } from "../node.js";
import type { Copy, Level, Spec } from "../spec.js";
import { aModel, commonParts, demand, modelsByName, outputsOf, sameRows, textByName } from "./arguments.js";

/** The parts of an operator that calls `body` for each row. */
function calling(input: Port, spec: Spec, body: UserFunction, options: Options | undefined): NodeParts {
  demand(spec.kind, { "the function": [body, aFunction] });
  return { method: spec.kind, spec, inputs: [input], outputs: sameRows(input), body, ...commonParts(options) };
}

export function sameModel(
  kind: "filter" | "update" | "check",
  input: Port,
  body: UserFunction,
  options?: Options,
): Node {
  return new Node(calling(input, { kind }, body, options));
}

export function branch(input: Port, ports: readonly string[], choose: UserFunction, options?: Options): Node {
  demand("branch", { ports: [ports, aTextList] });
  return new Node({ ...calling(input, { kind: "branch" }, choose, options), outputs: sameRows(input, ports) });
}

export function logging(input: Port, level: Level, message: UserFunction, options?: Options): Node {
  demand("logging", { level: [level, oneOf("info", "warn", "error")] });
  return new Node(calling(input, { kind: "logging", level }, message, options));
}

export function extend(input: Port, fields: Fields, fill: UserFunction, options?: Options): Node {
  demand("extend", { fields: [fields, anObject] });
  const added = columnsOf({ fields });
  const parts = calling(input, { kind: "extend", added: namesOf(added) }, fill, options);
  return new Node({
    ...parts,
    outputs: derived(input, [...columnsAt(input), ...added]),
    faults: [...checkFields(fields), ...(parts.faults ?? [])],
  });
}

export function convert(input: Port, target: AnyModel, body: UserFunction, options?: Options): Node {
  demand("convert", { target: [target, aModel] });
  return new Node({ ...calling(input, { kind: "convert" }, body, options), outputs: outputsOf({ out: target }) });
}

export function extract(input: Port, outputs: Record<string, AnyModel>, body: UserFunction, options?: Options): Node {
  demand("extract", { outputs: [outputs, modelsByName] });
  return new Node({ ...calling(input, { kind: "extract" }, body, options), outputs: outputsOf(outputs) });
}

export function project(input: Port, keys: readonly string[]): Node {
  demand("project", { keys: [keys, aTextList] });
  return reshape("project", input, keys.map(unchanged));
}

export function rename(input: Port, names: Readonly<Record<string, string>>): Node {
  demand("rename", { names: [names, textByName] });
  const froms = new Set([...namesOf(columnsAt(input)), ...Object.keys(names)]);
  return reshape(
    "rename",
    input,
    [...froms].map((from) => ({ from, to: Object.hasOwn(names, from) ? names[from] : from })),
  );
}

export function restructure(input: Port, target: AnyModel): Node {
  demand("restructure", { target: [target, aModel] });
  const shared = namesOf(columnsOf(target)).filter((name) => Object.hasOwn(modelAt(input).fields, name));
  return reshape("restructure", input, shared.map(unchanged), outputsOf({ out: target }));
}

function reshape(method: string, input: Port, copies: Copy[], outputs = derived(input, copied(input, copies))): Node {
  return new Node({ method, spec: { kind: "reshape", copies }, inputs: [input], outputs });
}

export const unchanged = (name: string): Copy => ({ from: name, to: name });

/** An unknown property is left out here, and reported by the compiler. */
export function copied(input: Port, copies: readonly Copy[]): Column[] {
  const columns = columnsAt(input);
  return copies.flatMap(({ from, to }) => {
    const column = findColumn(columns, from);
    return column ? [{ ...column, name: to }] : [];
  });
}

/** One output with new columns, under the input model's name. */
export const derived = (input: Port, columns: readonly Column[], name = "out"): Outputs => [
  { name, model: modelOf(modelAt(input).name, columns) },
];
