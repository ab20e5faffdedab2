import type { DataSources } from "../../framework/directio/data-sources.js";
import type { Log } from "../../framework/launcher/logs/log.js";
import { type LoadedBatch, type PreparedBatch, prepareBatch } from "../../framework/launcher/prepare.js";
import { heed } from "../../framework/support/heed.js";
import { findBatch } from "../projects/find-batch.js";
import { type Configured, configure } from "./configuration.js";
import type { BatchOptions } from "./options.js";
import { consoleLog } from "./process.js";

export interface OpenBatch {
  readonly loaded: LoadedBatch;
  readonly sources: DataSources;
}

/** Loads the configuration's plugins, and then the batch of this id or path. */
export async function openBatch(
  name: string,
  { configuration, openSources }: Configured,
  log: Log = consoleLog(),
  verifiesRuntime = true,
): Promise<OpenBatch> {
  const found = findBatch(name, { configuration, log, verifiesRuntime });
  const sources = await openSources(found.build);
  return { sources, loaded: await found.load() };
}

/** From a batch's id or path to its checked plans. It writes nothing. */
export async function prepareModule(name: string, options: BatchOptions, signal: AbortSignal): Promise<PreparedBatch> {
  const { loaded, sources } = await openBatch(name, configure(options));
  const batch = await prepareBatch(loaded, options.argument, sources);
  // The batch may have left a promise to fail.
  await heed(signal);
  return batch;
}
