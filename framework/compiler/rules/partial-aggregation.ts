import type { Graph, Operator } from "../graph.js";

/**
 * Combines rows of one key before the shuffle, so that only a few states travel. It is sound where combining is
 * associative: the shuffle is stable, so the states meet in the order of their rows and need not commute.
 */
export function combineBeforeShuffle(graph: Graph): Graph {
  return graph.map((operator) => (isAssociative(operator) ? { ...operator, isPartial: true } : operator));
}

/** A fold with a view waits for the shuffle, since the view may be made from the very rows that it folds. */
const isAssociative = ({ spec, views }: Operator): boolean =>
  spec.kind === "summarize" || (spec.kind === "fold" && spec.isAssociative && views.length === 0);
