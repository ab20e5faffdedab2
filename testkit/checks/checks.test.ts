import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { ids, sales, stores } from "../../framework/dsl/flows.fixture.js";
import { counter, model, t } from "../../framework/index.js";
import { complaintOf } from "../data/books.fixture.js";
import { arbitraryRow, assertRows, assertSameUnderAnySplit, collect, given } from "../index.js";

const folding = (count, combine, options) => ids(count).fold([], (a, b) => ({ id: combine(a.id, b.id) }), options);
const headlineOf = async (...args) => (await complaintOf(assertSameUnderAnySplit(...args), /^AssertionError$/))[0];

test("pure flows pass, whether or not a fold commutes, and so do flows of no rows", async () => {
  const { joined, missed } = sales().masterJoin(stores(), {
    on: ["store"],
    take: ["name"],
    select: ([first]) => first,
  });
  await assertSameUnderAnySplit({
    joined,
    missed,
    total: joined.summarize(["name"], (of) => ({ price: of.sum("price") })),
  });
  await assertSameUnderAnySplit(folding(100, (_, later) => later, { partial: true }));
  await assertSameUnderAnySplit(folding(7, (a, b) => a - b));
  await assertSameUnderAnySplit(ids(0));
});

test("a partial fold that is not associative is caught, with as few as three rows", async () => {
  for (const count of [3, 4, 500]) {
    const headline = await headlineOf(folding(count, (a, b) => a - b, { partial: true }));
    assert.match(headline, /^The results change with up to \d+ rows to a task.* partial is not associative/);
  }
});

test("a function that keeps state is caught, also where each description starts it afresh", async () => {
  const numbered = () => {
    let next = 0;
    return ids(3).update(() => ({ id: next++ }));
  };
  assert.match(await headlineOf(numbered()), /^The results change from one run to the next. Some function is not pure/);
  assert.match(
    await headlineOf(numbered),
    /^The results change with up to 1 row to a task, and the last task run first/,
  );
});

test("state that gives the same rows in any order is caught, since workers do not share it", async () => {
  const firstOnly = () => {
    const seen = new Set();
    return ids(2)
      .update(() => ({ id: 1 }))
      .filter(({ id }) => !seen.has(id) && !!seen.add(id));
  };
  assert.match(await headlineOf(firstOnly), /each in its own worker. Some function keeps state/);
});

test("what follows a shuffle is divided too, however few the rows", async () => {
  const halving = ids(3)
    .distinct(["id"])
    .fold([], (a, b) => ({ id: a.id - b.id }), { partial: true });
  const numbered = () => {
    let next = 0;
    return ids(3)
      .distinct(["id"])
      .update(() => ({ id: next++ }));
  };
  for (const flows of [halving, numbered])
    assert.match(await headlineOf(flows), /few keys to each task after a shuffle/);
});

test("a counter that changes, or a run that fails only when divided, is a difference too", async () => {
  let calls = 0;
  const counting = ids(1).filter(() => (counter("calls").add(++calls), true));
  assert.equal((await complaintOf(assertSameUnderAnySplit(counting)))[1], 'The counter "calls" was 1, and is now 2.');
  const fragile = folding(4, (a, b) => (b > 3 ? assert.fail("a total, not a row") : a + b), { partial: true });
  assert.match((await complaintOf(assertSameUnderAnySplit(fragile)))[1], /^The run fails: .*a total, not a row/);
});

test("a result that depends on the order after a join is caught, unless the masters are to stay small", async () => {
  const firstKnown = () => {
    const { found, missed } = sales().masterCheck(stores(), { on: ["store"] });
    missed.stop();
    return found.fold([], (first) => first);
  };
  assert.match(await headlineOf(firstKnown), /^The results change when joins are shuffled/);
  await assertSameUnderAnySplit(firstKnown, { shuffleJoins: false });
});

const kinds = Object.keys(t).map((kind) => [kind, t[kind]().nullable()]);
const All = model("all", { small: t.int({ bits: 8 }), short: t.int({ bits: 16 }), ...Object.fromEntries(kinds) });

test("random rows fit any model, follow their seed, and have both repeats and variety", async () => {
  const sample = (seed) => fc.sample(arbitraryRow(fc, All), { seed, numRuns: 200 });
  const rows = sample(1);
  assertRows(await collect(given(All, rows)), sample(1), { ordered: true });
  assert.throws(() => assertRows(rows, sample(2)), assert.AssertionError);
  for (const [name, { isNullable }] of Object.entries(All.fields)) {
    const values = rows.map((row) => row[name]).filter((value) => value !== null);
    const distinct = new Set(values.map(String)).size;
    assert.equal(values.length < rows.length, isNullable, name);
    assert.ok(distinct > (name === "boolean" ? 1 : 20) && distinct < values.length, name);
  }
});

test("a property's arbitrary can be replaced, with spelled values, and a failure shrinks", () => {
  const Line = model("line", { price: t.decimal(), quantity: t.int() });
  const lines = arbitraryRow(fc, Line, { price: fc.constantFrom("1.50"), quantity: fc.nat(1000) });
  const { counterexample } = fc.check(
    fc.property(lines, ({ price, quantity }) => price.times(quantity).compare(30) < 0),
    { seed: 1 },
  );
  assertRows(counterexample, [{ price: "1.50", quantity: 20 }]);
  assert.throws(() => arbitraryRow(fc, Line, { prise: fc.nat() }), /Did you mean "price"/);
  assert.throws(() => arbitraryRow(Line), /must be what import fc from "fast-check" gives/);
});
