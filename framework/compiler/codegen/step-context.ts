import type { Spec } from "../../dsl/spec.js";
import type { Code } from "../../support/code.js";
import type { Operator } from "../graph.js";

/** What the template of one step is given. Its code is a block that ends by returning the step's function. */
export interface StepContext<S extends Spec = Spec> extends Operator<S> {
  /** Statements that pass a row to all that follows a port. */
  readonly send: (port: number, row: Code) => Code;
}
