import { mkdirSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { diskError, hasCode } from "../../filesystems/local-errors.js";
import { SumidaError } from "../../support/errors.js";
import { describeOwner } from "../../support/owner.js";
import { displayPath } from "../../support/source-site.js";
import { digestOf } from "../digest.js";
import { localTime } from "../local-time.js";
import { isLauncher, type Launcher, livenessOfLauncher } from "./presence.js";

export interface LockName {
  /** Its scope, and then whatever else sets it apart. */
  readonly key: readonly [scope: string, ...unknown[]];
  /** What it guards, for messages. */
  readonly what: string;
}

interface Holder {
  readonly version: 1;
  readonly launcher: Launcher;
  readonly batchId: string;
  readonly since: string;
}

export type Release = () => void;

/**
 * A lock is a folder that holds one file, named after its holder. A full folder is renamed into place, which succeeds
 * only over an empty one or none. Whoever frees a dead holder's lock removes that very file, and so never a successor's.
 */
export class Locks {
  private readonly folder: string;

  constructor(
    private readonly stateFolder: string,
    private readonly launcher: Launcher,
    private readonly batchId: string,
  ) {
    this.folder = join(stateFolder, "locks");
  }

  /** Takes all of them or none, and does not wait. */
  async take(names: readonly LockName[]): Promise<Release> {
    const paths = new Map(names.map(({ key, what }) => [join(this.folder, `${key[0]}-${digestOf(key)}`), what]));
    const held: string[] = [];
    const release = (): void => held.forEach((path) => this.release(path));
    for (const [path, what] of paths) {
      try {
        while (!this.claim(path)) await this.freeIfDead(path, what);
        held.push(path);
      } catch (error) {
        release();
        throw diskError("take the lock", path, error);
      }
    }
    return release;
  }

  private claim(path: string): boolean {
    const { launcher, batchId } = this;
    const draft = `${path}.${launcher.token}`;
    const holder: Holder = { version: 1, launcher, batchId, since: new Date().toISOString() };
    mkdirSync(draft, { recursive: true });
    try {
      writeFileSync(join(draft, launcher.token), JSON.stringify(holder));
      renameSync(draft, path);
      return true;
    } catch (error) {
      rmSync(draft, { recursive: true });
      if (hasCode(error, "ENOTEMPTY", "EEXIST")) return false;
      throw error;
    }
  }

  private async freeIfDead(path: string, what: string): Promise<void> {
    try {
      for (const name of readdirSync(path)) {
        const holder = parseHolder(readFileSync(join(path, name), "utf8"));
        // A holder's file is whole before it is in place, so only a crash of the machine can have damaged it.
        const liveness = holder ? await livenessOfLauncher(this.stateFolder, holder.launcher) : "dead";
        if (holder && liveness !== "dead") throw new LockBusy(what, holder, liveness === "alive" ? undefined : path);
        rmSync(join(path, name));
      }
    } catch (error) {
      if (!hasCode(error, "ENOENT")) throw error;
    }
  }

  private release(path: string): void {
    try {
      rmSync(join(path, this.launcher.token));
      rmdirSync(path);
    } catch {
      // Either the next holder is in place already, or the lock is free once this process has ended.
    }
  }
}

function parseHolder(text: string): Holder | undefined {
  try {
    const holder = JSON.parse(text) as Holder;
    return isLauncher(holder.launcher) && !Number.isNaN(Date.parse(holder.since)) ? holder : undefined;
  } catch {
    return undefined;
  }
}

export class LockBusy extends SumidaError {
  readonly holder: Launcher;

  constructor(what: string, { launcher, batchId, since }: Holder, doubtful: string | undefined) {
    super({
      code: "busy",
      problem: `${what} is locked by ${describeOwner(launcher.owner)}, which has been running ${batchId} since ${localTime(since)}`,
      remedy: doubtful
        ? `Whether that still lives cannot be seen from here. If it has died, remove ${displayPath(doubtful)}.`
        : "Try again when it has ended.",
    });
    this.holder = launcher;
  }
}
