import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { type Fault, RequestError } from "../../framework/support/errors.js";
import { displayPath } from "../../framework/support/source-site.js";

/** For a project with no `tsconfig.json`: strict, and finding modules as the bundler does. */
const USUAL_OPTIONS = "--strict --target es2023 --module preserve --allowImportingTsExtensions --skipLibCheck".split(
  " ",
);
const DIAGNOSTIC = /^(?:(.+?)\((\d+),(\d+)\): )?error (TS\d+): (.*)((?:\n {2}.*)*)/gm;
const MOST_ERRORS = 100;

/** Has the project's own TypeScript check it, and throws what it finds. `modules` must be among what it checks. */
export function typeCheck(modules: readonly string[]): void {
  const typed = modules.filter((path) => /\.[cm]?tsx?$/.test(path) && existsSync(path));
  if (typed.length === 0 && !existsSync("tsconfig.json")) return;
  const settings = nearest("tsconfig.json", process.cwd());
  const types = nearest("node_modules/@types/node", process.cwd()) ? ["--types", "node"] : [];
  const output = runCompiler(settings ? ["--project", settings] : [...USUAL_OPTIONS, ...types, ...typed]);
  const faults = [...output.matchAll(DIAGNOSTIC)].map(asFault);
  if (faults.length > MOST_ERRORS) {
    const problem = `there are ${faults.length - MOST_ERRORS} more type errors`;
    faults.splice(MOST_ERRORS, Infinity, { code: "too-many-errors", problem });
  }
  if (faults.length === 0 && settings) faults.push(...leftOut(typed, output, settings));
  if (faults.length > 0) throw new RequestError(faults);
}

function nearest(name: string, folder: string): string | undefined {
  if (existsSync(join(folder, name))) return join(folder, name);
  return dirname(folder) === folder ? undefined : nearest(name, dirname(folder));
}

/** It gives the errors, and then the path of each file that was checked. */
function runCompiler(args: readonly string[]): string {
  const { status, signal, error, stdout, stderr } = process
    .getBuiltinModule("node:child_process")
    .spawnSync(process.execPath, [findCompiler(), ...args, "--noEmit", "--pretty", "false", "--listFiles"], {
      encoding: "utf8",
      maxBuffer: Infinity,
    });
  if (status === 0 || stdout?.match(DIAGNOSTIC)) return stdout;
  const problem = `the type checker failed with ${error?.message ?? signal ?? `status ${status}`}`;
  const details = `${stderr ?? ""}`.split("\n").filter((line) => /\S/.test(line) && !/^\s+at /.test(line));
  throw new RequestError([{ code: "no-type-checker", problem, details }]);
}

/** The project's, or else the one beside Sumida. */
function findCompiler(): string {
  for (const from of [resolve("package.json"), import.meta.url]) {
    try {
      return join(dirname(createRequire(from).resolve("typescript/package.json")), "bin/tsc");
    } catch {
      // It is not installed there.
    }
  }
  const remedy = "Run: npm install --save-dev typescript @types/node";
  throw new RequestError([{ code: "no-type-checker", problem: "the project has no TypeScript to check it", remedy }]);
}

const asFault = ([, file, line, column, code, problem, more]: RegExpMatchArray): Fault => ({
  code: "type-error",
  source: file && `${file}:${line}:${column}`,
  problem: `${code}: ${problem}`,
  remedy: /^Cannot find (module 'sumida|type definition file)/.test(problem) ? "Has npm install been run?" : undefined,
  details: more.split("\n  ").slice(1),
});

function leftOut(modules: readonly string[], output: string, settings: string): Fault[] {
  const checked = new Set(output.split(/\r?\n/).flatMap((path) => (existsSync(path) ? realpathSync(path) : [])));
  return modules
    .filter((path) => !checked.has(realpathSync(path)))
    .map((path) => ({
      code: "not-type-checked",
      source: displayPath(path),
      problem: `${displayPath(settings)} leaves it out, so its types were not checked`,
      remedy: 'Add it to "include" there.',
    }));
}
