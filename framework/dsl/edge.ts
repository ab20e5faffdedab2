import { inspect } from "node:util";
import type { Fields } from "../model/field.js";
import { type AnyModel, isModel, type Model } from "../model/model.js";
import { mapValues } from "../support/collections.js";
import { expecting, isObject } from "../support/options.js";
import type { Emitters, Flow, Flows, Grouped, Models, Options, Sync } from "./flow.js";
import { modelAt, Node, type Port, type UserFunction } from "./node.js";
import * as aggregates from "./operators/aggregates.js";
import { aModel, demand, type LooseGrouping, outputsOf, sameRows } from "./operators/arguments.js";
import * as groups from "./operators/groups.js";
import { join, type LooseJoinOptions } from "./operators/joins.js";
import * as modelDriven from "./operators/model-driven.js";
import * as rowWise from "./operators/row-wise.js";
import type { JoinSpec, Level } from "./spec.js";
import { ViewHandle } from "./view.js";

type Edges = Record<string, Edge>;

/** What stands behind `Flow`. The typed interface stops here: each method only makes a node. */
class Edge implements Record<keyof Flow<never>, unknown> {
  constructor(readonly port: Port) {}

  get model(): AnyModel {
    return modelAt(this.port);
  }

  filter(keep: UserFunction, options?: Options): Edge {
    return only(rowWise.sameModel("filter", this.port, keep, options));
  }
  branch(ports: readonly string[], choose: UserFunction, options?: Options): Edges {
    return all(rowWise.branch(this.port, ports, choose, options));
  }
  update(change: UserFunction, options?: Options): Edge {
    return only(rowWise.sameModel("update", this.port, change, options));
  }
  extend(fields: Fields, fill: UserFunction, options?: Options): Edge {
    return only(rowWise.extend(this.port, fields, fill, options));
  }
  project(keys: readonly string[]): Edge {
    return only(rowWise.project(this.port, keys));
  }
  rename(names: Record<string, string>): Edge {
    return only(rowWise.rename(this.port, names));
  }
  restructure(target: AnyModel): Edge {
    return only(rowWise.restructure(this.port, target));
  }
  convert(target: AnyModel, convert: UserFunction, options?: Options): Edge {
    return only(rowWise.convert(this.port, target, convert, options));
  }
  extract(outputs: Models, body: UserFunction, options?: Options): Edges {
    return all(rowWise.extract(this.port, outputs, body, options));
  }
  logging(level: Level, message: UserFunction, options?: Options): Edge {
    return only(rowWise.logging(this.port, level, message, options));
  }
  check(passes: UserFunction, options?: Options): Edge {
    return only(rowWise.sameModel("check", this.port, passes, options));
  }
  checkTotals(choose: aggregates.AggregateChooser, passes: UserFunction, options?: Options): Edge {
    aggregates.checkTotals(this.port, choose, passes, options);
    return this;
  }

  masterCheck(master: unknown, options: LooseJoinOptions): Edges {
    return all(this.join("masterCheck", master, options));
  }
  masterJoin(master: unknown, how: LooseJoinOptions | AnyModel, options?: Options): Edges {
    if (!isModel(how)) return all(this.join("masterJoin", master, how));
    return edgesAt(modelDriven.masterJoin(this.port, portOf("masterJoin", master), how, options));
  }
  split(model: AnyModel): Edges {
    return edgesAt(modelDriven.split(this.port, model));
  }
  masterJoinUpdate(master: unknown, options: LooseJoinOptions): Edges {
    return all(this.join("masterJoinUpdate", master, options));
  }
  masterBranch(master: unknown, options: LooseJoinOptions): Edges {
    return all(this.join("masterBranch", master, options));
  }
  innerJoin(other: unknown, options: LooseJoinOptions): Edge {
    return only(this.join("innerJoin", other, options));
  }
  leftJoin(other: unknown, options: LooseJoinOptions): Edge {
    return only(this.join("leftJoin", other, options));
  }
  fullJoin(other: unknown, options: LooseJoinOptions): Edge {
    return only(this.join("fullJoin", other, options));
  }

