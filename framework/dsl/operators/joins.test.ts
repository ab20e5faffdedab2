import assert from "node:assert/strict";
import { test } from "node:test";
import { given } from "../../../testkit/index.js";
import { empty, model, t } from "../../index.js";
import { ids, linesOf, Store, sales, stores } from "../flows.fixture.js";

const on = ["store"];
const sold = () => sales().project(["id", "store"]);

test("a broadcast join keeps the order of rows, a shuffled one gives key order, and null matches null", async () => {
  const join = () => sold().masterJoin(stores(), { on, take: ["name"] });
  assert.deepEqual(await linesOf(join()), {
    joined: ["1 b Bunkyo", "3 a Asakusa", "4 null Online", "5 b Bunkyo"],
    missed: ["2 x"],
  });
  assert.deepEqual(await linesOf(join(), { broadcastLimit: 0 }), {
    joined: ["4 null Online", "3 a Asakusa", "1 b Bunkyo", "5 b Bunkyo"],
    missed: ["2 x"],
  });
});

for (const [how, broadcastLimit] of Object.entries({ broadcast: Infinity, shuffled: 0 })) {
  async function sortedLines(flows) {
    const lines = await linesOf(flows, { broadcastLimit });
    const sorted = (port) => port.sort();
    return Array.isArray(lines) ? sorted(lines) : Object.values(lines).map(sorted);
  }

  test(`${how}: masterCheck routes each row once, whatever the masters`, async () => {
    const ports = sold().masterCheck(stores(), { on });
    assert.deepEqual(await sortedLines(ports), [["1 b", "3 a", "4 null", "5 b"], ["2 x"]]);
    assert.deepEqual(await sortedLines(ids(2).masterCheck(empty(Store), { on: [] })), [[], ["0", "1"]]);
  });

  test(`${how}: masterJoinUpdate changes only the rows that have a master`, async () => {
    const ports = sold().masterJoinUpdate(stores(), { on, update: (_, master) => ({ store: master.name }) });
    assert.deepEqual(await sortedLines(ports), [["1 Bunkyo", "3 Asakusa", "4 Online", "5 Bunkyo"], ["2 x"]]);
  });

  test(`${how}: masterBranch is called with no master too`, async () => {
    const choose = (_, master) => (master === undefined ? "none" : master.store ? "shop" : "web");
    const ports = sold().masterBranch(stores(), { on, ports: ["shop", "web", "none"], choose });
    assert.deepEqual(await sortedLines(ports), [["1 b", "3 a", "5 b"], ["4 null"], ["2 x"]]);
  });

  test(`${how}: select sees all candidates in order, and may refuse them or make up a master`, async () => {
    const select = (candidates, sale) =>
      sale.id === 1 ? undefined : (candidates.at(-1) ?? { store: null, name: "Unknown" });
    assert.deepEqual(await sortedLines(sold().masterJoin(stores(), { on, take: ["name"], select })), [
      ["2 x Unknown", "3 a Asakusa", "4 null Online", "5 b Beppu"],
      ["1 b"],
    ]);
  });

  test(`${how}: innerJoin gives every pair, and leftJoin the unmatched rows as well`, async () => {
    const pairs = ["1 b Beppu", "1 b Bunkyo", "3 a Asakusa", "4 null Online", "5 b Beppu", "5 b Bunkyo"];
    const options = { on, take: ["name"] };
    assert.deepEqual(await sortedLines(sold().innerJoin(stores(), options)), pairs);
    assert.deepEqual(await sortedLines(sold().leftJoin(stores(), options)), [...pairs, "2 x null"].sort());
  });

  test(`${how}: keys match by value across names, scales and widths, and take renames`, async () => {
    const Rate = model("rate", { n: t.int({ bits: 8 }), price: t.decimal().nullable() });
    const rates = given(Rate, [{ n: 3, price: "1.500" }]);
    const flow = sales().innerJoin(rates, { on: { id: "n", price: "price" }, take: { price: "listed" } });
    assert.deepEqual(await sortedLines(flow), ["3 a 1.5 1.500"]);
    assert.deepEqual(Object.keys(flow.model.fields), ["id", "store", "price", "listed"]);
  });
}

test("fullJoin keeps both sides in key order, and a row of the other side brings its key", async () => {
  assert.deepEqual(await linesOf(sold().fullJoin(stores(), { on, take: ["name"] })), [
    "4 null Online",
    "3 a Asakusa",
    "1 b Bunkyo",
    "1 b Beppu",
    "5 b Bunkyo",
    "5 b Beppu",
    "null c Chiba",
    "2 x null",
  ]);
});

test("a flow can be its own master", async () => {
  const source = ids(3);
  const next = source.extend({ previous: t.int() }, ({ id }) => ({ previous: id - 1 }));
  const flow = source.leftJoin(next, { on: { id: "previous" }, take: { id: "next" } });
  assert.deepEqual(await linesOf(flow), ["0 1", "1 2", "2 null"]);
});

test("one key's matches may be larger than memory in a shuffled join", async () => {
  const flow = ids(2).innerJoin(ids(500), { on: [], take: { id: "other" } });
  const expected = Array.from({ length: 1000 }, (_, i) => `${Math.floor(i / 500)} ${i % 500}`);
  assert.deepEqual(await linesOf(flow, { memory: 4096, broadcastLimit: 0 }), expected);
});
