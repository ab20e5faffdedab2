import type { DataSources } from "../directio/data-sources.js";
import { openSource } from "../directio/inputs.js";
import type { Declaration } from "../dsl/arg.js";
import type { BatchDefinition } from "../dsl/batch.js";
import type { Application } from "../runtime/application.js";
import { ByteWriter, MiB } from "../support/bytes.js";
import { repeated } from "../support/collections.js";
import { type Fault, RequestError, SumidaError } from "../support/errors.js";
import { formatSize, quote, suggest } from "../support/wording.js";
import { HIDDEN, isSecret } from "./secrets.js";

const MAX_FILE_ARGUMENT = 16 * MiB;

export type GivenArguments = readonly (readonly [name: string, text: string])[];

/** Checks the arguments against the batch's declarations, all problems together, and reads the files that they name. */
export async function resolveArguments(
  batch: BatchDefinition,
  given: GivenArguments,
  sources: DataSources,
  { allowsMissing = false, readsDefaults = true } = {},
): Promise<Application["args"]> {
  const declared = new Map(Object.entries(batch.args));
  const names = given.map(([name]) => name);
  const faults: Fault[] = repeated(names).map((name) => ({
    code: "repeated-argument",
    problem: `the argument ${quote(name)} is given more than once`,
  }));
  const texts: [string, string][] = [];
  for (const [name, text] of [...given, ...(readsDefaults ? defaultFiles(declared, names) : [])]) {
    try {
      texts.push([name, await textOf(name, text, batch, sources)]);
    } catch (error) {
      if (!(error instanceof SumidaError)) throw error;
      const { code, problem } = error.fault;
      // An error of the path or the store does not know whose file it was.
      const isNamed = code === "bad-argument" || code === "unknown-argument";
      faults.push({ ...error.fault, problem: isNamed ? problem : `the argument ${quote(name)}: ${problem}` });
    }
  }
  for (const [name, { reading, whenAbsent }] of declared) {
    if (allowsMissing || whenAbsent || names.includes(name)) continue;
    const problem = `the argument ${describe(name, reading)} is missing`;
    faults.push({ code: "missing-argument", problem, remedy: `Give it as -A ${name}=<${reading.expected}>.` });
  }
  if (faults.length > 0) throw new RequestError(faults);
  return Object.fromEntries(texts);
}

/** A file argument's default is a path, which is read like one that is given. */
function defaultFiles(declared: ReadonlyMap<string, Declaration<unknown>>, given: readonly string[]): GivenArguments {
  return [...declared].flatMap(([name, { reading, whenAbsent }]) =>
    reading.isFile && typeof whenAbsent?.value === "string" && !given.includes(name)
      ? [[name, whenAbsent.value] as const]
      : [],
  );
}

const describe = (name: string, { help }: Declaration<unknown>["reading"]): string =>
  help ? `${quote(name)} (${help})` : quote(name);

async function textOf(name: string, text: string, batch: BatchDefinition, sources: DataSources): Promise<string> {
  if (!Object.hasOwn(batch.args, name)) {
    const remedy = suggest(name, Object.keys(batch.args));
    // In `password:c2VjcmV0==`, the name has swallowed a secret.
    const problem = `the batch has no argument ${quote(name.replace(/(?<=[:\s]).+/s, "..."))}`;
    throw new SumidaError({ code: "unknown-argument", problem, remedy });
  }
  const { reading } = batch.args[name];
  const refuse = (reason: string): never => {
    throw new SumidaError({
      code: "bad-argument",
      problem: `the argument ${describe(name, reading)} is ${isSecret(batch, name) ? HIDDEN : quote(text)}, ${reason}`,
    });
  };
  if (reading.isFile) return readTextFile(text, sources, refuse);
  return reading.parse(text) === undefined ? refuse(`but must be ${reading.expected}`) : text;
}

async function readTextFile(given: string, sources: DataSources, refuse: (reason: string) => never): Promise<string> {
  const { store: address, path } = sources.resolve(given);
  const store = sources.open(address);
  const file = await store.fileSystem.stat(path);
  if (!file) refuse("but there is no such file");
  if (file.kind !== "file") refuse("which is not a regular file");
  if (file.size > MAX_FILE_ARGUMENT)
    refuse(`which is over the limit of ${formatSize(MAX_FILE_ARGUMENT)}. Read it as an input`);
  const bytes = new ByteWriter();
  for await (const chunk of openSource(store, file).read(0, file.size)) bytes.append(chunk);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes.contents());
  } catch {
    return refuse("which is not UTF-8 text");
  }
}