  summarize(by: readonly string[] | AnyModel, next?: aggregates.AggregateChooser | Options, options?: Options): Edge {
    if (isModel(by)) return new Edge(modelDriven.summarize(this.port, by, next as Options));
    return only(aggregates.summarize(this.port, by, next as aggregates.AggregateChooser, options));
  }
  distinct(by?: readonly string[], options?: Options): Edge {
    return only(aggregates.distinct(this.port, by, options));
  }
  fold(by: readonly string[], combine: UserFunction, options?: Options): Edge {
    return only(groups.fold(this.port, by, combine, options));
  }
  numberRows(property: string, ordering: LooseGrouping, options?: Options): Edge {
    return only(groups.numberRows(this.port, property, ordering, options));
  }
  groupSort(grouping: LooseGrouping, outputs: Models, body: UserFunction, options?: Options): Edges {
    return all(groups.coGroup([this.groupBy(grouping)], undefined, outputs, body, options));
  }
  groupBy(grouping: LooseGrouping): GroupedEdge {
    return new GroupedEdge(this, this.port, grouping);
  }

  view(options?: LooseGrouping): ViewHandle {
    return new ViewHandle(groups.view(this.port, options));
  }
  checkpoint(): Edge {
    const { port } = this;
    return only(
      new Node({ method: "checkpoint", spec: { kind: "checkpoint" }, inputs: [port], outputs: sameRows(port) }),
    );
  }
  stop(): void {
    new Node({ method: "stop", spec: { kind: "stop" }, inputs: [this.port] });
  }

  [inspect.custom](): string {
    return `Flow(${this.model.name})`;
  }

  private join(mode: JoinSpec["mode"], other: unknown, options: LooseJoinOptions): Node {
    return join(mode, this.port, portOf(mode, other), options);
  }
}

class GroupedEdge implements groups.GroupedPort {
  constructor(
    readonly flow: Edge,
    readonly port: Port,
    readonly grouping: LooseGrouping,
  ) {}
}

const only = (node: Node): Edge => new Edge({ node, index: 0 });

const all = (node: Node): Edges =>
  Object.fromEntries(node.outputs.map(({ name }, index) => [name, new Edge({ node, index })]));

const edgesAt = (ports: Record<string, Port>): Edges => mapValues(ports, (port) => new Edge(port));

export const flowOf = <R>(node: Node, index = 0): Flow<R> => new Edge({ node, index }) as unknown as Flow<R>;

export const isFlow = (value: unknown): boolean => value instanceof Edge;
export const aFlow = expecting("a flow", isFlow);

export function portOf(method: string, flow: unknown): Port {
  demand(method, { "the flow": [flow, aFlow] });
  return (flow as Edge).port;
}

const groupedByName = expecting(
  "an object of grouped flows, such as { sales: sales.groupBy(...) }",
  (value) =>
    isObject(value) &&
    Object.keys(value).length > 0 &&
    Object.entries(value).every(([name, input]) => input instanceof GroupedEdge && name !== "__proto__"),
);

/** Calls `body` once for each key that any input has, in key order. An input that lacks the key gives an empty group. */
// oxlint-disable-next-line typescript/no-explicit-any -- flows are invariant, so only `any` stands for them all
export function coGroup<I extends Record<string, Grouped<any>>, O extends Models>(
  inputs: I,
  outputs: O,
  body: (
    groups: { readonly [K in keyof I]: I[K] extends Grouped<infer R> ? Iterable<R> : never },
    emit: Emitters<O>,
  ) => Sync,
  options?: Options,
): Flows<O> {
  demand("coGroup", { inputs: [inputs, groupedByName] });
  const grouped = Object.values(inputs) as unknown as GroupedEdge[];
  return all(groups.coGroup(grouped, Object.keys(inputs), outputs, body, options)) as unknown as Flows<O>;
}

/** All the rows of the first flow, then all of the second, and so on. */
export function confluent<R>(first: Flow<R>, ...others: Flow<NoInfer<R>>[]): Flow<R> {
  const inputs = [first, ...others].map((flow) => portOf("confluent", flow));
  return flowOf(new Node({ method: "confluent", spec: { kind: "confluent" }, inputs, outputs: sameRows(inputs[0]) }));
}

/** A flow with no rows, for an input of a flow part that is not needed. */
export function empty<R>(model: Model<R>): Flow<R> {
  demand("empty", { model: [model, aModel] });
  return flowOf(new Node({ method: "empty", spec: { kind: "empty" }, outputs: outputsOf({ out: model }) }));
}
