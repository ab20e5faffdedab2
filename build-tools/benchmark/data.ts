import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { generate } from "./generator.js";

/** The folder of the input with this many sales. It gets its name only when complete, so half of one is never used. */
export function cachedData(folder: string, rows: number): string {
  const data = join(folder, `data-${rows}`);
  if (existsSync(data)) return data;
  const partial = `${data}.partial`;
  rmSync(partial, { recursive: true, force: true });
  generate(partial, rows);
  renameSync(partial, data);
  return data;
}
