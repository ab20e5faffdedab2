import * as fs from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { promisify } from "node:util";
import { MiB } from "../support/bytes.js";
import { displayPath } from "../support/source-site.js";
import {
  type Entry,
  type FileSystem,
  type FileWriter,
  notRegularFile,
  type ReadRange,
  storageError,
} from "./filesystem.js";
import { diskError, hasCode, onDisk } from "./local-errors.js";

const CHUNK_BYTES = MiB;
/** A large output is flushed in the background as it grows, so that little is left to wait for at the end. */
const FLUSH_BYTES = 32 * MiB;

const fdatasync = promisify(fs.fdatasync);

/**
 * The local disk. Its calls block on purpose: a worker has nothing else to do meanwhile, and a trip through Node's
 * thread pool costs more than reading a cached chunk.
 */
export const localFileSystem: FileSystem = {
  stat: async (path) => entryAt(path),

  async *list(folder, prefix = "") {
    if (entryAt(folder)?.kind !== "folder") return;
    for (const name of onDisk("list", folder, () => fs.readdirSync(folder))) {
      const entry = name.startsWith(prefix) && entryAt(join(folder, name));
      if (entry) yield entry;
    }
  },

  async *read(path, range) {
    yield* readChunks(path, range);
  },

  create: async (path, partOf = path) => new LocalWriter(path, partOf, false, () => undefined),

  async createIfAbsent(path, bytes, workPath) {
    try {
      onDisk("write", path, () => {
        fs.mkdirSync(dirname(path), { recursive: true });
        writeDurably(workPath, bytes);
        moveUnlessTaken(workPath, path);
        flushFolder(dirname(path));
      });
    } finally {
      await localFileSystem.delete(workPath);
    }
  },

  async stage(target, workPath) {
    const writer = new LocalWriter(workPath, target, true, () => ({ target, handle: handleOf(workPath) }));
    try {
      onDisk("write", target, () => fitToTarget(workPath, target));
      return writer;
    } catch (error) {
      await writer.abort();
      throw error;
    }
  },

  async checkTarget(path) {
    const kind = entryAt(path)?.kind;
    if (kind === "folder") throw cannotWrite(path, "it is a folder");
    if (kind === "special") throw cannotWrite(path, "it is not a regular file");
    const folder = nearestExisting(dirname(path));
    if (entryAt(folder)?.kind !== "folder") throw cannotWrite(path, `${displayPath(folder)} is not a folder`);
    onDisk("write", path, () => {
      fs.accessSync(folder, fs.constants.W_OK);
      // The disk objects to a name that is too long only in a folder that exists.
      for (const name of relative(folder, path).split(sep)) fs.lstatSync(join(folder, name), { throwIfNoEntry: false });
    });
  },

  async publish({ target, handle }, { keepsExisting = false } = {}) {
    const [staged, stamp] = parseHandle(handle);
    onDisk("publish", target, () => {
      try {
        fs.accessSync(staged);
        fs.mkdirSync(dirname(target), { recursive: true });
        if (!keepsExisting) fs.renameSync(staged, target);
        else if (!moveUnlessTaken(staged, target))
          throw storageError("exists", `${displayPath(target)} already exists`);
      } catch (error) {
        if (!hasCode(error, "ENOENT") || stampOf(target) !== stamp) throw error;
      }
      flushFolder(dirname(target));
    });
  },

  discard: ({ handle }) => localFileSystem.delete(parseHandle(handle)[0]),
  async delete(path, version) {
    const entry = version === undefined ? undefined : entryAt(path);
    // A link's version is that of what it leads to, which may have changed. A newer output is never a link.
    if (version === undefined || entry?.version === version || entry?.isLink) remove(path, () => fs.unlinkSync(path));
  },
  deleteFolder: async (path) => remove(path, () => fs.rmSync(path, { recursive: true })),
  pruneFolder: async (path) => remove(path, () => fs.rmdirSync(path), "ENOTEMPTY", "EEXIST"),
};

/** What a file keeps when it is renamed, even on a network disk. It tells a published file from a lost one. */
function stampOf(path: string): string {
  const { size, mtimeNs } = fs.statSync(path, { bigint: true });
  return `${size}-${mtimeNs}`;
}

const handleOf = (path: string): string => JSON.stringify([path, stampOf(path)]);

const parseHandle = (handle: string): [path: string, stamp: string] => JSON.parse(handle);

const cannotWrite = (path: string, reason: string): Error =>
  storageError("wrong-kind", `cannot write ${displayPath(path)}: ${reason}`);

const nearestExisting = (path: string): string => (entryAt(path) ? path : nearestExisting(dirname(path)));

/** A staged file takes the permissions of the one that it will replace, and must be on its disk to be renamed there. */
function fitToTarget(workPath: string, target: string): void {
  const replaced = entryAt(target) && fs.statSync(target, { throwIfNoEntry: false });
  if (replaced?.isFile()) fs.chmodSync(workPath, replaced.mode & 0o777);
  if (fs.statSync(nearestExisting(dirname(target))).dev === fs.statSync(dirname(workPath)).dev) return;
  throw cannotWrite(target, "its folder is on another disk than the output's base");
}

