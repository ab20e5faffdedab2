import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { compareText } from "../../model/value-types.js";
import { ByteWriter } from "../../support/bytes.js";
import { RunWriter } from "./blocks.js";
import { merge } from "./merger.js";
import { recordDecoder, recordEncoder } from "./row-codec.js";
import { Sorter } from "./sorter.js";

const layout = {
  columns: ["group", "order", "place"].map((name) => ({
    name,
    type: name === "place" ? "int" : "text",
    nullable: false,
  })),
  group: [{ name: "group", descending: false }],
  order: [{ name: "order", descending: true }],
};
const [encode, decode] = [recordEncoder(layout), recordDecoder(layout, false)];
const byKey = (a, b) => compareText(a.group, b.group) || compareText(b.order, a.order);

function memoryStore() {
  const blocks = [];
  return {
    put: (volume, bytes) => ({ volume, offset: blocks.push(Buffer.from(bytes)) - 1, length: bytes.length }),
    get: ({ offset }, into) => into.set(blocks[offset]),
    release() {},
  };
}

function sorted(rows, budget, { shared, blockSize }) {
  const sorter = new Sorter(budget);
  sorter.begin(new RunWriter(shared, "rows", blockSize));
  for (const row of rows) {
    const record = sorter.out.length;
    encode(sorter.out, row);
    sorter.added(record);
  }
  return sorter.finish();
}

function rowsOf(merger) {
  const rows = [];
  for (; !merger.isDone; merger.advance()) rows.push(decode(merger.view, merger.record));
  return rows;
}

/** Keys that repeat, and that first differ on either side of where a word of eight bytes ends. */
const key = fc
  .tuple(
    fc.constantFrom(0, 0, 6, 7, 8, 15, 16, 40),
    fc.string({ unit: fc.constantFrom("\0", "a", "b", "墨", "\uffff"), maxLength: 3 }),
  )
  .map(([length, end]) => "a".repeat(length) + end);
const someRows = fc
  .array(fc.tuple(key, key), { maxLength: 600, size: "max" })
  .map((keys) => keys.map(([group, order], place) => ({ group, order, place })));

test("sorting and merging give what a stable sort does, within any memory and for any range", () => {
  const budgets = fc.constantFrom(200, 3000, 1e6);
  const property = fc.property(someRows, budgets, budgets, fc.nat(), fc.nat(), (rows, sorting, merging, ...picks) => {
    const storage = { shared: memoryStore(), scratch: memoryStore(), blockSize: 128 };
    const runs = sorted(rows, sorting, storage);
    const expected = rows.toSorted(byKey);
    assert.deepEqual(rowsOf(merge(runs, {}, merging, storage)), expected);

    const [low, high] = picks.map((pick) => runs.flat()[pick % runs.flat().length]?.first).sort();
    const mergers = [{ high: low }, { low, high }, { low: high }].map((range) => merge(runs, range, merging, storage));
    const parts = mergers.map(rowsOf);
    assert.deepEqual(parts.flat(), expected);
    assert.deepEqual(
      mergers.map(({ skipped }) => skipped),
      [0, parts[0].length, parts[0].length + parts[1].length],
    );
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test("keys that each go on where the last ended do not exhaust the stack", () => {
  const rows = Array.from({ length: 4000 }, (_, place) => ({ group: "a".repeat(4000 - place), order: "", place }));
  const storage = { shared: memoryStore(), scratch: memoryStore(), blockSize: 65_536 };
  const runs = sorted(rows, 1e8, storage);
  assert.equal(runs.length, 1);
  assert.deepEqual(rowsOf(merge(runs, {}, 1e6, storage)), rows.toReversed());
});

test("codes sort rightly, whichever of their bits differ", () => {
  const codes = fc
    .uniqueArray(fc.constantFrom(..."0123456789-AZaz墨".split("")), { minLength: 2 })
    .chain((units) =>
      fc.array(fc.string({ unit: fc.constantFrom(...units), minLength: 3, maxLength: 9 }), { minLength: 300 }),
    );
  const property = fc.property(codes, (groups) => {
    const storage = { shared: memoryStore(), scratch: memoryStore(), blockSize: 128 };
    const rows = groups.map((group, place) => ({ group, order: "", place }));
    assert.deepEqual(rowsOf(merge(sorted(rows, 1e6, storage), {}, 1e6, storage)), rows.toSorted(byKey));
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a sorter makes the same runs of records that come in batches, wherever those end", () => {
  fc.assert(
    fc.property(someRows, fc.constantFrom(200, 3000, 1e6), fc.integer({ min: 1, max: 50 }), (rows, budget, size) => {
      const sorter = new Sorter(budget);
      sorter.begin(new RunWriter(memoryStore(), "rows", 64));
      for (let at = 0; at < rows.length; at += size) {
        const [out, batch] = [new ByteWriter(), rows.slice(at, at + size)];
        for (const row of batch) encode(out, row);
        sorter.addAll(out.contents(), batch.length, out.length);
      }
      assert.deepEqual(sorter.finish(), sorted(rows, budget, { shared: memoryStore(), blockSize: 64 }));
    }),
    { seed: 3, numRuns: 40 },
  );
});
