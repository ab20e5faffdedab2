import { openSource } from "../../../framework/directio/inputs.js";
import { notRegularFile } from "../../../framework/filesystems/filesystem.js";
import type { Found, Operands } from "./operands.js";

export async function concatenate(operands: Operands, paths: readonly string[]): Promise<void> {
  const files: Found[][] = [];
  for (const operand of paths.map((path) => operands.parse(path))) {
    const matches = await operands.matches(operand);
    files.push(operands.filesAmong(matches, operand, "For the files in a folder, end the path with /*."));
  }
  for (const { store, entry } of files.flat()) {
    if (entry.kind === "special") throw notRegularFile(entry.path);
    for await (const chunk of openSource(store, entry).read(0, entry.size)) {
      const failure = await new Promise((resolve) => process.stdout.write(chunk, resolve));
      // `asProcess` reports it, unless the reader has merely had enough, as in `| head`.
      if (failure) return;
    }
  }
}
