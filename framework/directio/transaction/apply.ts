import { posix } from "node:path";
import { failedAs } from "../../filesystems/filesystem.js";
import { localFileSystem } from "../../filesystems/local.js";
import { showPath } from "../../filesystems/store.js";
import { mapAtOnce } from "../../support/at-once.js";
import { SumidaError } from "../../support/errors.js";
import { type Commit, type Publication, RECEIPT_SUFFIX, type Removal } from "./records.js";
import type { StoredTransaction } from "./stored-transaction.js";

/**
 * Carries out a commit. Any process may repeat it, even beside another or long after: publishing uses a staged file
 * up, and a delete names one version.
 *
 * `passesLost` goes on past files that can no longer be published, and gives them. With any such file the commit is
 * not made: what it would delete may be the only copy of their data, and a trigger or a receipt would vouch for them.
 */
export async function apply(
  transaction: StoredTransaction,
  commit: Commit,
  { passesLost = false } = {},
): Promise<string[]> {
  /** Gives those that are gone. */
  const publish = async (steps: readonly Publication[], mayBeGone: boolean): Promise<string[]> => {
    const gone = await mapAtOnce(steps, async ({ site, path, handle, keepsExisting }) => {
      try {
        await transaction.fileSystemOf(site).publish({ target: path, handle }, { keepsExisting });
        return [];
      } catch (error) {
        if (!failedAs(error, "not-found")) throw error;
        const shown = showPath(transaction.storeOf(site).address, path);
        if (!mayBeGone) throw lostFile(transaction, shown);
        return [shown];
      }
    });
    return gone.flat();
  };
  const remove = async (steps: readonly Removal[]): Promise<void> => {
    // Not every store can tell a newer file of the same bytes by its version, so a late repair stops here.
    if (steps.length === 0 || !(await transaction.hasMarker(0))) return;
    await mapAtOnce(steps, ({ site, path, version }) => transaction.fileSystemOf(site).delete(path, version));
  };

  try {
    const [unseen] = await transaction.unmarkedSites();
    if (unseen !== undefined && !passesLost) throw outOfSight(transaction, unseen);
    const hasTriggers = commit.announce.length > 0;
    if (!hasTriggers || !(await transaction.isPublished())) {
      await remove(commit.withdraw);
      const lost = await publish(commit.publish, passesLost);
      if (lost.length > 0) return lost;
      await remove(commit.remove);
      for (const { site, path } of commit.prune) await transaction.fileSystemOf(site).pruneFolder(path);
      if (hasTriggers) await transaction.notePublished();
    }
    await publish(commit.announce, true);
  } catch (error) {
    // Without its home marker, somebody else has finished it meanwhile.
    if (await transaction.hasMarker(0).catch(() => true)) throw error;
  }
  await leaveReceipt(commit.receipt);
  return [];
}

/** On another machine there is no such folder. A receipt only spares a rerun, so no commit fails for want of one. */
export async function leaveReceipt(path: string | undefined): Promise<void> {
  try {
    if (!path?.endsWith(RECEIPT_SUFFIX) || !(await localFileSystem.stat(posix.dirname(path)))) return;
    await localFileSystem.createIfAbsent(path, new Uint8Array(), `${path}.${process.pid}.tmp`);
  } catch (error) {
    if (!(error instanceof SumidaError)) throw error;
  }
}

const lostFile = (transaction: StoredTransaction, shown: string): SumidaError =>
  new SumidaError({
    code: "lost-file",
    problem: `cannot publish ${shown}: its staged copy has expired or was removed, or it was published and then changed`,
    remedy: `To publish the rest and learn what is lost, before the jobflow runs again, run: ${transaction.command("apply --force")}`,
  });

export const outOfSight = (transaction: StoredTransaction, site: number, seenAt = 0): SumidaError =>
  new SumidaError({
    code: "out-of-sight",
    problem: `the transaction has no marker in ${transaction.showSite(site)}, as that is seen from here`,
    remedy: `Run on its machine, with its configuration. If that folder was removed, run: ${transaction.command("abort --force", seenAt)}`,
  });
