import { columnsAt, modelAt, type Node, type Port } from "../../dsl/node.js";
import { spellKind } from "../../model/derivation.js";
import { kindOf } from "../../model/field.js";
import { columnsOf, findColumn } from "../../model/model.js";
import type { Column, FieldType } from "../../model/value-types.js";
import type { Fault } from "../../support/errors.js";
import { plural, quote } from "../../support/wording.js";

/** Values are never converted, so wherever two flows meet their properties must agree. */
export function checkKinds({ spec, inputs, outputs, parts }: Node): Fault[] {
  switch (spec.kind) {
    case "join":
      return checkKeysMatch(inputs, [spec.on.map((key) => key.left), spec.on.map((key) => key.right)]);
    case "coGroup":
      return checkKeysMatch(
        inputs,
        spec.keys.map((keys) => keys.by),
      );
    case "confluent":
      return inputs
        .slice(1)
        .flatMap((input, i) =>
          checkSameRows(columnsAt(input), columnsAt(inputs[0]), `flow ${i + 2}`, "the first flow"),
        );
    case "output":
      return checkSameRows(columnsAt(inputs[0]), spec.columns, "the flow", "the format's model");
    case "reshape":
      return parts.method === "restructure" ? checkRestructure(inputs[0], columnsOf(outputs[0].model)) : [];
    default:
      return [];
  }
}

const INT_WIDTHS: readonly FieldType[] = ["int8", "int16", "int32", "int"];

/** Whether every value of `from` is a value of `to`. */
function fits(from: Column, to: Column): boolean {
  const isWidened = INT_WIDTHS.includes(from.type) && INT_WIDTHS.indexOf(from.type) <= INT_WIDTHS.indexOf(to.type);
  return (from.type === to.type || isWidened) && (to.nullable || !from.nullable);
}

const mismatch = (problem: string, remedy: string): Fault[] => [{ code: "kind-mismatch", problem, remedy }];

function checkKeysMatch(inputs: readonly Port[], keys: readonly (readonly string[])[]): Fault[] {
  const [first, ...others] = keys.map((names, index) =>
    names.map((name) => findColumn(columnsAt(inputs[index]), name)),
  );
  return others.flatMap((columns) => {
    if (columns.length !== first.length) {
      return mismatch(
        `one input has ${plural(first.length, "key")} and another ${columns.length}`,
        "Group them alike.",
      );
    }
    return columns.flatMap((column, index) => {
      const key = first[index];
      if (!key || !column || kindOf(key.type) === kindOf(column.type)) return [];
      const problem = `the key ${quote(key.name)} is ${kindOf(key.type)}, but its match ${quote(column.name)} is ${kindOf(column.type)}`;
      return mismatch(problem, "Convert one with extend first.");
    });
  });
}

function checkSameRows(from: readonly Column[], to: readonly Column[], fromName: string, toName: string): Fault[] {
  const remedy = "Make them agree with project, restructure or convert.";
  const extra = from.filter(({ name }) => !findColumn(to, name));
  return [
    ...extra.flatMap(({ name }) => mismatch(`${fromName} has ${quote(name)}, which ${toName} lacks`, remedy)),
    ...to.flatMap((target) => {
      const source = findColumn(from, target.name);
      if (!source) return mismatch(`${fromName} lacks ${quote(target.name)}, which ${toName} has`, remedy);
      if (fits(source, target)) return [];
      return mismatch(
        `${quote(target.name)} is ${spellKind(source)} in ${fromName}, but ${spellKind(target)} in ${toName}`,
        remedy,
      );
    }),
  ];
}

function checkRestructure(input: Port, targets: readonly Column[]): Fault[] {
  const sources = columnsAt(input);
  const model = quote(modelAt(input).name);
  return targets.flatMap((target) => {
    const source = findColumn(sources, target.name);
    if (source ? fits(source, target) : target.nullable) return [];
    return source
      ? mismatch(
          `${quote(target.name)} is ${spellKind(source)} in ${model}, but ${spellKind(target)} in the target`,
          "Use convert.",
        )
      : mismatch(
          `${model} has no ${quote(target.name)}, and the target's is not nullable`,
          "Make it nullable(), or use convert.",
        );
  });
}
