// Builds dist/ from nothing, so that no output of a deleted file is left to run.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

if (!existsSync("node_modules/typescript")) {
  console.error("error: the tools that build Sumida are not installed. Run npm install --include=dev first.");
  process.exit(1);
}
const { buildSync } = await import("esbuild");
const { buildExecutor } = await import("./build-executor.js");
const { buildKernels } = await import("./build-kernels.js");

const BUNDLE = "dist/bundle";
/** Small libraries that every run needs. The others stay in node_modules, and load on first use. */
const BUNDLED = ["commander", "fast-string-width", "fastest-levenshtein", "jsonc-parser", "p-limit"];
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

rmSync("dist", { recursive: true, force: true });

await buildKernels();

// File by file: the declarations, and the tests with the modules that they import.
const tsc = spawnSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.build.json"], {
  stdio: "inherit",
});
if (tsc.status !== 0) process.exit(1);

// What users run is one CommonJS file. Every thread loads it several times as fast as a tree of modules, and V8 can
// treat its functions and tables as constants, which it never does with imports.
const options = {
  bundle: true,
  platform: "node",
  format: "cjs",
  target: "node20",
  mainFields: ["module", "main"],
  metafile: true,
  minifySyntax: true,
  define: { "import.meta.url": "bundleUrl" },
  banner: { js: '"use strict"; const bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
};
const all = buildSync({
  ...options,
  entryPoints: ["build-tools/bundle.ts"],
  outfile: `${BUNDLE}/all.cjs`,
  external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
  sourcemap: true,
});
const executor = await buildExecutor(BUNDLE, options);

const libraries = new Set(
  Object.keys({ ...all.metafile.inputs, ...executor.metafile.inputs }).flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  ),
);
const licenses = [...libraries].map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[sc]e/i.test(name));
  const { name, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return `${name}\n\n${file ? readFileSync(join(folder, file), "utf8") : `License: ${license}`}`;
});
writeFileSync(`${BUNDLE}/LICENSES.txt`, licenses.join("\n\n"));

// The commands and the workers load it through a cache of compiled code. Such code cannot call import(), so a file of
// one line does that for it.
buildSync({ ...options, entryPoints: ["build-tools/start.ts"], outfile: `${BUNDLE}/start.cjs` });
const code = readFileSync(`${BUNDLE}/all.cjs`, "utf8");
writeFileSync(`${BUNDLE}/all.cjs`, code.replaceAll(/\bimport\(/g, 'require("./import.cjs").import('));
writeFileSync(`${BUNDLE}/import.cjs`, "exports.import = (name) => import(name);\n");

const bundle = createRequire(import.meta.url)("#bundle");
for (const [file, entry] of Object.entries({ sumida: "sumida", testkit: "testkit", "build-tools": "buildTools" })) {
  const names = Object.keys(bundle[entry]).join(", ");
  const source = `import { createRequire } from "node:module";
export const { ${names} } = createRequire(import.meta.url)("#bundle").${entry};
`;
  writeFileSync(`${BUNDLE}/${file}.js`, source);
}
// While it waits for its first task, a worker imports what every batch will.
writeFileSync(`${BUNDLE}/worker.cjs`, 'require("./start.cjs").serveTasks();\nimport("./sumida.js");\n');

// What `sumida init` and `sumida new` write. As one file of text, no tool takes it for the package's own code or tests.
const textsIn = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true })
      .filter((path) => statSync(join(folder, path)).isFile())
      .map((path) => [path, readFileSync(join(folder, path), "utf8")]),
  );
const templates = ["plugins", "project"].map((name) => [name, textsIn(join("build-tools/scaffolding", name))]);
writeFileSync(`${BUNDLE}/templates.json`, JSON.stringify(Object.fromEntries(templates)));
