import { type Command, Option } from "commander";
import { sumidaVersion } from "../../framework/launcher/version.js";
import { addBuildCommand } from "./build.js";
import { CommandLine } from "./command-line.js";
import { withConfiguration } from "./configuration.js";
import { dmdl } from "./dmdl.js";
import { explain } from "./explain.js";
import { addFsCommands } from "./fs/command.js";
import { addGuessCommands } from "./guess.js";
import { addInitCommand } from "./init.js";
import { list } from "./list.js";
import { addNewCommand } from "./new.js";
import {
  argumentOption,
  BATCH,
  broadcastLimitOption,
  type RunOptions,
  withRunOptions,
  withWholeBatchOptions,
} from "./options.js";
import { asProcess, statusOf } from "./process.js";
import { run } from "./run.js";
import { runs } from "./runs.js";
import { addTemplateCommand } from "./template.js";
import { addTransactionCommands } from "./transaction/command.js";

function commands(args: readonly string[]): Command {
  const sumida = new CommandLine("sumida")
    .description("Runs batch applications.")
    .version(sumidaVersion())
    .exitOverride();
  withRunOptions(withWholeBatchOptions(sumida.command("run")), "plain")
    .description("run a batch, and show its counters")
    .argument("<batch>", BATCH)
    .option("--json", "print the run's record in place of the counters")
    .action((name: string, options: RunOptions) => run(name, options, { commandLine: ["sumida", ...args] }));
  withConfiguration(sumida.command("list"))
    .description("list the project's batches, or one batch's arguments and jobflows")
    .argument("[batch]", BATCH)
    .addOption(argumentOption())
    .action(list);
  withConfiguration(sumida.command("runs"))
    .description("list past runs, or show one")
    .argument("[id]", "a run's id, a batch's id, or latest")
    .option("--all", "list all the runs, and not only the latest 20")
    .option("--json", "print the records, one to a line")
    .addOption(new Option("--html <file>", "write the run's report there, as one page").conflicts(["json", "all"]))
    .action(runs);
  withConfiguration(sumida.command("explain"))
    .description("check a batch, and print or draw its plan without reading any data")
    .argument("<batch>", BATCH)
    .addOption(argumentOption())
    .addOption(
      new Option("--format <format>", "how to print it").choices(["text", "json", "dot", "svg"]).default("text"),
    )
    .addOption(broadcastLimitOption())
    .action(explain);
  sumida
    .command("dmdl")
    .description("write typed models and formats from DMDL")
    .argument("<script...>", "DMDL scripts, or folders of them")
    .requiredOption("--out <folder>", "where to write models.ts")
    .action(dmdl);
  addInitCommand(sumida);
  addBuildCommand(sumida);
  addGuessCommands(sumida);
  addNewCommand(sumida);
  addTemplateCommand(sumida);
  addFsCommands(sumida);
  addTransactionCommands(sumida);
  return sumida;
}

/** Runs a command line as the whole work of this process, and gives its exit status. */
export const main = (args: readonly string[]): Promise<number> =>
  asProcess(() => statusOf(commands(args), args), { runsBatch: args[0] === "run" });
