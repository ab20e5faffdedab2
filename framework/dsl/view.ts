import type { AnyRow } from "../model/value-types.js";
import type { Node } from "./node.js";
import { scopeFor } from "./scope.js";

/** What `flow.view()` gives. It holds no rows: it asks the running task for them. */
export class ViewHandle {
  constructor(readonly node: Node) {}

  readonly get = (...key: unknown[]): readonly AnyRow[] => scopeFor("A view").view(this.node).get(key);

  [Symbol.iterator](): Iterator<AnyRow> {
    return scopeFor("A view").view(this.node).all().values();
  }
}
