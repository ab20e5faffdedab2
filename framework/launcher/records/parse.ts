import { isObject } from "../../support/options.js";
import { show } from "../../support/wording.js";
import { isLauncher } from "../locks/presence.js";
import { PHASES } from "../phases/phases.js";
import { RECORD_VERSION, type RunRecord } from "./record.js";

// Nearly every run reads a record in order to prune it, so this loads no schema library.
type Shape = (value: unknown) => boolean;

const text: Shape = (value) => typeof value === "string";
const number: Shape = (value) => typeof value === "number";
const boolean: Shape = (value) => typeof value === "boolean";
const time: Shape = (value) => typeof value === "string" && !Number.isNaN(Date.parse(value));
const fileName: Shape = (value) => typeof value === "string" && /^[\w-]+\.committed$/.test(value);
const optional =
  (shape: Shape): Shape =>
  (value) =>
    value === undefined || shape(value);
const listOf =
  (shape: Shape): Shape =>
  (value) =>
    Array.isArray(value) && value.every(shape);
const oneOf =
  (...choices: readonly unknown[]): Shape =>
  (value) =>
    choices.includes(value);
const object =
  (fields: Record<string, Shape>): Shape =>
  (value) =>
    isObject(value) && Object.entries(fields).every(([name, shape]) => shape(value[name]));

const STATUSES = ["running", "succeeded", "failed", "interrupted"];
const timed = { status: oneOf(...STATUSES), startedAt: time, seconds: optional(number) };
const files = object({ name: text, rows: number, bytes: number, files: listOf(text), fileCount: number });

const fault = object({ code: text, problem: text, details: optional(listOf(text)) });
const numbers = (...names: string[]): Record<string, Shape> => Object.fromEntries(names.map((name) => [name, number]));

const trace = object({
  startedAt: time,
  ...numbers("seconds", "taskMemory"),
  commitStart: optional(number),
  graph: object({
    operators: listOf(
      object({
        id: number,
        label: text,
        role: text,
        source: optional(text),
        path: optional(text),
        stages: listOf(number),
      }),
    ),
    edges: listOf(
      object({ from: number, port: optional(text), to: optional(number), via: text, rows: optional(number) }),
    ),
  }),
  stages: listOf(
    object({
      label: text,
      start: optional(number),
      ...numbers("id", "seconds", "rows", "tasks", "taskSeconds", "shuffled", "spilled", "memory"),
    }),
  ),
  samples: listOf(listOf(number)),
  rejects: listOf(object({ input: text, count: number, first: listOf(fault) })),
});

const jobflow = object({
  id: text,
  after: listOf(text),
  status: oneOf(...STATUSES, "pending", "skipped", "passed"),
  executionId: optional(text),
  receipt: fileName,
  committed: boolean,
  done: listOf(oneOf(...PHASES)),
  needsFinalize: boolean,
  seconds: optional(number),
  phases: listOf(object({ phase: oneOf(...PHASES), ...timed, commands: listOf(object({ name: text, ...timed })) })),
  counts: optional(
    object({
      inputs: listOf(files),
      outputs: listOf(files),
      operators: listOf(object({ label: text, port: text, rows: number })),
      counters: listOf(object({ name: text, count: number })),
      reports: isObject,
    }),
  ),
  warnings: listOf(object({ level: text, message: text })),
  failure: optional(fault),
  heldBy: optional(text),
  trace: optional(trace),
});

const run = object({
  id: text,
  batch: text,
  arguments: (value) => isObject(value) && Object.values(value).every(text),
  ...timed,
  launcher: isLauncher,
  digests: object({ code: text, fileArguments: text, mounts: optional(text) }),
  backfill: optional(text),
  table: optional(object({ place: text, rounds: text })),
  resumeCommand: optional(text),
  jobflows: listOf(jobflow),
});

/** A record, or else what is wrong with it. */
export function parseRecord(json: string): RunRecord | string {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    return "it is not whole JSON";
  }
  if (isObject(value) && value.version !== undefined && value.version !== RECORD_VERSION)
    return `its version is ${show(value.version)}, and this Sumida reads ${RECORD_VERSION}`;
  return isObject(value) && value.version && run(value)
    ? (value as unknown as RunRecord)
    : "it lacks a record's fields";
}
