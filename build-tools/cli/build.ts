import { existsSync } from "node:fs";
import type { Command } from "commander";
import { DataSources } from "../../framework/directio/data-sources.js";
import { link } from "../../framework/launcher/built/link.js";
import {
  configurationFiles,
  loadProjectConfiguration,
  type ProjectConfiguration,
} from "../../framework/launcher/configuration/load.js";
import { formatFault, RequestError } from "../../framework/support/errors.js";
import { displayPath } from "../../framework/support/source-site.js";
import { plural } from "../../framework/support/wording.js";
import { checkGraphs } from "../projects/check-graphs.js";
import { builtFolderOf } from "../projects/find-batch.js";
import { bundlePlugin } from "../projects/plugins.js";
import {
  inputsOf,
  loadSources,
  modulesOf,
  noBatchRemedy,
  overlookedBatches,
  type SourceBatch,
  type SourceModule,
} from "../projects/sources.js";
import { typeCheck } from "../projects/type-check.js";
import { writeBuild } from "../projects/write-build.js";
import { withConfigurationFile } from "./configuration.js";
import { dmdl } from "./dmdl.js";
import { argumentOption, type BatchOptions } from "./options.js";

/** Where scripts are looked for when the configuration names none. The second is an Asakusa project's. */
const USUAL_SCRIPTS = ["dmdl", "src/main/dmdl"];

export function addBuildCommand(sumida: Command): void {
  withConfigurationFile(sumida.command("build"))
    .description("generate the models, check the types and the graphs, and bundle the project's batches")
    .addOption(argumentOption())
    .action(build);
}

async function build(options: BatchOptions): Promise<void> {
  const project = loadProjectConfiguration(options);
  generateModels(project);
  typeCheck([...modulesOf(project.batches), ...(project.plugins ?? [])]);

  const plugins = await Promise.all((project.plugins ?? []).map(bundlePlugin));
  // A build is for any machine, so its graphs are checked with nothing mounted.
  const sources = await DataSources.load({
    folder: process.cwd(),
    sources: [],
    plugins: plugins.map(({ portable, source }) => link(portable, source)),
  });
  const batches = await loadBatches(project);
  refuseToCarry(configurationFiles(options), [...batches, ...plugins]);
  const doubts = await checkGraphs(batches, options.argument, sources);
  for (const warning of [...overlookedBatches(project.batches, batches), ...doubts])
    console.error(`warning: ${formatFault(warning)}`);

  const folder = builtFolderOf(project);
  const { buildId } = writeBuild(folder, { batches, plugins });
  const ids = batches.map(({ definition }) => definition.id).join(", ");
  const extras = plugins.length > 0 ? `, with ${plural(plugins.length, "plugin")}` : "";
  console.log(`${displayPath(folder)}: build ${buildId} of ${ids}${extras}`);
}

function generateModels(project: ProjectConfiguration): void {
  const { scripts = USUAL_SCRIPTS.filter((folder) => existsSync(folder)), out = "generated" } = project.dmdl ?? {};
  if (scripts.length > 0) dmdl(scripts.map(displayPath), { out: displayPath(out) });
}

async function loadBatches(project: ProjectConfiguration): Promise<SourceBatch[]> {
  const { batches, faults } = await loadSources(project.batches);
  if (faults.length > 0) throw new RequestError(faults);
  if (batches.length > 0) return batches;
  const remedy = noBatchRemedy(project.batches);
  throw new RequestError([{ code: "no-batch", problem: "the project has no batch", remedy }]);
}

/** A build is copied about more freely than the configuration, which may hold credentials. */
function refuseToCarry(files: readonly string[], modules: readonly SourceModule[]): void {
  const faults = modules.flatMap((module) =>
    inputsOf(module)
      .filter((input) => files.includes(input))
      .map((input) => ({
        code: "imports-configuration",
        source: displayPath(module.source),
        problem: `it imports ${displayPath(input)}, which would put any credentials there into the build`,
        remedy: "Take what it needs as an argument, or from the environment.",
      })),
  );
  if (faults.length > 0) throw new RequestError(faults);
}
