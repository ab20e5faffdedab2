import { existsSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { loadBatch } from "../../runtime/application.js";
import type { Bundle } from "../../support/bundle.js";
import { RequestError } from "../../support/errors.js";
import { displayPath } from "../../support/source-site.js";
import { quote } from "../../support/wording.js";
import { digestOf } from "../digest.js";
import type { LoadedBatch } from "../prepare.js";
import { sumidaVersion } from "../version.js";
import { link, RUNTIME, withSources } from "./link.js";
import { BUILT_SUFFIX, type BuiltModule, isManifest, MANIFEST, type Manifest } from "./manifest.js";

const REBUILD = "Build the project again.";
const COPY_AGAIN = "Copy the whole folder again, or build the project again.";

/** A folder of built batches, which run with no bundler. */
export class Build {
  private constructor(
    readonly folder: string,
    readonly manifest: Manifest,
  ) {}

  /** It gives nothing for a folder that has no manifest. */
  static at(folder: string): Build | undefined {
    const path = join(folder, MANIFEST);
    if (!existsSync(path)) return undefined;
    const manifest = attempt(path, (text): unknown => JSON.parse(text));
    if (isManifest(manifest)) return new Build(resolve(folder), manifest);
    throw badBuild(`${displayPath(path)} is not a manifest that Sumida ${sumidaVersion()} can read`);
  }

  /** The absolute paths of the modules that its batches were built from. */
  get sources(): string[] {
    return this.manifest.batches.map(({ source }) => resolve(this.folder, source));
  }

  verifyRuntime(): void {
    const [built, running] = [this.manifest.sumida, sumidaVersion()];
    if (built === running) return;
    const problem = `${displayPath(this.folder)} was built with Sumida ${quote(built)}, but this is Sumida ${quote(running)}`;
    throw badBuild(problem, "Build the project again, or install that version.");
  }

  async load(module: BuiltModule): Promise<LoadedBatch> {
    const bundle = this.bundleOf(module);
    return { definition: await loadBatch(bundle), bundle, buildId: module.digest };
  }

  get plugins(): Bundle[] {
    return this.manifest.plugins.map((module) => this.bundleOf(module));
  }

  /** By the absolute path of its source or, where that is not at hand and the folder has moved, by its file name. */
  plugin(source: string): Bundle | undefined {
    const { plugins } = this.manifest;
    const namesakes = existsSync(source) ? [] : plugins.filter((one) => basename(one.source) === basename(source));
    const module =
      namesakes.length === 1 ? namesakes[0] : plugins.find((one) => resolve(this.folder, one.source) === source);
    return module && this.bundleOf(module);
  }

  /** The author's files that are at hand, and are no longer what the module was built from. */
  changedInputs({ inputs }: BuiltModule): string[] {
    return Object.entries(inputs).flatMap(([input, digest]) => {
      const path = resolve(this.folder, input);
      return existsSync(path) && attempt(path, digestOf) !== digest ? [displayPath(path)] : [];
    });
  }

  private bundleOf({ file, digest, source }: BuiltModule): Bundle {
    const path = join(this.folder, file);
    const code = attempt(path, (text) => text);
    if (digestOf(code) !== digest) {
      throw badBuild(`${displayPath(path)} is not the file that its manifest lists`, COPY_AGAIN);
    }
    const sourceMap = attempt(`${path}.map`, (text) => withSources(text, (input) => resolve(this.folder, input)));
    return link({ code, sourceMap }, resolve(this.folder, source));
  }
}

/** For a file that no manifest lists. */
export function refuseIfBuilt(path: string): void {
  if (!path.endsWith(BUILT_SUFFIX) || !existsSync(path)) return;
  if (!attempt(path, (code) => code.includes(`"${RUNTIME}`))) return;
  throw badBuild(`${displayPath(path)} is a built batch, but no ${MANIFEST} beside it lists it`, COPY_AGAIN);
}

function attempt<T>(path: string, parse: (text: string) => T): T {
  try {
    return parse(readFileSync(path, "utf8"));
  } catch (error) {
    const { code = "it is damaged" } = error as NodeJS.ErrnoException;
    throw badBuild(`cannot read ${displayPath(path)}: ${code === "ENOENT" ? "there is no such file" : code}`);
  }
}

const badBuild = (problem: string, remedy = REBUILD): RequestError =>
  new RequestError([{ code: "bad-build", problem, remedy }]);
