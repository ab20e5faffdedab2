// `sumida run` does not type-check, so what the types promise is checked here again.
import { type AnyModel, isModel } from "../../model/model.js";
import type { Column } from "../../model/value-types.js";
import type { Fault } from "../../support/errors.js";
import { aText, aTextList, checkOptions, expecting, isObject, type OptionRule } from "../../support/options.js";
import { refuse } from "../../support/refuse.js";
import { show } from "../../support/wording.js";
import type { Options } from "../flow.js";
import { modelAt, type NodeParts, type Outputs, type Port } from "../node.js";
import type { Keys, Term } from "../spec.js";
import { ViewHandle } from "../view.js";

export const aModel = expecting("a model", isModel);
export const modelsByName = expecting(
  "an object of models, such as { out: Sale }",
  (value) => isObject(value) && Object.values(value).every(isModel) && !Object.hasOwn(value, "__proto__"),
);
export const textByName = expecting(
  "an object of names",
  (value) => isObject(value) && Object.values(value).every((name) => typeof name === "string"),
);
export const listOrPairs: OptionRule = (value) =>
  aTextList(value) && textByName(value) && 'a list of names, or { from: "to" }';

const viewList = expecting(
  "a list of views",
  (value) => Array.isArray(value) && value.every((view) => view instanceof ViewHandle),
);

/** Throws for arguments without which the operator's outputs cannot even be described. */
export function demand(method: string, args: Record<string, readonly [value: unknown, rule: OptionRule]>): void {
  const faults = Object.entries(args).flatMap(([name, [value, rule]]): Fault[] => {
    const expected = rule(value);
    return expected ? [{ code: "bad-argument", problem: `${name} is ${show(value)}, but must be ${expected}` }] : [];
  });
  refuse(method, faults);
}

/** The parts of a node that come from the options that every operator takes, beside its own `rules`. */
export function commonParts(
  options: Options | undefined,
  rules: Record<string, OptionRule> = {},
): Required<Pick<NodeParts, "views" | "faults">> & Pick<NodeParts, "name"> {
  const views = viewList(options?.views) ? [] : (options?.views as unknown as ViewHandle[]);
  return {
    name: typeof options?.name === "string" ? options.name : undefined,
    views: views.map((view) => view.node),
    faults: checkOptions(options, { name: aText, views: viewList, ...rules }),
  };
}

export interface LooseGrouping {
  readonly by?: readonly string[];
  readonly order?: readonly string[];
}

export const aGrouping = expecting('an object, such as { by: ["store"] }', isObject);

export function keysOf(method: string, grouping: LooseGrouping, columns: readonly Column[]): Keys {
  demand(method, { "the grouping": [grouping, aGrouping] });
  const { by, order = [] } = grouping;
  demand(method, { by: [by, aTextList], order: [order, aTextList] });
  return { by: [...(by ?? [])], order: termsOf(order, columns) };
}

export function termsOf(order: readonly string[], columns: readonly Column[]): Term[] {
  return order.map((term) => {
    const descending = term.startsWith("-") && !columns.some((column) => column.name === term);
    return { name: descending ? term.slice(1) : term, descending };
  });
}

/** Outputs that carry the input's own rows. */
export const sameRows = (input: Port, names: readonly string[] = ["out"]): Outputs =>
  names.map((name) => ({ name, model: modelAt(input) }));

export const outputsOf = (models: Record<string, AnyModel>): Outputs =>
  Object.entries(models).map(([name, model]) => ({ name, model }));
