import { resolve } from "node:path";
import type { CompiledJobflow } from "../../compiler/compile.js";
import type { Command } from "../../dsl/command.js";
import type { ExecutionIds } from "../../dsl/scope.js";
import { checkInputs } from "../../engines/jobflow-files.js";
import { localFileSystem } from "../../filesystems/local.js";
import { type Fault, faultOf } from "../../support/errors.js";
import { quote } from "../../support/wording.js";
import { commandLineOf, describe, environmentOf } from "../phases/commands.js";
import { PHASES, type Phase } from "../phases/phases.js";
import { Pools } from "../phases/pools.js";
import { isProgram } from "../phases/program.js";
import type { PreparedBatch } from "../prepare.js";
import type { JobflowRecord } from "../records/record.js";
import { RecordStore } from "../records/store.js";
import { maskAll, maskFor } from "../secrets.js";
import { warnOfChanges } from "./changes.js";
import type { Launch } from "./context.js";
import { warnOfUnknownPools } from "./launch.js";
import { prerequisitesOf } from "./order.js";
import { planRounds } from "./plan.js";
import { startingPoints } from "./resumption.js";

export interface CheckedJobflow {
  readonly id: string;
  readonly status: JobflowRecord["status"];
  /** The phases that would have anything to do. */
  readonly phases: readonly Phase[];
  /** What is missing, but may be supplied by a command that runs first. */
  readonly doubts: readonly Fault[];
  readonly faults: readonly Fault[];
}

export interface CheckedRun {
  readonly batch: PreparedBatch;
  readonly jobflows: readonly CheckedJobflow[];
}

/** Looks for the inputs and the programs that a launch would need. It takes no lock, and writes nothing. */
export async function dryRun(
  batches: readonly PreparedBatch[],
  { request, settings, log }: Pick<Launch, "request" | "settings" | "log">,
): Promise<CheckedRun[]> {
  warnOfUnknownPools(batches, new Pools(settings.pools), log);
  await localFileSystem.checkTarget(resolve(settings.stateFolder, "*"));
  const store = new RecordStore(settings.stateFolder);
  const runs: CheckedRun[] = [];
  const earlierRounds: CompiledJobflow[][] = [];
  for (const { batch, history } of (await planRounds(batches, request, store)).rounds) {
    const records = startingPoints(batch, request, history, store);
    if (history) warnOfChanges(batch, request, history, records, log);
    const pending = batch.jobflows.filter(({ graph }) =>
      records.some(({ id, status }) => id === graph.id && status === "pending"),
    );
    const prerequisites = prerequisitesOf(batch.jobflows);
    const jobflows: CheckedJobflow[] = [];
    for (const record of records) {
      const jobflow = batch.jobflows.find(({ graph }) => graph.id === record.id) as CompiledJobflow;
      const before = pending.filter(({ graph }) => prerequisites.get(record.id)?.has(graph.id));
      const phases = phasesOf(jobflow, record, request.phase);
      const found = await check(batch.id, jobflow, phases, before, earlierRounds);
      jobflows.push({
        id: record.id,
        status: record.status,
        phases,
        ...maskAll(found, maskFor(batch.definition, batch.given)),
      });
    }
    earlierRounds.push(pending);
    runs.push({ batch, jobflows });
  }
  return runs;
}

function phasesOf({ graph }: CompiledJobflow, { status, done }: JobflowRecord, only: Phase | undefined): Phase[] {
  const hasWork = (phase: Phase): boolean => phase === "main" || graph.commands.some((one) => one.phase === phase);
  return PHASES.filter(
    (phase) => status === "pending" && hasWork(phase) && !done.includes(phase) && phase === (only ?? phase),
  );
}

async function check(
  batchId: string,
  jobflow: CompiledJobflow,
  phases: readonly Phase[],
  before: readonly CompiledJobflow[],
  earlierRounds: readonly CompiledJobflow[][],
): Promise<Pick<CheckedJobflow, "doubts" | "faults">> {
  const { id, commands } = jobflow.graph;
  const ids = { batchId, flowId: id, executionId: "dry-run" };
  const programs = commands
    .filter(({ phase }) => phases.includes(phase))
    .flatMap((command) => checkProgram(command, ids));
  const inputs = phases.includes("main") ? await missingInputs(jobflow, before, earlierRounds) : [];
  const mayBeFetched = phases[0] !== "main" || before.some(({ graph }) => graph.commands.length > 0);
  return mayBeFetched ? { doubts: inputs, faults: programs } : { doubts: [], faults: [...programs, ...inputs] };
}

/** A round that reads another's output mostly reads the last one's, so the rest are seldom looked through. */
async function missingInputs(
  jobflow: CompiledJobflow,
  before: readonly CompiledJobflow[],
  earlierRounds: readonly CompiledJobflow[][],
): Promise<Fault[]> {
  const faults = await checkInputs(jobflow, [...before, ...(earlierRounds.at(-1) ?? [])]);
  if (faults.length === 0 || earlierRounds.length < 2) return faults;
  return checkInputs(jobflow, [...before, ...earlierRounds.flat()]);
}

function checkProgram(command: Command, ids: ExecutionIds): Fault[] {
  try {
    const [program] = commandLineOf(command, ids);
    if (isProgram(program, { env: environmentOf(command, ids) })) return [];
    return [
      { code: "no-program", problem: `${describe(command)} needs ${quote(program)}, which is no executable file` },
    ];
  } catch (error) {
    return [faultOf(error)];
  }
}
