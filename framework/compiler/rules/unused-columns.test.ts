import { test } from "node:test";

import { assertPrinted, planOf } from "../plans.fixture.js";

test("only the columns that are needed are read, broadcast and shuffled", () => {
  const plan = planOf(({ sales, stores, write }) => {
    const joined = sales()
      .rename({ price: "paid" })
      .innerJoin(stores(), { on: ["store"], take: ["name"] });
    const totals = joined.summarize(["store"], (of) => ({ sum: of.sum("paid"), last: of.max("id") }));
    write("totals", totals.project(["sum"]));
  });
  assertPrinted(
    plan,
    `
    stage 2
      read "stores" /in/stores.csv [store]
      to #3.1 for innerJoin by store [store]
    stage 1 (after 2)
      read "sales" /in/sales.csv [store, price]
      rename
      innerJoin (broadcasts #3.1, or shuffles if that is over 1 KiB)
      to #4.0 for summarize combined by store [store, paid]
    stage 3 (after 1)
      from #4.0
      summarize
      project
      write "totals" /out/totals.csv`,
  );
});

test("a function needs its whole row, and what follows it is narrowed again", () => {
  const plan = planOf(({ sales, write }) => {
    write(
      "ranks",
      sales()
        .filter(Boolean)
        .numberRows("n", { order: ["-price"] })
        .project(["n"]),
    );
  });
  assertPrinted(
    plan,
    `
    stage 1
      read "sales" /in/sales.csv [id, store, price]
      filter
      to #2.0 for numberRows by -price [price]
    stage 2 (after 1)
      from #2.0
      numberRows
      project
      write "ranks" /out/ranks.csv`,
  );
});
