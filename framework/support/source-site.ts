import { isAbsolute, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";

const builtRoot = fileURLToPath(new URL("../..", import.meta.url));
/** Frames name the sources where source maps are on, and the built files where they are off. */
const ownFolders = [builtRoot, join(builtRoot, "..")].flatMap((root) =>
  ["framework", "testkit", "build-tools", "bin"].map((folder) => join(root, folder) + sep),
);

/** Where the author called Sumida. It is cheap to take; the line is looked up only when it is shown. */
export class SourceSite {
  private readonly trace = new Error();

  get line(): string | undefined {
    return authorLine(this.trace);
  }
}

/** The first `file:line` of an error's stack that is the author's own: not Sumida's, a library's or Node's. */
export function authorLine(error: unknown): string | undefined {
  const stack = error instanceof Error ? (error.stack ?? "") : "";
  for (const [, named, bare, line] of stack.matchAll(/^ +at (?:async )?(?:[^(/\n]*\((.+)|(.+)):(\d+):\d+\)?$/gm)) {
    const location = named ?? bare;
    const file = location.startsWith("file://") ? fileURLToPath(location) : location;
    if (isAuthors(file)) return `${displayPath(file)}:${line}`;
  }
  return undefined;
}

function isAuthors(file: string): boolean {
  if (!isAbsolute(file) || file.includes(`${sep}node_modules${sep}`)) return false;
  return /\.(test|fixture)\.[jt]s$/.test(file) || !ownFolders.some((folder) => file.startsWith(folder));
}

/** A path under the current folder as people would type it; any other as it is. */
export function displayPath(path: string): string {
  return path.startsWith(process.cwd() + sep) ? relative(process.cwd(), path) : path;
}
