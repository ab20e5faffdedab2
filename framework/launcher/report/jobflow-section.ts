import type { OutlinedOperator } from "../../compiler/outline.js";
import type { JobflowTrace } from "../../engines/tracing/trace.js";
import { type Fault, formatFault, SumidaError } from "../../support/errors.js";
import { figure, list, oneLine, plural, quote } from "../../support/wording.js";
import { type JobflowRecord, MOST_RECORDED_WARNINGS, type RunRecord } from "../records/record.js";
import { formatDuration, standingOf } from "../records/show.js";
import { countsRows } from "../summary.js";
import { graphDot, type Marks } from "./drawing.js";
import { type Content, html, Markup } from "./markup.js";
import { svgOf } from "./svg.js";

export const statusBadge = (status: JobflowRecord["status"]): Markup =>
  html`<span class="badge ${status}">${standingOf(status)}</span>`;

/** Where an earlier run committed the jobflow, what its graph did is told from that run's record. */
export async function jobflowSection(own: JobflowRecord, index: number, committer?: RunRecord): Promise<Markup> {
  const earlier = committer?.jobflows.find(({ id }) => id === own.id);
  const { trace, counts, failure } = earlier ?? own;
  const notes = [
    own.after.length > 0 && `It comes after ${list(own.after)}.`,
    own.seconds !== undefined && `It took ${formatDuration(own.seconds)}.`,
    publicationOf(own, committer),
  ];
  return html`<section id="jobflow-${index}">
<h2>Jobflow ${quote(own.id)} ${statusBadge(own.status)}</h2>
<p class="note">${notes.filter(Boolean).join(" ")}</p>
${counts && countsOf(countsRows(counts).filter(([kind]) => kind !== "operator"))}
${trace && trace.graph.operators.length > 0 && (await graphOf(trace, failure, index))}
${warningsOf([...(earlier?.warnings ?? []), ...own.warnings])}
${trace?.rejects.map(rejectsOf)}
</section>`;
}

function publicationOf({ committed, status, phases, counts }: JobflowRecord, committer: RunRecord | undefined): string {
  if (counts?.outputs.length === 0) return "It has no outputs.";
  if (committer) return `The run ${committer.id} published its outputs, and what follows is from that run.`;
  if (committed) return `Its outputs were published${phases.some(({ phase }) => phase === "main") ? "" : " earlier"}.`;
  if (status === "running") return "It has not committed yet.";
  return status === "passed" || status === "skipped" || status === "pending" ? "" : "It did not finish a commit.";
}

const countsOf = (rows: readonly (readonly string[])[]): Markup =>
  html`<div class="wide"><table class="counts">${rows.map(
    ([kind, name, count, size, note]) =>
      html`<tr class="${kind}"><th>${kind}</th><td>${name}</td><td class="figure">${count}</td><td class="figure">${size}</td><td>${note}</td></tr>`,
  )}</table></div>`;

async function graphOf(trace: JobflowTrace, failure: Fault | undefined, index: number): Promise<Markup> {
  const marks = marksOf(trace, failure);
  let svg: string;
  try {
    svg = await svgOf(graphDot(trace.graph, marks), trace.graph.edges.length);
  } catch (error) {
    if (!(error instanceof SumidaError)) throw error;
    return html`<h3>Graph</h3><p class="note">${error.message}</p>`;
  }
  return html`<h3>Graph</h3>
<p class="note">The numbers are rows. ${trace.stages.some(({ status }) => status !== "done") && "≥ marks the count of a stage that had not finished."}</p>
<input type="checkbox" id="fit-${index}" checked><label for="fit-${index}">Fit to the page</label>
<figure>${new Markup(svg.replace(/ id="\w+"/g, ""))}</figure>`;
}

function marksOf({ graph, stages }: JobflowTrace, failure: Fault | undefined): Marks {
  const done = new Set(stages.filter(({ status }) => status === "done").map(({ id }) => id));
  const unfinished = graph.operators.filter((operator) => !operator.stages.every((id) => done.has(id)));
  return { unfinished: new Set(unfinished.map(({ id }) => id)), failed: failure && culpritOf(failure, unfinished)?.id };
}

/** An operator's fault begins with its label. Its source is the line that threw, which need not be the operator's. */
function culpritOf({ problem, source }: Fault, suspects: readonly OutlinedOperator[]): OutlinedOperator | undefined {
  const named = suspects.filter(({ label }) => problem.startsWith(`${label} `) && problem[label.length + 1] !== '"');
  const likeliest = named.length > 1 ? named.filter((operator) => operator.source === source) : named;
  return likeliest.length === 1 ? likeliest[0] : undefined;
}

const warningsOf = (warnings: JobflowRecord["warnings"]): Content =>
  warnings.length > 0 &&
  html`<h3>Warnings</h3>
<ul class="warnings">${warnings.map(({ level, message }) => html`<li class="${level}"><b>${level}</b> ${message}</li>`)}</ul>
${warnings.length >= MOST_RECORDED_WARNINGS && html`<p class="note">These are the first. The log may have more.</p>`}`;

function rejectsOf({ input, count, first }: JobflowTrace["rejects"][number]): Markup {
  const rows = first.map(({ at, details = [], ...fault }) => {
    const cells = [at?.file, at?.line, at?.field].map((cell) => html`<td>${oneLine(String(cell ?? ""))}</td>`);
    const reason = oneLine(formatFault({ ...fault, remedy: undefined }));
    return html`<tr>${cells}<td>${reason}${details.map((detail) => html`<code>${detail}</code>`)}</td></tr>`;
  });
  return html`<h3>Rejects of ${quote(input)}</h3>
<p class="note">${first.length < count && `The first ${figure(first.length)} of `}${plural(count, "record")}.</p>
<div class="wide"><table class="rejects"><tr><th>File</th><th>Line</th><th>Field</th><th>Reason</th></tr>${rows}</table></div>`;
}
