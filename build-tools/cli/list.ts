import { join } from "node:path";
import { type CompiledJobflow, compile } from "../../framework/compiler/compile.js";
import type { Declaration } from "../../framework/dsl/arg.js";
import type { BatchDefinition, JobflowGraph } from "../../framework/dsl/batch.js";
import { COMMAND_PHASES } from "../../framework/dsl/command.js";
import { type GivenArguments, resolveArguments } from "../../framework/launcher/arguments.js";
import { Build } from "../../framework/launcher/built/build.js";
import { directPrerequisites } from "../../framework/launcher/running/order.js";
import { HIDDEN, hideUrlPasswords, isSecret } from "../../framework/launcher/secrets.js";
import { sketchJobflows } from "../../framework/launcher/sketch.js";
import { RequestError } from "../../framework/support/errors.js";
import { displayPath } from "../../framework/support/source-site.js";
import { formatTable } from "../../framework/support/table.js";
import { list as listNames, oneLine } from "../../framework/support/wording.js";
import { builtFolderOf } from "../projects/find-batch.js";
import { loadSources, noBatchRemedy } from "../projects/sources.js";
import { type Configured, configure } from "./configuration.js";
import type { BatchOptions } from "./options.js";
import { type OpenBatch, openBatch } from "./prepare.js";

export async function list(name: string | undefined, options: BatchOptions): Promise<void> {
  const configured = configure(options);
  if (name === undefined) return listBatches(configured);
  const open = await openBatch(name, configured);
  const { definition } = open.loaded;
  console.log(`Batch ${definition.id}`);
  print(
    "Arguments",
    Object.entries(definition.args).map(([arg, declared]) => describeArgument(definition, arg, declared)),
  );
  const jobflows = await sketch(open, options.argument).catch((error: unknown) => {
    if (!(error instanceof RequestError && error.faults.some(({ code }) => code === "needs-arguments"))) throw error;
    console.error("Its jobflows depend on its arguments. Give those with -A to see them.");
    return [];
  });
  const prerequisites = directPrerequisites(jobflows);
  print(
    "Jobflows",
    jobflows.map(({ graph }) => describeJobflow(graph, prerequisites.get(graph.id) ?? [])),
  );
}

/** The arguments that are given must be right. Examples stand in for those that are missing. */
export async function sketch(
  { loaded: { definition }, sources }: OpenBatch,
  given: GivenArguments,
): Promise<CompiledJobflow[]> {
  const texts = await resolveArguments(definition, given, sources, { allowsMissing: true });
  try {
    return compile(sketchJobflows(definition, Object.entries(texts), sources));
  } catch (error) {
    const missing = Object.keys(definition.args).filter(
      (name) => !definition.args[name].whenAbsent && !Object.hasOwn(texts, name),
    );
    if (!(error instanceof RequestError) || missing.length === 0) throw error;
    const problem = `examples stood in for ${listNames(missing)}, which may be the cause`;
    throw new RequestError([...error.faults, { code: "needs-arguments", problem, remedy: "Give them with -A." }]);
  }
}

/** Each with the file that its id stands for. */
async function listBatches({ configuration }: Configured): Promise<void> {
  const folder = builtFolderOf(configuration);
  const build = Build.at(folder);
  const { batches, faults } = await loadSources(configuration.batches, build?.sources);
  const files = new Map([
    ...batches.map(({ definition, source }) => [definition.id, source] as const),
    ...(build?.manifest.batches ?? []).map(({ id, file }) => [id, join(folder, file)] as const),
  ]);
  printRows([...files].sort(([a], [b]) => (a < b ? -1 : 1)).map(([id, file]) => [id, displayPath(file)]));
  if (faults.length > 0) throw new RequestError(faults);
  if (files.size === 0) console.error(`The project has no batch. ${noBatchRemedy(configuration.batches, folder)}`);
}

function describeArgument(
  batch: BatchDefinition,
  name: string,
  { reading, whenAbsent }: Declaration<unknown>,
): string[] {
  const usual = (whenAbsent?.value as { toString(): string } | undefined)?.toString();
  const shown =
    usual === undefined ? "optional" : `default ${isSecret(batch, name) ? HIDDEN : hideUrlPasswords(usual)}`;
  const notes = [reading.help, batch.lockBy.includes(name) && "part of the lock"].filter(Boolean).join("; ");
  return [name, reading.expected, whenAbsent ? shown : "required", notes];
}

function describeJobflow({ id, commands }: JobflowGraph, after: readonly string[]): string[] {
  const phases = COMMAND_PHASES.flatMap((phase) => {
    const names = commands.filter((command) => command.phase === phase).map(({ name }) => name);
    return names.length > 0 ? [`${phase}: ${names.join(", ")}`] : [];
  });
  return [id, after.length > 0 ? `after ${after.join(", ")}` : "", phases.join("; ")];
}

function print(heading: string, rows: readonly string[][]): void {
  if (rows.length === 0) return;
  console.log(heading);
  printRows(rows, "  ");
}

function printRows(rows: readonly string[][], indent = ""): void {
  for (const line of formatTable(
    rows.map((row) => row.map(oneLine)),
    [],
  ))
    console.log(indent + line);
}
