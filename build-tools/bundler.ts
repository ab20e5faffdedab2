import { existsSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type * as Esbuild from "esbuild";
import { type Fault, RequestError } from "../framework/support/errors.js";
import { quote } from "../framework/support/wording.js";

const load = createRequire(import.meta.url);

/** The batch must share this process's copy of Sumida, whether or not its own folder has one installed. */
const runningSumida: Esbuild.Plugin = {
  name: "running-sumida",
  setup(bundler) {
    bundler.onResolve({ filter: /^sumida(\/testkit)?$/ }, ({ path }) => ({
      path: pathToFileURL(load.resolve(path)).href,
      external: true,
    }));
  },
};

/** Lets the CommonJS packages that a batch uses load Node's own modules from within an ES module. */
const REQUIRE =
  'import { createRequire as sumidaRequire } from "node:module"; const require = sumidaRequire(import.meta.url);';

/** Bundles a batch module and all that it imports into `folder`, and gives the bundle's URL. It does not type-check. */
export async function bundleBatch(entry: string, folder: string): Promise<string> {
  if (!existsSync(entry) || !statSync(entry).isFile()) {
    const remedy = "Give the path of a module that default-exports a batch.";
    throw new RequestError([{ code: "unknown-batch", problem: `there is no file ${quote(entry)}`, remedy }]);
  }
  // Loaded only now, since workers and tests share this file's bundle and have no use for it.
  const { build } = load("esbuild") as typeof Esbuild;
  const outfile = join(folder, "batch.mjs");
  try {
    await build({
      entryPoints: [resolve(entry)],
      outfile,
      bundle: true,
      platform: "node",
      format: "esm",
      target: `node${process.versions.node}`,
      sourcemap: "inline",
      sourcesContent: false,
      banner: { js: REQUIRE },
      plugins: [runningSumida],
      logLevel: "silent",
    });
  } catch (error) {
    const { errors } = error as Partial<Esbuild.BuildFailure>;
    throw errors ? new RequestError(errors.map(asFault)) : error;
  }
  return pathToFileURL(outfile).href;
}

function asFault({ location, text }: Esbuild.Message): Fault {
  return { code: "build-failed", source: location ? `${location.file}:${location.line}` : undefined, problem: text };
}
