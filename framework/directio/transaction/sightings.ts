import { posix } from "node:path";
import { type Entry, failedAs } from "../../filesystems/filesystem.js";
import { foldersAbove } from "../../filesystems/paths.js";
import type { Store } from "../../filesystems/store.js";
import { mapAtOnce } from "../../support/at-once.js";
import { arrayFrom } from "../../support/collections.js";
import { OWN_PREFIX } from "../own-names.js";
import { type Glob, under } from "./glob.js";
import { type Manifest, parseOwnName, readRecord } from "./records.js";

/** The files that one transaction has in one folder. */
export interface Sighting {
  readonly id: string;
  readonly store: Store;
  readonly folder: string;
  readonly paths: readonly string[];
}

/** What they say. The globs are absolute, and are those of its markers in that folder. */
export interface Sighted {
  readonly manifest: Manifest;
  readonly sites: readonly number[];
  readonly writes: readonly Glob[];
  readonly removes: readonly Glob[];
}

/** The nearest first, and the root last. */
export const ancestorsOf = (path: string): string[] => (path === "/" ? [] : [...foldersAbove(path), "/"]);

/** A folder that may not be listed shows nothing: a batch often has no rights above its own. */
export async function sightingsIn(store: Store, folders: Iterable<string>): Promise<Sighting[]> {
  const entries = await mapAtOnce(folders, (folder) =>
    arrayFrom(store.fileSystem.list(folder, OWN_PREFIX)).catch((error: unknown): Entry[] => {
      if (failedAs(error, "permission-denied")) return [];
      throw error;
    }),
  );
  return sightingsOf(store, entries.flat());
}

export function sightingsOf(store: Store, entries: readonly Entry[]): Sighting[] {
  const sightings = new Map<string, Sighting>();
  for (const { path } of entries) {
    const id = parseOwnName(path)?.id;
    if (id === undefined) continue;
    const folder = posix.dirname(path);
    const key = posix.join(folder, id);
    sightings.set(key, { id, store, folder, paths: [...(sightings.get(key)?.paths ?? []), path] });
  }
  return [...sightings.values()];
}

export const recordsOf = ({ paths }: Sighting): string[] =>
  paths.filter((path) => !["work", "tmp"].includes(parseOwnName(path)?.kind as string));

/** Gives nothing if it has no record there, or no longer. */
export async function sight(sighting: Sighting): Promise<Sighted | undefined> {
  const records = recordsOf(sighting);
  const markers = records.filter((path) => parseOwnName(path)?.kind === "marker");
  // Markers first, since a decision can be large.
  for (const path of new Set([...markers, ...records])) {
    const manifest = await readRecord(sighting.store, path);
    if (!manifest) continue;
    const sites = markers.map((marker) => Number(parseOwnName(marker)?.label)).filter((site) => site in manifest.sites);
    const globs = (kind: "writes" | "removes"): Glob[] =>
      sites.flatMap((site) => manifest.sites[site][kind].map((glob) => under(sighting.folder, glob)));
    return { manifest, sites, writes: globs("writes"), removes: globs("removes") };
  }
  return undefined;
}
