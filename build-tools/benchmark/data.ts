import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { generate } from "./generator.js";

/** The folder of the input with this many sales. */
export const cachedData = (folder: string, rows: number): string =>
  cachedFolder(join(folder, `data-${rows}`), (partial) => generate(partial, rows));

/** Makes the folder unless it is there. It gets its name only when complete, so half of one is never used. */
export function cachedFolder(path: string, make: (partial: string) => void): string {
  if (existsSync(path)) return path;
  const partial = `${path}.partial`;
  rmSync(partial, { recursive: true, force: true });
  make(partial);
  renameSync(partial, path);
  return path;
}
