import { randomBytes } from "node:crypto";
import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type FileSystem, failedAs } from "../../filesystems/filesystem.js";
import { isLocal, type Store, showPath } from "../../filesystems/store.js";
import { mapAtOnce } from "../../support/at-once.js";
import { SumidaError } from "../../support/errors.js";
import { currentOwner, describeOwner, type Liveness, livenessOf } from "../../support/owner.js";
import { quote, shellWord } from "../../support/wording.js";
import type { DataSources } from "../data-sources.js";
import { ownPath } from "../own-names.js";
import { type Decision, encodeRecord, type Manifest, readRecord, type Verdict } from "./records.js";

/**
 * The home marker is the first record to be made and, once there is a decision, the first to go. So without it a
 * transaction is `ended` where its decision can be seen, and otherwise `lost`: its home is not where we look for it.
 */
export type State = "undecided" | "committed" | "aborted" | "ended" | "lost";

/** Another run may sweep a half-made record away, or prune the empty folder that it was to go in. */
const CREATE_TRIES = 5;

/** The transactions that this process still works on. For the rest of its own, it counts as dead. */
export const running = new Set<string>();

/** A transaction as its records on the stores have it, whoever began it. */
export class StoredTransaction {
  constructor(
    readonly manifest: Manifest,
    readonly sources: DataSources,
    /** Where some of its markers were found. */
    private readonly seen?: { readonly store: Store; readonly sites: readonly number[] },
  ) {}

  get liveness(): Liveness {
    const { owner, id } = this.manifest;
    const liveness = livenessOf(owner);
    return liveness === "alive" && owner.pid === currentOwner().pid && !running.has(id) ? "dead" : liveness;
  }

  get description(): string {
    const { id, batch, jobflow, owner, started } = this.manifest;
    const work = `the jobflow ${quote(jobflow)}${batch === undefined ? "" : ` of ${quote(batch)}`}`;
    return `transaction ${id} (${work}, begun at ${started} by ${describeOwner(owner)})`;
  }

  /** The store on which its marker was found stands in for a data source that is not configured here. */
  storeOf(site: number): Store {
    const { seen, sources, manifest } = this;
    const address = manifest.sites[site].store;
    const isSeen = seen?.sites.some((other) => isDeepStrictEqual(manifest.sites[other].store, address));
    if (seen && isSeen && !sources.declares(address) && showPath(seen.store.address, "/") === showPath(address, "/"))
      return { address, fileSystem: seen.store.fileSystem };
    try {
      return sources.open(address);
    } catch (error) {
      if (!(error instanceof SumidaError)) throw error;
      throw new SumidaError({ ...error.fault, details: [`needed for ${this.description}`] });
    }
  }

  fileSystemOf(site: number): FileSystem {
    return this.storeOf(site).fileSystem;
  }

  showSite(site: number): string {
    const { store, base } = this.manifest.sites[site];
    return showPath(store, base);
  }

  pathOf(site: number, rest: string): string {
    return ownPath(this.manifest.sites[site].base, this.manifest.id, rest);
  }

  markerOf(site: number): string {
    return this.pathOf(site, `${site}.marker`);
  }

  async hasMarker(site: number): Promise<boolean> {
    return (await this.fileSystemOf(site).stat(this.markerOf(site))) !== undefined;
  }

  /** The sites whose markers are not to be seen. */
  async unmarkedSites(): Promise<number[]> {
    const sites = [...this.manifest.sites.keys()];
    const areMarked = await mapAtOnce(sites, (site) => this.hasMarker(site));
    return sites.filter((site) => !areMarked[site]);
  }

  async mark(): Promise<void> {
    const [home, ...others] = this.manifest.sites.keys();
    await this.create(home, this.markerOf(home), this.manifest);
    await mapAtOnce(others, (site) => this.create(site, this.markerOf(site), this.manifest));
  }

  async decision(): Promise<Decision | undefined> {
    return (await readRecord(this.storeOf(0), this.pathOf(0, "decision"))) as Decision | undefined;
  }

  /** Gives the decision that stands, which is an earlier one if there is any. Gives none if all is over by then. */
  async decide(verdict: Verdict): Promise<Decision | undefined> {
    await this.create(0, this.pathOf(0, "decision"), { ...this.manifest, ...verdict });
    return this.decision();
  }

  async state(): Promise<State> {
    const decision = await this.decision();
    if (!(await this.hasMarker(0))) return (decision ?? (await this.decision())) ? "ended" : "lost";
    if (!decision) return "undecided";
    return decision.verdict === "commit" ? "committed" : "aborted";
  }

  /** Whether a home that cannot be seen is really gone, and is not on another machine or behind another endpoint. */
  get isHomeInSight(): boolean {
    return isLocal(this.manifest.sites[0].store) && this.liveness !== "unknown";
  }

  async isPublished(): Promise<boolean> {
    return (await this.fileSystemOf(0).stat(this.pathOf(0, "published"))) !== undefined;
  }

  /** Says that only triggers are left to publish. Whoever sees one may take the data away, so it is not looked at again. */
  async notePublished(): Promise<void> {
    await this.create(0, this.pathOf(0, "published"), this.manifest);
  }

  /** A command that a message can offer. */
  command(words: string, site = 0): string {
    return `sumida transaction ${words} ${this.manifest.id} ${shellWord(this.showSite(site))}`;
  }

  private async create(site: number, path: string, record: Manifest): Promise<void> {
    for (let tries = 1; ; tries++) {
      const workPath = this.pathOf(site, `${randomBytes(4).toString("hex")}.tmp`);
      try {
        return await this.fileSystemOf(site).createIfAbsent(path, encodeRecord(record), workPath);
      } catch (error) {
        if (!failedAs(error, "not-found") || tries === CREATE_TRIES) throw inFolder(error, posix.basename(path));
      }
    }
  }
}

/** The user chose the folder, and has never heard of the record in it. */
function inFolder(error: unknown, name: string): unknown {
  if (!(error instanceof SumidaError)) return error;
  return new SumidaError({ ...error.fault, problem: error.fault.problem.replace(name, "") }, { cause: error });
}
