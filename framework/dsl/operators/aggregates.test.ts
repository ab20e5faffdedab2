import assert from "node:assert/strict";
import { test } from "node:test";
import { collect, given } from "../../../testkit/index.js";
import { Decimal, empty, model, t } from "../../index.js";
import { linesOf, Sale, sales } from "../flows.fixture.js";

const column = (field, values) =>
  given(
    model("column", { v: field }),
    values.map((v) => ({ v })),
  );
/** Every row is a task of its own, so that the partial results have to be merged. */
const total = (field, values, choose) => linesOf(column(field, values).summarize([], choose), { splitSize: 64 });

test("summarize gives a row for each key, in key order with null first", async () => {
  const flow = sales().summarize(["store"], (of) => ({ n: of.count(), sum: of.sum("price"), first: of.any("id") }));
  assert.deepEqual(await linesOf(flow), ["null 1 0.25 4", "a 1 1.5 3", "b 2 11.50 1", "x 1 2 2"]);
});

test("no rows give no row, even with no keys", async () => {
  assert.deepEqual(await total(t.int(), [], (of) => ({ n: of.count() })), []);
});

test("all but count and any pass over nulls", async () => {
  const all = (of) => ({
    count: of.count(),
    any: of.any("v"),
    distinct: of.countDistinct("v"),
    sum: of.sum("v"),
    min: of.min("v"),
    max: of.max("v"),
    mean: of.average("v"),
    exact: of.average("v", 2, "down"),
  });
  assert.deepEqual(await total(t.int().nullable(), [null, 2, 1, null, 2], all), [`5 null 2 5 1 2 ${5 / 3} 1.66`]);
  assert.deepEqual(await total(t.int().nullable(), [null, null], all), ["2 null 0 null null null null null"]);
});

test("of equal decimals the first stands for all", async () => {
  const choose = (of) => ({ min: of.min("v"), max: of.max("v"), n: of.countDistinct("v") });
  assert.deepEqual(await total(t.decimal(), ["1.50", "1.5", "1.500"], choose), ["1.50 1.50 1"]);
  assert.deepEqual(await linesOf(sales().project(["price"]).distinct()), ["0.25", "1.50", "2", "10"]);
});

test("sums are widened, exact, and may pass the limit on the way", async () => {
  const sum = (of) => ({ sum: of.sum("v") });
  const most = 2n ** 63n - 1n;
  assert.deepEqual(await total(t.int({ bits: 8 }), [127, 127], sum), ["254"]);
  assert.deepEqual(await total(t.float(), [2 ** 24, 1], sum), ["16777217"]);
  assert.deepEqual(await total(t.double(), [1e16, 1, -1e16], sum), ["1"]);
  assert.deepEqual(await total(t.long(), [most, most, -most], sum), [String(most)]);
  assert.deepEqual(await total(t.int(), [2 ** 53 - 1, 2, -4], sum), [String(2 ** 53 - 3)]);
});

test("distinct keeps the first row of each key", async () => {
  assert.deepEqual(await linesOf(sales().distinct(["store"])), ["4 null 0.25", "3 a 1.5", "1 b 1.50", "2 x 2"]);
});

test("checkTotals runs once and passes the rows on", async () => {
  const seen = [];
  const flow = sales().checkTotals(
    (of) => ({ n: of.count(), sum: of.sum("price") }),
    (totals) => seen.push(totals) > 0,
  );
  assert.equal((await linesOf(flow, { splitSize: 64 })).length, 5);
  assert.deepEqual(seen, [{ n: 5, sum: Decimal.from("15.25") }]);
});

test("over no rows, counts are zero, and so are sums unless their property is nullable", async () => {
  const fields = { long: t.long(), double: t.double(), maybe: t.int().nullable() };
  const seen = [];
  const choose = (of) => ({
    counts: of.count(),
    stores: of.countDistinct("store"),
    ...Object.fromEntries(["id", "price", ...Object.keys(fields)].map((name) => [name, of.sum(name)])),
    min: of.min("id"),
    any: of.any("id"),
    mean: of.average("price", 2, "up"),
  });
  await collect(empty(model("wide", { ...Sale.fields, ...fields })).checkTotals(choose, (all) => seen.push(all) > 0));
  const zeros = { counts: 0, stores: 0, id: 0, price: Decimal.from(0), long: 0n, double: 0 };
  assert.deepEqual(seen, [{ ...zeros, maybe: null, min: null, any: null, mean: null }]);
});

test("keys that seldom repeat pass the table by, and give what small tables do", async () => {
  const fields = { key: t.text(), n: t.long().nullable(), price: t.decimal().nullable(), rate: t.double().nullable() };
  const rows = Array.from({ length: 20_000 }, (_, id) => ({
    key: `k${(id * 7) % 9000}`,
    ...(id % 5 === 0 ? { n: null, price: null, rate: null } : { n: BigInt(id), price: `${id % 7}.5`, rate: id / 10 }),
  }));
  const flows = () => {
    const all = given(model("m", fields), rows);
    const totals = all.summarize(["key"], (of) => ({
      count: of.count(),
      first: of.any("n"),
      sum: of.sum("n"),
      mean: of.average("price", 2, "down"),
      least: of.min("price"),
      prices: of.countDistinct("price"),
      rate: of.sum("rate"),
    }));
    return { totals, firsts: all.distinct(["key"]) };
  };
  const passed = await linesOf(flows());
  assert.equal(passed.totals[1], "k1 2 5143 19286 4.50 3.5 2 1928.6");
  assert.deepEqual(passed, await linesOf(flows(), { splitSize: 64 * 4000 }));
});

test("a partial fold keeps the order of each key's rows, also among many keys", async () => {
  const rows = Array.from({ length: 6000 }, (_, n) => ({ key: n % 2000, trail: "abc"[Math.floor(n / 2000)] }));
  const all = given(model("m", { key: t.int(), trail: t.text() }), rows);
  const folded = all.fold(["key"], (a, b) => ({ trail: a.trail + b.trail }), { partial: true });
  assert.deepEqual(
    (await linesOf({ folded })).folded,
    Array.from({ length: 2000 }, (_, key) => `${key} abc`),
  );
});
