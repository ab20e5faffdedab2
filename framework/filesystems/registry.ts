import { SumidaError } from "../support/errors.js";
import { quote } from "../support/wording.js";
import type { FileSystem } from "./filesystem.js";
import { localFileSystem } from "./local.js";

const FILE_SYSTEMS = new Map<string, FileSystem>([["file", localFileSystem]]);

/** Tasks name a store by its scheme, so that they stay plain data. */
export function fileSystemFor(scheme: string): FileSystem {
  const fileSystem = FILE_SYSTEMS.get(scheme);
  if (fileSystem) return fileSystem;
  throw new SumidaError({
    code: "unknown-scheme",
    problem: `there is no filesystem for ${quote(`${scheme}:`)} paths`,
    remedy: "Use a local path or a file: URL.",
  });
}
