import { posix } from "node:path";
import type { Entry } from "../../filesystems/filesystem.js";
import { type Store, showPath } from "../../filesystems/store.js";
import { SumidaError } from "../../support/errors.js";

/** Something that puts files under one base: an output, or an input's archive. */
export interface Writer {
  /** Such as `the output "sales"`. */
  readonly label: string;
  readonly store: Store;
  readonly base: string;
  /** Those on the way to its files that exist, by path. The base is one. */
  readonly folders: ReadonlyMap<string, Entry>;
}

/**
 * The files that a commit will publish, and the folders that they need. No two may be in one place, even by way of links
 * or two data sources. A place is the identity of the nearest folder that exists, and the names below it.
 */
export class Targets {
  private readonly byPlace = new Map<string, { readonly writer: Writer; readonly isFile: boolean }>();

  has(writer: Writer, path: string): boolean {
    return this.byPlace.has(placeOf(writer, path));
  }

  add(writer: Writer, file: string): void {
    for (let path = file; path !== writer.base; path = posix.dirname(path)) {
      const [place, isFile] = [placeOf(writer, path), path === file];
      const earlier = this.byPlace.get(place);
      if (earlier && (isFile || earlier.isFile)) throw overlap(path, earlier.writer, writer, isFile && earlier.isFile);
      if (earlier) return;
      this.byPlace.set(place, { writer, isFile });
    }
  }
}

function placeOf(writer: Writer, path: string): string {
  const existing = writer.folders.get(path);
  return existing ? existing.identity : `${placeOf(writer, posix.dirname(path))}/${posix.basename(path)}`;
}

function overlap(path: string, first: Writer, second: Writer, areFiles: boolean): SumidaError {
  const subject = first === second ? `${first.label} needs` : `${first.label} and ${second.label} need`;
  return new SumidaError({
    code: "outputs-overlap",
    problem: `${subject} ${showPath(second.store.address, path)} ${areFiles ? "for two files" : "both as a file and as a folder"}`,
    remedy: "Give each file a path of its own.",
  });
}
