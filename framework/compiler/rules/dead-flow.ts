import { type Graph, is } from "../graph.js";

/**
 * Drops the operators whose rows reach nothing that has an effect. The author's functions count as effects, because
 * they may throw or report, and so do inputs, because a missing or malformed file must fail the run.
 */
export function dropDeadFlow(graph: Graph): Graph {
  const needed = new Set<number>();
  for (const operator of graph.toReversed()) {
    if (operator.hasFunction || is(operator, "input", "output", "collect")) needed.add(operator.id);
    if (!needed.has(operator.id)) continue;
    for (const input of operator.inputs) needed.add(input.operator);
    // Only a function can read a view.
    if (operator.hasFunction) for (const view of operator.views) needed.add(view);
  }
  return graph
    .filter(({ id }) => needed.has(id))
    .map((operator) => (operator.hasFunction ? operator : { ...operator, views: [] }));
}
