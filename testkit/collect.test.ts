import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { ids } from "../framework/dsl/flows.fixture.js";
import { assertFaults } from "../framework/support/faults.fixture.js";
import { collect } from "./index.js";

const never = () => false;
const count = (of) => ({ n: of.count() });

test("one flow gives its rows, and an object of flows an object of rows", async () => {
  const flow = ids(2);
  assert.deepEqual(await collect(flow), [{ id: 0 }, { id: 1 }]);
  assert.deepEqual(await collect({ a: flow.filter(never), b: ids(1) }), { a: [], b: [{ id: 0 }] });
});

test("anything else is refused, so that a misspelt port cannot pass for no rows", async () => {
  for (const flows of [undefined, null, 1, [ids(1)], Promise.resolve(ids(1))]) {
    await assertFaults(() => collect(flows), ["bad-argument", "collect(", /must be a flow, or an object of flows/]);
  }
  await assertFaults(
    () => collect({ out: undefined }),
    ["bad-argument", "collect(", /out is undefined, but must be a flow/],
  );
});

test("a port that is neither collected nor stopped is a graph error, as in a jobflow", async () => {
  const { a, b } = ids(1).branch(["a", "b"], () => "a");
  await assertFaults(() => collect(a), ["unused-flow", ".branch(", /"b"/]);
  b.stop();
  assert.deepEqual(await collect(a), [{ id: 0 }]);
});

const DEAD_ENDS = {
  "a check": (flow) => flow.check(never),
  "a check of totals": (flow) => flow.checkTotals(count, never),
  "a stopped flow": (flow) => flow.check(never).distinct().stop(),
  "an operator with no outputs": (flow) => flow.check(never).extract({}, () => {}),
  "a check that only views the flow": (flow) => ids(1).check(never, { views: [flow.view()] }),
};

for (const [what, hang] of Object.entries(DEAD_ENDS)) {
  test(`${what} runs with the flow that it hangs on, and not with a later test of the same source`, async () => {
    const source = ids(1);
    const flow = source.filter(() => true);
    hang(source);
    await assert.rejects(collect(flow), { code: "check-failed" });
    await assert.rejects(collect(flow), { code: "check-failed" });
    assert.deepEqual(await collect(source.filter(never)), []);
  });
}

test("collections may overlap in time", async () => {
  const lengths = await Promise.all([300, 600].map(async (size) => (await collect(ids(size).distinct())).length));
  assert.deepEqual(lengths, [300, 600]);
});

test("reports are printed, one to a line", async (context) => {
  const printed = context.mock.method(console, "error", () => {});
  await collect(ids(1).logging("warn", () => "two\nlines"));
  assert.deepEqual(printed.mock.calls[0].arguments, ["warn: logging: two\\u{a}lines"]);
});

test("no scratch files are left, whether the run passes or fails", async (context) => {
  const outer = tmpdir();
  const folder = mkdtempSync(join(outer, "collect-"));
  process.env.TMPDIR = folder;
  context.after(() => {
    process.env.TMPDIR = outer;
    rmSync(folder, { recursive: true });
  });
  const whileRunning = [];
  const sorted = () => ids(1).distinct();
  await collect(sorted().check(() => whileRunning.push(readdirSync(folder).length) > 0));
  await assert.rejects(collect(sorted().check(never)), { code: "check-failed" });
  assert.deepEqual([whileRunning, readdirSync(folder)], [[1], []]);
});

test("a check runs with each of the flows that were made beside it", async () => {
  const rows = ids(2);
  rows.check(() => "refused");
  const [one, other] = [rows.filter(() => true), rows.filter(() => true)];
  for (const flow of [one, other]) await assert.rejects(collect(flow), /refused/);
  assert.equal((await collect(rows.filter(() => true))).length, 2);
});
