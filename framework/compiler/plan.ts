import type { Term } from "../dsl/spec.js";
import type { Column } from "../model/value-types.js";
import type { Operator } from "./graph.js";

/** How a jobflow runs, as plain data. */
export interface Plan {
  readonly operators: Readonly<Record<number, Operator>>;
  readonly exchanges: Readonly<Record<string, Exchange>>;
  readonly stages: readonly Stage[];
}

/** One loop, from a source through a tree of steps, that any number of tasks run over parts of the source. */
export interface Stage {
  readonly id: number;
  readonly source: Source;
  readonly steps: readonly Step[];
}

export type Source =
  | { readonly kind: "input" | "given"; readonly operator: number }
  /** The rows of an exchange with no keys, in their order. */
  | { readonly kind: "handOver"; readonly exchanges: readonly [string] }
  /** The sorted inputs of `operator`, which is the stage's one first step. */
  | { readonly kind: "shuffle"; readonly operator: number; readonly exchanges: readonly string[] };

/**
 * `confluent` does not mix its flows: each stays a lane, with its own copy of the steps that follow. The order of an
 * exchange or an output is then by lane, by task, and by row.
 */
export type Step =
  | {
      readonly kind: "operator";
      readonly operator: number;
      readonly lane: number;
      readonly next: readonly (readonly Step[])[];
    }
  | { readonly kind: "exchange"; readonly exchange: string; readonly lane: number }
  | { readonly kind: "output"; readonly operator: number; readonly lane: number; readonly laneCount: number };

export type OperatorStep = Step & { readonly kind: "operator" };
export type SinkStep = Exclude<Step, OperatorStep>;

/** Rows on their way from one stage to another, in binary and sorted by `group` and then by `order`. */
export interface Exchange {
  readonly id: string;
  /** The operator that receives them. */
  readonly operator: number;
  readonly columns: readonly Column[];
  /** Rows that agree in these go to one task. */
  readonly group: readonly Term[];
  readonly order: readonly Term[];
  /** What is done to the rows on the way in: combined by key, or given the name of their file. */
  readonly preparation?: "combine" | "nameFile";
}

/** The column that `nameFile` adds. No property can have this name. */
export const FILE_NAME = "";

export const exchangeId = (operator: number, input: number): string => `${operator}.${input}`;
export const masterOf = (join: number): string => exchangeId(join, 1);

/** Every step of a stage, each before those that it feeds. */
export function allSteps(steps: readonly Step[]): Step[] {
  return steps.flatMap((step) => (step.kind === "operator" ? [step, ...allSteps(step.next.flat())] : [step]));
}

/** Whether the step is the operator of the stage's source: one that follows a shuffle, or an input that can reject. */
export const isHead = ({ source }: Stage, step: Step): boolean =>
  step.kind === "operator" && "operator" in source && source.operator === step.operator;

/** The step that gets the rows of the stage's input as they were read, if only one does. */
export function soleStepOf(stage: Stage): Step | undefined {
  const [first] = stage.steps;
  const steps = first?.kind === "operator" && isHead(stage, first) ? first.next[0] : stage.steps;
  return stage.source.kind === "input" && steps.length === 1 ? steps[0] : undefined;
}

/** The exchanges that each task of the stage holds whole: views, and the masters of broadcast joins. */
export function broadcastsOf(stage: Stage, { operators }: Pick<Plan, "operators">): string[] {
  const needs = allSteps(stage.steps).flatMap((step): string[] => {
    if (step.kind !== "operator") return [];
    const { spec, views } = operators[step.operator];
    const master = spec.kind === "join" && !isHead(stage, step) ? [masterOf(step.operator)] : [];
    return [...master, ...views.map((view) => exchangeId(view, 0))];
  });
  return [...new Set(needs)];
}

const sourcesOf = ({ source }: Stage): readonly string[] => ("exchanges" in source ? source.exchanges : []);

/** The exchanges that must be complete before the stage starts. */
export const needsOf = (stage: Stage, plan: Pick<Plan, "operators">): string[] => [
  ...sourcesOf(stage),
  ...broadcastsOf(stage, plan),
];

export const writesOf = (stage: Stage): string[] =>
  allSteps(stage.steps).flatMap((step) => (step.kind === "exchange" ? [step.exchange] : []));

/** Those of the stages still to run that wait for none of the others. The first is the next to run. */
export function readyStages(pending: readonly Stage[], plan: Plan): Stage[] {
  const unfinished = new Set(pending.flatMap(writesOf));
  const ready = pending.filter((stage) => !needsOf(stage, plan).some((id) => unfinished.has(id)));
  if (ready.length === 0) throw new Error("The plan's stages wait for each other");
  return ready;
}

export function inRunningOrder(plan: Plan): Stage[] {
  const pending = new Set(plan.stages);
  return plan.stages.map(() => {
    const [next] = readyStages([...pending], plan);
    pending.delete(next);
    return next;
  });
}
