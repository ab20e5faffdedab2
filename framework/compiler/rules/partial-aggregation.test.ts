import { test } from "node:test";

import { assertPrinted, planOf } from "../plans.fixture.js";

test("summarize and a partial fold combine before the shuffle; a plain fold, or one with a view, does not", () => {
  const plan = planOf(({ sales, stores }) => {
    const [rows, by, views] = [sales(), ["store"], [stores().view()]];
    rows.summarize(by, (of) => ({ n: of.count() })).check(Boolean);
    rows.fold(by, Object, { name: "partial", partial: true }).stop();
    rows.fold(by, Object, { name: "plain" }).stop();
    rows.fold(by, Object, { name: "viewing", partial: true, views }).stop();
  });
  assertPrinted(
    plan,
    `
    stage 1
      read "sales" /in/sales.csv [id, store, price]
      + to #3.0 for summarize combined by store [store]
      + to #5.0 for fold "partial" combined by store [id, store, price]
      + to #7.0 for fold "plain" by store [id, store, price]
      + to #9.0 for fold "viewing" by store [id, store, price]
    stage 2
      read "stores" /in/stores.csv [store, name]
      to #2.0 for view [store, name]
    stage 3 (after 1)
      from #3.0
      summarize
      check
    stage 4 (after 1)
      from #5.0
      fold "partial"
    stage 5 (after 1)
      from #7.0
      fold "plain"
    stage 6 (after 1, 2)
      from #9.0
      fold "viewing" (views #2.0)`,
  );
});
