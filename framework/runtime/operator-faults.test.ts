import assert from "node:assert/strict";
import { test } from "node:test";
import { collect, given } from "../../testkit/index.js";
import { Id, ids, linesOf, Sale, sales, stores } from "../dsl/flows.fixture.js";
import { coGroup, empty, model, t } from "../index.js";
import { assertFaults } from "../support/faults.fixture.js";

const on = ["store"];
/** `called` starts with the name of what is called on the line that must be blamed. */
const fails = (flows, code, called, message) =>
  assertFaults(() => collect(flows), [code, `${called.split(" ")[0]}(`, message]);

/** Every place that calls a function of the author's. */
const USES = {
  filter: (f) => sales().filter(f),
  branch: (f) => sales().branch(["a"], f),
  update: (f) => sales().update(f),
  extend: (f) => sales().extend({ n: t.int() }, f),
  convert: (f) => sales().convert(Id, f),
  extract: (f) => sales().extract({ out: Id }, f),
  logging: (f) => sales().logging("info", f),
  check: (f) => sales().check(f),
  checkTotals: (f) => sales().checkTotals((of) => ({ n: of.count() }), f),
  masterCheck: (f) => sales().masterCheck(stores(), { on, select: f }),
  masterJoin: (f) => sales().masterJoin(stores(), { on, take: [], select: f }),
  masterJoinUpdate: (f) => sales().masterJoinUpdate(stores(), { on, update: f }),
  masterBranch: (f) => sales().masterBranch(stores(), { on, ports: ["a"], choose: f }),
  fold: (f) => sales().fold([], f),
  "fold in parts": (f) => sales().fold(on, f, { partial: true }),
  groupSort: (f) => sales().groupSort({ by: on }, { out: Id }, f),
  coGroup: (f) => coGroup({ a: sales().groupBy({ by: on }) }, { out: Id }, f),
};

function broken() {
  throw new RangeError("no such rate");
}

for (const [name, use] of Object.entries(USES)) {
  const [operator] = /\w+/.exec(name);
  const atHand = /group/i.test(operator) ? "key: { store: null }" : "(totals: { n: 5 }|row: { id: \\d, store: )";
  const saying = (problem) => new RegExp(`^${operator} ${problem}.*\n  ${atHand}`);

  test(`${name} names the line that threw, and what was at hand`, () =>
    fails(use(broken), "function-threw", "RangeError", saying("threw RangeError: no such rate")));

  test(`${name} refuses a promise, even one that rejects`, () =>
    fails(
      use(async () => broken()),
      "async-function",
      name,
      saying("gave a promise"),
    ));

  test(`${name} refuses a result of the wrong sort`, () => {
    const code = /branch/i.test(operator) ? "unknown-port" : "wrong-result";
    return fails(
      use(() => [7]),
      code,
      name,
      saying("\\w+ \\[ 7 \\]"),
    );
  });
}

test("a thrown value that has no stack is blamed on the operator's line", () => {
  const body = () => {
    // oxlint-disable-next-line typescript/only-throw-error -- as authors do
    throw "plain text";
  };
  const flow = ids(1).filter(body, { name: "valid" });
  return fails(flow, "function-threw", "filter", /^filter "valid" threw "plain text"\.\n {2}row: \{ id: 0 \}$/);
});

test("filter takes no truthy value for true, and a forgotten return is a mistake", async () => {
  await fails(
    USES.filter((sale) => sale.id),
    "wrong-result",
    "filter",
    /gave 1, but must give true or false/,
  );
  for (const name of ["update", "extend", "convert", "check", "fold"]) {
    await fails(
      USES[name](() => {}),
      "wrong-result",
      name,
      /gave undefined, but must give/,
    );
  }
});

const WRONG_VALUES = [
  ["update", () => ({ id: null }), /gave null for "id", which must be an integer.*make the field nullable/],
  ["update", () => ({ store: undefined }), /gave undefined for "store", which must be a string or null.*give null/],
  ["update", () => ({ price: 1.5 }), /gave 1.5 for "price", which must be a Decimal.*Decimal.from/],
  ["extend", () => ({ n: 2 ** 53 }), /gave 9007199254740992 for "n"/],
  ["extend", () => ({}), /gave undefined for "n"/],
  ["convert", () => ({ id: "1" }), /gave "1" for "id"/],
  ["extract", (_, emit) => emit.out({ id: 0.5 }), /gave 0.5 for "id"/],
  ["extract", (sale, emit) => emit.out(sale, { id: undefined }), /gave undefined for "id"/],
  ["groupSort", (_, emit) => emit.out({ id: Number.NaN }), /gave NaN for "id"/],
  ["fold in parts", () => ({ id: 1n }), /gave 1n for "id"/],
  ["masterJoinUpdate", () => ({ store: 1 }), /gave 1 for "store"/],
  ["masterJoin", () => ({ store: "made up" }), /gave undefined for "name"/],
];
for (const [name, body, message] of WRONG_VALUES) {
  test(`${String(name)} ${message.source}`, () => fails(USES[name](body), "wrong-value", name, message));
}

test("a wrong value fails even where nothing downstream needs it", () => {
  const flow = USES.update(() => ({ id: "x" })).project(["store"]);
  return fails(flow, "wrong-value", "update", /gave "x" for "id"/);
});

test("a promise for one value is refused too", () =>
  fails(
    USES.update(() => ({ id: Promise.resolve(1) })),
    "async-function",
    "update",
    /gave a promise/,
  ));

