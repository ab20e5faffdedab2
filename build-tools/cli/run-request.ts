import { resolve } from "node:path";
import { argumentsKey } from "../../framework/launcher/argument-values.js";
import type { Configuration } from "../../framework/launcher/configuration/keys.js";
import { readText } from "../../framework/launcher/configuration/text-file.js";
import { digestOf } from "../../framework/launcher/digest.js";
import type { Log } from "../../framework/launcher/logs/log.js";
import { type PreparedBatch, prepareBatch } from "../../framework/launcher/prepare.js";
import type { TableDigests } from "../../framework/launcher/records/record.js";
import type { LaunchRequest } from "../../framework/launcher/running/context.js";
import { checkSelection } from "../../framework/launcher/running/selection.js";
import { isSecret } from "../../framework/launcher/secrets.js";
import { type LaunchSettings, launchSettingsOf } from "../../framework/launcher/settings.js";
import { sketchJobflows } from "../../framework/launcher/sketch.js";
import { parseDefinitions } from "../../framework/launcher/yaess/definitions.js";
import { parseParameterTable, type Round } from "../../framework/launcher/yaess/parameter-table.js";
import { type Fault, RequestError } from "../../framework/support/errors.js";
import { quote } from "../../framework/support/wording.js";
import { configure } from "./configuration.js";
import type { RunOptions } from "./options.js";
import { type OpenBatch, openBatch } from "./prepare.js";

/** What YAESS's commands add to the options. */
export interface Extras extends Pick<LaunchRequest, "phase"> {
  /** It is what a failure prints, with `--resume` added. Without it, nothing of the kind is printed. */
  readonly commandLine?: readonly string[];
  /** For the configuration's variables. */
  readonly environment?: NodeJS.ProcessEnv;
  readonly executionId?: (batchId: string) => string;
}

export interface CheckedRequest {
  /** One for each round. */
  readonly batches: readonly PreparedBatch[];
  readonly request: LaunchRequest;
  readonly settings: LaunchSettings;
  readonly configuration: Configuration;
  readonly isDry: boolean;
}

/** Checks all that the command line asks for, and throws all that is wrong with it together, after what is `known`. It writes nothing. */
export async function checkRequest(
  name: string,
  options: RunOptions,
  extras: Extras,
  log: Log,
  known: readonly Fault[],
): Promise<CheckedRequest> {
  const { definitions, faults } = parseDefinitions(options.define ?? []);
  faults.unshift(...known);
  const { skipFlows, serializeFlows, dryRun, verifyApplication, profile = options.profile } = definitions;
  if (options.profile !== undefined && options.profile !== profile) {
    const problem = `--profile is ${quote(options.profile)}, but -D profile is ${quote(profile ?? "")}`;
    faults.push({ code: "bad-option", problem, remedy: "Give one of them." });
  }
  try {
    const configured = configure({ ...options, profile }, extras.environment);
    const open = await openBatch(name, configured, log, verifyApplication);
    const request: LaunchRequest = {
      flows: options.flow ?? [],
      skipFlows,
      serializeFlows,
      keepGoing: options.keepGoing ?? false,
      resume: options.resume ?? false,
      profile: profile ?? ((extras.environment ?? process.env).SUMIDA_PROFILE || undefined),
      executionId: extras.executionId?.(open.loaded.definition.id),
      phase: extras.phase,
    };
    const batches = await prepareRounds(open, roundsOf(options), request, faults);
    const { configuration } = configured;
    if (faults.length === 0) {
      const [settings, table] = [launchSettingsOf(configuration), tableDigestsOf(options, batches)];
      return { batches, request: { ...request, table }, settings, configuration, isDry: dryRun };
    }
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    faults.push(...error.faults);
  }
  throw new RequestError(faults);
}

function tableDigestsOf({ argument, parameterTable }: RunOptions, batches: PreparedBatch[]): TableDigests | undefined {
  if (parameterTable === undefined) return undefined;
  const shared = argument.filter(([name]) => !isSecret(batches[0].definition, name));
  return { place: digestOf([resolve(parameterTable), shared]), rounds: digestOf(batches.map(argumentsKey)) };
}

/** A round's value beats that of `-A`. */
function roundsOf({ argument, parameterTable: file }: RunOptions): Round[] {
  if (file === undefined) return [{ given: argument }];
  return parseParameterTable(readText(file, undefined, "parameter table"), file).map(({ given, place }) => ({
    given: [...argument.filter(([name]) => !given.some(([own]) => own === name)), ...given],
    place,
  }));
}

/** A fault that several rounds share is named once, at the first of them. */
async function prepareRounds(
  open: OpenBatch,
  rounds: readonly Round[],
  request: LaunchRequest,
  faults: Fault[],
): Promise<PreparedBatch[]> {
  const batches: PreparedBatch[] = [];
  const seen = new Set<string>();
  const byArguments = new Map<string, Round>();
  for (const round of rounds) {
    const found: Fault[] = [];
    try {
      const batch = await prepareBatch(open.loaded, round.given, open.sources);
      batches.push(batch);
      // It would do its work twice, and a resumption could not tell the two apart.
      const twin = byArguments.get(argumentsKey(batch));
      if (twin)
        found.push({ code: "repeated-round", problem: `this round repeats that of ${twin.place}, secrets aside` });
      else byArguments.set(argumentsKey(batch), round);
      const ids = batch.jobflows.map(({ graph }) => graph.id);
      found.push(...checkSelection(ids, request));
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      found.push(...error.faults, ...checkSelectionOnSketch(open, round, request));
    }
    const news = found.filter((fault) => !seen.has(JSON.stringify(fault)));
    for (const fault of news) seen.add(JSON.stringify(fault));
    faults.push(...news.map((fault) => ({ ...fault, source: fault.source ?? round.place })));
  }
  return batches;
}

function checkSelectionOnSketch({ loaded, sources }: OpenBatch, { given }: Round, request: LaunchRequest): Fault[] {
  if (request.flows.length + request.skipFlows.length === 0) return [];
  try {
    const texts = given.filter(([name]) => !loaded.definition.args[name]?.reading?.isFile);
    const ids = sketchJobflows(loaded.definition, texts, sources).map(({ id }) => id);
    return checkSelection(ids, request);
  } catch (error) {
    if (error instanceof RequestError) return [];
    throw error;
  }
}
