// Where a test's own files are. They are real files, unlike the paths of the batch under test.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { onDisk } from "../../framework/filesystems/local-errors.js";
import { MiB } from "../../framework/support/bytes.js";
import { SumidaError } from "../../framework/support/errors.js";
import { isFile } from "../../framework/support/file-kinds.js";
import { expecting } from "../../framework/support/options.js";
import { displayPath } from "../../framework/support/source-site.js";
import { formatSize, quote } from "../../framework/support/wording.js";

/** A local path or a `file:` URL. After a workbook's, `#name` or `#:0` picks a sheet; the default is the first. */
export type Address = string | URL;

/** What every function that reads a test's files takes. */
export interface DataOptions {
  /** The folder that relative addresses start from, or a file in it, such as `import.meta.url`. The default is the current folder. */
  base?: Address;
  /** As `--time-zone` of a run. The default is the process's. */
  timeZone?: string;
}

/** A test holds its data in memory. */
const MAX_FILE_BYTES = 128 * MiB;
/** One that names no other host. */
const LOCAL_URL = /^file:\/(\/(localhost)?\/|[^/])/i;

export const isAddress = (value: unknown): value is Address =>
  (typeof value === "string" && value !== "") || value instanceof URL;
export const anAddress = expecting("a path or a URL", isAddress);

export function pathOf(address: Address, base?: Address): string {
  const text = String(address);
  if (LOCAL_URL.test(text) && !/%2f/i.test(text)) return fileURLToPath(text);
  if (!/^[a-z][a-z0-9+.-]+:\/\//i.test(text)) return resolve(base === undefined ? "" : folderOf(pathOf(base)), text);
  const problem = `${quote(text)} is not on the local disk`;
  throw new SumidaError({ code: "bad-address", problem, remedy: "Copy the file to the test's own folder." });
}

const folderOf = (path: string): string => (isFile(path) ? dirname(path) : path);

/** Asakusa's addresses are URIs, so one that names no file as it stands is also tried with its `%20` decoded. */
export function existingPathOf(address: Address, base?: Address): string {
  const text = String(address);
  const found = [text, decoded(text)].flatMap((spelling) => placesOf(spelling, base)).find((path) => existsSync(path));
  if (found) return found;
  throw new SumidaError({
    code: "not-found",
    problem: `there is no file ${quote(displayPath(pathOf(text, base)))}`,
    remedy: isAbsolute(text)
      ? "An address that starts with / is also looked for from the option base, and from each folder above that."
      : "A relative address starts from the option base, or else from the current folder.",
  });
}

/** In Asakusa a leading `/` is the root of the test resources, which is the test's own folder or one above it. */
function placesOf(address: string, base: Address | undefined): string[] {
  const roots = base !== undefined && isAbsolute(address) ? withAncestors(folderOf(pathOf(base))) : [];
  return [pathOf(address, base), ...roots.map((root) => join(root, address))];
}

const withAncestors = (folder: string): string[] =>
  dirname(folder) === folder ? [] : [folder, ...withAncestors(dirname(folder))];

export function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export interface TestFile {
  /** For messages. */
  readonly name: string;
  readonly bytes: Buffer;
}

const readFiles = new Set<string>();

/** Whether a test of this process has read its data or rules from that file. */
export const isTestData = (path: string): boolean => existsSync(path) && readFiles.has(realpathSync(path));

export function readTestFile(address: Address, base?: Address): TestFile {
  const path = existingPathOf(address, base);
  readFiles.add(realpathSync(path));
  const name = displayPath(path);
  if (statSync(path).size <= MAX_FILE_BYTES) return { name, bytes: onDisk("read", path, () => readFileSync(path)) };
  const problem = `test data has a limit of ${formatSize(MAX_FILE_BYTES)}`;
  throw new SumidaError({ code: "too-large", at: { file: name }, problem });
}
