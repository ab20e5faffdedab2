import type { Command } from "commander";
import { type ConfigurationOptions, configure, withConfiguration } from "../configuration.js";
import { findAll, findOne } from "./finding.js";
import { abortTransaction, applyTransaction } from "./settling.js";
import { listTransactions, showTransaction } from "./showing.js";

interface Options extends ConfigurationOptions {
  readonly force?: boolean;
}

const FOLDERS = ["[folder...]", "where to look, above and below (default: this folder and every data source)"] as const;

export function addTransactionCommands(sumida: Command): void {
  const transaction = sumida.command("transaction").description("see and settle the commits that have not ended");
  const add = (name: string, description: string): Command =>
    withConfiguration(transaction.command(name)).description(description);
  const addForOne = (name: string, description: string, act: typeof applyTransaction): Command =>
    add(name, description)
      .argument("<id>", "a transaction's id")
      .argument(...FOLDERS)
      .action(async (id: string, folders: string[], options: Options) => {
        const found = await findOne(id, folders, await configure(options).openSources());
        console.log(await act(found, options.force ?? false));
      });

  add("list", "list the transactions that are running, or were interrupted")
    .argument(...FOLDERS)
    .action(async (folders: string[], options: Options) => {
      console.log(await listTransactions(await findAll(folders, await configure(options).openSources())));
    });
  addForOne("show", "show a transaction's owner, folders and steps", showTransaction);
  addForOne("apply", "finish a commit that was decided", applyTransaction).option(
    "-f, --force",
    "publish what is not lost, and name the rest",
  );
  addForOne("abort", "drop what an undecided transaction has staged", abortTransaction).option(
    "-f, --force",
    "also if its run is alive, or its commit is half done",
  );
}
