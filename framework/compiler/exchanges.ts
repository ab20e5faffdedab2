import { type Naming, outputPatternOf } from "../directio/output-pattern.js";
import type { Keys, Term } from "../dsl/spec.js";
import type { Operator, OperatorOf } from "./graph.js";
import { type Exchange, exchangeId, FILE_NAME } from "./plan.js";

const ascending = (names: readonly string[]): Term[] => names.map((name) => ({ name, descending: false }));

const grouped = ({ by, order }: Keys): Pick<Exchange, "group" | "order"> => ({ group: ascending(by), order });

/** How the rows of one input must be sorted and prepared for an operator that takes them from an exchange. */
export function exchangeInto(operator: Operator, input: number): Exchange {
  const { spec, isPartial } = operator;
  const plain = handOverInto(operator, input);
  switch (spec.kind) {
    case "join":
      return { ...plain, group: ascending(spec.on.map((key) => (input === 0 ? key.left : key.right))) };
    case "summarize":
    case "fold":
      return { ...plain, group: ascending(spec.by), preparation: isPartial ? "combine" : undefined };
    case "coGroup":
      return { ...plain, ...grouped(spec.keys[input]) };
    case "view":
      return spec.keys ? { ...plain, ...grouped(spec.keys) } : plain;
    case "number":
      // With no groups the whole key stands in for one, so that the work can be divided anywhere.
      return spec.keys.by.length > 0 ? { ...plain, ...grouped(spec.keys) } : { ...plain, group: spec.keys.order };
    case "output":
      if (namingOf({ ...operator, spec }) === "byRow") {
        const columns = [...plain.columns, { name: FILE_NAME, type: "text", nullable: false } as const];
        return { ...plain, columns, group: ascending([FILE_NAME]), order: spec.order, preparation: "nameFile" };
      }
      return operator.isJoinable ? { ...plain, group: spec.order } : { ...plain, order: spec.order };
    default:
      return plain;
  }
}

/** The rows as they are, in their order. */
export function handOverInto({ id, inputs }: Operator, input: number): Exchange {
  return { id: exchangeId(id, input), operator: id, columns: inputs[input].columns, group: [], order: [] };
}

const namingOf = ({ spec }: OperatorOf<"output">): Naming => outputPatternOf(spec.target.location).naming;

/** Whether the tasks that make an output's rows can write them as they come. */
export function writesDirectly(output: OperatorOf<"output">): boolean {
  const naming = namingOf(output);
  return naming === "byTask" || (naming === "fixed" && output.isJoinable && output.spec.order.length === 0);
}
