import { ThreadEngine } from "../../framework/engines/local/thread-engine.js";
import { printReport } from "../../framework/engines/tally.js";
import { prepareBatch, runBatch } from "../../framework/launcher/launch.js";
import { summarize } from "../../framework/launcher/summary.js";
import { bundleBatch } from "../bundler.js";
import { interruptible } from "./interruption.js";
import { type RunOptions, resourcesOf, settingsOf } from "./options.js";

export async function run(entry: string, options: RunOptions): Promise<void> {
  const settings = settingsOf(options);
  const resources = resourcesOf(options);
  await interruptible(async (signal) => {
    // The workers start first, so that they boot while the batch is bundled.
    const engine = new ThreadEngine(resources);
    try {
      const batch = await prepareBatch(await bundleBatch(entry, engine.scratch.path), options.argument);
      engine.serve(batch.application);
      for await (const jobflow of runBatch(batch, { engine, settings, signal, onReport: printReport })) {
        console.log(summarize(jobflow));
      }
    } finally {
      await engine.close();
    }
  });
}
