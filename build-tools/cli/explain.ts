import { explainPlan } from "../../framework/compiler/explain.js";
import { outline } from "../../framework/compiler/outline.js";
import { PHASES } from "../../framework/launcher/phases/phases.js";
import type { PreparedBatch } from "../../framework/launcher/prepare.js";
import { batchDot, type DrawnJobflow } from "../../framework/launcher/report/drawing.js";
import { svgOf } from "../../framework/launcher/report/svg.js";
import { directPrerequisites } from "../../framework/launcher/running/order.js";
import { maskAll, maskFor } from "../../framework/launcher/secrets.js";
import { quote } from "../../framework/support/wording.js";
import { interruptible } from "./interruption.js";
import { type BatchOptions, settingsOf } from "./options.js";
import { prepareModule } from "./prepare.js";

const FORMATS = { text: asText, json: asJson, dot: asDot, svg: asSvg };

export interface ExplainOptions extends BatchOptions {
  readonly format: keyof typeof FORMATS;
}

export async function explain(entry: string, options: ExplainOptions): Promise<void> {
  const { broadcastLimit } = settingsOf(options);
  const batch = await interruptible((signal) => prepareModule(entry, options, signal));
  console.log(await FORMATS[options.format](batch, broadcastLimit));
}

function asText({ id, jobflows, definition, given }: PreparedBatch, broadcastLimit: number): string {
  const prerequisites = directPrerequisites(jobflows);
  const lines = jobflows.flatMap(({ graph, plan }) => {
    const after = (prerequisites.get(graph.id) ?? []).map(
      (other) => quote(other) + (graph.after.includes(other) ? "" : " for the files that they share"),
    );
    return [
      `jobflow ${quote(graph.id)}${after.length > 0 ? ` (after ${after.join(", ")})` : ""}`,
      ...explainPlan(plan, broadcastLimit).map((line) => `  ${line}`),
    ];
  });
  return maskFor(definition, given)([`batch ${quote(id)}`, ...lines].join("\n"));
}

function asJson({ id, jobflows, definition, given }: PreparedBatch, broadcastLimit: number): string {
  const prerequisites = directPrerequisites(jobflows);
  const plans = jobflows.map(({ graph, plan }) => ({
    id: graph.id,
    after: prerequisites.get(graph.id),
    operators: Object.values(plan.operators).map((operator) => ({
      ...operator,
      source: graph.nodes[operator.id].site.line,
    })),
    exchanges: Object.values(plan.exchanges),
    stages: plan.stages,
  }));
  const shown = maskAll(plans, maskFor(definition, given));
  return JSON.stringify({ version: 1, batch: id, broadcastLimit, jobflows: shown }, undefined, 2);
}

function asDot(batch: PreparedBatch): string {
  return batchDot(batch.id, drawnJobflows(batch));
}

function asSvg(batch: PreparedBatch): Promise<string> {
  const jobflows = drawnJobflows(batch);
  return svgOf(batchDot(batch.id, jobflows), jobflows.flatMap(({ graph }) => graph.edges).length);
}

function drawnJobflows({ jobflows, definition, given }: PreparedBatch): DrawnJobflow[] {
  const prerequisites = directPrerequisites(jobflows);
  const drawn = jobflows.map((jobflow) => {
    const { id, commands } = jobflow.graph;
    const notes = PHASES.flatMap((phase) =>
      commands.filter((one) => one.phase === phase).map(({ name }) => `${phase}: ${name}`),
    );
    return { id, after: prerequisites.get(id) ?? [], notes, graph: outline(jobflow) };
  });
  return maskAll(drawn, maskFor(definition, given));
}
