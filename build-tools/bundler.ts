import { createRequire } from "node:module";
import { resolve } from "node:path";
import type * as Esbuild from "esbuild";
import { link, MODULE, RUNTIME } from "../framework/launcher/built/link.js";
import type { Bundle } from "../framework/support/bundle.js";
import { type Fault, RequestError } from "../framework/support/errors.js";
import { isFile } from "../framework/support/file-kinds.js";
import { quote } from "../framework/support/wording.js";

const load = createRequire(import.meta.url);

/** Sumida is left out, since the batch must share the copy of whichever process runs it. */
const runningSumida: Esbuild.Plugin = {
  name: "running-sumida",
  setup(bundler) {
    bundler.onResolve({ filter: /^sumida(\/testkit|\/build-tools)?$/ }, ({ path }) => ({
      path: RUNTIME + path,
      external: true,
    }));
  },
};

/** It writes nothing, and does not type-check. */
export const bundleBatch = async (entry: string): Promise<Bundle> => link(await bundlePortable(entry), resolve(entry));

/** A bundle that is tied neither to a copy of Sumida nor to the place of its source, until it is linked. */
export async function bundlePortable(entry: string): Promise<Bundle> {
  if (!isFile(entry)) {
    const remedy = "Give the path of a module that default-exports a batch.";
    throw new RequestError([{ code: "unknown-batch", problem: `there is no file ${quote(entry)}`, remedy }]);
  }
  // Loaded only now, since workers and tests share this file's bundle and have no use for it.
  const { build } = load("esbuild") as typeof Esbuild;
  try {
    const { outputFiles } = await build({
      entryPoints: [resolve(entry)],
      write: false,
      bundle: true,
      platform: "node",
      format: "esm",
      target: "node20",
      // The source map's paths are relative to this file, which is never written.
      outfile: "/batch.js",
      sourcemap: "external",
      sourcesContent: false,
      define: {
        "import.meta.url": `${MODULE}.url`,
        "import.meta.filename": `${MODULE}.filename`,
        "import.meta.dirname": `${MODULE}.dirname`,
      },
      // Lets the CommonJS packages that a batch uses load Node's own modules from within an ES module.
      banner: {
        js: `import { createRequire as sumidaRequire } from "node:module"; const require = sumidaRequire(${MODULE}.url);`,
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
