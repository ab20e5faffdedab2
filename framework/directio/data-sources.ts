import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { FileSystem } from "../filesystems/filesystem.js";
import { intercept } from "../filesystems/intercept.js";
import { driverFor, hasDriver, unknownScheme } from "../filesystems/registry.js";
import { isLocal, LOCAL_DISK, type Store, type StoreAddress, type StoredPath, showPath } from "../filesystems/store.js";
import { type Bundle, importBundle } from "../support/bundle.js";
import { type Fault, RequestError, SumidaError } from "../support/errors.js";
import { list, quote } from "../support/wording.js";
import { badPath, type Resolver } from "./paths.js";
import { isWithin, parsePlainPath, placeOf } from "./plain-paths.js";
import { optionFaults, typedOptions } from "./source-options.js";

/** A location with the options that open it, and perhaps the logical path that stands for it. */
export interface DataSource {
  readonly id: string;
  /** A logical path, such as `dw/ref`. The root is `/`. */
  readonly mount?: string;
  /** A URL, or an absolute local path. */
  readonly location: string;
  /** For the filesystem's driver. They may hold credentials. Without them, its paths open as their URLs would. */
  readonly options?: Readonly<Record<string, unknown>>;
  /** About how many bytes of its files one task reads. */
  readonly splitSize?: number;
  /** The file that declares it, for messages. */
  readonly origin?: string;
}

/** Plain data, so that every worker resolves paths as the launcher does. */
export interface SourceSettings {
  /** The folder that a relative path starts from, where no source is mounted on it. */
  readonly folder: string;
  readonly sources: readonly DataSource[];
  /** Modules that register filesystems. */
  readonly plugins?: readonly Bundle[];
}

interface Source extends DataSource, StoredPath {}

/** Says where a path leads, and opens each store once. */
export class DataSources implements Resolver {
  private readonly opened = new Map<string, Store>();
  /** The deepest location comes first. */
  private readonly sources: readonly Source[];
  /** By the names of their logical paths, the longest first. */
  private readonly mounts: readonly (readonly [string[], Source])[];

  constructor(readonly settings: SourceSettings = { folder: process.cwd(), sources: [] }) {
    this.sources = settings.sources
      .map((source) => ({ ...source, ...placeOf(parsePlainPath(source.location), settings.folder) }))
      .sort((a, b) => b.path.length - a.path.length);
    this.mounts = this.sources
      .flatMap((source) => (source.mount === undefined ? [] : [[namesOfMount(source.mount), source] as const]))
      .sort(([a], [b]) => b.length - a.length);
  }

  /** With the plugins' filesystems registered in this thread. */
  static async load(settings: SourceSettings): Promise<DataSources> {
    for (const plugin of settings.plugins ?? []) await importBundle(plugin, "a plugin");
    return new DataSources(settings);
  }

  /** Throws what is wrong with any source's scheme or options. Call it once all filesystems are registered. */
  check(): void {
    refuseFaulty(this.sources);
  }

  resolve(text: string): StoredPath {
    const given = parsePlainPath(text);
    const mounted = "names" in given ? this.throughMount(given.names, text) : undefined;
    const place = mounted ?? placeOf(given, this.settings.folder);
    const { scheme, authority } = place.store;
    if (mounted && !hasDriver(scheme)) throw new SumidaError(faultsOf(mounted.source)[0]);
    driverFor(scheme);
    // The local disk has no options, and so one address, whichever way a path came to it.
    if (isLocal(place.store)) return { store: LOCAL_DISK, path: place.path };
    const source = mounted?.source.options ? mounted.source : this.openerOf(place);
    return { store: source ? { scheme, authority, source: source.id } : place.store, path: place.path };
  }

  open(address: StoreAddress): Store {
    const key = JSON.stringify([address.scheme, address.authority, address.source]);
    let store = this.opened.get(key);
    if (!store) {
      const fileSystem = this.connect(address);
      store = { address, fileSystem: this.sources.length > 0 ? this.namingSources(fileSystem, address) : fileSystem };
      this.opened.set(key, store);
    }
    return store;
  }

  /** Whether the address names a source that is configured here, on that store. */
  declares(address: StoreAddress): boolean {
    const source = this.sourceOf(address);
    return source !== undefined && isOn(source, address);
  }

