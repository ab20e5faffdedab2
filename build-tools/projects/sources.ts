import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { link } from "../../framework/launcher/built/link.js";
import { digestOf } from "../../framework/launcher/digest.js";
import type { LoadedBatch } from "../../framework/launcher/prepare.js";
import { loadBatch } from "../../framework/runtime/application.js";
import type { Bundle } from "../../framework/support/bundle.js";
import { repeated } from "../../framework/support/collections.js";
import { type Fault, RequestError } from "../../framework/support/errors.js";
import { isFile, isFolder } from "../../framework/support/file-kinds.js";
import { displayPath } from "../../framework/support/source-site.js";
import { list, quote } from "../../framework/support/wording.js";
import { bundlePortable } from "../bundler.js";

const USUAL_FOLDER = "batches";
export const MODULE_NAME = /\.m?[jt]s$/;
const NO_BATCH_NAME = /\.(test|spec|fixture|d)\.m?[jt]s$|^\./;
const HAS_DEFAULT = /\bexport\s+default\b|\bas\s+default\b|\{\s*default\s*\}/;
const DECLARES_BATCH = /^export\b.*\bbatch\(/m;

export interface SourceModule {
  /** An absolute path. */
  readonly source: string;
  readonly portable: Bundle;
}

export type SourceBatch = SourceModule & LoadedBatch;

export async function loadSource(path: string): Promise<SourceBatch> {
  const source = resolve(path);
  const portable = await bundlePortable(path);
  const bundle = link(portable, source);
  return { source, portable, bundle, definition: await loadBatch(bundle), buildId: digestOf(portable.code) };
}

/** The batches of the modules and folders that the configuration lists, by id, and what is wrong with any of them. */
export async function loadSources(
  listed: readonly string[] | undefined,
  except: readonly string[] = [],
): Promise<{ batches: SourceBatch[]; faults: Fault[] }> {
  const batches: SourceBatch[] = [];
  const faults: Fault[] = [];
  for (const path of modulesOf(listed).filter((module) => !except.includes(module))) {
    try {
      batches.push(await loadSource(displayPath(path)));
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      const counted = error.faults.filter(({ code }) => code !== "not-a-batch" || listed?.includes(path));
      faults.push(...counted.map((fault) => ({ ...fault, source: fault.source ?? displayPath(path) })));
    }
  }
  for (const id of repeated(batches.map(({ definition }) => definition.id))) {
    const rivals = batches.filter(({ definition }) => definition.id === id).map(({ source }) => displayPath(source));
    faults.push({
      code: "repeated-batch",
      problem: `${list(rivals)} all have the id ${quote(id)}`,
      remedy: "Give each its own.",
    });
  }
  return { batches: batches.sort((a, b) => (a.definition.id < b.definition.id ? -1 : 1)), faults };
}

/** The absolute paths of the modules that may be batches. */
export const modulesOf = (listed: readonly string[] | undefined): string[] => [
  ...new Set(placesOf(listed).flatMap(modulesAt)),
];

const placesOf = (listed: readonly string[] | undefined): readonly string[] =>
  listed ?? (existsSync(USUAL_FOLDER) ? [resolve(USUAL_FOLDER)] : []);

/** It gives whole paths, since the likeliest cause is the wrong current folder. */
export function noBatchRemedy(listed: readonly string[] | undefined, built?: string): string {
  const places = [...(listed ?? [resolve(USUAL_FOLDER)]), ...(built ? [built] : [])];
  const searched = places.length > 0 ? `None was found in ${list(places)}. ` : "";
  return `${searched}Run this in the project's folder, or list the modules under "batches" in the configuration.`;
}

/** Warns of the modules in or below the listed folders that seem to declare a batch, and are in none of these. */
export function overlookedBatches(listed: readonly string[] | undefined, batches: readonly SourceModule[]): Fault[] {
  const bundled = new Set(batches.flatMap(inputsOf));
  return placesOf(listed)
    .filter(isFolder)
    .flatMap(modulesBelow)
    .filter((path) => !bundled.has(realpathSync(path)) && DECLARES_BATCH.test(readFileSync(path, "utf8")))
    .map((path) => ({
      code: "overlooked-batch",
      source: displayPath(path),
      problem: "its batch is not built",
      remedy: 'Make it the default export, and list the module or its own folder under "batches" in the configuration.',
    }));
}

/** The absolute paths of the files that went into it. */
export const inputsOf = ({ portable }: SourceModule): string[] =>
  (JSON.parse(portable.sourceMap) as { sources: string[] }).sources.map((fromRoot) => resolve("/", fromRoot));

function modulesBelow(folder: string): string[] {
  const inner = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name))
    .flatMap(({ name }) => modulesBelow(join(folder, name)));
  return [...modulesIn(folder), ...inner];
}

/** Of a folder, only the modules that lie directly in it and have a default export are ever loaded. */
function modulesAt(path: string): string[] {
  return isFolder(path) ? modulesIn(path).filter((file) => HAS_DEFAULT.test(readFileSync(file, "utf8"))) : [path];
}

function modulesIn(path: string): string[] {
  const names = readdirSync(path);
  const isCompiled = (name: string): boolean => name.endsWith("js") && names.includes(name.replace(/js$/, "ts"));
  return names
    .filter((name) => MODULE_NAME.test(name) && !NO_BATCH_NAME.test(name) && !isCompiled(name))
    .sort()
    .map((name) => join(path, name))
    .filter(isFile);
}
