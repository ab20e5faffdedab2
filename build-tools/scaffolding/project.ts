import { createRequire } from "node:module";
import { basename, dirname, resolve } from "node:path";
import { originOf } from "./origin.js";
import { type Files, templatesOf } from "./templates.js";

interface OwnManifest {
  readonly engines: object;
  readonly devDependencies: Record<string, string>;
}

/** A new project has the versions of these that Sumida is tested with. */
const TOOLS = ["@types/node", "tsx", "typescript"];

/** Neither `sumida run` nor tsx checks types, and a misspelt property can give a wrong result with no error. */
const SCRIPTS = {
  start: "tsc && sumida run batches/daily-sales.ts -A day=2024-04-01",
  // Node 20 runs no TypeScript by itself, and its test runner takes no patterns.
  test: "tsc && node --import tsx/esm --enable-source-maps --test --test-reporter=spec $(find batches src -name '*.test.ts')",
  build: "sumida build",
};

const TSCONFIG = {
  compilerOptions: {
    strict: true,
    target: "es2023",
    module: "nodenext",
    types: ["node"],
    skipLibCheck: true,
    noEmit: true,
  },
  exclude: ["built", "node_modules"],
};

const IGNORED = ["node_modules/", ".sumida/", "/built/", "/out/"];

/** All the files of a new project in `folder`. */
export function projectFiles(folder: string): Files {
  const load = createRequire(import.meta.url);
  const own = load.resolve("sumida/package.json");
  const { engines, devDependencies } = load(own) as OwnManifest;
  const manifest = {
    name: packageNameFor(folder),
    private: true,
    type: "module",
    engines,
    scripts: SCRIPTS,
    dependencies: { sumida: originOf(dirname(own)) },
    devDependencies: Object.fromEntries(TOOLS.map((tool) => [tool, devDependencies[tool]])),
  };
  return {
    ...templatesOf("project"),
    "package.json": asJson(manifest),
    "tsconfig.json": asJson(TSCONFIG),
    ".gitignore": `${IGNORED.join("\n")}\n`,
  };
}

/** A project named `sumida` would import itself. */
function packageNameFor(folder: string): string {
  const words = basename(resolve(folder))
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const name = words?.join("-").slice(0, 100);
  return name === undefined || name === "sumida" ? "sumida-project" : name;
}

const asJson = (value: object): string => `${JSON.stringify(value, undefined, 2)}\n`;
