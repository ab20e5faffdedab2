import { randomUUID } from "node:crypto";
import type { JobflowGraph } from "../../framework/dsl/batch.js";
import type { Node } from "../../framework/dsl/node.js";
import { demand } from "../../framework/dsl/operators/arguments.js";
import type { SpecOf } from "../../framework/dsl/spec.js";
import type { FileCounts } from "../../framework/engines/tally.js";
import { showPath } from "../../framework/filesystems/store.js";
import type { Reject } from "../../framework/formats/reject.js";
import type { Row } from "../../framework/model/model.js";
import type { AnyRow } from "../../framework/model/value-types.js";
import { SumidaError } from "../../framework/support/errors.js";
import { quote } from "../../framework/support/wording.js";
import type { Address, DataOptions } from "../data/address.js";
import type { Faults } from "../data/faults.js";
import { someTestData } from "../data/load.js";
import { type ExpectedData, periodSince, type Verification } from "../verify/verify.js";
import { amidCommands, type CommandLine, commandLinesOf } from "./commands.js";
import { type Observations, Observer, type UntypedRow } from "./observer.js";
import { type PreparedFile, prepareInput, readOutput, refuseMisreadText } from "./ports.js";
import { TEST_SETTINGS } from "./run-inline.js";
import type { Sandbox } from "./sandbox.js";
import { named, outputsVerifierOf } from "./verifiers.js";

/** A batch's type does not tell the models of its ports, so their rows are checked when the test runs. */
// oxlint-disable-next-line typescript/no-explicit-any -- lets a test's functions declare the rows that they take
type PortRow = any;

/** What one jobflow is given, and what it should write, by the names in `io.read` and `io.write`. */
export interface JobflowPorts {
  /** Each is written as one file, in the input's own format, where the input looks for it. */
  inputs?: Readonly<Record<string, readonly object[] | Exclude<ExpectedData<PortRow>, readonly unknown[]>>>;
  /** An output that is left out is not checked. */
  expect?: Readonly<Record<string, readonly object[] | Address | ExpectedData<PortRow> | Verification<PortRow>>>;
  /** The names of operators, inputs or outputs whose rows the result is to hold. */
  trace?: readonly string[];
}

/** What a jobflow did under test. */
export interface JobflowResult extends Observations {
  /** What each output's files hold, read back in its format. */
  readonly outputs: Readonly<Record<string, UntypedRow[]>>;
  /** Of each input whose format can reject. */
  readonly rejects: Readonly<Record<string, Row<typeof Reject>[]>>;
  /** Every file in the sandbox at the end, by its URL, or its path from the current folder. */
  readonly files: Readonly<Record<string, Buffer>>;
  /** In the order of their phases, whether they were run or not. */
  readonly commands: readonly CommandLine[];
}

export interface Surroundings extends DataOptions {
  readonly batchId: string;
  readonly sandbox: Sandbox;
  readonly runCommands: boolean;
  readonly faults: Faults;
}

/** Reads and checks all of a jobflow's test data, and gives the function that runs and verifies it. */
export async function prepareTrial(
  graph: JobflowGraph,
  { inputs, expect, trace }: JobflowPorts,
  surroundings: Surroundings,
): Promise<() => Promise<JobflowResult>> {
  const { batchId, sandbox, faults, timeZone } = surroundings;
  const owner = `the jobflow ${quote(graph.id)}`;
  const observer = new Observer(graph, trace);
  const prepared = await prepareInputs(inputs ?? {}, portsOf(graph, "input"), owner, surroundings);
  const outputs = portsOf(graph, "output");
  const columns = new Map([...outputs].map(([name, { spec }]) => [name, (spec as SpecOf<"output">).columns]));
  const subjectOf = (name: string): string => `the output ${quote(name)} of ${quote(graph.id)}`;
  const verify = await outputsVerifierOf(expect, { owner, columns, subjectOf }, surroundings, faults);

  return async () => {
    const ids = { batchId, flowId: graph.id, executionId: randomUUID() };
    const commands = commandLinesOf(graph.commands, ids);
    for (const file of prepared) sandbox.write(file, file.bytes);
    const start = Date.now();
    const main = async () => {
      for (const input of portsOf(graph, "input").values()) await refuseMisreadText(input, sandbox);
      const run = await observer.run({ ...TEST_SETTINGS, timeZone: timeZone ?? "local", ids }).catch(explainAbsence);
      return { ...run, rows: await readOutputs(outputs, run.counts.outputs, surroundings) };
    };
    const { seen, rejects, rows } = surroundings.runCommands
      ? await amidCommands(graph.commands, { ids, cwd: sandbox.workingFolder() }, main)
      : await main();
    await verify(rows, periodSince(start, timeZone));
    return { ...seen, outputs: rows, rejects: rejects as never, files: sandbox.contents(), commands };
  };
}

const portsOf = ({ nodes }: JobflowGraph, kind: "input" | "output"): Map<string, Node> =>
  new Map(nodes.filter(({ spec }) => spec.kind === kind).map((node) => [node.parts.name as string, node]));

async function prepareInputs(
  inputs: object,
  ports: ReadonlyMap<string, Node>,
  owner: string,
  surroundings: Surroundings,
): Promise<PreparedFile[]> {
  const { faults, sandbox } = surroundings;
  const files = new Map<string, PreparedFile>();
  for (const [name, data] of Object.entries(inputs)) {
    const made = await faults.gather(() => {
      demand(owner, { [`the input ${quote(name)}`]: [data, someTestData] });
      return prepareInput(named(ports, name, "input", owner), data, surroundings);
    });
    for (const file of made ?? []) {
      const shown = showPath(file.store, file.path);
      const given = sandbox.read(file);
      if (Buffer.compare(given ?? files.get(shown)?.bytes ?? file.bytes, file.bytes) !== 0) {
        const rival = given ? "which files gives other content" : "as does another that is given other rows";
        const problem = `${owner}: the input ${quote(name)} reads ${shown}, ${rival}`;
        faults.add({ code: "shared-input", problem, remedy: "Give only one of them." });
      }
      files.set(shown, file);
    }
  }
  return [...files.values()];
}

/** An output that cannot be read back fails only the test that asks for its rows. */
async function readOutputs(
  ports: ReadonlyMap<string, Node>,
  written: readonly FileCounts[],
  { sandbox, timeZone }: Surroundings,
): Promise<Record<string, AnyRow[]>> {
  const files = sandbox.contents();
  const outputs = {};
  for (const counts of written) {
    const rows = await readOutput(ports.get(counts.name) as Node, counts, files, timeZone);
    const fail = (): never => {
      throw rows;
    };
    Object.defineProperty(outputs, counts.name, {
      enumerable: true,
      ...(rows instanceof Error ? { get: fail } : { value: rows }),
    });
  }
  return outputs;
}

function explainAbsence(error: unknown): never {
  if (!(error instanceof SumidaError) || error.code !== "input-not-found") throw error;
  throw new SumidaError({ ...error.fault, remedy: "A test sees no real files: give it in inputs, or in files." });
}
