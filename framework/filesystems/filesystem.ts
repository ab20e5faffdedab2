import { SumidaError } from "../support/errors.js";
import type { OptionRules } from "../support/options.js";
import { displayPath } from "../support/source-site.js";

/** What stands behind a URL's scheme. */
export interface FileSystemDriver {
  /**
   * The options that a data source may give, checked before anything runs. Each has a function that gives nothing for
   * a good value, or else what it expected, as in `(value) => (typeof value === "string" ? undefined : "text")`.
   */
  readonly options?: OptionRules;
  /** Called once in each thread for each store. It must not wait, so load libraries and connect on first use. */
  open(store: StoreContext): FileSystem;
}

/** One store: a scheme and an authority, with the options of one data source. */
export interface StoreContext {
  readonly scheme: string;
  /** What stands between `//` and the path: a bucket, or a host and port. */
  readonly authority: string;
  readonly options: Readonly<Record<string, unknown>>;
  /** A path as its URL, for messages. */
  readonly show: (path: string) => string;
}

/**
 * Paths to bytes, on one store. It knows no rows or patterns. Paths are absolute and separated by `/`.
 *
 * There is no rename and no append to a visible file, because object stores have neither. A new output is staged
 * where nobody sees it, perhaps by another machine, and later published in one step.
 */
export interface FileSystem {
  stat(path: string): Promise<Entry | undefined>;
  /** What is directly in a folder and has a name that starts with `prefix`, in any order. A missing folder is empty. */
  list(folder: string, prefix?: string): AsyncIterable<Entry>;
  /** Every file at any depth under a folder. A store with no real folders has it, and is spared a call for each. */
  listDeep?(folder: string): AsyncIterable<Entry>;
  /**
   * Exactly the bytes from `start` up to `end`: a shorter file, or another `version` of it, is an error.
   * A chunk is valid until the next one is asked for.
   */
  read(path: string, range: ReadRange): AsyncIterable<Uint8Array>;
  /** A private working file. Its folders are made as needed. Errors name `partOf`, the file that the user knows. */
  create(path: string, partOf?: string): Promise<FileWriter<void>>;
  /**
   * Makes a small, durable file appear whole, unless there is one. Of racing callers exactly one wins; the file, read
   * back, says which. It may pass through `workPath`, in the same folder, and is `not-found` if that is taken away.
   */
  createIfAbsent(path: string, bytes: Uint8Array, workPath: string): Promise<void>;
  /** The next content of `target`. Until it is published it takes up the private path `workPath`, if any at all. */
  stage(target: string, workPath: string): Promise<FileWriter<StagedFile>>;
  /** Fails if `publish` could be seen to fail, so that a commit stops before it has changed anything. */
  checkTarget(path: string): Promise<void>;
  /**
   * Replaces the target at once, or with `keepsExisting` fails as `exists`. It uses the staged file up, so a repeat, by
   * any process at any time, never changes the target. A repeat succeeds while the target is still that file. If
   * the staged file is gone and the target is missing, or can be seen to be another file, it is `not-found`.
   */
  publish(file: StagedFile, options?: { readonly keepsExisting?: boolean }): Promise<void>;
  /**
   * Where staged files take up no path, and so outlive their work folder: all those whose target is under a folder,
   * finished or not, and whoever's they are. They are good only for `discard`.
   */
  listStaged?(folder: string): AsyncIterable<StagedFile>;
  /** Drops a staged file. Like the deletes below, it does not mind if there is nothing to drop. */
  discard(file: StagedFile): Promise<void>;
  /** With a `version`, it leaves any other version alone. */
  delete(path: string, version?: string): Promise<void>;
  /** With all that is in it. */
  deleteFolder(path: string): Promise<void>;
  /** Only if it is empty. */
  pruneFolder(path: string): Promise<void>;
}

/** A file or a folder, as it was when it was looked at. */
export interface Entry {
  readonly path: string;
  /** A `special` one is a pipe or a device: it has no size to read by, and must not be replaced. */
  readonly kind: "file" | "folder" | "special";
  /** Whether it is a link to something elsewhere. Walks and deletes do not go through linked folders. */
  readonly isLink: boolean;
  readonly size: number;
  /** Changes when the file is written, and is the same from `stat` as from a listing. */
  readonly version: string;
  /** The same for all the paths that lead to one file, and unlike any on another store. */
  readonly identity: string;
}

/** In bytes, with `end` left out. */
export interface ReadRange {
  readonly start: number;
  readonly end: number;
  readonly version?: string;
}

/** It is called in turn, never twice at once, and ends with `finish` or `abort`. */
export interface FileWriter<Result> {
  /** The caller may reuse `bytes` once this has resolved. */
  write(bytes: Uint8Array): Promise<void>;
  /** Adds the whole of a working file on the same store, which a store may do without moving the bytes. */
  append(path: string, size: number): Promise<void>;
  /** @internal As `append` and then `delete`, but it may resolve early, and leave a failure for a later call to report. */
  absorb?(path: string, size: number): Promise<void>;
  /** A staged file is durable once this has resolved. */
  finish(): Promise<Result>;
  /** Leaves nothing behind. */
  abort(): Promise<void>;
}

/** Plain data, so that one process can stage a file and another publish it. */
export interface StagedFile {
  readonly target: string;
  /** What the store needs to find it again: a path, or an upload and its parts. */
  readonly handle: string;
}

/** Each store's failures come down to these. */
export type StorageFailure =
  "not-found" | "exists" | "permission-denied" | "no-space" | "changed" | "wrong-kind" | "storage";

const REMEDIES: Readonly<Record<StorageFailure, string | undefined>> = {
  "not-found": "Check the path.",
  exists: "Move it away, or choose another path.",
  "permission-denied": "Check who owns it, and who runs the batch.",
  "no-space": "Free some space there, and run again.",
  changed: "Run again once the file is complete.",
  "wrong-kind": "Move what is in the way, or choose another path.",
  storage: undefined,
};

/**
 * An error for a filesystem to throw. `problem` names the file, as in "cannot read x://a/b.csv: it is locked".
 * `not-found` is for a file alone. A missing bucket, or a store that cannot be reached, is `storage`.
 */
export function storageError(
  code: StorageFailure,
  problem: string,
  { cause, remedy = REMEDIES[code] }: { cause?: unknown; remedy?: string } = {},
): Error & { readonly code: StorageFailure } {
  return new SumidaError({ code, problem, remedy }, { cause }) as SumidaError & { code: StorageFailure };
}

export const failedAs = (error: unknown, ...codes: StorageFailure[]): error is SumidaError =>
  error instanceof SumidaError && codes.includes(error.code as StorageFailure);

export function notRegularFile(path: string): SumidaError {
  const problem = `cannot read ${displayPath(path)}: it is not a regular file`;
  return new SumidaError({
    code: "wrong-kind",
    problem,
    remedy: "Save what a pipe or a device gives to a file first.",
  });
}
