import { posix } from "node:path";
import type { Entry, FileSystem } from "../filesystems/filesystem.js";
import { compareText } from "../model/value-types.js";
import type { Segment } from "./input-pattern.js";
import { isWorkFolderName } from "./paths.js";

/**
 * The files and folders under `base` that match, each once, by name. Only folders that could match are listed.
 * `**` enters no linked folder, and without `entersLinks` no other wildcard does.
 */
export async function find(
  fileSystem: FileSystem,
  base: string,
  alternatives: readonly Segment[][],
  { entersLinks = true } = {},
): Promise<Entry[]> {
  const found = new Map<string, Entry>();

  async function* entriesFor(folder: string, segment: Segment): AsyncGenerator<Entry> {
    if (segment.kind === "name") {
      const entry = await fileSystem.stat(posix.join(folder, segment.name));
      if (entry) yield entry;
      return;
    }
    for await (const entry of fileSystem.list(folder)) {
      const name = posix.basename(entry.path);
      if (!isWorkFolderName(name) && (segment.kind === "anyDepth" || segment.matches(name))) yield entry;
    }
  }

  async function walk(folder: string, segments: readonly Segment[]): Promise<void> {
    const [segment, ...rest] = segments;
    const isDeep = segment.kind === "anyDepth";
    if (isDeep && rest.length > 0) await walk(folder, rest);
    for await (const entry of entriesFor(folder, segment)) {
      if (rest.length === 0) found.set(entry.path, entry);
      const mayEnter = !entry.isLink || segment.kind === "name" || (entersLinks && !isDeep);
      if (entry.kind !== "folder" || !mayEnter) continue;
      if (isDeep || rest.length > 0) await walk(entry.path, isDeep ? segments : rest);
    }
  }

  for (const segments of alternatives) await walk(base, segments);
  return [...found.values()].sort((a, b) => compareText(a.path, b.path));
}
