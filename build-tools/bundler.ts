import { existsSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type * as Esbuild from "esbuild";
import type { Bundle } from "../framework/runtime/application.js";
import { type Fault, RequestError } from "../framework/support/errors.js";
import { quote } from "../framework/support/wording.js";

const load = createRequire(import.meta.url);

/** The batch must share this process's copy of Sumida, whether or not its own folder has one installed. */
const runningSumida: Esbuild.Plugin = {
  name: "running-sumida",
  setup(bundler) {
    bundler.onResolve({ filter: /^sumida(\/testkit|\/build-tools)?$/ }, ({ path }) => ({
      path: pathToFileURL(load.resolve(path)).href,
      external: true,
    }));
  },
};

/** It writes nothing, and does not type-check. */
export async function bundleBatch(entry: string): Promise<Bundle> {
  if (!existsSync(entry) || !statSync(entry).isFile()) {
    const remedy = "Give the path of a module that default-exports a batch.";
    throw new RequestError([{ code: "unknown-batch", problem: `there is no file ${quote(entry)}`, remedy }]);
  }
  // Loaded only now, since workers and tests share this file's bundle and have no use for it.
  const { build } = load("esbuild") as typeof Esbuild;
  const entryUrl = JSON.stringify(pathToFileURL(entry).href);
  try {
    const { outputFiles } = await build({
      entryPoints: [resolve(entry)],
      write: false,
      bundle: true,
      platform: "node",
      format: "esm",
      target: `node${process.versions.node}`,
      // The source map's paths are relative to this file, which is never written.
      outfile: "/batch.js",
      sourcemap: "external",
      sourcesContent: false,
      define: {
        "import.meta.url": entryUrl,
        "import.meta.filename": JSON.stringify(resolve(entry)),
        "import.meta.dirname": JSON.stringify(dirname(resolve(entry))),
      },
      // Lets the CommonJS packages that a batch uses load Node's own modules from within an ES module.
      banner: {
        js: `import { createRequire as sumidaRequire } from "node:module"; const require = sumidaRequire(${entryUrl});`,
      },
      plugins: [runningSumida],
      logLevel: "silent",
    });
    const textOf = (path: string): string => outputFiles.find((file) => file.path === path)?.text ?? "";
    return { code: textOf("/batch.js"), sourceMap: textOf("/batch.js.map") };
  } catch (error) {
    const { errors } = error as Partial<Esbuild.BuildFailure>;
    throw errors ? new RequestError(errors.map(asFault)) : error;
  }
}

function asFault({ location, text }: Esbuild.Message): Fault {
  return { code: "build-failed", source: location ? `${location.file}:${location.line}` : undefined, problem: text };
}
