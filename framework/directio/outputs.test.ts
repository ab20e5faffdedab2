import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { describe, test } from "node:test";
import { contentsOf, folderWith } from "../filesystems/folder.fixture.js";
import { confluent, csv, t as field, model } from "../index.js";
import { bare, copy, Note, notes, numbered, runFiles } from "./jobflow.fixture.js";

/** What is under `out` after `input` has been copied to a pattern there. */
async function written(
  t,
  input,
  pattern,
  { old = {}, format = notes, deletes, splitSize = 1e6, memory, ...options } = {},
) {
  const from = folderWith(t, { "in.csv": input });
  const out = folderWith(t, old);
  const path = { base: out, pattern, delete: deletes };
  await runFiles((io) => io.write("out", io.read("in", bare(format.model), `${from}/in.csv`), format, path, options), {
    splitSize,
    memory,
  });
  return contentsOf(out);
}

describe("a fixed name", () => {
  test("is one file with one header, from any number of tasks", async (t) => {
    const format = csv(Note, { lineSeparator: "unix" });
    const old = { "a.csv": "old", "b.csv": "kept" };
    assert.deepEqual(await written(t, numbered(50), "a.csv", { format, old, splitSize: 20 }), {
      "a.csv": `id,note\n${numbered(50)}`,
      "b.csv": "kept",
    });
  });

  test("has the rows of a confluent in argument order", async (t) => {
    const root = folderWith(t, { in: numbered(4) });
    const job = (io) => {
      const { odd, even } = io
        .read("in", notes, `${root}/in`)
        .branch(["odd", "even"], ({ id }) => (id % 2 ? "odd" : "even"));
      io.write("out", confluent(odd, even), notes, `${root}/out`);
    };
    await runFiles(job, { splitSize: 5 });
    assert.equal(contentsOf(root).out, "1,n1\n3,n0\n0,n0\n2,n2\n");
  });

  test("is sorted by order, with ties as they came", async (t) => {
    const files = await written(t, numbered(6), "a", { order: ["-note"], splitSize: 7 });
    assert.deepEqual(files, { a: "2,n2\n5,n2\n1,n1\n4,n1\n0,n0\n3,n0\n" });
  });

  test("is whole when one batch outgrows the buffer", async (t) => {
    const input = Array.from({ length: 400 }, (_, id) => `${id},${"x".repeat(1000)}\n`).join("");
    assert.ok((await written(t, input, "a", { memory: 65_536 })).a === input);
  });

  for (const [ifEmpty, expected] of [
    [undefined, { a: "id,note\r\n" }],
    ["emptyFile", { a: "" }],
    ["noFile", {}],
  ]) {
    test(`with no rows follows ifEmpty: ${JSON.stringify(ifEmpty)}`, async (t) => {
      assert.deepEqual(await written(t, "", "a", { format: csv(Note), old: { a: "old" }, ifEmpty }), expected);
    });
  }
});

describe("names from rows", () => {
  test("give each file its header and its own order, and leave other files", async (t) => {
    const options = { format: csv(Note), order: ["-id"], splitSize: 7, old: { "n0/a": "old", "n9/a": "kept" } };
    assert.deepEqual(await written(t, numbered(4), "{note}/a", options), {
      "n0/a": "id,note\r\n3,n0\r\n0,n0\r\n",
      "n1/a": "id,note\r\n1,n1\r\n",
      "n2/a": "id,note\r\n2,n2\r\n",
      "n9/a": "kept",
    });
  });

  for (const [type, value, pattern, name] of [
    ["boolean", "TRUE", "{v}", "true"],
    ["int", "7", "s{v:000}", "s007"],
    ["int", "", "{v:000}-{v}", "null-null"],
    ["long", "9007199254740993", "{v:#,###}", "9,007,199,254,740,993"],
    ["double", "2.675", "{v:0.00}", "2.67"],
    ["decimal", "1.50", "{v}", "1.50"],
    ["date", "2024/3/9", "{v:yyyy/MM}/{v}", "2024/03/2024-03-09"],
    ["datetime", "2024/3/9 7:05", "{v:HH:mm}_{v}", "07:05_2024-03-09 07:05:00"],
    ["timestamp", "2024-03-09T07:05+09:00", "{v:dd'T'HH}", "08T22"],
    ["text", "a/東京 *", "{v}.csv", "a/東京 *.csv"],
  ]) {
    test(`${pattern} of the ${type} "${value}" is ${name}`, async (t) => {
      const format = bare(model("m", { v: field[type]().nullable() }));
      assert.deepEqual(Object.keys(await written(t, `${value}\n`, pattern, { format })), [name]);
    });
  }

  test("a range spreads the rows the same way however the work is divided", async (t) => {
    const files = await written(t, numbered(200), "[1..2][0..1]");
    assert.deepEqual(Object.keys(files), ["10", "11", "20", "21"]);
    assert.deepEqual(Object.values(files).join("").split("\n").sort(), numbered(200).split("\n").sort());
    assert.deepEqual(await written(t, numbered(200), "[1..2][0..1]", { splitSize: 100 }), files);
  });

  test("a value cannot lead out of the base, or into a work folder", async (t) => {
    for (const value of [
      "..",
      "../x",
      "a/../../x",
      "/x",
      "a//b",
      ".",
      '""',
      '"a\nb"',
      "a\0",
      ".sumida-work-1",
      "a/.sumida-work-1",
    ]) {
      const files = { in: `1,fine\n2,${value}\n` };
      const root = folderWith(t, files);
      await assert.rejects(
        runFiles(copy(`${root}/in`, `${root}/out/{note}/a.csv`)),
        { code: "bad-file-name", line: 2 },
        value,
      );
      assert.deepEqual(contentsOf(root), files);
    }
  });
});

