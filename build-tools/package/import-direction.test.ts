import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { folderWith } from "../../framework/filesystems/folder.fixture.js";

const root = fileURLToPath(new URL("../../../", import.meta.url));
const FRAMEWORK = [
  "support",
  "model",
  "formats",
  "filesystems",
  "directio",
  "dsl",
  "compiler",
  "runtime",
  "engines",
  "launcher",
];
const LAYERS = [...FRAMEWORK.map((name) => `framework/${name}`), "framework", "testkit", "build-tools", "batches"];

function isAllowed(from, to) {
  if (from === "batches") return to === "batches" || to === "sumida";
  if (to === "sumida" || to === "batches") return false;
  if (from === "framework/filesystems" && to === "framework/formats") return false;
  return LAYERS.indexOf(to) <= LAYERS.indexOf(from);
}

test("every folder of the framework has its place in the order", () => {
  const folders = readdirSync(`${root}framework`, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  assert.deepEqual(new Set(folders.map(({ name }) => name)), new Set(FRAMEWORK));
});

test("the linter refuses exactly the imports that go against the order", (t) => {
  const files = { ".oxlintrc.json": readFileSync(`${root}.oxlintrc.json`) };
  const refused = new Set();
  for (const from of LAYERS) {
    for (const to of [...LAYERS, "sumida"].filter((layer) => layer !== from)) {
      for (const folder of from === "framework" ? [from] : [from, `${from}/nested`]) {
        const file = `${folder}/to-${posix.basename(to)}.ts`;
        const target = to === "sumida" ? to : posix.relative(folder, `${to}/index.js`).replace(/^(?!\.)/, "./");
        files[file] = `import type { X } from "${target}";\nexport type Y = X;\n`;
        if (!isAllowed(from, to)) refused.add(file);
      }
    }
  }
  const linter = [`${root}node_modules/oxlint/bin/oxlint`, "--format", "json"];
  const { stdout } = spawnSync(process.execPath, linter, { cwd: folderWith(t, files), encoding: "utf8" });
  const found = new Set(
    JSON.parse(stdout)
      .diagnostics.filter(({ code }) => code.includes("no-restricted-imports"))
      .map(({ filename }) => filename),
  );
  const missed = [...refused].filter((file) => !found.has(file));
  assert.deepEqual(
    { missed, wronglyRefused: [...found].filter((file) => !refused.has(file)) },
    { missed: [], wronglyRefused: [] },
  );
});
