import { availableParallelism, totalmem } from "node:os";
import { type Command, InvalidArgumentError, Option } from "commander";
import { DEFAULT_SETTINGS, type RunSettings } from "../../framework/engines/engine.js";
import type { Resources } from "../../framework/engines/local/thread-engine.js";
import { aRunZone } from "../../framework/formats/run-zone.js";
import type { GivenArguments } from "../../framework/launcher/arguments.js";
import type { EngineRequest } from "../../framework/launcher/engines.js";
import { LOG_FORMS, type LogForm } from "../../framework/launcher/logs/forms.js";
import { ENGINES } from "../../framework/launcher/settings.js";
import { MiB } from "../../framework/support/bytes.js";
import { type Fault, RequestError } from "../../framework/support/errors.js";
import { parseSize } from "../../framework/support/sizes.js";
import { quote } from "../../framework/support/wording.js";
import { type ConfigurationOptions, withConfiguration } from "./configuration.js";

const MAX_WORKERS = 1024;
const MEMORY_PER_WORKER = 256 * MiB;

export interface BatchOptions extends ConfigurationOptions {
  readonly argument: GivenArguments;
  readonly broadcastLimit?: string;
}

export interface RunOptions extends BatchOptions, EngineRequest {
  readonly define?: readonly string[];
  readonly flow?: readonly string[];
  readonly keepGoing?: boolean;
  readonly resume?: boolean;
  readonly parameterTable?: string;
  readonly json?: boolean;
  readonly logFormat: LogForm;
  readonly workers?: string;
  readonly timeZone?: string;
}

export const argumentOption = (): Option =>
  new Option("-A, --argument <name=value>", "a batch argument; repeat it for each")
    .default([], "none")
    .argParser(withPair);

export function withPair(pair: string, earlier: GivenArguments = []): GivenArguments {
  const equals = pair.indexOf("=");
  if (equals < 1) throw new InvalidArgumentError("Write it as name=value.");
  return [...earlier, [pair.slice(0, equals), pair.slice(equals + 1)]];
}

const withAnother = (word: string, earlier: readonly string[] = []): string[] => [...earlier, word];

export const BATCH = "the id of a batch of this project, or the path of a module that default-exports one";

/** Adds the options of every command that runs a batch. */
export const withRunOptions = (command: Command, logForm: LogForm): Command =>
  withConfiguration(command.addOption(argumentOption()))
    .option(
      "-D, --define <name[=value]>",
      "skipFlows=a,b, serializeFlows, dryRun, profile=p or verifyApplication=false",
      withAnother,
    )
    .option("--workers <n>", "worker threads (default: the cores)")
    .option("--memory <size>", "for the engine's buffers, over all workers (default: 256m for each)")
    .addOption(new Option("--engine <name>", "what runs the tasks (default: local)").choices(ENGINES))
    .option("--master <url>", "Spark's master, such as spark://host:7077 or local[2]")
    .option("--time-zone <zone>", "the zone of the run's datetimes, such as Asia/Tokyo (default: this machine's)")
    .addOption(broadcastLimitOption())
    .addOption(new Option("--log-format <form>", "of standard error").choices(Object.keys(LOG_FORMS)).default(logForm));

/** Adds the options of the commands that run a whole batch. */
export const withWholeBatchOptions = (command: Command): Command =>
  command
    .option("--flow <id>", "run only this jobflow; repeat it for each", withAnother)
    .option("--keep-going", "after a failure, finish whatever does not depend on it")
    .option("--resume", "continue the latest run with these arguments, passing over what it committed")
    .option("--parameter-table <file>", "run once for each set of arguments in this file");

export const broadcastLimitOption = (): Option =>
  new Option("--broadcast-limit <size>", "the largest master that is broadcast instead of shuffled (default: 16m)");

export function settingsOf({ broadcastLimit }: Pick<BatchOptions, "broadcastLimit">): RunSettings {
  if (broadcastLimit === undefined) return DEFAULT_SETTINGS;
  return { ...DEFAULT_SETTINGS, broadcastLimit: sizeOf("--broadcast-limit", broadcastLimit, "0") };
}

/** An option that is wrong gives a fault and its default, so that the rest of the request can be checked too. */
export function engineOptionsOf(options: RunOptions): {
  resources: Resources;
  runSettings: RunSettings;
  faults: Fault[];
} {
  const faults: Fault[] = [];
  function read<T>(name: "workers" | "memory" | "broadcastLimit" | "timeZone", parse: (text?: string) => T): T {
    try {
      return parse(options[name]);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      faults.push(...error.faults);
      return parse();
    }
  }
  const workers = read("workers", workersOf);
  const resources = { workers, memory: read("memory", (memory) => memoryOf(memory, workers)) };
  const settings = read("broadcastLimit", (broadcastLimit) => settingsOf({ broadcastLimit }));
  return { resources, runSettings: { ...settings, timeZone: read("timeZone", timeZoneOf) }, faults };
}

/** Threads share their process's zone, and naming it takes 30 ms, so that is left to whoever first needs it. */
function timeZoneOf(timeZone?: string): string {
  if (timeZone === undefined) return "local";
  const expected = aRunZone(timeZone);
  if (expected) throw badOption("--time-zone", timeZone, expected);
  return timeZone;
}

function workersOf(text?: string): number {
  const workers = Number(text ?? availableParallelism());
  if (Number.isInteger(workers) && workers >= 1 && workers <= MAX_WORKERS) return workers;
  throw badOption("--workers", text ?? "", `a whole number from 1 to ${MAX_WORKERS}`);
}

function memoryOf(text: string | undefined, workers: number): number {
  if (text !== undefined) return sizeOf("--memory", text, "1m");
  const available = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.min(workers * MEMORY_PER_WORKER, available / 4);
}

function sizeOf(option: string, text: string, least: string): number {
  const size = parseSize(text);
  if (size >= parseSize(least)) return size;
  throw badOption(option, text, `a size such as 128m or 2g, and at least ${least}`);
}

const badOption = (option: string, text: string, expected: string): RequestError =>
  new RequestError([{ code: "bad-option", problem: `${option} is ${quote(text)}, but must be ${expected}` }]);
