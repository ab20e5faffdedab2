import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, chmodSync, statSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { fileSystemContract } from "../../testkit/index.js";
import { copy, runFiles } from "../directio/jobflow.fixture.js";
import { contentsOf, folderWith } from "./folder.fixture.js";
import { localFileSystem as fs } from "./local.js";

fileSystemContract(test, { name: "local", longestName: 255, open: (t) => ({ fileSystem: fs, root: folderWith(t) }) });

test("a link has the identity of its file, and deleting it spares the file", async (t) => {
  const root = folderWith(t, { a: "text" });
  symlinkSync("a", `${root}/link`);
  const [file, link] = [await fs.stat(`${root}/a`), await fs.stat(`${root}/link`)];
  assert.deepEqual(link, { ...file, path: `${root}/link`, isLink: true });
  await fs.delete(`${root}/link`);
  assert.deepEqual(contentsOf(root), { a: "text" });
});

test("only a file, or nothing, may be where a file is to be published", async (t) => {
  const root = folderWith(t, { "folder/file": "" });
  execFileSync("mkfifo", [`${root}/pipe`]);
  for (const [path, message] of [
    ["folder", /folder: it is a folder/],
    ["folder/file/x/a", /file is not a folder/],
    ["pipe", /pipe: it is not a regular file/],
  ]) {
    await assert.rejects(fs.checkTarget(`${root}/${path}`), { code: "wrong-kind", message });
  }
});

test("a file that is written to during a read is reported", async (t) => {
  const root = folderWith(t, { a: "x".repeat(3_000_000) });
  const { version, size } = await fs.stat(`${root}/a`);
  const reading = async () => {
    for await (const _ of fs.read(`${root}/a`, { start: 0, end: size, version })) appendFileSync(`${root}/a`, "more");
  };
  await assert.rejects(reading, { code: "changed" });
});

test("a replaced file keeps its permissions", async (t) => {
  const root = folderWith(t, { in: "1,new\n", out: "old" });
  chmodSync(`${root}/out`, 0o640);
  await runFiles(copy(`${root}/in`, `${root}/out`));
  assert.equal(contentsOf(root).out, "1,new\n");
  assert.equal(statSync(`${root}/out`).mode & 0o777, 0o640);
});
