// Run records as text for people.
import { sum } from "../../support/collections.js";
import { formatFault } from "../../support/errors.js";
import { formatTable } from "../../support/table.js";
import { figure, oneLine, plural, quote } from "../../support/wording.js";
import { localTime } from "../local-time.js";
import { indented } from "../logs/forms.js";
import { countsTable } from "../summary.js";
import type { JobflowRecord, RecordedCounts, RunRecord } from "./record.js";

const WARNINGS_SHOWN = 10;

export const describeArguments = (args: RunRecord["arguments"]): string =>
  Object.entries(args)
    .map(([name, text]) => `${oneLine(name)}=${/^[^\s"\p{C}]+$/u.test(text) ? text : quote(text)}`)
    .join(" ");

export function formatDuration(seconds: number | undefined): string {
  if (seconds === undefined) return "";
  if (seconds < 60) return `${seconds.toFixed(2)} s`;
  const [minutes, rest] = [Math.floor(seconds / 60), Math.floor(seconds % 60)];
  return minutes < 60 ? `${minutes} min ${rest} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function listRuns(records: readonly RunRecord[]): string[] {
  const rows = records.map(({ id, batch, status, startedAt, seconds, arguments: args }) =>
    [id, batch, status, localTime(startedAt), formatDuration(seconds), describeArguments(args)].map(oneLine),
  );
  return formatTable([["run", "batch", "status", "started", "took", "arguments"], ...rows], [4]);
}

/** Names and values, for the head of a run's account. */
export function factsOf(record: RunRecord, logPath: string): string[][] {
  const { batch, status, exitStatus, startedAt, seconds, resumes, profile } = record;
  const counts = record.jobflows.flatMap((jobflow) => jobflow.counts ?? []);
  const rejected = sum(counts.flatMap(({ inputs }) => inputs.map((input) => input.rejected ?? 0)));
  const warned = sum(counts.map(warningsIn));
  return Object.entries({
    batch,
    arguments: describeArguments(record.arguments),
    profile,
    status: exitStatus ? `${status}, with exit status ${exitStatus}` : status,
    started: localTime(startedAt),
    took: formatDuration(seconds),
    rejects: rejected > 0 && plural(rejected, "row"),
    warnings: warned > 0 && figure(warned),
    resumes,
    log: logPath,
  }).flatMap(([name, value]) => (value ? [[name, oneLine(String(value))]] : []));
}

const warningsIn = ({ inputs, outputs, reports }: RecordedCounts): number =>
  sum([...inputs, ...outputs].map(({ warnings }) => warnings)) + reports.warn + reports.error;

export const wayToResume = ({ status, resumeCommand }: RunRecord): string | undefined =>
  status === "succeeded" || status === "running" ? undefined : resumeCommand;

export function showRun(record: RunRecord, logPath: string): string[] {
  const resumeCommand = wayToResume(record);
  return [
    `Run ${oneLine(record.id)}`,
    ...indent(formatTable(factsOf(record, logPath), [])),
    ...record.jobflows.flatMap(showJobflow),
    ...(resumeCommand ? [`To resume: ${oneLine(resumeCommand)}`] : []),
  ];
}

const STANDINGS: Partial<Record<JobflowRecord["status"], string>> = { pending: "not run", passed: "passed over" };

export const standingOf = (status: JobflowRecord["status"]): string => STANDINGS[status] ?? status;

function showJobflow({ id, status, committed, seconds, phases, counts, warnings, failure }: JobflowRecord): string[] {
  const isPartial = committed && status !== "succeeded" && status !== "passed";
  const why = status === "passed" ? ", as an earlier run had finished it" : "";
  const took = seconds === undefined ? "" : ` in ${formatDuration(seconds)}`;
  const steps = phases.flatMap(({ phase, commands, ...whole }) => {
    const outcome = (step: typeof whole): string[] => [
      step.status === "running" && status === "killed" ? status : step.status,
      formatDuration(step.seconds),
    ];
    if (commands.length === 0) return [[phase, "", ...outcome(whole)]];
    return commands.map((one) => [
      phase,
      oneLine(one.name),
      ...outcome(one),
      one.tries > 1 ? `${one.tries} tries` : "",
    ]);
  });
  const unshown = warnings.length - WARNINGS_SHOWN;
  return [
    `Jobflow ${quote(id)}: ${standingOf(status)}${why}${took}${isPartial ? "; its outputs have been published" : ""}`,
    ...indent([
      ...(steps.some(([phase]) => phase !== "main") ? formatTable(steps, [3]) : []),
      ...(counts ? countsTable(counts) : []),
      ...warnings
        .slice(0, WARNINGS_SHOWN)
        .flatMap(({ level, message }) => indented(`${level}: ${message}`).split("\n")),
      ...(unshown > 0 ? ["The log has more warnings."] : []),
      ...(failure ? indented(`error: ${formatFault(failure)}`).split("\n") : []),
    ]),
  ];
}

const indent = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);
