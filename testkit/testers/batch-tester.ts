import { type Batch, BatchDefinition, type JobflowGraph } from "../../framework/dsl/batch.js";
import { demand } from "../../framework/dsl/operators/arguments.js";
import { resolveArguments } from "../../framework/launcher/arguments.js";
import { requireSome } from "../../framework/launcher/prepare.js";
import { PlainDate } from "../../framework/model/plain-date.js";
import { PlainDateTime } from "../../framework/model/plain-date-time.js";
import { describeBatch } from "../../framework/runtime/application.js";
import { RequestError } from "../../framework/support/errors.js";
import {
  aBoolean,
  anObject,
  aText,
  aTextList,
  checkOptions,
  expecting,
  isObject,
} from "../../framework/support/options.js";
import { refuse } from "../../framework/support/refuse.js";
import { quote } from "../../framework/support/wording.js";
import type { DataOptions } from "../data/address.js";
import { Faults } from "../data/faults.js";
import { DATA_RULES } from "../data/load.js";
import { type JobflowPorts, type JobflowResult, prepareTrial } from "./jobflow-trial.js";
import { type FileContent, Sandbox, someFiles } from "./sandbox.js";
import { named } from "./verifiers.js";

type ArgumentValue = string | number | boolean | PlainDate | PlainDateTime;

/** What a jobflow or a batch is launched with. */
export interface Launching extends DataOptions {
  /** Each is checked as the text of `-A` would be. A file argument names a file of `files`. */
  args?: Readonly<Record<string, ArgumentValue>>;
  /** What the sandbox holds at the start, by path or URL as the batch spells it. */
  files?: Readonly<Record<string, FileContent>>;
  /** Really runs the jobflows' commands. They start in the sandbox, but nothing keeps a program inside it. */
  runCommands?: boolean;
}

/** What `testJobflow` takes. */
export interface JobflowTest extends Launching, JobflowPorts {}

/** What `testBatch` takes. */
export interface BatchTest extends Launching {
  /** By id. A jobflow that is left out still runs. */
  jobflows?: Readonly<Record<string, JobflowPorts>>;
  /** The ids of jobflows that are not to run. */
  skip?: readonly string[];
}

/** What `testBatch` gives. */
export interface BatchResult extends Pick<JobflowResult, "files"> {
  /** By id, in the order in which they ran. */
  readonly jobflows: Readonly<Record<string, JobflowResult>>;
}

const isArgumentValue = (value: unknown): boolean =>
  ["string", "number", "boolean"].includes(typeof value) ||
  value instanceof PlainDate ||
  value instanceof PlainDateTime;

const aBatch = expecting("what batch() returned", (value) => value instanceof BatchDefinition);
const PORT_RULES = { inputs: anObject, expect: anObject, trace: aTextList };
const LAUNCH_RULES = {
  ...DATA_RULES,
  args: expecting(
    "an object of text, numbers, booleans or dates",
    (value) => isObject(value) && Object.values(value).every(isArgumentValue),
  ),
  files: someFiles,
  runCommands: aBoolean,
};

/**
 * Runs one jobflow of a batch with its real formats and commit, in this thread, and throws the differences from
 * `expect`. Every path and URL leads into a sandbox that is removed afterwards.
 */
export async function testJobflow(batch: Batch, id: string, test: JobflowTest = {}): Promise<JobflowResult> {
  demand("testJobflow", { batch: [batch, aBatch], id: [id, aText] });
  refuse("testJobflow", checkOptions(test, { ...LAUNCH_RULES, ...PORT_RULES }));
  const { jobflows } = await launch(batch as BatchDefinition, test, (_, graphOf) => [[graphOf(id), test]]);
  return jobflows[id];
}

/** As `testJobflow`, for all the jobflows in turn in one sandbox. Each is verified before the next runs. */
export async function testBatch(batch: Batch, test: BatchTest = {}): Promise<BatchResult> {
  demand("testBatch", { batch: [batch, aBatch] });
  refuse("testBatch", checkOptions(test, { ...LAUNCH_RULES, jobflows: anObject, skip: aTextList }));
  const ports = new Map(Object.entries(test.jobflows ?? {}));
  const skip = test.skip ?? [];
  for (const [id, own] of ports) {
    const skipped = skip.includes(id)
      ? [{ code: "bad-option", problem: "it is skipped, so it can have no test data" }]
      : [];
    refuse(`the jobflow ${quote(id)}`, [...checkOptions(own, PORT_RULES), ...skipped]);
  }
  return launch(batch as BatchDefinition, test, (graphs, graphOf) => {
    for (const id of [...ports.keys(), ...skip]) graphOf(id);
    return graphs.filter(({ id }) => !skip.includes(id)).map((graph) => [graph, ports.get(graph.id) ?? {}]);
  });
}

type Chooser = (
  graphs: readonly JobflowGraph[],
  graphOf: (id: string) => JobflowGraph,
) => readonly (readonly [JobflowGraph, JobflowPorts])[];

async function launch(batch: BatchDefinition, launching: Launching, choose: Chooser): Promise<BatchResult> {
  const { args = {}, files = {}, runCommands = false, base, timeZone } = launching;
  const sandbox = new Sandbox();
  try {
    for (const [path, content] of Object.entries(files)) sandbox.put(path, content, base);
    const graphs = await describe(batch, args, sandbox);
    const byId = new Map(graphs.map((graph) => [graph.id, graph]));
    const faults = new Faults();
    const surroundings = { batchId: batch.id, sandbox, runCommands, faults, base, timeZone };
    const trials = [];
    for (const [graph, ports] of choose(graphs, (id) => named(byId, id, "jobflow", `the batch ${quote(batch.id)}`))) {
      trials.push({ id: graph.id, run: await faults.gather(() => prepareTrial(graph, ports, surroundings)) });
    }
    faults.throwIfAny();
    const results = new Map<string, JobflowResult>();
    for (const { id, run } of trials) if (run) results.set(id, await run());
    return { jobflows: Object.fromEntries(results), files: sandbox.contents() };
  } finally {
    sandbox.remove();
  }
}

async function describe(batch: BatchDefinition, args: object, sandbox: Sandbox): Promise<JobflowGraph[]> {
  const given = Object.entries(args).map(([name, value]) => [name, String(value)] as const);
  const texts = await resolveArguments(batch, given, sandbox).catch((error: unknown) => {
    if (!(error instanceof RequestError)) throw error;
    const remedies = new Map([["missing-argument", "Give it in args."]]);
    throw new RequestError(
      error.faults.map((fault) => ({ ...fault, remedy: remedies.get(fault.code) ?? fault.remedy })),
    );
  });
  return requireSome(batch.id, describeBatch(batch, texts, sandbox));
}
