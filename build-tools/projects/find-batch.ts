import { basename, dirname, join, resolve } from "node:path";
import { Build, refuseIfBuilt } from "../../framework/launcher/built/build.js";
import { BUILT_SUFFIX, type BuiltBatch } from "../../framework/launcher/built/manifest.js";
import type { Configuration } from "../../framework/launcher/configuration/keys.js";
import { CODES } from "../../framework/launcher/logs/codes.js";
import type { Log } from "../../framework/launcher/logs/log.js";
import type { LoadedBatch } from "../../framework/launcher/prepare.js";
import { RequestError } from "../../framework/support/errors.js";
import { isFile } from "../../framework/support/file-kinds.js";
import { displayPath } from "../../framework/support/source-site.js";
import { list, quote, suggest } from "../../framework/support/wording.js";
import { loadSource, loadSources, MODULE_NAME, noBatchRemedy } from "./sources.js";

export const builtFolderOf = ({ built }: Configuration): string => built ?? resolve("built");

export interface FoundBatch {
  /** Where it comes from, if it is built. */
  readonly build?: Build;
  load(): Promise<LoadedBatch>;
}

export interface Search {
  readonly configuration: Configuration;
  readonly log: Log;
  readonly verifiesRuntime: boolean;
}

/** `name` is a path or an id. An id means the built batch, if there is one. None of the author's code runs until `load`. */
export function findBatch(name: string, search: Search): FoundBatch {
  if (isFile(name) && looksLikePath(name)) {
    const build = Build.at(dirname(name));
    const module = build?.manifest.batches.find(({ file }) => file === basename(name));
    if (build && module) return fromBuild(build, module, search);
    refuseIfBuilt(name);
    return { load: () => loadSource(name) };
  }
  const folder = name.includes("/") ? dirname(name) : builtFolderOf(search.configuration);
  const build = Build.at(folder);
  const module = build?.manifest.batches.find(({ id }) => id === basename(name));
  if (build && module) return fromBuild(build, module, search);
  refuseIfBuilt(join(folder, basename(name) + BUILT_SUFFIX));
  return { load: () => (looksLikePath(name) ? loadSource(name) : loadById(name, search.configuration, build)) };
}

const looksLikePath = (name: string): boolean =>
  name.includes("/") || MODULE_NAME.test(name) || /\.(c[jt]s|[jt]sx)$/.test(name);

/** Judged by the name alone. */
export const namesSource = (name: string): boolean => MODULE_NAME.test(name) && !name.endsWith(BUILT_SUFFIX);

function fromBuild(build: Build, module: BuiltBatch, { log, verifiesRuntime }: Search): FoundBatch {
  if (verifiesRuntime) build.verifyRuntime();
  const changed = build.changedInputs(module);
  if (changed.length > 0) {
    const message = `${list(changed)} changed, but the old build in ${quote(displayPath(build.folder))} is used. To update it, run sumida build.`;
    log.write(CODES.staleBuild, message);
  }
  return { build, load: () => build.load(module) };
}

async function loadById(id: string, configuration: Configuration, build: Build | undefined): Promise<LoadedBatch> {
  const { batches, faults } = await loadSources(configuration.batches, build?.sources);
  const found = batches.filter(({ definition }) => definition.id === id);
  if (found.length === 1) return found[0];
  if (found.length > 1) throw new RequestError(faults.filter(({ code }) => code === "repeated-batch"));
  const known = [
    ...batches.map(({ definition }) => definition.id),
    ...(build?.manifest.batches ?? []).map((one) => one.id),
  ];
  const remedy =
    known.length > 0
      ? suggest(id, [...new Set(known)])
      : noBatchRemedy(configuration.batches, builtFolderOf(configuration));
  throw new RequestError([
    { code: "unknown-batch", problem: `the project has no batch ${quote(id)}`, remedy },
    ...faults,
  ]);
}
