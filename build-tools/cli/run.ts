import { EngineChoice } from "../../framework/launcher/engines.js";
import { EXIT, exitStatusOf } from "../../framework/launcher/exit-status.js";
import type { Log } from "../../framework/launcher/logs/log.js";
import { PROGRESS_LINES, progressDisplay } from "../../framework/launcher/progress/display.js";
import type { Caller } from "../../framework/launcher/running/context.js";
import { dryRun } from "../../framework/launcher/running/dry-run.js";
import { launchBatch } from "../../framework/launcher/running/launch.js";
import { RequestError } from "../../framework/support/errors.js";
import { heed } from "../../framework/support/heed.js";
import { quote } from "../../framework/support/wording.js";
import { namesSource } from "../projects/find-batch.js";
import { interruptible } from "./interruption.js";
import { engineOptionsOf, type RunOptions } from "./options.js";
import { consoleLog, Exit, logError } from "./process.js";
import { jsonResults, type Results, textResults } from "./results.js";
import { resumeCommand } from "./resume-command.js";
import { type CheckedRequest, checkRequest, type Extras } from "./run-request.js";

export async function run(name: string, options: RunOptions, extras: Extras): Promise<void> {
  const log = consoleLog(options.logFormat);
  const results = options.json ? jsonResults() : textResults();
  const status = await launch(name, options, extras, log, results).catch((error: unknown) => {
    logError(error, log);
    results.onError(error);
    return exitStatusOf(error);
  });
  if (status !== EXIT.done) throw new Exit(status);
}

function launch(name: string, options: RunOptions, extras: Extras, log: Log, results: Results): Promise<number> {
  return interruptible(async (stop, catchSignals, force) => {
    const { resources, runSettings, faults } = engineOptionsOf(options);
    // The workers start first, so that they boot while the batch is loaded.
    const choice = new EngineChoice(options, resources, { awaitsBundler: namesSource(name) });
    try {
      const checked = await checkRequest(name, options, extras, log, faults);
      const engines = await choice.settle(checked.configuration, checked.batches[0].id);
      // The batch may have left a promise to fail.
      await heed(stop);
      if (checked.isDry) return await showDryRun(checked, log, results);
      catchSignals();
      const { commandLine } = extras;
      const caller: Caller = {
        ...results,
        resumeCommand: (batch, mask) => commandLine && resumeCommand(commandLine, batch, mask),
      };
      const { batches, request, settings } = checked;
      return await launchBatch(batches, {
        request,
        settings,
        runSettings,
        engines,
        signals: { stop, force },
        log,
        progress: options.logFormat === "json" ? PROGRESS_LINES : progressDisplay(),
        caller,
      });
    } finally {
      await choice.close();
    }
  });
}

async function showDryRun({ batches, request, settings }: CheckedRequest, log: Log, results: Results): Promise<number> {
  const runs = await dryRun(batches, { request, settings, log });
  for (const checked of runs) results.onChecked(checked);
  const faults = runs
    .flatMap(({ jobflows }) => jobflows)
    .flatMap(({ id, faults }) =>
      faults.map((fault) => ({ ...fault, problem: `jobflow ${quote(id)}: ${fault.problem}` })),
    );
  if (faults.length > 0) logError(new RequestError(faults), log);
  return faults.length > 0 ? EXIT.failed : EXIT.done;
}
