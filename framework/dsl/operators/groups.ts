import type { AnyModel } from "../../model/model.js";
import { aBoolean, aFunction, aText, aTextList, checkOptions } from "../../support/options.js";
import type { Options } from "../flow.js";
import { columnsAt, Node, type Port, type UserFunction } from "../node.js";
import {
  aGrouping,
  commonParts,
  demand,
  keysOf,
  type LooseGrouping,
  modelsByName,
  outputsOf,
  sameRows,
} from "./arguments.js";
import { derived } from "./row-wise.js";

const GROUPING = { by: aTextList, order: aTextList };

export interface GroupedPort {
  readonly port: Port;
  readonly grouping: LooseGrouping;
}

export function fold(
  input: Port,
  by: readonly string[],
  combine: UserFunction,
  options?: Options & { partial?: boolean },
): Node {
  demand("fold", { by: [by, aTextList], "the function": [combine, aFunction] });
  return new Node({
    method: "fold",
    spec: { kind: "fold", by: [...by], isAssociative: options?.partial === true },
    inputs: [input],
    outputs: sameRows(input),
    body: combine,
    ...commonParts(options, { partial: aBoolean }),
  });
}

export function numberRows(input: Port, property: string, ordering: LooseGrouping, options?: Options): Node {
  demand("numberRows", { property: [property, aText], order: [ordering?.order, aTextList] });
  const columns = columnsAt(input);
  const common = commonParts(options);
  return new Node({
    method: "numberRows",
    spec: { kind: "number", property, keys: keysOf("numberRows", { ...ordering, by: ordering.by ?? [] }, columns) },
    inputs: [input],
    outputs: derived(input, [...columns, { name: property, type: "int", nullable: false }]),
    ...common,
    faults: [...checkOptions(ordering, GROUPING), ...common.faults],
  });
}

/** `groupSort` is this with one input and no `inputNames`. */
export function coGroup(
  inputs: readonly GroupedPort[],
  inputNames: readonly string[] | undefined,
  outputs: Record<string, AnyModel>,
  body: UserFunction,
  options?: Options,
): Node {
  const method = inputNames ? "coGroup" : "groupSort";
  demand(method, { outputs: [outputs, modelsByName], "the function": [body, aFunction] });
  const common = commonParts(options);
  return new Node({
    method,
    spec: {
      kind: "coGroup",
      keys: inputs.map(({ port, grouping }) => keysOf(method, grouping, columnsAt(port))),
      inputNames,
    },
    inputs: inputs.map(({ port }) => port),
    outputs: outputsOf(outputs),
    body,
    ...common,
    faults: [...inputs.flatMap(({ grouping }) => checkOptions(grouping, GROUPING)), ...common.faults],
  });
}

export function view(input: Port, options: LooseGrouping & { name?: string } = {}): Node {
  demand("view", { "the grouping": [options, aGrouping] });
  const isKeyed = options.by !== undefined || options.order !== undefined;
  return new Node({
    method: "view",
    name: typeof options.name === "string" ? options.name : undefined,
    spec: { kind: "view", keys: isKeyed ? keysOf("view", options, columnsAt(input)) : undefined },
    inputs: [input],
    faults: checkOptions(options, { ...GROUPING, name: aText }),
  });
}
