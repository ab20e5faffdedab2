import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type BuildFailure, build, type Message, type Plugin } from "esbuild";
import { type Fault, RequestError } from "../framework/support/errors.js";
import { quote } from "../framework/support/wording.js";

/** The batch must share this process's copy of Sumida, whether or not its own folder has one installed. */
const runningSumida: Plugin = {
  name: "running-sumida",
  setup(bundler) {
    bundler.onResolve({ filter: /^sumida(\/testkit)?$/ }, ({ path }) => ({
      path: import.meta.resolve(path),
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
    const { errors } = error as Partial<BuildFailure>;
    throw errors ? new RequestError(errors.map(asFault)) : error;
  }
  return pathToFileURL(outfile).href;
}

function asFault({ location, text }: Message): Fault {
  return { code: "build-failed", source: location ? `${location.file}:${location.line}` : undefined, problem: text };
}
