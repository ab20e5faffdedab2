import { posix } from "node:path";
import { fileSystemFor } from "../filesystems/registry.js";
import { SumidaError } from "../support/errors.js";
import { aText, aTextList, checkOptions, isObject } from "../support/options.js";
import { displayPath } from "../support/source-site.js";
import { quote, show } from "../support/wording.js";

/** A path is a pattern: a `file:` URL, an absolute local path, or a path relative to the current folder. */
export type Path = string | BasedPath | FilePath;

/** One file. Its path is literal text, never a pattern. */
export interface FilePath {
  file: string;
}

/** `base` is literal text, never a pattern. */
export interface BasedPath {
  base: string;
  pattern: string;
  /** On output: old files to remove once the new ones are in place, as patterns under `base`. */
  delete?: readonly string[];
}

/** A path as plain data: a store, an absolute folder on it, and patterns under that folder. */
export interface Location {
  readonly scheme: string;
  readonly base: string;
  readonly pattern: string;
  /** Whether `pattern` is one file's name, whatever syntax it seems to hold. */
  readonly isLiteral?: boolean;
  readonly deletes: readonly string[];
}

const PATTERN_SYNTAX = /[*{}[\]|?#\\]/;

export const badPath = (problem: string, remedy?: string): SumidaError =>
  new SumidaError({ code: "bad-path", problem, remedy });

export function locate(path: Path): Location {
  if (typeof path === "string" && path !== "") return locate(splitAtPattern(path));
  if (isObject(path) && "file" in path) return locateLiteral(path as FilePath);
  if (!isObject(path) || path.base === undefined || path.pattern === undefined) {
    throw badPath(`the path is ${show(path)}`, "Give text, { base, pattern } or { file }.");
  }
  const [fault] = checkOptions(path, { base: aText, pattern: aText, delete: aTextList });
  if (fault) throw new SumidaError(fault);
  const { base, pattern, delete: deletes = [] } = path as BasedPath;
  return { ...locateFolder(base), pattern, deletes };
}

function locateLiteral(path: FilePath): Location {
  const [fault] = checkOptions(path, { file: aText });
  if (fault) throw new SumidaError(fault);
  if (/(^|\/)\.{0,2}$/.test(path.file ?? "")) throw badPath(`the path ${show(path.file)} does not name a file`);
  const { scheme, path: file } = locateFile(path.file);
  return { scheme, base: posix.dirname(file), pattern: posix.basename(file), isLiteral: true, deletes: [] };
}

/** A path to one file, with no pattern in it. */
export function locateFile(path: string): { scheme: string; path: string } {
  const { scheme, base } = locateFolder(path);
  return { scheme, path: base };
}

/** The base of a plain string is its leading folders that hold no pattern syntax. */
function splitAtPattern(path: string): BasedPath {
  const firstSyntax = path.search(PATTERN_SYNTAX);
  const [host = ""] = /^[a-z][a-z0-9+.-]+:\/\/[^/]*/i.exec(path) ?? [];
  const cut = Math.max(host.length, path.lastIndexOf("/", firstSyntax < 0 ? path.length : firstSyntax) + 1);
  return { base: path.slice(0, cut), pattern: path.slice(cut) };
}

function locateFolder(base: string): { scheme: string; base: string } {
  const [, scheme = "file", authority, rest = base] =
    /^([a-z][a-z0-9+.-]+):(?:\/\/([^/]*)|(?=\/))(.*)$/is.exec(base) ?? [];
  fileSystemFor(scheme.toLowerCase());
  if (authority && authority !== "localhost") {
    throw badPath("a file: URL cannot name a host", "Write three slashes, as in file:///data/sales.csv.");
  }
  if (base.includes("\0")) throw badPath(`the path ${quote(base)} holds a NUL character`);
  const segments = rest.split("/").filter((segment) => segment !== "" && segment !== ".");
  const leading = rest.startsWith("/") ? 0 : segments.findIndex((segment) => segment !== "..");
  if (leading >= 0 && segments.includes("..", leading)) {
    throw badPath(`the path ${quote(base)} has ".." after its start`, "Only a relative path may begin with it.");
  }
  return { scheme: scheme.toLowerCase(), base: posix.resolve(rest) };
}

/** For messages. */
export const describeLocation = ({ base, pattern }: Location): string => displayPath(posix.join(base, pattern));

const WORK_FOLDER = ".sumida-work-";

/** Where a run keeps its unpublished files under an output's base. No pattern matches it. */
export const workFolderOf = (base: string, executionId: string): string => posix.join(base, WORK_FOLDER + executionId);

export const isWorkFolderName = (name: string): boolean => name.startsWith(WORK_FOLDER);

export const hasWorkFolder = (path: string): boolean =>
  path.startsWith(WORK_FOLDER) || path.includes(`/${WORK_FOLDER}`);

export function refuseCharacters(pattern: string, literal: string): void {
  const [character] = /[\p{Cc}*?#|{}[\]\\]/u.exec(literal) ?? [];
  if (character === undefined) return;
  throw badPath(
    `the pattern ${quote(pattern)} has a stray ${quote(character)}`,
    character === "\\"
      ? 'Separate folders with "/".'
      : "If it is part of a name, give the path as { file } or { base, pattern }: file and base are literal.",
  );
}

export function refuseVariables(pattern: string): void {
  if (!pattern.includes("${")) return;
  throw badPath(`the pattern ${quote(pattern)} has "\${"`, "To put an argument into a path, use a `template literal`.");
}
