import assert from "node:assert/strict";
import { test } from "node:test";
import { confluent } from "../../index.js";
import { allSteps } from "../plan.js";
import { assertPrinted, planOf } from "../plans.fixture.js";

test("row-wise operators and broadcast joins are one loop, up to a checkpoint or a sorted output", () => {
  const plan = planOf(({ sales, stores, write }) => {
    const { found, missed } = sales()
      .filter(Boolean)
      .masterCheck(stores(), { on: ["store"] });
    write("found", found.checkpoint().update(Object), { order: ["-id"] });
    missed.stop();
  });
  assertPrinted(
    plan,
    `
    stage 2
      read "stores" /in/stores.csv [store]
      to #3.1 for masterCheck by store [store]
    stage 1 (after 2)
      read "sales" /in/sales.csv [id, store, price]
      filter
      masterCheck (broadcasts #3.1, or shuffles if that is over 1 KiB)
        found:
          to #4.0 for checkpoint [id, store, price]
        missed: discarded
    stage 3 (after 1)
      from #4.0
      update
      to #6.0 for write "found" by -id [id, store, price]
    stage 4 (after 3)
      from #6.0
      write "found" /out/found.csv`,
  );
});

test("each flow of a confluent has its own copy of what follows", () => {
  const plan = planOf(({ sales, write }) => {
    const { a, b } = sales().branch(["a", "b"], String);
    write("all", confluent(b, a).update(Object));
  });
  assertPrinted(
    plan,
    `
    stage 1
      read "sales" /in/sales.csv [id, store, price]
      branch
        a:
          update
          write "all" /out/all.csv
        b:
          update
          write "all" /out/all.csv`,
  );
});

test("rows that view their own totals wait for a later stage", () => {
  const plan = planOf(({ sales }) => {
    const rows = sales();
    rows.check(Boolean, { views: [rows.summarize([], (of) => ({ n: of.count() })).view()] });
  });
  assertPrinted(
    plan,
    `
    stage 1
      read "sales" /in/sales.csv [id, store, price]
      + to #1.0 for summarize combined []
      + to #3.0-wait for check [id, store, price]
    stage 2 (after 1)
      from #1.0
      summarize
      to #2.0 for view [n]
    stage 3 (after 1, 2)
      from #3.0-wait
      check (views #2.0)`,
  );
});

test("of two flows that view each other, only one waits", () => {
  const plan = planOf(({ sales, stores }) => {
    const [a, b] = [sales(), stores()];
    a.check(Boolean, { views: [b.view()] });
    b.check(Boolean, { views: [a.view()] });
  });
  assertPrinted(
    plan,
    `
    stage 2
      read "stores" /in/stores.csv [store, name]
      + to #2.0 for view [store, name]
      + to #5.0-wait for check [store, name]
    stage 1 (after 2)
      read "sales" /in/sales.csv [id, store, price]
      + check (views #2.0)
      + to #4.0 for view [id, store, price]
    stage 3 (after 1, 2)
      from #5.0-wait
      check (views #4.0)`,
  );
});

const DIAMONDS = {
  "with a function between them": (flow) => confluent(flow, flow).filter(Boolean),
  "with nothing between them": (flow) => confluent(flow, flow),
};

for (const [how, doubled] of Object.entries(DIAMONDS)) {
  test(`repeated unions ${how} do not multiply the plan`, () => {
    const plan = planOf(({ sales, write }) => write("all", Array.from({ length: 12 }).reduce(doubled, sales())));
    const { length } = plan.stages.flatMap((stage) => allSteps(stage.steps));
    assert.ok(length < 200, `${length} steps`);
  });
}