function writeDurably(path: string, bytes: Uint8Array): void {
  const fd = fs.openSync(path, "w");
  try {
    fs.writeFileSync(fd, bytes);
    fs.fdatasyncSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}

/** A rename would replace, and a hard link does not. On a disk that has none, an empty file first takes the name. */
function moveUnlessTaken(from: string, to: string): boolean {
  try {
    try {
      fs.linkSync(from, to);
    } catch (error) {
      if (!hasCode(error, "EPERM", "ENOTSUP", "ENOSYS")) throw error;
      fs.closeSync(fs.openSync(to, "wx"));
      fs.renameSync(from, to);
    }
  } catch (error) {
    if (!hasCode(error, "EEXIST")) throw error;
    // It is ours if an earlier try got as far as the link.
    if (fs.lstatSync(from, { bigint: true }).ino !== fs.lstatSync(to, { bigint: true }).ino) return false;
  }
  fs.rmSync(from, { force: true });
  return true;
}

/** Makes a rename in the folder last through a power cut. Some network disks and drop boxes do not allow it. */
function flushFolder(folder: string): void {
  try {
    const fd = fs.openSync(folder, "r");
    try {
      fs.fsyncSync(fd);
    } finally {
      fs.closeSync(fd);
    }
  } catch (error) {
    if (!hasCode(error, "EINVAL", "ENOTSUP", "EACCES")) throw error;
  }
}

function remove(path: string, action: () => void, ...tolerated: string[]): void {
  try {
    action();
  } catch (error) {
    if (!hasCode(error, "ENOENT", "ENOTDIR", ...tolerated)) throw diskError("delete", path, error);
  }
}

const versionOf = (stats: fs.BigIntStats): string => `${stats.ino}-${stats.size}-${stats.mtimeNs}`;

function entryAt(path: string): Entry | undefined {
  try {
    const own = fs.lstatSync(path, { bigint: true });
    const isLink = own.isSymbolicLink();
    // A link to nothing stays a file, so that an input that names it fails instead of being passed over.
    const stats = (isLink && fs.statSync(path, { bigint: true, throwIfNoEntry: false })) || own;
    const kind = stats.isDirectory() ? "folder" : stats.isFile() || stats.isSymbolicLink() ? "file" : "special";
    return {
      path,
      kind,
      isLink,
      size: Number(stats.size),
      version: versionOf(stats),
      identity: `${stats.dev}-${stats.ino}`,
    };
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
    throw diskError("look at", path, error);
  }
}

function* readChunks(path: string, { start, end, version }: ReadRange): Generator<Uint8Array> {
  const changed = (): Error => storageError("changed", `${displayPath(path)} changed while it was being read`);
  // Without O_NONBLOCK, opening a named pipe would wait for ever.
  const fd = onDisk("read", path, () => fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK));
  try {
    if (!fs.fstatSync(fd).isFile()) throw notRegularFile(path);
    const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end - start));
    for (let at = start; at < end; ) {
      const count = onDisk("read", path, () => fs.readSync(fd, chunk, 0, Math.min(chunk.length, end - at), at));
      if (count === 0) throw changed();
      // Checked after the read, so that no byte of a file that is being rewritten is handed on.
      if (version !== undefined && version !== versionOf(fs.fstatSync(fd, { bigint: true }))) throw changed();
      at += count;
      yield chunk.subarray(0, count);
    }
  } finally {
    fs.closeSync(fd);
  }
}

class LocalWriter<Result> implements FileWriter<Result> {
  private fd: number | undefined;
  private unflushed = 0;
  private flushing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly path: string,
    private readonly shownAs: string,
    private readonly isDurable: boolean,
    private readonly result: () => Result,
  ) {
    this.fd = onDisk("write", shownAs, () => {
      fs.mkdirSync(dirname(path), { recursive: true });
      return fs.openSync(path, "w");
    });
  }

  async write(bytes: Uint8Array): Promise<void> {
    onDisk("write", this.shownAs, () => fs.writeFileSync(this.fd as number, bytes));
    this.unflushed += bytes.length;
    if (this.isDurable && this.unflushed >= FLUSH_BYTES) this.flush();
  }

  async append(path: string, size: number): Promise<void> {
    for (const chunk of readChunks(path, { start: 0, end: size })) await this.write(chunk);
  }

  async finish(): Promise<Result> {
    if (this.isDurable) this.flush();
    const failure = await this.flushing;
    if (failure) throw diskError("write", this.shownAs, failure);
    this.close();
    return onDisk("write", this.shownAs, this.result);
  }

  async abort(): Promise<void> {
    await this.flushing;
    this.close();
    await localFileSystem.delete(this.path);
  }

  /** The chain resolves to the first failure, which `finish` reports. */
  private flush(): void {
    this.unflushed = 0;
    this.flushing = this.flushing.then((failure) => failure ?? fdatasync(this.fd as number)).catch((error) => error);
  }

  private close(): void {
    const { fd } = this;
    this.fd = undefined;
    if (fd !== undefined) onDisk("write", this.shownAs, () => fs.closeSync(fd));
  }
}
