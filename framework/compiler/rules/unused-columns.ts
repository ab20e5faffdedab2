import type { Copy, JoinSpec } from "../../dsl/spec.js";
import { namesOf } from "../../model/model.js";
import type { Graph, Operator } from "../graph.js";

type Needs = readonly string[] | "all";

/**
 * Narrows every edge to the columns that are needed after it, so that the rest are never decoded, shuffled or
 * broadcast. The author's functions are opaque, so each of them needs its whole row. Runs after `dropDeadFlow`.
 */
export function dropUnusedColumns(graph: Graph): Graph {
  const wanted = new Map(graph.map(({ id, outputs }) => [id, outputs.map(() => new Set<string>())]));
  const wantedAt = (operator: number, port: number): Set<string> => (wanted.get(operator) as Set<string>[])[port];

  const narrowed = graph.toReversed().map((operator): Operator => {
    const outputs = operator.outputs.map((output, port) => ({
      ...output,
      live: output.columns.filter(({ name }) => wantedAt(operator.id, port).has(name)),
    }));
    const live = outputs.flatMap((output) => namesOf(output.live));
    const inputs = operator.inputs.map((input, index) => {
      const needs = needsOf(operator, index, live);
      const columns = input.columns.filter(({ name }) => needs === "all" || needs.includes(name));
      for (const { name } of columns) wantedAt(input.operator, input.port).add(name);
      return { ...input, columns };
    });
    return { ...operator, inputs, outputs };
  });
  return narrowed.reverse();
}

/** What an operator needs of one input, given what is `live` after it. */
function needsOf({ spec, hasFunction }: Operator, input: number, live: readonly string[]): Needs {
  if (hasFunction) return "all";
  switch (spec.kind) {
    case "confluent":
    case "checkpoint":
      return live;
    case "reshape":
      return sourcesOf(spec.copies, live);
    case "join":
      return needsOfJoin(spec, input, live);
    case "summarize":
      return [
        ...spec.by,
        ...spec.aggregates.flatMap((call) => ("of" in call && live.includes(call.name) ? [call.of] : [])),
      ];
    case "number":
      return [...live, ...spec.keys.by, ...namesOf(spec.keys.order)];
    default:
      return "all";
  }
}

const needsOfJoin = ({ on, take }: JoinSpec, input: number, live: readonly string[]): Needs =>
  input === 0 ? [...on.map((key) => key.left), ...live] : [...on.map((key) => key.right), ...sourcesOf(take, live)];

const sourcesOf = (copies: readonly Copy[], live: readonly string[]): string[] =>
  copies.filter(({ to }) => live.includes(to)).map(({ from }) => from);
