import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { storageError } from "../../framework/filesystems/filesystem.js";
import { onDisk } from "../../framework/filesystems/local-errors.js";
import { withSources } from "../../framework/launcher/built/link.js";
import {
  BUILT_SUFFIX,
  type BuiltModule,
  MANIFEST,
  MANIFEST_VERSION,
  type Manifest,
} from "../../framework/launcher/built/manifest.js";
import { digestOf } from "../../framework/launcher/digest.js";
import { sumidaVersion } from "../../framework/launcher/version.js";
import { isFolder } from "../../framework/support/file-kinds.js";
import { displayPath } from "../../framework/support/source-site.js";
import type { SourceBatch, SourceModule } from "./sources.js";

/** Files of any other name in the folder are not a build's, and are left alone. */
const OWN_FILE = /\.(batch|plugin)\.mjs(\.map)?$/;

export interface Modules {
  readonly batches: readonly SourceBatch[];
  readonly plugins: readonly SourceModule[];
}

/** Makes `folder` a build of these modules. If any file cannot be written, the build before it stays as it was. */
export function writeBuild(folder: string, { batches, plugins }: Modules): Manifest {
  const files = new Map<string, string>();
  const add = (file: string, module: SourceModule): BuiltModule => {
    const { entry, sourceMap } = describe(folder, file, module);
    files.set(file, module.portable.code).set(`${file}.map`, sourceMap);
    return entry;
  };
  const modules = {
    batches: batches.map((batch) => ({ id: batch.definition.id, ...add(batch.definition.id + BUILT_SUFFIX, batch) })),
    plugins: plugins.map((plugin, index) => add(`${index}.plugin.mjs`, plugin)),
  };
  const buildId = digestOf([...modules.batches, ...modules.plugins].map(({ digest }) => digest));
  const manifest: Manifest = { version: MANIFEST_VERSION, buildId, sumida: sumidaVersion(), ...modules };
  files.set(MANIFEST, `${JSON.stringify(manifest, undefined, 2)}\n`);

  onDisk("make the folder", folder, () => mkdirSync(folder, { recursive: true }));
  replaceAll(new Map([...files].map(([name, text]) => [join(folder, name), text])));
  for (const name of readdirSync(folder)) if (OWN_FILE.test(name) && !files.has(name)) rmSync(join(folder, name));
  return manifest;
}

/** Its entry in the manifest and its source map, with paths that start from the folder. */
function describe(
  folder: string,
  file: string,
  { portable, source }: SourceModule,
): { entry: BuiltModule; sourceMap: string } {
  const inputs: Record<string, string> = {};
  const sourceMap = withSources(portable.sourceMap, (fromRoot) => {
    const path = resolve("/", fromRoot);
    if (!path.includes(`${sep}node_modules${sep}`) && existsSync(path))
      inputs[relative(folder, path)] = digestOf(readFileSync(path, "utf8"));
    return relative(folder, path);
  });
  return { entry: { file, digest: digestOf(portable.code), source: relative(folder, source), inputs }, sourceMap };
}

/** No file is replaced until all have been written. */
function replaceAll(files: ReadonlyMap<string, string>): void {
  const draftOf = (path: string): string => `${path}.${process.pid}.new`;
  const folder = [...files.keys()].find(isFolder);
  if (folder) throw storageError("wrong-kind", `cannot write ${displayPath(folder)}: it is a folder`);
  try {
    for (const [path, text] of files) onDisk("write", path, () => writeFileSync(draftOf(path), text));
    for (const path of files.keys()) onDisk("write", path, () => renameSync(draftOf(path), path));
  } finally {
    for (const draft of [...files.keys()].map(draftOf).filter(existsSync)) rmSync(draft);
  }
}
