import { posix } from "node:path";
import type { DataSources } from "../../../framework/directio/data-sources.js";
import { find } from "../../../framework/directio/find.js";
import { parseInputPattern } from "../../../framework/directio/input-pattern.js";
import { isWithin } from "../../../framework/directio/plain-paths.js";
import { type Entry, storageError } from "../../../framework/filesystems/filesystem.js";
import { foldersAbove } from "../../../framework/filesystems/paths.js";
import { isLocal, type Store, showPath } from "../../../framework/filesystems/store.js";
import { RequestError, SumidaError } from "../../../framework/support/errors.js";
import { oneLine, plural, quote } from "../../../framework/support/wording.js";

export interface Flags {
  readonly literal?: boolean;
  readonly recursive?: boolean;
  readonly overwrite?: boolean;
  readonly force?: boolean;
  readonly long?: boolean;
  readonly all?: boolean;
}

export interface Place {
  readonly store: Store;
  readonly path: string;
}

/** A file or a folder that is there. */
export interface Found extends Place {
  readonly entry: Entry;
}

/** A path of the command line. With a pattern, its place is the base. */
export interface Operand extends Place {
  readonly text: string;
  readonly pattern?: string;
}

export const shown = ({ store, path }: Place): string => oneLine(showPath(store.address, path));

export const invalid = (problem: string, remedy?: string): RequestError =>
  new RequestError([{ code: "bad-path", problem, remedy }]);

/** What the paths of a command line stand for. */
export class Operands {
  /** To be called before the first change to any store. */
  beforeChanging = (): void => {};

  constructor(
    readonly sources: DataSources,
    readonly flags: Flags,
  ) {}

  /** Only `*` and `{` start a pattern here, so that names with `#`, `?` or `[` can be typed as they are. */
  parse(text: string): Operand {
    if (text === "") throw invalid("a path is empty");
    try {
      const whole = this.sources.resolve(text);
      const start = this.flags.literal ? -1 : text.search(/[*{]/);
      if (start < 0) return { text, store: this.sources.open(whole.store), path: whole.path };
      if (/[*{]/.test(whole.store.authority)) throw invalid("a bucket or a host cannot be a pattern");
      const cut = text.lastIndexOf("/", start) + 1;
      const base = this.sources.resolve(text.slice(0, cut));
      const pattern = text.slice(cut);
      checkPattern(pattern);
      return { text, store: this.sources.open(base.store), path: base.path, pattern };
    } catch (error) {
      throw error instanceof SumidaError ? new RequestError([error.fault]) : error;
    }
  }

  /** In the order of paths. It fails if there is nothing, unless forced. */
  async matches(operand: Operand, { entersLinks = true } = {}): Promise<Found[]> {
    const { store, path, pattern, text } = operand;
    const entries = pattern
      ? await find(store.fileSystem, path, parseInputPattern(pattern), { entersLinks })
      : [(await store.fileSystem.stat(path)) ?? this.emptyRoot(operand)].filter((entry) => entry !== undefined);
    if (entries.length === 0 && !this.flags.force) {
      const sought = shown({ store, path: posix.join(path, pattern ?? "") });
      throw storageError("not-found", pattern ? `nothing matches ${sought}` : `there is no file or folder ${sought}`);
    }
    if (!pattern && text.endsWith("/") && entries[0] && entries[0].kind !== "folder") {
      throw invalid(`${shown(operand)} is not a folder`);
    }
    return entries.map((entry) => ({ store, path: entry.path, entry }));
  }

  /** The matches without the folders among them. `remedy` says how to take those too. */
  filesAmong(matches: readonly Found[], { text, pattern }: Operand, remedy: string): Found[] {
    const files = matches.filter(({ entry }) => entry.kind !== "folder");
    const skipped = matches.length - files.length;
    if (skipped === 0) return files;
    if (files.length === 0) throw invalid(`${quote(text)} ${pattern ? "matches only folders" : "is a folder"}`, remedy);
    console.error(`warning: passed over ${plural(skipped, "folder")} that ${quote(text)} matches. ${remedy}`);
    return files;
  }

  /** The top of a store, or the location of a data source. */
  isRoot({ store, path }: Place): boolean {
    return path === "/" || this.sources.isLocation(store.address, path);
  }

  refuseRoot(verb: string, place: Found): void {
    const holdsCurrent = isLocal(place.store.address) && isWithin(this.sources.settings.folder, place.path);
    if (place.entry.kind !== "folder" || !(holdsCurrent || this.isRoot(place))) return;
    const reason = holdsCurrent ? "the current folder is in it" : "it is the root of a store or a data source";
    throw invalid(`cannot ${verb} ${shown(place)}: ${reason}`, "For all that is in it, end the path with /*.");
  }

  /** On an object store a root is there even while nothing is in it. */
  private emptyRoot(place: Place): Entry | undefined {
    if (isLocal(place.store.address) || !this.isRoot(place)) return undefined;
    return { path: place.path, kind: "folder", isLink: false, size: 0, version: "", identity: "" };
  }
}

function checkPattern(pattern: string): void {
  try {
    parseInputPattern(pattern);
  } catch (error) {
    if (!(error instanceof SumidaError)) throw error;
    throw invalid(error.fault.problem, "A pattern may hold *, ** and {a|b}. If it is a name, give --literal.");
  }
}

/** All that is under a folder, in the order of paths. It enters no linked folder. */
export async function descendants({ store, path }: Place): Promise<Found[]> {
  const entries = await find(store.fileSystem, path, parseInputPattern("**"));
  return entries.map((entry) => ({ store, path: entry.path, entry }));
}

/** Leaves out what lies in a folder that is itself among them. */
export function outermost(matches: readonly Found[]): Found[] {
  const paths = new Set(matches.map(({ path }) => path));
  return matches.filter(({ path }) => !foldersAbove(path).some((folder) => paths.has(folder)));
}

/** Tells the same path on two stores apart. */
const keyOf = ({ store: { address }, path }: Place): string =>
  JSON.stringify([address.scheme, address.authority, address.source, path]);

export const distinct = <T extends Place>(places: readonly T[]): T[] => [
  ...new Map(places.map((place) => [keyOf(place), place])).values(),
];
