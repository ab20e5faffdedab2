import { existsSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { SumidaError } from "../../framework/support/errors.js";
import { execute } from "./command.js";
import { CACHE } from "./folders.js";

/** A program from outside the project, and its conda-forge package. */
export interface Program {
  readonly name: string;
  readonly binary: string;
  readonly package: string;
  readonly version: string;
  /** The environment variable that may name a copy to use instead. */
  readonly variable: string;
}

export const PROGRAMS = {
  duckdb: { name: "DuckDB", binary: "duckdb", package: "duckdb-cli", version: "1.5.1", variable: "DUCKDB" },
  time: { name: "GNU time", binary: "time", package: "time", version: "1.10", variable: "GNU_TIME" },
} satisfies Record<string, Program>;

const prefixOf = (program: Program): string => join(CACHE, `${program.package}-${program.version}`);
const binaryOf = (program: Program): string => join(prefixOf(program), "bin", program.binary);

/** The copy that the environment names, or else the one in the cache, if there is one. */
export function findProgram(program: Program): string | undefined {
  const named = process.env[program.variable];
  if (named) return named.includes("/") ? resolve(named) : named;
  return existsSync(binaryOf(program)) ? binaryOf(program) : undefined;
}

/** Installs it into the cache unless it can be found. */
export function obtainProgram(program: Program): string {
  const found = findProgram(program);
  if (found) return found;
  const prefix = prefixOf(program);
  const spec = `${program.package}=${program.version}`;
  console.error(`Installing ${spec} from conda-forge`);
  try {
    const args = ["create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "-c", "conda-forge", spec];
    execute({ program: "micromamba", args });
  } catch (error) {
    rmSync(prefix, { recursive: true, force: true });
    if (!(error instanceof SumidaError) || error.code !== "no-program") throw error;
    throw new SumidaError({
      code: "no-micromamba",
      problem: `${program.name} is installed with micromamba, which is not on the PATH`,
      remedy: `Install micromamba, or set ${program.variable} to the path of your own ${program.name}.`,
    });
  }
  return binaryOf(program);
}
