// YAESS's commands, with its flags and its contract: exit status 0 or 1, a banner, and a verdict on the last line.
import { Argument, type Command, InvalidArgumentError } from "commander";
import type { GivenArguments } from "../../framework/launcher/arguments.js";
import { EXIT } from "../../framework/launcher/exit-status.js";
import { PHASES, type Phase } from "../../framework/launcher/phases/phases.js";
import { sumidaVersion } from "../../framework/launcher/version.js";
import { derivedExecutionId } from "../../framework/launcher/yaess/execution-id.js";
import { structureOf } from "../../framework/launcher/yaess/structure.js";
import { oneLine } from "../../framework/support/wording.js";
import { CommandLine } from "./command-line.js";
import { configure, withConfiguration } from "./configuration.js";
import { sketch } from "./list.js";
import {
  argumentOption,
  BATCH,
  type BatchOptions,
  type RunOptions,
  withPair,
  withRunOptions,
  withWholeBatchOptions,
} from "./options.js";
import { openBatch } from "./prepare.js";
import { asProcess, statusOf } from "./process.js";
import { run } from "./run.js";
import type { Extras } from "./run-request.js";

const GENERATE = "<generate>";

interface YaessOptions extends RunOptions {
  readonly variable?: GivenArguments;
}

type Name = "batch" | "flow" | "phase" | "explain" | "execution-id";

/** Runs `yaess-<name>` as the whole work of this process, and gives its exit status. */
export function yaess(name: Name, args: readonly string[]): Promise<number> {
  const command = new CommandLine(`yaess-${name}`).exitOverride();
  DEFINITIONS[name](command, args);
  const hasVerdict = name !== "explain" && name !== "execution-id" && !args.includes("--help") && !args.includes("-h");
  const finish = (isDone: boolean): void => {
    if (hasVerdict) console.log(`Finished: ${isDone ? "SUCCESS" : "FAILURE"}`);
  };
  const work = async (): Promise<number> => {
    if (hasVerdict) console.log(`Starting YAESS\n   Sumida: ${sumidaVersion()}`);
    const words = args.map((word) => (word === "-X-parameter-table" ? "--parameter-table" : word));
    const isDone = (await statusOf(command, words)) === EXIT.done;
    finish(isDone);
    return isDone ? EXIT.done : EXIT.failed;
  };
  return asProcess(work, { runsBatch: hasVerdict, onEarlyExit: () => finish(false) });
}

const DEFINITIONS: Readonly<Record<Name, (command: Command, args: readonly string[]) => unknown>> = {
  batch: (command, args) =>
    withWholeBatchOptions(running(command))
      .description("Runs a batch. -X-parameter-table is --parameter-table.")
      .action((batch: string, options: YaessOptions) =>
        launch(batch, options, { commandLine: [command.name(), ...args] }),
      ),
  flow: (command) =>
    running(command)
      .description("Runs one jobflow through all its phases, whatever it comes after.")
      .argument("<flow>", "the jobflow's id")
      .addArgument(executionIdArgument())
      .action((batch: string, flow: string, id: string, options: YaessOptions) => launchFlow(batch, flow, id, options)),
  phase: (command) =>
    running(command)
      .description("Runs exactly one phase of one jobflow.")
      .argument("<flow>", "the jobflow's id")
      .addArgument(new Argument("<phase>", "which to run").choices(PHASES))
      .addArgument(executionIdArgument())
      .action((batch: string, flow: string, phase: Phase, id: string, options: YaessOptions) =>
        launchFlow(batch, flow, id, options, phase),
      ),
  explain: (command) =>
    withConfiguration(command)
      .description("Prints a batch's jobflows and their phases as JSON.")
      .argument("<batch>", BATCH)
      .addOption(argumentOption())
      .action(async (batch: string, options: BatchOptions) => {
        const open = await openBatch(batch, configure(options));
        console.log(
          JSON.stringify(structureOf(open.loaded.definition.id, await sketch(open, options.argument)), undefined, 2),
        );
      }),
  "execution-id": (command) =>
    command
      .description(`Prints the execution id that ${GENERATE} stands for.`)
      .argument("<batch>", "the batch's id")
      .argument("<flow>", "the jobflow's id")
      .addOption(argumentOption())
      .action((batch: string, flow: string, { argument }: BatchOptions) =>
        console.log(derivedExecutionId(batch, flow, argument)),
      ),
};

const running = (command: Command): Command =>
  withRunOptions(command, "text")
    .argument("<batch>", BATCH)
    .option("-V, --variable <name=value>", "a variable for the configuration; commands do not see it", withPair);

const executionIdArgument = (): Argument =>
  new Argument("<execution-id>", `the same for all phases of one run, or ${GENERATE}`).argParser((id) => {
    if (id === "" || /\p{Cc}/u.test(id)) throw new InvalidArgumentError("It must be a line of text.");
    return id;
  });

function launchFlow(batch: string, flow: string, id: string, options: YaessOptions, phase?: Phase): Promise<void> {
  const executionId = (batchId: string): string =>
    id === GENERATE ? derivedExecutionId(batchId, flow, options.argument) : id;
  return launch(batch, { ...options, flow: [flow] }, { executionId, phase });
}

function launch(batch: string, options: YaessOptions, extras: Extras): Promise<void> {
  console.log(` Batch ID: ${oneLine(batch)}`);
  return run(batch, options, {
    ...extras,
    environment: { ...process.env, ...Object.fromEntries(options.variable ?? []) },
  });
}
