import { posix } from "node:path";

/** Of an absolute path: the nearest first, and without the root. */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "/" ? [] : [folder, ...foldersAbove(folder)];
}

/**
 * Whether an object's key is also a path. One with an empty, `.` or `..` segment is not: servers and proxies tidy it,
 * and it then leads somewhere else, perhaps out of its folder.
 */
export const isPlainKey = (key: string): boolean => !/(^|\/)\.{0,2}(\/|$)/.test(key);