  /** What the source of a folder says, if anything. */
  splitSizeAt(store: StoreAddress, path: string): number | undefined {
    return this.around({ store, path }).find(({ splitSize }) => splitSize !== undefined)?.splitSize;
  }

  isLocation(store: StoreAddress, path: string): boolean {
    return this.sources.some((source) => isOn(source, store) && source.path === path);
  }

  protected connect(address: StoreAddress): FileSystem {
    const { scheme, authority } = address;
    const options = typedOptions(scheme, this.optionsOf(address));
    return driverFor(scheme).open({ scheme, authority, options, show: (path) => showPath(address, path) });
  }

  private throughMount(names: readonly string[], text: string): (StoredPath & { source: Source }) | undefined {
    const [mount, source] = this.mounts.find(([mount]) => mount.every((name, i) => name === names[i])) ?? [];
    if (!mount || !source) return undefined;
    if (names[0] === "..") {
      const problem = `the path ${quote(text)} leads out of the data source ${quote(source.id)}`;
      throw badPath(problem, "Give an absolute path or a URL, or mount that folder.");
    }
    return { source, store: source.store, path: posix.join(source.path, names.slice(mount.length).join("/")) };
  }

  /** The sources that a place lies in, the nearest first. Others' options may lead to another bucket of that name. */
  private around({ store, path }: StoredPath): Source[] {
    const mayApply = ({ id, options }: Source): boolean => !store.source || !options || id === store.source;
    return this.sources.filter((source) => isOn(source, store) && isWithin(path, source.path) && mayApply(source));
  }

  private openerOf(place: StoredPath): Source | undefined {
    const [nearest, ...others] = this.around(place).filter(({ options }) => options);
    const rivals = others.filter(
      ({ path, options }) => path === nearest.path && !isDeepStrictEqual(options, nearest.options),
    );
    if (rivals.length === 0) return nearest;
    const ids = list([nearest, ...rivals].map(({ id }) => id));
    throw badPath(
      `${showPath(place.store, place.path)} could be in any of the data sources ${ids}, whose options differ`,
      "Reach it through the mount of the one that you mean.",
    );
  }

  private sourceOf(address: StoreAddress): Source | undefined {
    return this.sources.find(({ id }) => id === address.source);
  }

  /** An address can come from another run's records, and other options could lead to another store of the same name. */
  private optionsOf(address: StoreAddress): Readonly<Record<string, unknown>> {
    if (address.source === undefined) return {};
    const source = this.sourceOf(address);
    if (source && isOn(source, address)) {
      refuseFaulty([source]);
      return source.options ?? {};
    }
    const state = source ? `is now at ${showPath(source.store, source.path)}` : "is not configured";
    throw new SumidaError({
      code: "unknown-source",
      problem: `${showPath(address, "/")} is opened by the data source ${quote(address.source)}, which ${state}`,
      remedy: "Give the --config and --profile of the run that used it.",
    });
  }

  private namingSources(fileSystem: FileSystem, store: StoreAddress): FileSystem {
    return intercept(fileSystem, {
      failed: (error, { path }) => {
        const source = store.source ? this.sourceOf(store) : this.around({ store, path })[0];
        if (!(error instanceof SumidaError) || !source) return error;
        const named = `data source: ${quote(source.id)} at ${showPath(store, source.path)}`;
        const details = [...(error.fault.details ?? []), named];
        return new SumidaError({ ...error.fault, details }, { cause: error.cause });
      },
    });
  }
}

export const namesOfMount = (mount: string): string[] => mount.split("/").filter((name) => name !== "" && name !== ".");

const isOn = ({ store }: Source, { scheme, authority }: StoreAddress): boolean =>
  store.scheme === scheme && store.authority === authority;

function refuseFaulty(sources: readonly Source[]): void {
  const faults = sources.flatMap(faultsOf);
  if (faults.length > 0) throw new RequestError(faults);
}

function faultsOf({ id, store: { scheme }, options = {}, origin }: Source): Fault[] {
  const faults = hasDriver(scheme) ? optionFaults(scheme, options, "options") : [unknownScheme(scheme)];
  return faults.map((fault) => ({
    ...fault,
    source: origin,
    problem: `the data source ${quote(id)}: ${fault.problem}`,
  }));
}
