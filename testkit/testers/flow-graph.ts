import { DataSources } from "../../framework/directio/data-sources.js";
import { JobflowGraph } from "../../framework/dsl/batch.js";
import { aFlow, isFlow, portOf } from "../../framework/dsl/edge.js";
import type { Flow } from "../../framework/dsl/flow.js";
import { type Node, type Port, withUpstream } from "../../framework/dsl/node.js";
import { demand } from "../../framework/dsl/operators/arguments.js";
import { mapValues } from "../../framework/support/collections.js";
import { expecting } from "../../framework/support/options.js";
import { hasProperties } from "../given.js";
import { tapOn } from "./run-inline.js";

// oxlint-disable-next-line typescript/no-explicit-any -- flows are invariant, so only `any` stands for them all
export type AnyFlow = Flow<any>;
export type RowIn<F> = F extends Flow<infer R> ? R : never;

const aFlowOrSeveral = expecting("a flow, or an object of flows", (value) => isFlow(value) || hasProperties(value));

/** The graph that leads to some flows, with a tap on each. A flow that is given alone is named `out`. */
export function graphOf(method: string, flows: object): { graph: JobflowGraph; ends: Record<string, Node> } {
  demand(method, { flows: [flows, aFlowOrSeveral] });
  const named: Record<string, unknown> = isFlow(flows) ? { out: flows } : { ...flows };
  demand(
    method,
    mapValues(named, (flow) => [flow, aFlow] as const),
  );
  const ports = mapValues(named, (flow) => portOf(method, flow));
  const ends = mapValues(ports, tapOn);
  const nodes = withDeadEnds(Object.values(ends), Object.values(ports));
  return { graph: new JobflowGraph("test", [], nodes, new DataSources()), ends };
}

/** The flows that a dead end first ran with, and the operators that stood beside it then. */
interface Company {
  readonly ports: readonly Port[];
  readonly beside: ReadonlySet<Node>;
}

/** Tests may share a `given` flow, and must not run each other's checks. */
const companies = new WeakMap<Node, Company>();

function belongsWith(deadEnd: Node, ports: readonly Port[]): boolean {
  const company = companies.get(deadEnd) ?? { ports, beside: besideOf(deadEnd) };
  companies.set(deadEnd, company);
  return ports.some((port) => company.ports.includes(port) || company.beside.has(port.node));
}

function besideOf(deadEnd: Node): Set<Node> {
  const upstream = withUpstream([deadEnd]);
  const fed = new Set(upstream);
  for (const node of fed) for (const consumer of node.consumers) fed.add(consumer);
  for (const node of upstream) fed.delete(node);
  return fed;
}

/** A test has no jobflow to say what belongs to it, so its graph is all that feeds its flows, and the dead ends on that. */
function withDeadEnds(ends: readonly Node[], ports: readonly Port[]): Node[] {
  const nodes = new Set(withUpstream(ends));
  const reached = new Set(nodes);
  for (const node of reached) {
    for (const consumer of node.consumers) reached.add(consumer);
    if (nodes.has(node) || !isDeadEnd(node) || !belongsWith(node, ports)) continue;
    for (const upstream of withUpstream([node])) {
      nodes.add(upstream);
      reached.add(upstream);
    }
  }
  return withUpstream([...nodes]);
}

function isDeadEnd({ spec, outputs, consumers }: Node): boolean {
  if (spec.kind === "check" || spec.kind === "logging") return consumers.length === 0;
  return outputs.length === 0 && spec.kind !== "collect" && spec.kind !== "view";
}