describe("a * output", () => {
  test("has the rows in order when its parts are read by name", async (t) => {
    const files = await written(t, numbered(60), "part-*.csv", { splitSize: 25 });
    assert.ok(Object.keys(files).length > 10);
    assert.equal(Object.values(files).join(""), numbered(60));
  });

  test("removes its own stale parts, and nothing else", async (t) => {
    const others = { "p(1)-notes.csv": "kept", "p(1)-001-20240401.csv": "kept", "p(1)-s00t00007.csv.bak": "kept" };
    const old = { ...others, "p(1)-s00t00000.csv": "old", "p(1)-s00t00007.csv": "old" };
    assert.deepEqual(await written(t, "1,a", "p(1)-*.csv", { old }), { ...others, "p(1)-s00t00000.csv": "1,a\n" });
    assert.deepEqual(await written(t, "", "p(1)-*.csv", { old }), others);
  });
});

describe("delete", () => {
  const old = { "a.csv": "old", "b.csv": "old", "b.txt": "old", "x/y/c.csv": "old" };

  test("removes old matches, but not the new files", async (t) => {
    assert.deepEqual(await written(t, "1,a", "{note}.csv", { old, deletes: ["*.csv"] }), {
      "a.csv": "1,a\n",
      "b.txt": "old",
      "x/y/c.csv": "old",
    });
  });

  test("takes folders whole, except for what is new in them", async (t) => {
    assert.deepEqual(await written(t, "1,a", "x/{note}", { old, deletes: ["*"] }), { "x/a": "1,a\n" });
  });

  test("runs for an empty output too", async (t) => {
    assert.deepEqual(await written(t, "", "{note}", { old, deletes: ["**", "none"] }), {});
  });

  test("follows no link that a wildcard matched", async (t) => {
    const root = folderWith(t, { in: "1,a", "elsewhere/x": "kept", "out/old/b": "old" });
    symlinkSync("../elsewhere", `${root}/out/link`);
    await runFiles(copy(`${root}/in`, { base: `${root}/out`, pattern: "a", delete: ["*/*"] }));
    assert.deepEqual(
      ["elsewhere/x", "out/old/b"].map((path) => contentsOf(root)[path]),
      ["kept", undefined],
    );
  });

  test("removes a link, not what it leads to", async (t) => {
    const root = folderWith(t, { in: "1,a", "elsewhere/x": "kept", "out/b": "old" });
    symlinkSync("../elsewhere", `${root}/out/link`);
    await runFiles(copy(`${root}/in`, { base: `${root}/out`, pattern: "a", delete: ["**"] }));
    assert.deepEqual(contentsOf(root), { in: "1,a", "elsewhere/x": "kept", "out/a": "1,a\n" });
  });
});

test("{ file } reads and writes one file, whatever its name holds", async (t) => {
  const others = { "in [1] #2 *.csv": "1,a", "in [1] #2 x.csv": "2,b", "out/{id} s00t00000.csv": "kept" };
  const root = folderWith(t, others);
  await runFiles(copy({ file: `${root}/in [1] #2 *.csv` }, { file: `${root}/out/{id} *.csv` }));
  assert.deepEqual(contentsOf(root), { ...others, "out/{id} *.csv": "1,a\n" });
  await assert.rejects(runFiles(copy({ file: `${root}/` }, `${root}/a`)), /does not name a file/);
});
