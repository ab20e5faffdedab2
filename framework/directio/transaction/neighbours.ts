import { setTimeout } from "node:timers/promises";
import { showPath } from "../../filesystems/store.js";
import { SumidaError } from "../../support/errors.js";
import type { DataSources } from "../data-sources.js";
import { anyIntersect, type Glob, under } from "./glob.js";
import { type Manifest, parseOwnName } from "./records.js";
import { repair } from "./repair.js";
import { ancestorsOf, recordsOf, type Sighted, type Sighting, sight, sightingsIn } from "./sightings.js";
import type { Claim } from "./sites.js";
import { type State, StoredTransaction } from "./stored-transaction.js";

/** In milliseconds. */
export interface Patience {
  /** For a run that began later to see our marker and withdraw, and for one elsewhere to finish its own commit. */
  readonly brief: number;
  /** Of a reader, for a run that is alive and publishing. */
  readonly long: number;
}

export interface Surroundings {
  readonly sources: DataSources;
  /** Is told of each repair, and of each that failed but does not concern this run. */
  readonly warn: (message: string) => void;
  readonly signal?: AbortSignal;
  readonly patience?: Patience;
}

const PATIENCE: Patience = { brief: 5_000, long: 600_000 };

/** What a run means to do with which files. Their globs are absolute. */
export interface Intent {
  readonly role: "reader" | "writer";
  readonly files: readonly Glob[];
}

/** How a run deals with the other transactions that it comes across. */
export class Neighbours {
  /** Whether the run's own transaction may have staged anything. */
  isStaging = false;
  private readonly ended = new Set<string>();
  private readonly patience: Patience;

  constructor(
    private readonly surroundings: Surroundings,
    private readonly own?: Manifest,
  ) {
    this.patience = surroundings.patience ?? PATIENCE;
  }

  /** Meets those that have a marker at or above the bases. */
  async meetAt(claims: readonly Claim[]): Promise<void> {
    for (const { store, base, writes, removes } of claims) {
      const sightings = await sightingsIn(this.surroundings.sources.open(store), [base, ...ancestorsOf(base)]);
      await this.meet(sightings, { role: "writer", files: [...writes, ...removes].map((glob) => under(base, glob)) });
    }
  }

  /** Repairs the dead, and refuses a writer for the living. Gives whether the files may have changed since the sightings. */
  async meet(sightings: readonly Sighting[], intent: Intent): Promise<boolean> {
    let hasChanged = false;
    for (const sighting of sightings) {
      if (sighting.id !== this.own?.id && (await this.meetOne(sighting, intent))) hasChanged = true;
    }
    return hasChanged;
  }

  private async meetOne(sighting: Sighting, { role, files }: Intent): Promise<boolean> {
    if (this.ended.has(sighting.id)) return false;
    if (recordsOf(sighting).length === 0) return this.ifPossible(() => removeHalfMade(sighting));
    const sighted = await sight(sighting);
    if (!sighted) return true;
    const other = new StoredTransaction(sighted.manifest, this.surroundings.sources, {
      store: sighting.store,
      sites: sighted.sites,
    });
    const theirs = [...sighted.writes, ...sighted.removes];
    const tidy = async (): Promise<void> => {
      if (other.liveness === "dead") await this.repair(other, await other.state(), sighted);
    };
    if (!anyIntersect(files, theirs, "path")) return this.ifPossible(tidy);

    let state = await other.state().catch((error: unknown) => {
      if (!(error instanceof SumidaError) || other.liveness !== "alive") throw error;
      // Its decision may be on a store that this run cannot reach, and then only its end can be waited for.
      throw new SumidaError({ ...busy(other, sighting, sighted).fault, details: [error.fault.problem] });
    });
    // What it has staged is nothing to a reader, nor to a writer whom only a slash in a property's value could hit.
    const isHarmless = role === "reader" || !anyIntersect(files, theirs, "name");
    if ((state === "undecided" || state === "aborted") && isHarmless) return this.ifPossible(tidy);
    if (other.liveness !== "dead") state = await this.waitFor(other, state, role);
    if (state === "ended" || !(await isStillThere(sighting))) {
      await this.ifPossible(tidy);
    } else if (other.liveness === "alive" || (other.liveness === "unknown" && state === "undecided")) {
      throw busy(other, sighting, sighted);
    } else {
      await this.repair(other, state, sighted);
      if (await isStillThere(sighting)) throw misplaced(other, sighting);
    }
    this.ended.add(sighting.id);
    return true;
  }

  private async waitFor(other: StoredTransaction, first: State, role: Intent["role"]): Promise<State> {
    const { own, patience } = this;
    // Two runs that start together see each other. The elder stays.
    const isYounger = own && other.manifest.started + other.manifest.id > own.started + own.id;
    if (first === "undecided" && !isYounger) return first;
    const isLong = role === "reader" && other.liveness === "alive";
    const deadline = performance.now() + (isLong ? patience.long : patience.brief);
    let state = first;
    for (let pause = 10; state === first && performance.now() < deadline; pause = Math.min(2 * pause, 1000)) {
      if (state === "ended" || state === "lost" || other.liveness === "dead") break;
      await setTimeout(pause, undefined, { signal: this.surroundings.signal });
      state = await other.state();
    }
    return state;
  }

  private async repair(other: StoredTransaction, state: State, { sites }: Sighted): Promise<void> {
    const outcome = await repair(other, state, sites[0] ?? 0, this.isStaging ? undefined : this.own?.id);
    if (outcome !== "cleared") this.surroundings.warn(`${outcome} the interrupted ${other.description}`);
  }

  private async ifPossible(tidy: () => Promise<void>): Promise<false> {
    try {
      await tidy();
    } catch (error) {
      if (!(error instanceof SumidaError)) throw error;
      this.surroundings.warn(`left another run's files as they are: ${error.fault.problem}`);
    }
    return false;
  }
}

/** Its owner, if it lives, makes the record again. */
async function removeHalfMade({ store, paths }: Sighting): Promise<void> {
  for (const path of paths) if (parseOwnName(path)?.kind === "tmp") await store.fileSystem.delete(path);
}

async function isStillThere(sighting: Sighting): Promise<boolean> {
  for (const path of recordsOf(sighting)) if (await sighting.store.fileSystem.stat(path)) return true;
  return false;
}

const busy = (other: StoredTransaction, { store, folder }: Sighting, { sites }: Sighted): SumidaError =>
  new SumidaError({
    code: "busy",
    problem: `the same files in ${showPath(store.address, folder)} are being changed by ${other.description}`,
    remedy:
      other.liveness === "alive"
        ? "Run again once it has ended."
        : `Run again once it has ended. If it is dead, which cannot be seen from here, run: ${other.command("abort", sites[0])}`,
  });

const misplaced = (other: StoredTransaction, { store, folder }: Sighting): SumidaError =>
  new SumidaError({
    code: "misplaced-record",
    problem: `${showPath(store.address, folder)} was copied or moved from another path while it was part of ${other.description}`,
    remedy: `Its files may be partly old and partly new. Check them, and remove those named .sumida-${other.manifest.id}.*`,
  });
