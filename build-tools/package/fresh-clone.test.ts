import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folderWith } from "../../framework/filesystems/folder.fixture.js";
import { ROOT } from "../programs/folders.js";

test("before anything is installed, the commands and the build say in one line what to run", (t) => {
  const cwd = folderWith(t);
  for (const name of ["bin", "scripts", "package.json"]) cpSync(join(ROOT, name), join(cwd, name), { recursive: true });
  for (const script of ["bin/sumida.js", "bin/yaess-batch.js", "scripts/build.js"]) {
    const { status, stderr } = spawnSync(process.execPath, [script], { cwd, encoding: "utf8" });
    assert.match(stderr, /^error: .* Run npm install.*\n$/);
    assert.equal(status, 1);
  }
});
