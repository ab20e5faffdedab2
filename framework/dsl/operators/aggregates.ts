import type { Rounding } from "../../model/decimal.js";
import { checkFieldName, findColumn, namesOf } from "../../model/model.js";
import type { Column, FieldType } from "../../model/value-types.js";
import { aFunction, aTextList, expecting, isObject } from "../../support/options.js";
import { refuse } from "../../support/refuse.js";
import type { Options } from "../flow.js";
import { columnsAt, Node, type Port, type UserFunction } from "../node.js";
import type { AggregateCall, NamedAggregate } from "../spec.js";
import { commonParts, demand, sameRows } from "./arguments.js";
import { derived } from "./row-wise.js";

class Requested {
  constructor(readonly call: AggregateCall) {}
}

const over = (name: "countDistinct" | "sum" | "min" | "max" | "any") => (of: string) =>
  new Requested({ function: name, of });

/** The `of` in `summarize(by, (of) => ...)`. */
const OF = {
  count: () => new Requested({ function: "count" }),
  countDistinct: over("countDistinct"),
  sum: over("sum"),
  min: over("min"),
  max: over("max"),
  any: over("any"),
  average: (of: string, scale?: number, rounding?: Rounding) =>
    new Requested({
      function: "average",
      of,
      exact: scale === undefined ? undefined : { scale, rounding: rounding as Rounding },
    }),
};

export type AggregateChooser = (of: typeof OF) => Record<string, Requested>;

const aggregatesByName = expecting(
  "an object of aggregates, such as { n: of.count() }",
  (value) => isObject(value) && Object.values(value).every((entry) => entry instanceof Requested),
);

function aggregatesFrom(method: string, choose: AggregateChooser): NamedAggregate[] {
  demand(method, { aggregates: [choose, aFunction] });
  const chosen = choose(OF);
  demand(method, { "what aggregates returns": [chosen, aggregatesByName] });
  // In an object literal, `__proto__: ...` sets the prototype and leaves no key to find.
  if (Object.getPrototypeOf(chosen) instanceof Requested) refuse(method, checkFieldName("__proto__"));
  return Object.entries(chosen).map(([name, { call }]) => ({ ...call, name }));
}

const firstValue = (name: string): NamedAggregate => ({ function: "any", of: name, name });

export function summarize(input: Port, by: readonly string[], choose: AggregateChooser, options?: Options): Node {
  demand("summarize", { by: [by, aTextList] });
  const aggregates = [...by.map(firstValue), ...aggregatesFrom("summarize", choose)];
  return new Node({
    method: "summarize",
    spec: { kind: "summarize", by: [...by], aggregates, isTotal: false },
    inputs: [input],
    outputs: derived(input, resultColumns(input, aggregates, false)),
    ...commonParts(options),
  });
}

export function distinct(input: Port, keys: readonly string[] | undefined, options?: Options): Node {
  const names = namesOf(columnsAt(input));
  const by = keys ?? names;
  demand("distinct", { by: [by, aTextList] });
  return new Node({
    method: "distinct",
    spec: { kind: "summarize", by: [...by], aggregates: names.map(firstValue), isTotal: false },
    inputs: [input],
    outputs: sameRows(input),
    ...commonParts(options),
  });
}

/** A side branch: one row of totals, and a `check` of that row. */
export function checkTotals(input: Port, choose: AggregateChooser, passes: UserFunction, options?: Options): void {
  const method = "checkTotals";
  const aggregates = aggregatesFrom(method, choose);
  demand(method, { "the function": [passes, aFunction] });
  const common = commonParts(options);
  const outputs = derived(input, resultColumns(input, aggregates, true));
  const spec = { kind: "summarize", by: [], aggregates, isTotal: true } as const;
  const totals = new Node({ method, name: common.name, spec, inputs: [input], outputs });
  new Node({
    method,
    spec: { kind: "check" },
    inputs: [{ node: totals, index: 0 }],
    outputs,
    body: passes,
    isHelper: true,
    ...common,
  });
}

function resultColumns(input: Port, aggregates: readonly NamedAggregate[], isTotal: boolean): Column[] {
  const columns = columnsAt(input);
  return aggregates.flatMap((aggregate): Column[] => {
    const { name } = aggregate;
    if (aggregate.function === "count" || aggregate.function === "countDistinct")
      return [{ name, type: "int", nullable: false }];
    const source = findColumn(columns, aggregate.of);
    if (!source) return [];
    if (aggregate.function === "sum") return [{ name, type: sumType(source.type), nullable: source.nullable }];
    const type = aggregate.function === "average" ? (aggregate.exact ? "decimal" : "double") : source.type;
    return [{ name, type, nullable: source.nullable || isTotal }];
  });
}

/** Narrow values are widened before they are added. */
function sumType(type: FieldType): FieldType {
  if (type === "int8" || type === "int16" || type === "int32") return "int";
  return type === "float" ? "double" : type;
}
