import { ThreadEngine } from "../../framework/engines/local/thread-engine.js";
import { printReport } from "../../framework/engines/tally.js";
import { interruptible } from "./interruption.js";
import { type RunOptions, resourcesOf, settingsOf } from "./options.js";

export async function run(entry: string, options: RunOptions): Promise<void> {
  const settings = settingsOf(options);
  const resources = resourcesOf(options);
  await interruptible(async (signal) => {
    // The workers start first, so that they boot while the rest is loaded and the batch is bundled.
    const engine = new ThreadEngine(resources);
    try {
      const [{ prepareBatch, runBatch }, { summarize }, module] = await Promise.all([
        import("../../framework/launcher/launch.js"),
        import("../../framework/launcher/summary.js"),
        import("../bundler.js").then(({ bundleBatch }) => bundleBatch(entry, engine.scratch.path)),
      ]);
      const batch = await prepareBatch(module, options.argument);
      engine.serve(batch.application);
      for await (const jobflow of runBatch(batch, { engine, settings, signal, onReport: printReport })) {
        console.log(summarize(jobflow));
      }
    } finally {
      await engine.close();
    }
  });
}
