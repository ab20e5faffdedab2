import type { AnyRow } from "../../model/value-types.js";
import { type Code, evaluate, js, objectLiteral } from "../../support/code.js";
import { allSteps, isHead, type OperatorStep, type Plan, type SinkStep, type Stage, type Step } from "../plan.js";
import { emittingStep } from "./emitters.js";
import type { Host } from "./host.js";
import { joinStep } from "./join-steps.js";
import * as rowSteps from "./row-steps.js";
import { rowBindings } from "./rows.js";
import type { StepContext } from "./step-context.js";

export type Join = (row: AnyRow, candidates: readonly AnyRow[]) => void;

/** Where a stage's rows end up, and where its broadcast joins look. */
export interface StageLinks {
  sink(step: SinkStep): (row: AnyRow) => void;
  /** Has `join` called with each row and its candidates, at the latest when the batch of rows ends. */
  broadcast(operator: number, join: Join): (row: AnyRow) => void;
}

/**
 * The way into a stage. It takes a row, unless the stage begins with a shuffle for
 * a join (a row and its candidates), `numberRows` (a row and its number) or `coGroup` (the key and the groups).
 * An input that can reject takes a row, or else null and a reject.
 */
export type StageEntry = (...args: unknown[]) => void;

/** One small function for each step, calling the next directly. V8 inlines them into the source's loop. */
export function compileStage(stage: Stage, plan: Pick<Plan, "operators">, host: Host, links: StageLinks): StageEntry {
  const steps = allSteps(stage.steps);
  const nameOf = (step: Step): Code => js`step${steps.indexOf(step)}`;
  const pass = (next: readonly Step[]): Code[] => next.map((step) => js`${nameOf(step)}(sent);`);

  function define(step: Step): Code {
    if (step.kind !== "operator") return js`links.sink(steps[${steps.indexOf(step)}])`;
    const send = (port: number, row: Code): Code =>
      js`{ const sent = ${row}; tally[${port}]++; ${pass(step.next[port])} }`;
    const run = js`(() => {
      const tally = host.tallyOf(${step.operator});
      ${template({ ...plan.operators[step.operator], send })}
    })()`;
    return isBroadcastJoin(step) ? js`links.broadcast(${step.operator}, ${run})` : run;
  }

  const isBroadcastJoin = (step: OperatorStep): boolean =>
    plan.operators[step.operator].spec.kind === "join" && !isHead(stage, step);
  const { source } = stage;
  const tally = source.kind === "input" ? js`host.tallyOf(${source.operator})` : js`[0]`;
  const entry = stage.steps.some((step) => isHead(stage, step))
    ? nameOf(stage.steps[0])
    : js`function (sent) { tally[0]++; ${pass(stage.steps)} }`;
  const body = js`
    ${steps.toReversed().map((step) => js`const ${nameOf(step)} = ${define(step)};`)}
    const tally = ${tally};
    return ${entry};`;
  return evaluate(`stage-${stage.id}`, { ...rowBindings(host), links, steps }, body);
}

function template(step: StepContext): Code {
  const { spec } = step;
  switch (spec.kind) {
    case "input":
      return js`return function (row, reject) { if (row !== null) ${step.send(0, js`row`)} else ${step.send(1, js`reject`)} };`;
    case "filter":
      return rowSteps.filterStep(step);
    case "branch":
      return rowSteps.branchStep(step);
    case "update":
      return rowSteps.updateStep(step);
    case "extend":
      return rowSteps.extendStep({ ...step, spec });
    case "convert":
      return rowSteps.convertStep(step);
    case "logging":
      return rowSteps.loggingStep({ ...step, spec });
    case "check":
      return rowSteps.checkStep(step);
    case "reshape":
      return rowSteps.reshapeStep({ ...step, spec });
    case "number":
      return rowSteps.numberStep({ ...step, spec });
    case "join":
      return joinStep({ ...step, spec });
    case "extract":
      return emittingStep(step, js`row`, js`seal(row)`, js`row`);
    case "coGroup": {
      const groups = spec.keys.map((_, input) => js`groups[${input}]`);
      const argument = spec.inputNames
        ? objectLiteral(spec.inputNames.map((name, input) => [name, groups[input]]))
        : groups[0];
      return emittingStep(step, js`key, groups`, argument, js`key`);
    }
    case "summarize":
    case "fold":
      // The stage's source has combined the rows already.
      return js`return function (row) { ${step.send(0, js`row`)} };`;
    default:
      throw new Error(`${step.label} is no step`);
  }
}
