/**
 * The strongly connected components of a graph, each after all that it needs. This is Gabow's path-based algorithm,
 * without recursion, so that a long chain cannot overflow the stack.
 */
export function componentsOf<T>(nodes: Iterable<T>, needs: (node: T) => readonly T[]): T[][] {
  const components: T[][] = [];
  const open: T[] = [];
  /** Each visited node's place in `open`, or infinity once it has its component. */
  const places = new Map<T, number>();
  const boundaries: number[] = [];
  const path = [{ place: -1, pending: nodes[Symbol.iterator]() }];
  while (path.length > 0) {
    const { place, pending } = path[path.length - 1];
    const step = pending.next();
    if (step.done) {
      path.pop();
      if (boundaries.at(-1) !== place) continue;
      boundaries.pop();
      const component = open.splice(place);
      for (const node of component) places.set(node, Infinity);
      components.push(component);
      continue;
    }
    const seenAt = places.get(step.value);
    if (seenAt === undefined) {
      places.set(step.value, open.length);
      boundaries.push(open.length);
      path.push({ place: open.length, pending: needs(step.value)[Symbol.iterator]() });
      open.push(step.value);
    } else {
      while (boundaries[boundaries.length - 1] > seenAt) boundaries.pop();
    }
  }
  return components;
}
