import type { Node } from "../../dsl/node.js";
import type { Fault } from "../../support/errors.js";
import { quote } from "../../support/wording.js";

/** Rows must never vanish by oversight. `logging` and `check` are there for their effect, so their rows may. */
export function checkWiring(node: Node): Fault[] {
  const { spec } = node;
  if (spec.kind === "logging" || spec.kind === "check") return [];
  const ports = spec.kind === "input" && !spec.canReject ? node.outputs.slice(0, 1) : node.outputs;
  const isUsed = (index: number): boolean =>
    node.consumers.some(({ inputs }) => inputs.some((port) => port.node === node && port.index === index));
  return ports
    .filter((_, index) => !isUsed(index))
    .map(({ name }) => ({
      code: "unused-flow",
      problem: `${name === "out" ? "its result" : `its flow ${quote(name)}`} is neither used nor stopped`,
      remedy: "Write it, pass it on, or call stop() on it to discard its rows.",
    }));
}
