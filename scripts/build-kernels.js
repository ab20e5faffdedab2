// Each folder `kernels` holds AssemblyScript. It becomes a module of WebAssembly bytes, which is bundled like any other.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

const FLAGS = ["-O3", "--noAssert", "--runtime", "stub", "--importMemory", "--enable", "simd"];
/** In instructions. */
const INLINED_SIZE = 200;

export async function buildKernels() {
  const folders = readdirSync("framework", { recursive: true }).filter((path) => basename(path) === "kernels");
  for (const folder of folders.map((path) => join("framework", path))) {
    const target = `${folder}.wasm.ts`;
    // The compiler takes seconds to load, so it is left alone while nothing has changed.
    const stamp = `// ${fingerprintOf(folder)}\n`;
    if (existsSync(target) && readFileSync(target, "utf8").startsWith(stamp)) continue;
    const bytes = await compile(join(folder, "index.ts"));
    writeFileSync(
      target,
      `${stamp}export const WASM: Uint8Array = Buffer.from("${bytes.toString("base64")}", "base64");\n`,
    );
  }
}

function fingerprintOf(folder) {
  const files = ["node_modules/assemblyscript/package.json", ...readdirSync(folder).map((name) => join(folder, name))];
  const hash = createHash("sha256").update(readFileSync(new URL(import.meta.url)));
  for (const file of files) hash.update(readFileSync(file));
  return hash.digest("hex");
}

async function compile(entry) {
  const { main } = await import("assemblyscript/asc");
  let bytes;
  const { error } = await main([entry, "--outFile", "kernels.wasm", ...FLAGS], {
    stderr: process.stderr,
    writeFile: (_, content) => (bytes = Buffer.from(content)),
  });
  if (error) throw error;
  return inlined(bytes);
}

/** V8 inlines nothing in WebAssembly, and the compiler only the smallest functions. */
async function inlined(bytes) {
  const { default: binaryen } = await import("assemblyscript/binaryen");
  const module = binaryen.readBinary(bytes);
  const { SIMD128, BulkMemory, BulkMemoryOpt, SignExt, MutableGlobals, NontrappingFPToInt } = binaryen.Features;
  module.setFeatures(SIMD128 | BulkMemory | BulkMemoryOpt | SignExt | MutableGlobals | NontrappingFPToInt);
  binaryen.setAlwaysInlineMaxSize(INLINED_SIZE);
  module.optimize();
  return Buffer.from(module.emitBinary());
}
