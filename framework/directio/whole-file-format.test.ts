// A format that can be neither split nor joined, as xlsx and Parquet will be, needs nothing but the contract.
import assert from "node:assert/strict";
import { test } from "node:test";
import { contentsOf, folderWith } from "../filesystems/folder.fixture.js";
import { defineFormat } from "../formats/format.js";
import { confluent } from "../index.js";
import { Note, notes, numbered, runFiles } from "./jobflow.fixture.js";

const json = defineFormat(Note, {
  description: "one JSON array",
  faults: { read: [], write: [] },
  isSplittable: false,
  isJoinable: false,
  reader: () => ({
    async *read(source, span) {
      assert.deepEqual([span.start, span.end], [0, source.size]);
      const chunks = [];
      for await (const chunk of source.read(0, source.size)) chunks.push(Buffer.from(chunk));
      yield JSON.parse(Buffer.concat(chunks).toString());
    },
  }),
  writer(out) {
    let rows;
    return {
      begin: () => (rows = []),
      write: (row) => rows.push(row),
      async end() {
        await Promise.resolve();
        out.append(Buffer.from(JSON.stringify(rows)));
      },
    };
  },
});

async function idsByFile(t, count, pattern, { options, shape = (rows) => rows } = {}) {
  const root = folderWith(t, { in: numbered(count) });
  const describe = (io) =>
    io.write("out", shape(io.read("in", notes, `${root}/in`)), json, `${root}/out/${pattern}`, options);
  await runFiles(describe, { splitSize: 10 });
  const files = Object.entries(contentsOf(`${root}/out`));
  return Object.fromEntries(files.map(([name, text]) => [name, JSON.parse(text).map(({ id }) => id)]));
}

test("one writer writes a fixed name, with the rows in order", async (t) => {
  assert.deepEqual(await idsByFile(t, 6, "a"), { a: [0, 1, 2, 3, 4, 5] });
  assert.deepEqual(await idsByFile(t, 6, "a", { options: { order: ["-note"] } }), { a: [2, 5, 1, 4, 0, 3] });
  assert.deepEqual(await idsByFile(t, 4, "a", { shape: (rows) => confluent(rows, rows) }), {
    a: [0, 1, 2, 3, 0, 1, 2, 3],
  });
});

test("no rows give a well-formed file", async (t) => {
  assert.deepEqual(await idsByFile(t, 0, "a"), { a: [] });
});

test("each file of a pattern is begun and ended", async (t) => {
  assert.deepEqual(await idsByFile(t, 6, "{note}"), { n0: [0, 3], n1: [1, 4], n2: [2, 5] });
  assert.deepEqual(Object.values(await idsByFile(t, 6, "*")), [
    [0, 1],
    [2, 3],
    [4, 5],
  ]);
});

test("each file is read whole by one task, however small the splits", async (t) => {
  const root = folderWith(t, { "in/a": '[{"id":1,"note":"a"},{"id":2,"note":"b"}]', "in/b": '[{"id":3,"note":"c"}]' });
  await runFiles((io) => io.write("out", io.read("in", json, `${root}/in/*`), notes, `${root}/out`), { splitSize: 4 });
  assert.equal(contentsOf(root).out, "1,a\n2,b\n3,c\n");
});
