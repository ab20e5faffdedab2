import { findColumn } from "../../model/model.js";
import type { Column } from "../../model/value-types.js";
import { aFunction, aTextList, type OptionRule } from "../../support/options.js";
import type { Options } from "../flow.js";
import { columnsAt, Node, type Outputs, type Port, type UserFunction } from "../node.js";
import type { Copy, JoinSpec } from "../spec.js";
import { commonParts, demand, listOrPairs, sameRows } from "./arguments.js";
import { copied, derived, unchanged } from "./row-wise.js";

type Names = readonly string[] | Readonly<Record<string, string>>;

export interface LooseJoinOptions extends Options {
  readonly on: Names;
  readonly take?: Names;
  readonly ports?: readonly string[];
  readonly select?: UserFunction;
  readonly update?: UserFunction;
  readonly choose?: UserFunction;
}

/** The options that each kind of join must have, beside `on`. */
const REQUIRED: Readonly<Record<JoinSpec["mode"], Record<string, OptionRule>>> = {
  masterCheck: {},
  masterJoin: { take: listOrPairs },
  masterJoinUpdate: { update: aFunction },
  masterBranch: { ports: aTextList, choose: aFunction },
  innerJoin: { take: listOrPairs },
  leftJoin: { take: listOrPairs },
  fullJoin: { take: listOrPairs },
};

export function join(mode: JoinSpec["mode"], left: Port, right: Port, options: LooseJoinOptions): Node {
  const required = { on: listOrPairs, ...REQUIRED[mode] };
  const given = new Map(Object.entries(options ?? {}));
  demand(mode, Object.fromEntries(Object.entries(required).map(([name, rule]) => [name, [given.get(name), rule]])));
  const spec: JoinSpec = {
    kind: "join",
    mode,
    on: pairsOf(options.on).map(({ from, to }) => ({ left: from, right: to })),
    take: "take" in required ? pairsOf(options.take ?? []) : [],
    selects: options.select !== undefined,
  };
  return new Node({
    method: mode,
    spec,
    inputs: [left, right],
    outputs: outputsOfJoin(spec, left, right, options.ports),
    body: options.update ?? options.choose,
    select: options.select,
    ...commonParts(options, mode.startsWith("master") ? { ...required, select: aFunction } : required),
  });
}

const pairsOf = (names: Names): Copy[] =>
  Array.isArray(names) ? names.map(unchanged) : Object.entries(names).map(([from, to]) => ({ from, to }));

const orNull = (column: Column): Column => ({ ...column, nullable: true });

export function outputsOfJoin(
  { mode, on, take }: JoinSpec,
  left: Port,
  right: Port,
  ports?: readonly string[],
): Outputs {
  const own = columnsAt(left);
  const taken = copied(right, take);
  switch (mode) {
    case "masterCheck":
      return sameRows(left, ["found", "missed"]);
    case "masterJoin":
      return [...derived(left, [...own, ...taken], "joined"), ...sameRows(left, ["missed"])];
    case "masterJoinUpdate":
      return sameRows(left, ["updated", "missed"]);
    case "masterBranch":
      return sameRows(left, ports);
    case "innerJoin":
      return derived(left, [...own, ...taken]);
    case "leftJoin":
      return derived(left, [...own, ...taken.map(orNull)]);
    case "fullJoin": {
      const widened = own.map((column): Column => {
        const key = on.find((pair) => pair.left === column.name);
        const other = key && findColumn(columnsAt(right), key.right);
        if (!other) return orNull(column);
        // Of one kind but of two types means integers of two widths.
        return {
          ...column,
          type: other.type === column.type ? column.type : "int",
          nullable: column.nullable || other.nullable,
        };
      });
      return derived(left, [...widened, ...taken.map(orNull)]);
    }
  }
}
