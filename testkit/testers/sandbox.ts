import * as fs from "node:fs";
import { dirname, join, posix } from "node:path";
import { DataSources } from "../../framework/directio/data-sources.js";
import { hasOwnName, isOwnName } from "../../framework/directio/own-names.js";
import { ScratchFolder } from "../../framework/engines/local/scratch-folder.js";
import type { FileSystem } from "../../framework/filesystems/filesystem.js";
import { onDisk } from "../../framework/filesystems/local-errors.js";
import { LOCAL_DISK, type StoreAddress, type StoredPath, showPath } from "../../framework/filesystems/store.js";
import { SumidaError } from "../../framework/support/errors.js";
import { isFile } from "../../framework/support/file-kinds.js";
import { expecting, isObject } from "../../framework/support/options.js";
import { quote } from "../../framework/support/wording.js";
import { type Address, existingPathOf, isAddress } from "../data/address.js";
import { pathUnder, rootedAt } from "./rooted.js";

/** Text, which is written as UTF-8; bytes; or a copy of a real file, or of a folder with all that is in it. */
export type FileContent = string | Uint8Array | { copy: Address };

const isContent = (value: unknown): boolean =>
  typeof value === "string" || value instanceof Uint8Array || (isObject(value) && isAddress(value.copy));

export const someFiles = expecting(
  "an object of text, bytes or { copy: path }, by path",
  (value) => isObject(value) && Object.values(value).every(isContent),
);

/**
 * Data sources in which every store, the local disk included, is an empty private folder. No driver is opened and no
 * configuration is read, so there is no way from here to real data.
 */
export class Sandbox extends DataSources {
  private readonly scratch = new ScratchFolder();
  /** By their folders. */
  private readonly stores = new Map<string, StoreAddress>();
  /** What was put as text, by its real path. */
  private readonly texts = new Map<string, string>();

  put(path: string, content: FileContent, base?: Address): void {
    const place = this.resolve(path);
    // A real run's records would be repaired, and they name real paths.
    if (hasOwnName(place.path)) {
      throw new SumidaError({ code: "bad-path", problem: `files: ${quote(path)} has a name that is Sumida's own` });
    }
    if (typeof content === "string") this.texts.set(this.realPathOf(place), content);
    if (typeof content === "string" || content instanceof Uint8Array) this.write(place, content);
    else copy(existingPathOf(content.copy, base), this.realPathOf(place));
  }

  read(place: StoredPath): Buffer | undefined {
    const path = this.realPathOf(place);
    return isFile(path) ? fs.readFileSync(path) : undefined;
  }

  /** The text that was put there, if the file still holds it. */
  textAt(place: StoredPath): string | undefined {
    const text = this.texts.get(this.realPathOf(place));
    return text !== undefined && this.read(place)?.equals(Buffer.from(text)) ? text : undefined;
  }

  write(place: StoredPath, content: string | Uint8Array): void {
    const path = this.realPathOf(place);
    onDisk("write", showPath(place.store, place.path), () => {
      fs.mkdirSync(dirname(path), { recursive: true });
      fs.writeFileSync(path, content);
    });
  }

  /** What stands for the current folder. */
  workingFolder(): string {
    const folder = this.realPathOf({ store: LOCAL_DISK, path: this.settings.folder });
    fs.mkdirSync(folder, { recursive: true });
    return folder;
  }

  /** All its files, by their paths as they are shown. */
  contents(): Record<string, Buffer> {
    const filesIn = (root: string, store: StoreAddress, folder: string): [string, Buffer][] =>
      fs.readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry): [string, Buffer][] => {
        const path = posix.join(folder, entry.name);
        if (entry.isDirectory()) return filesIn(root, store, path);
        return entry.isFile() ? [[showPath(store, path), fs.readFileSync(join(root, path))]] : [];
      });
    const files = [...this.stores].flatMap(([root, store]) => (fs.existsSync(root) ? filesIn(root, store, "/") : []));
    return Object.fromEntries(files.sort(([a], [b]) => (a < b ? -1 : 1)));
  }

  remove(): void {
    this.scratch.remove();
  }

  protected override connect(store: StoreAddress): FileSystem {
    return rootedAt(this.rootOf(store));
  }

  private realPathOf({ store, path }: StoredPath): string {
    return pathUnder(this.rootOf(store), path);
  }

  private rootOf(store: StoreAddress): string {
    const root = join(this.scratch.path, encodeURIComponent(`${store.scheme}@${store.authority}`));
    this.scratch.create();
    fs.mkdirSync(root, { recursive: true });
    this.stores.set(root, store);
    return root;
  }
}

/** A link is copied as what it leads to, so that nothing in the sandbox leads out of it. */
function copy(from: string, to: string): void {
  onDisk("copy", from, () => {
    const source = fs.statSync(from);
    fs.mkdirSync(source.isDirectory() ? to : dirname(to), { recursive: true });
    if (source.isFile()) fs.copyFileSync(from, to);
    const names = source.isDirectory() ? fs.readdirSync(from) : [];
    for (const name of names) if (!isOwnName(name)) copy(join(from, name), join(to, name));
  });
}
