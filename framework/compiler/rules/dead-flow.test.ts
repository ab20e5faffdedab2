import { test } from "node:test";

import { assertPrinted, planOf } from "../plans.fixture.js";

test("operators that lead to no effect are dropped, but their input is still read", () => {
  const plan = planOf(({ sales }) => sales().distinct(["store"]).numberRows("n", { order: [] }).checkpoint().stop());
  assertPrinted(
    plan,
    `
    stage 1
      read "sales" /in/sales.csv []`,
  );
});

test("a function is an effect, so it and all that feeds it stay", () => {
  const plan = planOf(({ sales }) => {
    const kept = sales().distinct(["store"]).filter(Boolean);
    kept.distinct().stop();
  });
  assertPrinted(
    plan,
    `
    stage 1
      read "sales" /in/sales.csv [id, store, price]
      to #1.0 for distinct combined by store [id, store, price]
    stage 2 (after 1)
      from #1.0
      distinct
      filter`,
  );
});

test("a view that no function can read is not built", () => {
  const plan = planOf(({ sales, stores, write }) => {
    write("firsts", sales().distinct(["store"], { views: [stores().view()] }));
  });
  assertPrinted(
    plan,
    `
    stage 1
      read "sales" /in/sales.csv [id, store, price]
      to #3.0 for distinct combined by store [id, store, price]
    stage 2
      read "stores" /in/stores.csv []
    stage 3 (after 1)
      from #3.0
      distinct
      write "firsts" /out/firsts.csv`,
  );
});
