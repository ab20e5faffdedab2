import { mkdirSync, readFileSync, rmdirSync, unlinkSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setImmediate } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { onDisk } from "../../framework/filesystems/local-errors.js";
import type { GivenArguments } from "../../framework/launcher/arguments.js";
import { type PreparedBatch, prepareBatch } from "../../framework/launcher/launch.js";
import type { CatchSignals } from "./interruption.js";

const LOADED = "sumida:bundle-loaded";

/**
 * Prepares a bundle that is alone in its scratch folder. This runs the author's code in the main thread, which cannot
 * hear a signal while it is stuck in a loop. So meanwhile signals end the process by themselves, and the folder is kept
 * off the disk, to leave nothing to clean up.
 */
export async function prepareBundle(
  module: string,
  given: GivenArguments,
  signal: AbortSignal,
  catchSignals: CatchSignals,
): Promise<PreparedBatch> {
  const path = fileURLToPath(module);
  let bundle: Buffer | undefined;
  process.once(LOADED, () => {
    signal.throwIfAborted();
    bundle = readFileSync(path);
    unlinkSync(path);
    rmdirSync(dirname(path));
    catchSignals(false);
  });
  const batch = await prepareBatch(announcingLoad(module), given);
  catchSignals(true);
  onDisk("write", path, () => {
    mkdirSync(dirname(path), { mode: 0o700 });
    writeFileSync(path, bundle as Buffer);
  });
  // A turn of the event loop, in which a promise that the batch left to fail is noticed.
  await setImmediate();
  signal.throwIfAborted();
  return { ...batch, application: { ...batch.application, module } };
}

/** Node reads all of a module's imports before it runs the first, so the event comes between reading and running. */
function announcingLoad(module: string): string {
  const inline = (source: string): string => `data:text/javascript,${encodeURIComponent(source)}`;
  return inline(`
    import ${JSON.stringify(inline(`process.emit("${LOADED}")`))};
    import * as bundle from ${JSON.stringify(module)};
    export default bundle.default;`);
}
