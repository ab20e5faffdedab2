import { posix } from "node:path";
import { SumidaError } from "../support/errors.js";
import { displayPath } from "../support/source-site.js";
import { quote } from "../support/wording.js";
import type { StagedOutput } from "./staged-output.js";

/** The files that a commit will publish, and the folders that they need. No two may be in one place, even by links. */
export class Claims {
  /** From paths to places. A place is the identity of the nearest folder that exists, and the names below it. */
  private readonly folders = new Map<string, string>();
  private readonly files = new Set<string>();
  private readonly byPlace = new Map<string, { readonly owner: StagedOutput; readonly isFile: boolean }>();

  has(path: string): boolean {
    return this.files.has(path) || this.folders.has(path);
  }

  async add(owner: StagedOutput, file: string): Promise<void> {
    await this.claim(owner, file, true);
    this.files.add(file);
  }

  private async claim(owner: StagedOutput, path: string, isFile: boolean): Promise<string> {
    const parent = posix.dirname(path);
    const above = parent === path ? "" : (this.folders.get(parent) ?? (await this.claim(owner, parent, false)));
    const existing = isFile ? undefined : await owner.fileSystem.stat(path);
    const place = existing?.identity ?? `${above}/${posix.basename(path)}`;
    const earlier = this.byPlace.get(place);
    if (earlier && (isFile || earlier.isFile)) throw overlap(path, earlier.owner, owner, isFile && earlier.isFile);
    this.byPlace.set(place, { owner, isFile });
    if (!isFile) this.folders.set(path, place);
    return place;
  }
}

function overlap(path: string, first: StagedOutput, second: StagedOutput, areFiles: boolean): SumidaError {
  const [one, other] = [quote(first.output.name), quote(second.output.name)];
  const subject = first === second ? `the output ${one} needs` : `the outputs ${one} and ${other} need`;
  return new SumidaError({
    code: "outputs-overlap",
    problem: `${subject} ${displayPath(path)} ${areFiles ? "for two files" : "both as a file and as a folder"}`,
    remedy: "Give each file a path of its own.",
  });
}