test("an unknown port or property gets a suggestion", async () => {
  const ports = ids(1).branch(["small", "large"], () => "smal");
  await fails(ports, "unknown-port", "branch", /chose "smal", which is not one of its ports. Did you mean "small"/);
  for (const name of ["update", "fold", "masterJoinUpdate"]) {
    const flows = USES[name]((sale) => ({ prise: sale.price }));
    await fails(flows, "unknown-property", name, /unknown property "prise". Did you mean "price"/);
  }
  const changing = USES.extend(() => ({ n: 1, id: 9 }));
  await fails(changing, "unknown-property", "extend", /changed "id".*Use update/);
});

test("rows are frozen in tests", () => {
  const flow = sales()
    .checkpoint()
    .filter((sale) => Object.assign(sale, { id: 0 }));
  return fails(flow, "function-threw", "Object.assign", /read only property 'id'/);
});

const swallowing = (action) => (row, emit) => {
  try {
    action(row, emit);
  } catch {}
};

test("a failure in or after emit stands even if the function catches it", async () => {
  const wrong = USES.extract(swallowing((_, emit) => emit.out({ id: "x" })));
  await fails(wrong, "wrong-value", "extract", /gave "x" for "id"/);
  const { out } = USES.extract(swallowing((sale, emit) => emit.out(sale)));
  await fails(out.filter(broken), "function-threw", "RangeError", /^filter threw/);
});

test("emit cannot be called once its function has returned", () => {
  let kept;
  const source = ids(1);
  const { out } = source.extract({ out: Id }, (_, emit) => void (kept = emit));
  const later = source.filter((row) => kept.out(row));
  return fails({ out, later }, "late-emit", "extract", /^extract called emit after its function had returned/);
});

test("an emit that a promise puts off fails the run, however few the rows", () => {
  const { out } = ids(1).extract({ out: Id }, (row, emit) => void Promise.resolve(row).then(emit.out));
  return fails({ out }, "late-emit", "extract", /^extract called emit after its function had returned/);
});

test("a group cannot be read during a later call", () => {
  let kept;
  const flows = USES.groupSort((rows) => void Array.from((kept ??= rows)));
  return fails(flows, "function-threw", "Array.from", /A group was kept past the call.*\n {2}key: \{ store: 'a' \}/);
});

test("a view that is not listed fails, naming both ends, even if that is caught", () => {
  const names = stores().view({ name: "names" });
  const flows = USES.extract(swallowing(() => [...names]));
  return fails(flows, "unlisted-view", "extract", /^extract read the view "names" of .*test\.ts:\d+, which it does/);
});

test("a view refuses a key of the wrong kind or length", async () => {
  const view = stores().view({ by: on });
  const looking = (...key) => ids(1).filter(() => view.get(...key).length > 0, { views: [view] });
  await fails(looking(7), "function-threw", "view.get", /key "store" must be a string or null, not 7/);
  await fails(looking("a", "b"), "function-threw", "view.get", /takes 1 key \(store\), not 2/);
});

test("a view, or one key's candidates, must fit in memory", async () => {
  const tight = (flows) => () => linesOf(flows, { memory: 4096, broadcastLimit: 0 });
  const view = ids(500).view({ name: "all" });
  const viewing = ids(1).filter(() => true, { views: [view] });
  await assertFaults(tight(viewing), ["too-large", "view", /^view "all" cannot hold its rows in a worker's 4 KiB/]);
  const masters = ids(500).update(() => ({ id: 0 }));
  const selecting = ids(1).masterCheck(masters, { on: ["id"], select: ([first]) => first });
  await assertFaults(tight(selecting), ["too-large", "masterCheck", /masters of one key.*\n {2}key: \{ id: 0 \}/]);
});

for (const [kind, v] of Object.entries({ int: 2 ** 53 - 1, long: -(2n ** 63n), double: Number.MAX_VALUE })) {
  test(`a sum of ${kind}s that overflows names the total and the key`, () => {
    const row = { k: "big", v };
    const rows = given(model("m", { k: t.text(), v: t[kind]() }), [row, row]);
    const flow = rows.summarize(["k"], (of) => ({ total: of.sum("v") })).project(["total"]);
    return fails(flow, "overflow", "summarize", /^summarize overflowed: the total "total".*\n {2}key: \{ k: 'big' \}/);
  });
}

test("check fails at the first row that does not pass, with its reason", async () => {
  const silent = ids(5).check(({ id }) => id < 2, { name: "small" });
  await fails(silent, "check-failed", "check", /^check "small" failed\.\n {2}row: \{ id: 2 \}$/);
  const reasoned = ids(5).check(({ id }) => id < 3 || `${id} is too large`);
  await fails(reasoned, "check-failed", "check", /^check failed: 3 is too large\./);
});

test("checkTotals fails for a flow that is empty, or has become so", async () => {
  const count = (of) => ({ n: of.count() });
  for (const source of [empty(Sale), given(Sale, []), sales().filter(() => false)]) {
    const flow = source.checkTotals(count, ({ n }) => n > 0 || "no sales", { name: "some" });
    await fails(flow, "check-failed", "checkTotals", /^checkTotals "some" failed: no sales\.\n {2}totals: \{ n: 0 \}/);
  }
});

test("the last group cannot be read after its call either, when its spilled rows are gone", async () => {
  let kept;
  const { out } = ids(400).groupSort({ by: [] }, { out: Id }, (rows) => void (kept = rows));
  await linesOf(out, { memory: 4096 });
  assert.throws(() => [...kept], /A group was kept past the call/);
});

test("the rest that emit is given must be an object of properties", async () => {
  const emitting = (rest) => USES.extract((sale, emit) => emit.out(sale, rest));
  await fails(emitting(null), "wrong-result", "extract", /gave null, but must give/);
  await fails(emitting(Promise.resolve({ id: 9 })), "async-function", "extract", /gave a promise/);
});
