import assert from "node:assert/strict";
import { test } from "node:test";
import { given } from "../../../testkit/index.js";
import { notes, numbered, runFiles } from "../../directio/jobflow.fixture.js";
import { ids, linesOf } from "../../dsl/flows.fixture.js";
import { folderWith } from "../../filesystems/folder.fixture.js";
import { model, t } from "../../index.js";
import { KiB, MiB } from "../../support/bytes.js";

/** Too many to be looked up row by row. */
const MASTERS = 5000;
const Master = model("master", { code: t.text(), rank: t.int() });
const codeOf = (id) => [`c${id}`, `a code too long for a slot ${id}`, `店${id}`][id % 3];
/** Every tenth code is there twice. */
const ranksOf = (id) => (id >= MASTERS ? [] : id % 10 === 0 ? [id, -id - 1] : [id]);
const range = (count) => Array.from({ length: count }, (_, id) => id);
const masters = () =>
  given(
    Master,
    range(MASTERS).flatMap((id) => ranksOf(id).map((rank) => ({ code: codeOf(id), rank }))),
  );

for (const [held, memory] of Object.entries({ values: 64 * MiB, bytes: 256 * KiB })) {
  test(`joins in a row with large masters held as ${held} keep every row, in order`, async () => {
    const sought = (id) => (id * 37) % (MASTERS + 500);
    const flow = ids(333)
      .extend({ code: t.text() }, ({ id }) => ({ code: codeOf(sought(id)) }))
      .leftJoin(masters(), { on: ["code"], take: ["rank"] })
      .masterJoin(masters(), { on: ["code"], take: { rank: "last" }, select: (candidates) => candidates.at(-1) });
    const { joined, missed } = await linesOf(flow, { memory });
    const linesFor = (id) =>
      ranksOf(sought(id)).map((rank, _, ranks) => `${id} ${codeOf(sought(id))} ${rank} ${ranks.at(-1)}`);
    assert.deepEqual(joined, range(333).flatMap(linesFor));
    assert.deepEqual(
      missed.map((line) => Number.parseInt(line, 10)),
      range(333).filter((id) => sought(id) >= MASTERS),
    );
  });
}

const failingAt = (root, failing) => (io) => {
  const rows = io
    .read("in", notes, `${root}/in`)
    .leftJoin(io.read("master", notes, `${root}/master`), { on: ["id"], take: { note: "other" } })
    .check(({ id }) => id !== failing);
  io.write("out", rows.project(["id", "note"]), notes, `${root}/out`);
};

test("an error after a join with a large master names the line of its own row", async (t) => {
  const root = folderWith(t, { in: numbered(200), master: numbered(MASTERS) });
  for (const id of [0, 63, 64, 130, 199]) await assert.rejects(runFiles(failingAt(root, id)), { line: id + 1 });
});

test("a row that waits for its master fails before a malformed record that follows it", async (t) => {
  const root = folderWith(t, { in: `${numbered(10)}ten,n\n`, master: numbered(MASTERS) });
  await assert.rejects(runFiles(failingAt(root, 3)), { line: 4 });
  await assert.rejects(runFiles(failingAt(root, -1)), { line: 11 });
});
