import assert from "node:assert/strict";
import { resolve } from "node:path";
import { test } from "node:test";
import { ROOT } from "../programs/folders.js";
import { assertRefused, sumida } from "./command.fixture.js";

test("a project made from a clone depends on that clone, and says what to do next", async (t) => {
  const { stdout, after } = await sumida(t, {}, ["init", "new/My Shop's"]);
  assert.match(stdout, /Next:\n {2}cd 'new\/My Shop'\\''s'\n {2}npm install\n/);
  const { name, dependencies } = JSON.parse(after["new/My Shop's/package.json"]);
  assert.deepEqual({ name, dependencies }, { name: "my-shop-s", dependencies: { sumida: `file:${resolve(ROOT)}` } });
});

test("a project checks its types before it runs or tests anything", async (t) => {
  const { scripts } = JSON.parse((await sumida(t, {}, ["init", "."])).after["package.json"]);
  for (const script of [scripts.start, scripts.test]) assert.match(script, /^tsc && /);
});

test("a folder with nothing but a repository is empty", async (t) => {
  const { stdout, after } = await sumida(t, { ".git/HEAD": "" }, ["init", "."]);
  assert.match(stdout, /Next:\n {2}npm install\n/);
  assert.match(after[".gitignore"], /^\.sumida\/$/m);
});

test("a folder that has files is refused, however it is spelled, and so is a file", async (t) => {
  const files = { "shop/.env": "" };
  for (const folder of ["shop", "none/../shop"])
    assertRefused(
      await sumida(t, files, ["init", folder]),
      2,
      /has files, such as "\.env"\. Give a new or empty folder/,
    );
  assertRefused(await sumida(t, files, ["init", "shop/.env"]), 2, /is a file/);
});

test("a project that cannot be written whole is taken back", async (t) => {
  const full = { shell: 'trap "" XFSZ; ulimit -f 1' };
  assertRefused(await sumida(t, {}, ["init", "a/shop"], full), 1, /cannot write a\/shop\/.*: file too large/);
});
