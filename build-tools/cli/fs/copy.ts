import { chmodSync, statSync } from "node:fs";
import { posix } from "node:path";
import { openSource } from "../../../framework/directio/inputs.js";
import { OWN_PREFIX } from "../../../framework/directio/own-names.js";
import { type StagedFile, storageError } from "../../../framework/filesystems/filesystem.js";
import { foldersAbove } from "../../../framework/filesystems/paths.js";
import { isLocal } from "../../../framework/filesystems/store.js";
import { progressDisplay } from "../../../framework/launcher/progress/display.js";
import { sum } from "../../../framework/support/collections.js";
import { heed } from "../../../framework/support/heed.js";
import { formatSize, plural } from "../../../framework/support/wording.js";
import { planCopy, type Transfer, type Verb } from "./copy-plan.js";
import { type Operands, type Place, shown } from "./operands.js";
import { CopyProgress } from "./progress.js";
import { removeEmptied } from "./remove.js";
import { forSeveral, withTally } from "./several.js";

const ignore = (): void => {};

/** Each file is staged and then published, so it appears whole or not at all. The files do not appear together. */
export async function copy(
  verb: Verb,
  operands: Operands,
  paths: readonly string[],
  signal: AbortSignal,
): Promise<string> {
  const { files, folders, base } = await planCopy(verb, operands, paths, signal);
  const { fileSystem } = base.store;
  const bytes = sum(files.map(({ from }) => from.entry.size));
  const newFolders = await missingFolders(base);
  const workFolder = posix.join(base.path, `${OWN_PREFIX}copy-${crypto.randomUUID()}`);
  const progress = new CopyProgress({ files: files.length, bytes }, progressDisplay());
  const cleanUp = async (): Promise<void> => {
    progress.stop();
    await fileSystem.deleteFolder(workFolder);
    for (const folder of newFolders) await fileSystem.pruneFolder(folder);
  };
  let started = 0;
  operands.beforeChanging();
  try {
    await forSeveral(files, signal, async (file, stop) => {
      const staged = await stage(file, posix.join(workFolder, String(started++)), progress, stop);
      await fileSystem.publish(staged, { keepsExisting: !operands.flags.overwrite }).catch(async (error: unknown) => {
        await fileSystem.discard(staged).catch(ignore);
        throw error;
      });
      if (verb === "move") await deleteCopied(file);
      progress.files++;
    });
  } catch (error) {
    // The first failure says more than what follows from it.
    await cleanUp().catch(ignore);
    throw withTally(error, progress.files, files.length, verb === "move" ? "moved" : "copied");
  }
  await cleanUp();
  if (verb === "move") await removeEmptied(folders);
  return `${verb === "move" ? "Moved" : "Copied"} ${plural(files.length, "file")}, ${formatSize(bytes)}`;
}

/** The folder and those above it, as far as they are not there yet. */
async function missingFolders({ store, path }: Place): Promise<string[]> {
  const missing = [];
  for (const folder of path === "/" ? [] : [path, ...foldersAbove(path)]) {
    // One that may not be looked at was not made by this copy.
    if (await store.fileSystem.stat(folder).catch(() => true)) break;
    missing.push(folder);
  }
  return missing;
}

async function stage(
  { from, to }: Transfer,
  workPath: string,
  progress: CopyProgress,
  signal: AbortSignal,
): Promise<StagedFile> {
  const writer = await to.store.fileSystem.stage(to.path, workPath);
  try {
    if (isLocal(from.store.address) && isLocal(to.store.address)) keepPrivate(from.path, workPath);
    for await (const chunk of until(signal, openSource(from.store, from.entry).read(0, from.entry.size))) {
      await writer.write(chunk);
      progress.bytes += chunk.length;
      await heed(signal);
    }
    return await writer.finish();
  } catch (error) {
    await writer.abort().catch(ignore);
    throw error;
  }
}

/** A copy is open to nobody to whom the file is closed, and a program stays one. */
function keepPrivate(file: string, copy: string): void {
  try {
    const [own, usual] = [statSync(file).mode, statSync(copy).mode];
    const withExecute = usual | ((usual & 0o444) >> 2);
    chmodSync(copy, own & withExecute & 0o777);
  } catch {
    // Some disks have no permissions, and a file that has gone is reported by its read.
  }
}

/** Does not wait for a read that has stalled. */
async function* until<T>(signal: AbortSignal, items: AsyncIterable<T>): AsyncIterable<T> {
  const iterator = items[Symbol.asyncIterator]();
  let giveUp: (reason: unknown) => void = ignore;
  const onAbort = (): void => giveUp(signal.reason);
  signal.addEventListener("abort", onAbort);
  try {
    for (;;) {
      signal.throwIfAborted();
      const next = await new Promise<IteratorResult<T>>((resolve, reject) => {
        giveUp = reject;
        iterator.next().then(resolve, reject);
      });
      if (next.done) return;
      yield next.value;
    }
  } finally {
    signal.removeEventListener("abort", onAbort);
    iterator.return?.().catch(ignore);
  }
}

async function deleteCopied({ from, to }: Transfer): Promise<void> {
  // Not every store notices that a staged file was lost.
  if ((await to.store.fileSystem.stat(to.path))?.size !== from.entry.size) {
    throw storageError("changed", `${shown(to)} is not what was copied there, so ${shown(from)} was not deleted`);
  }
  const { fileSystem } = from.store;
  await fileSystem.delete(from.path, from.entry.version);
  if (!(await fileSystem.stat(from.path))) return;
  throw storageError("changed", `${shown(from)} changed after it was copied, so it was not deleted`);
}
