import { columnsAt, type Node } from "../dsl/node.js";
import type { Spec, SpecOf } from "../dsl/spec.js";
import { columnsOf } from "../model/model.js";
import type { Column } from "../model/value-types.js";

/** An operator as plain data. Every worker finds its functions under the same `id`. */
export interface Operator<S extends Spec = Spec> {
  readonly id: number;
  readonly label: string;
  readonly spec: S;
  readonly inputs: readonly OperatorInput[];
  /** The ids of the view operators that it may read. */
  readonly views: readonly number[];
  readonly outputs: readonly OperatorOutput[];
  /** Whether it calls a function of the author's. */
  readonly hasFunction: boolean;
  /** Whether an output's format lets several tasks write one file. */
  readonly isJoinable: boolean;
  /** Whether its rows are combined before the shuffle as well as after it. */
  readonly isPartial: boolean;
}

export interface OperatorInput {
  readonly operator: number;
  readonly port: number;
  /** The columns that must arrive. */
  readonly columns: readonly Column[];
}

export interface OperatorOutput {
  readonly name: string;
  readonly columns: readonly Column[];
  /** The columns that something downstream needs. */
  readonly live: readonly Column[];
}

export type OperatorOf<K extends Spec["kind"]> = Operator<SpecOf<K>>;

/** Inputs before their consumers. */
export type Graph = readonly Operator[];

export const is = <K extends Spec["kind"]>(operator: Operator, ...kinds: K[]): operator is OperatorOf<K> =>
  kinds.includes(operator.spec.kind as K);

export function lower(nodes: readonly Node[]): Graph {
  const ids = new Map(nodes.map((node, id) => [node, id]));
  const idOf = (node: Node): number => ids.get(node) as number;
  return nodes.map((node, id) => ({
    id,
    label: node.label,
    spec: node.spec,
    inputs: node.inputs.map((port) => ({ operator: idOf(port.node), port: port.index, columns: columnsAt(port) })),
    views: node.views.map(idOf),
    outputs: node.outputs.map(({ name, model }) => ({ name, columns: columnsOf(model), live: columnsOf(model) })),
    hasFunction: node.parts.body !== undefined || node.parts.select !== undefined,
    isJoinable: node.parts.codec?.isJoinable ?? false,
    isPartial: false,
  }));
}

/** One line for each operator. Two runs of `describe` built the same graph if these are equal. */
export function fingerprint(nodes: readonly Node[]): string[] {
  return lower(nodes).map((operator, id) =>
    JSON.stringify([operator, nodes[id].parts.codec?.description, nodes[id].parts.rows?.length]),
  );
}
