import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { link } from "../../framework/launcher/built/link.js";
import { digestOf } from "../../framework/launcher/digest.js";
import type { LoadedBatch } from "../../framework/launcher/prepare.js";
import { loadBatch } from "../../framework/runtime/application.js";
import type { Bundle } from "../../framework/support/bundle.js";
import { repeated } from "../../framework/support/collections.js";
import { type Fault, RequestError } from "../../framework/support/errors.js";
import { displayPath } from "../../framework/support/source-site.js";
import { list, quote } from "../../framework/support/wording.js";
import { bundlePortable } from "../bundler.js";
import { isFile, isFolder } from "./file-kinds.js";

const USUAL_FOLDER = "batches";
export const MODULE_NAME = /\.m?[jt]s$/;
const NO_BATCH_NAME = /\.(test|spec|fixture|d)\.m?[jt]s$|^\./;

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
  ...new Set((listed ?? (existsSync(USUAL_FOLDER) ? [resolve(USUAL_FOLDER)] : [])).flatMap(modulesAt)),
];

/** Of a folder, only the modules that lie directly in it and have a default export are ever loaded. */
function modulesAt(path: string): string[] {
  if (!isFolder(path)) return [path];
  const names = readdirSync(path);
  const isCompiled = (name: string): boolean => name.endsWith("js") && names.includes(name.replace(/js$/, "ts"));
  return names
    .filter((name) => MODULE_NAME.test(name) && !NO_BATCH_NAME.test(name) && !isCompiled(name))
    .sort()
    .map((name) => join(path, name))
    .filter(isFile)
    .filter((file) => /\bexport\s+default\b|\bas\s+default\b|\{\s*default\s*\}/.test(readFileSync(file, "utf8")));
}
