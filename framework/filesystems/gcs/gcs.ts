import { posix } from "node:path";
import { mapAtOnce } from "../../support/at-once.js";
import {
  type Entry,
  type FileSystem,
  type FileSystemDriver,
  type FileWriter,
  type ReadRange,
  type StagedFile,
  type StoreContext,
  storageError,
} from "../filesystem.js";
import { isPlainKey } from "../paths.js";
import { GcsApi } from "./api.js";
import { Download } from "./download.js";
import { flawIn, type GcsObject, GcsObjects, type Listed } from "./objects.js";
import { GCS_OPTIONS } from "./options.js";
import { RELEASE_REMEDY } from "./refusals.js";
import { GcsWriter } from "./writer.js";

export const gcsDriver: FileSystemDriver = { options: GCS_OPTIONS, open: (store) => new GcsFileSystem(store) };

/** What the names of the objects in a folder start with. An object of just this name is the folder's placeholder. */
const prefixOf = (folder: string): string => posix.join(folder, "/").slice(1);

/** One bucket of Google Cloud Storage. A version is a generation, and a staged file is an object that is later moved. */
class GcsFileSystem implements FileSystem {
  private readonly objects: GcsObjects;
  private readonly show: StoreContext["show"];
  private deleteCheck: Promise<void> | undefined;

  constructor({ authority, options, show }: StoreContext) {
    if (!/^[a-z0-9][a-z0-9._-]*$/.test(authority)) {
      const remedy = "Write gs://bucket/path. A bucket's name has only small letters, digits, dots, - and _.";
      throw storageError("storage", `${show("/")} names no bucket`, { remedy });
    }
    this.objects = new GcsObjects(new GcsApi(authority, options));
    this.show = show;
  }

  async stat(path: string): Promise<Entry | undefined> {
    const what = `look at ${this.show(path)}`;
    const object = path === "/" ? undefined : await this.objects.get(what, this.nameOf(path, what));
    if (object) return this.fileEntry(object);
    for await (const { items } of this.objects.pages(what, { prefix: prefixOf(path), maxResults: 1 })) {
      if (items.length > 0 || path === "/") return this.folderEntry(path);
    }
    return undefined;
  }

  async *list(folder: string, prefix = ""): AsyncGenerator<Entry> {
    const query = { prefix: prefixOf(folder) + prefix, delimiter: "/" } as const;
    for await (const { items, prefixes } of this.objects.pages(`list ${this.show(folder)}`, query)) {
      const folders = prefixes.map((name) => name.slice(0, -1)).filter(isPlainKey);
      yield* folders.map((name) => this.folderEntry(`/${name}`));
      yield* this.fileEntries(items);
    }
  }

  async *listDeep(folder: string): AsyncGenerator<Entry> {
    for await (const { items } of this.objects.pages(`list ${this.show(folder)}`, { prefix: prefixOf(folder) })) {
      yield* this.fileEntries(items);
    }
  }

  async *read(path: string, range: ReadRange): AsyncGenerator<Uint8Array> {
    const name = this.nameOf(path, `read ${this.show(path)}`);
    yield* new Download(this.objects, name, this.show(path), () => this.stat(path)).read(range);
  }

  async create(path: string, partOf = path): Promise<FileWriter<void>> {
    return this.writer(path, partOf, () => {});
  }

  async createIfAbsent(path: string, bytes: Uint8Array): Promise<void> {
    const what = `write ${this.show(path)}`;
    await this.objects.insert(what, this.nameOf(path, what), bytes, "0");
  }

  async stage(target: string, workPath: string): Promise<FileWriter<StagedFile>> {
    this.nameOf(target, `write ${this.show(target)}`);
    return this.writer(workPath, target, ({ name, generation, size, crc32c }) => ({
      target,
      handle: JSON.stringify({ name, generation, size, crc32c }),
    }));
  }

  async checkTarget(path: string): Promise<void> {
    const what = `write ${this.show(path)}`;
    const present = await this.objects.get(what, this.nameOf(path, what));
    if (present && isKept(present)) {
      const problem = `cannot ${what}: the file that is there is under a hold or a retention period`;
      throw storageError("permission-denied", problem, { remedy: RELEASE_REMEDY });
    }
    await this.checkMayDelete(what, posix.dirname(path));
  }

  async publish({ target, handle }: StagedFile, { keepsExisting = false } = {}): Promise<void> {
    const what = `publish ${this.show(target)}`;
    await this.objects.move(what, JSON.parse(handle), this.nameOf(target, what), keepsExisting);
  }

  async discard({ target, handle }: StagedFile): Promise<void> {
    const { name, generation }: GcsObject = JSON.parse(handle);
    await this.objects.delete(`drop what was staged for ${this.show(target)}`, name, generation);
  }

  async delete(path: string, version?: string): Promise<void> {
    const what = `delete ${this.show(path)}`;
    await this.objects.delete(what, this.nameOf(path, what), version);
  }

  async deleteFolder(path: string): Promise<void> {
    const what = `delete ${this.show(path)}`;
    for await (const { items } of this.objects.pages(what, { prefix: prefixOf(path) })) {
      await mapAtOnce(items, ({ name }) => this.objects.delete(what, name));
    }
  }

  /** A folder goes with its last object, unless another program has given it a placeholder. */
  async pruneFolder(path: string): Promise<void> {
    const what = `delete ${this.show(path)}`;
    const prefix = prefixOf(path);
    let placeholder: Listed | undefined;
    for await (const { items } of this.objects.pages(what, { prefix, maxResults: 2 })) {
      if (items.some(({ name, size }) => name !== prefix || size !== "0")) return;
      placeholder ??= items[0];
    }
    if (placeholder) await this.objects.delete(what, prefix, placeholder.generation);
  }

  /** An account can be allowed to stage and yet not to move. Deleting a name that nothing has shows it, once for all. */
  private async checkMayDelete(what: string, folder: string): Promise<void> {
    this.deleteCheck ??= this.objects.delete(what, prefixOf(folder) + crypto.randomUUID());
    await this.deleteCheck.catch((error) => {
      this.deleteCheck = undefined;
      throw error;
    });
  }

  private writer<Result>(path: string, partOf: string, resultOf: (object: GcsObject) => Result): FileWriter<Result> {
    const what = `write ${this.show(partOf)}`;
    const name = this.nameOf(path, what);
    return new GcsWriter({ objects: this.objects, read: this.read.bind(this), what, name, resultOf });
  }

  private nameOf(path: string, what: string): string {
    const flaw = flawIn(path.slice(1));
    if (flaw) throw storageError("storage", `cannot ${what}: ${flaw}`, { remedy: "Choose another path." });
    return path.slice(1);
  }

  private fileEntries(objects: readonly Listed[]): Entry[] {
    return objects.filter(({ name }) => isPlainKey(name)).map((object) => this.fileEntry(object));
  }

  private fileEntry({ name, size, generation }: Listed): Entry {
    const path = `/${name}`;
    return {
      path,
      kind: "file",
      isLink: false,
      size: Number(size),
      version: generation,
      identity: this.identity(path),
    };
  }

  private folderEntry(path: string): Entry {
    return { path, kind: "folder", isLink: false, size: 0, version: "", identity: this.identity(`${path}/`) };
  }

  private identity(path: string): string {
    const { endpoint, bucket } = this.objects.api;
    return `gs ${endpoint.href} ${bucket}${path}`;
  }
}

const isKept = ({ temporaryHold, eventBasedHold, retentionExpirationTime = "" }: GcsObject): boolean =>
  temporaryHold === true || eventBasedHold === true || Date.parse(retentionExpirationTime) > Date.now();
