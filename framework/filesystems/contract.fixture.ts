import assert from "node:assert/strict";
import { describe, test } from "node:test";

/** What every store promises. `openEmpty(t)` gives `{ fileSystem, root }`, an empty folder that it cleans up after `t`. */
export function fileSystemContract(name, openEmpty) {
  const promises = (promise, check) =>
    test(promise, async (t) => {
      const { fileSystem, root } = await openEmpty(t);
      await check(fileSystem, (path) => `${root}/${path}`, conveniences(fileSystem, root));
    });

  describe(`the ${name} filesystem`, () => {
    promises("a file has its size, and a folder is told from it", async (fs, at, { put }) => {
      await put("a/b/東京 #1%20?.csv", "12345");
      const { path, kind, size } = await fs.stat(at("a/b/東京 #1%20?.csv"));
      assert.deepEqual({ path, kind, size }, { path: at("a/b/東京 #1%20?.csv"), kind: "file", size: 5 });
      assert.equal((await fs.stat(at("a/b"))).kind, "folder");
    });

    promises(
      "what is not there has no entry, lists as empty and cannot be read",
      async (fs, at, { put, get, names }) => {
        await put("file", "x");
        for (const path of ["none", "none/deeper", "file/under"]) assert.equal(await fs.stat(at(path)), undefined);
        for (const path of ["none", "file"]) assert.deepEqual(await names(path), []);
        await assert.rejects(get("none", { start: 0, end: 1 }), { code: "not-found", message: /none/ });
      },
    );

    promises("a listing has what is directly in the folder", async (_, __, { put, names }) => {
      for (const path of ["a/.hidden", "a/x", "a/sub/y", "ab/z"]) await put(path, "");
      assert.deepEqual(await names("a"), ["a/.hidden", "a/sub", "a/x"]);
    });

    promises("a read gives exactly its range", async (_, __, { put, get }) => {
      const text = Array.from({ length: 100_000 }, (_, i) => i).join();
      await put("a", text);
      for (const [start, end] of [
        [0, text.length],
        [3, 3],
        [1, 2],
        [70_001, 500_003],
      ]) {
        assert.ok((await get("a", { start, end })) === text.slice(start, end), `${start}..${end}`);
      }
    });

    promises("a short file, or another version, is never taken for the one asked for", async (fs, at, { put, get }) => {
      await put("a", "old");
      const { version } = await fs.stat(at("a"));
      assert.equal(await get("a", { start: 0, end: 3, version }), "old");
      await assert.rejects(get("a", { start: 0, end: 4 }), { code: "changed" });
      await put("a", "new");
      await assert.rejects(get("a", { start: 0, end: 3, version }), { code: "changed" });
    });

    promises("a staged file shows only once published, which can be repeated", async (fs, at, { put, get, stage }) => {
      await put("out/a", "old");
      const staged = JSON.parse(JSON.stringify(await stage("out/a", "new")));
      assert.equal(await get("out/a"), "old");
      await fs.publish(staged);
      await fs.publish(staged);
      await fs.discard(staged);
      assert.equal(await get("out/a"), "new");
      assert.equal(await fs.stat(at("work/staged")), undefined);
    });

    promises("a writer takes a reused buffer, and whole working files", async (fs, at, { get }) => {
      const part = await fs.create(at("work/part"));
      await part.write(Buffer.from("middle"));
      await part.finish();
      const writer = await fs.stage(at("out/a"), at("work/a"));
      const buffer = Buffer.from("<<");
      await writer.write(buffer);
      await writer.append(at("work/part"), 6);
      await writer.write(buffer.fill(">"));
      await fs.publish(await writer.finish());
      assert.equal(await get("out/a"), "<<middle>>");
    });

    promises("an aborted or discarded file leaves nothing", async (fs, at, { stage, names }) => {
      for (const writer of [await fs.create(at("work/a")), await fs.stage(at("out/b"), at("work/b"))]) {
        await writer.write(Buffer.from("half a rec"));
        await writer.abort();
      }
      await fs.discard(await stage("out/c", "whole"));
      assert.deepEqual([await names("work"), await names("out")], [[], []]);
    });

    promises("a target is checked without being touched", async (fs, at, { names }) => {
      await fs.checkTarget(at("out/new/a"));
      await assert.rejects(fs.checkTarget(at(`out/new/${"x".repeat(2000)}`)), { name: "SumidaError" });
      assert.deepEqual(await names(""), []);
    });

    promises("deletes take only what they name, and do not mind its absence", async (fs, at, { put, names }) => {
      for (const path of ["a/x", "a/sub/y", "ab/x", "ab/y"]) await put(path, "");
      for (let round = 0; round < 2; round++) {
        await fs.deleteFolder(at("a"));
        await fs.delete(at("ab/x"));
        await fs.pruneFolder(at("ab"));
      }
      assert.deepEqual([await names(""), await names("ab")], [["ab"], ["ab/y"]]);
      await fs.delete(at("ab/y"));
      await fs.pruneFolder(at("ab"));
      assert.deepEqual(await names(""), []);
    });
  });
}

function conveniences(fs, root) {
  async function stage(path, text) {
    const writer = await fs.stage(`${root}/${path}`, `${root}/work/staged`);
    await writer.write(Buffer.from(text));
    return writer.finish();
  }
  return {
    stage,
    async put(path, text) {
      await fs.publish(await stage(path, text));
      await fs.pruneFolder(`${root}/work`);
    },
    async get(path, range) {
      const file = `${root}/${path}`;
      const chunks = [];
      for await (const chunk of fs.read(file, range ?? { start: 0, end: (await fs.stat(file)).size })) {
        chunks.push(Buffer.from(chunk));
      }
      return Buffer.concat(chunks).toString();
    },
    async names(folder) {
      const names = [];
      for await (const { path } of fs.list(folder ? `${root}/${folder}` : root))
        names.push(path.slice(root.length + 1));
      return names.sort((a, b) => (a < b ? -1 : 1));
    },
  };
}
