// Formats whose files cannot be cut or joined just anywhere, under every kind of output.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { describe, test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
import { contentsOf, folderWith } from "../filesystems/folder.fixture.js";
import { confluent, csv, json, model, Reject, recordKind, t as types } from "../index.js";
import { KiB } from "../support/bytes.js";
import { sum } from "../support/collections.js";
import { Note, notes, numbered, runFiles } from "./jobflow.fixture.js";

const Trailer = model("trailer", { count: types.int(), total: types.int() });
const structure = {
  body: recordKind(Note, { tag: "D" }),
  trailer: recordKind(Trailer, { tag: "T", counts: { count: "details" }, totals: { total: "id" } }),
};
const gzipped = csv(Note, { compression: "gzip", lineSeparator: "unix" });

const FORMATS = {
  gzip: gzipped,
  zstd: csv(Note, { compression: "zstd" }),
  "UTF-16": csv(Note, { charset: "UTF-16" }),
  "ISO-2022-JP": csv(Note, { charset: "ISO-2022-JP" }),
  "a byte order mark": csv(Note, { byteOrderMark: true }),
  "a trailer with totals": csv(Note, { structure }),
  "a JSON array": json(Note, { format: "array" }),
  "all at once": csv(Note, { structure, charset: "UTF-16", compression: "gzip" }),
};

const bytesIn = (folder) => readdirSync(folder).map((name) => readFileSync(`${folder}/${name}`));

/** Copies `text` to `out/<pattern>`, with its flow in two lanes. */
async function written(t, text, format, pattern, { options, ...settings } = {}) {
  const root = folderWith(t, { in: text });
  const copy = (io) => {
    const { low, high } = io
      .read("in", notes, `${root}/in`)
      .branch(["low", "high"], ({ id }) => (id < 15 ? "low" : "high"));
    io.write("out", confluent(low, high), format, `${root}/out/${pattern}`, options);
  };
  const { counts } = await runFiles(copy, { splitSize: 40, ...settings });
  const files = bytesIn(`${root}/out`);
  assert.equal(counts.outputs[0].bytes, sum(files.map((file) => file.length)));
  return { root, files };
}

async function readBack(root, format) {
  await runFiles((io) => io.write("back", io.read("out", format, `${root}/out/*`), notes, `${root}/back`), {
    splitSize: 16,
  });
  return readFileSync(`${root}/back`, "utf8");
}

for (const [name, format] of Object.entries(FORMATS)) {
  describe(name, () => {
    const text = numbered(30).replaceAll("n", "東");
    const byNote = [0, 1, 2].flatMap((note) => text.match(new RegExp(`.*東${note}\n`, "g"))).join("");
    for (const [kind, pattern, options, expected, isOneFile] of [
      ["a fixed name", "a", {}, text, true],
      ["a sorted file", "a", { order: ["note"] }, byNote, true],
      ["parts", "*", {}, text, false],
      ["files named by rows", "{note}", {}, byNote, false],
    ]) {
      test(`reads back from ${kind}`, async (t) => {
        const { root, files } = await written(t, text, format, pattern, { options });
        assert.equal(files.length === 1, isOneFile);
        assert.equal(await readBack(root, format), expected);
      });
    }

    test("reads back with no rows", async (t) => {
      assert.equal(await readBack((await written(t, "", format, "a")).root, format), "");
    });
  });
}

test("a trailer totals its own file, whatever the tasks that made the rows", async (t) => {
  const trailers = async (pattern) =>
    (await written(t, numbered(30), csv(Note, { structure }), pattern)).files.map((file) =>
      String(file).match(/^T.*/gm),
    );
  assert.deepEqual(await trailers("a"), [["T,30,435"]]);
  assert.deepEqual(await trailers("{note}"), [["T,10,135"], ["T,10,145"], ["T,10,155"]]);
});

test("a trailer that cannot be written fails the output by name, and leaves nothing", async (t) => {
  const Small = model("small", { total: types.int({ bits: 8 }) });
  const Dated = model("dated", { note: types.text() });
  const tooSmall = { ...structure, trailer: recordKind(Small, { tag: "T", totals: { total: "id" } }) };
  const needsRow = {
    ...structure,
    header: recordKind(Dated, { tag: "H" }),
    body: recordKind(model("d", { id: types.int() }), { tag: "D" }),
  };
  for (const [text, shape, message] of [
    [numbered(30), tooSmall, /write "out" failed: "total" comes to 435.* Make it t\.decimal/],
    ["", needsRow, /write "out" failed: there is no row to give "note"/],
  ]) {
    const root = folderWith(t, { in: text });
    const format = csv(Note, { structure: shape, compression: "gzip" });
    await assert.rejects(
      runFiles((io) => io.write("out", io.read("in", notes, `${root}/in`), format, `${root}/out`)),
      message,
    );
    assert.deepEqual(contentsOf(root), { in: text });
  }
});

test("a large gzip file is one member that zlib reads, also when memory is short", async (t) => {
  const text = numbered(60_000);
  const { files } = await written(t, text, gzipped, "a", { splitSize: 100 * KiB, memory: 256 * KiB });
  const plain = gunzipSync(files[0]);
  assert.equal(plain.toString(), `id,note\n${text}`);
  assert.equal(files[0].readUInt32LE(files[0].length - 4), plain.length);
});

test("a compressed file with no bytes in it is still well-formed", async (t) => {
  const plainOf = async (format, ifEmpty) =>
    String(gunzipSync((await written(t, "", format, "a", { options: { ifEmpty } })).files[0]));
  assert.equal(await plainOf(gzipped, "header"), "id,note\n");
  assert.equal(await plainOf(gzipped, "emptyFile"), "");
  assert.equal(await plainOf(csv(Note, { compression: "gzip", dialect: "asakusa", header: "force" }), "header"), "");
});

test("the rejects of a compressed file have its name and their lines in the plain text", async (t) => {
  const root = folderWith(t, { "a.gz": Buffer.concat([gzipSync(`id,note\n${numbered(500)}`), gzipSync("x,y\n")]) });
  const { counts } = await runFiles(
    (io) => {
      const input = io.read("in", csv(Note, { compression: "gzip", onMalformedInput: "reject" }), `${root}/a.gz`);
      input.stop();
      io.write("bad", input.rejects, json(Reject), `${root}/bad`);
    },
    { splitSize: 50 },
  );
  const { file, line, text } = JSON.parse(contentsOf(root).bad);
  assert.deepEqual([file, line, text, counts.inputs[0].rows], [`${root}/a.gz`, 502, "x,y", 501]);
});

test("a file that is not what the format says fails by name", async (t) => {
  const root = folderWith(t);
  const whole = gzipSync(`id,note\n${numbered(500)}`);
  for (const [bytes, format, message] of [
    [whole.subarray(0, -20), gzipped, /\/in: the file ends in the middle of its gzip data/],
    ["id,note\n", gzipped, /\/in: the file is not compressed with gzip/],
    ["", gzipped, /\/in: the file is empty/],
    [whole, FORMATS.zstd, /\/in: .*It is gzip/],
    [whole, csv(Note), /\/in:1: .*compression: "gzip"/],
  ]) {
    writeFileSync(`${root}/in`, bytes);
    await assert.rejects(
      runFiles((io) => io.read("in", format, `${root}/in`).stop(), { splitSize: 100 }),
      message,
    );
  }
});
