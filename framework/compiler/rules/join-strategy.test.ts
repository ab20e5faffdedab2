import assert from "node:assert/strict";
import { test } from "node:test";
import { confluent } from "../../index.js";
import { assertPrinted, planOf } from "../plans.fixture.js";
import { shuffleLargeMasters } from "./join-strategy.js";

const plan = planOf(({ sales, stores, write }) => {
  const rows = sales();
  write("named", confluent(rows, rows).leftJoin(stores(), { on: ["store"], take: ["name"] }));
});
const [master] = Object.keys(plan.exchanges);

test("a master that is not yet measured, or is within the limit, is broadcast", () => {
  assert.equal(shuffleLargeMasters(plan, new Map(), 1024), plan);
  assert.equal(shuffleLargeMasters(plan, new Map([[master, 1024]]), 1024), plan);
  assertPrinted(
    plan,
    `
    stage 2
      read "stores" /in/stores.csv [store, name]
      to #3.1 for leftJoin by store [store, name]
    stage 1 (after 2)
      read "sales" /in/sales.csv [id, store, price]
      + leftJoin (broadcasts #3.1, or shuffles if that is over 1 KiB)
        write "named" /out/named.csv
      + leftJoin (broadcasts #3.1, or shuffles if that is over 1 KiB)
        write "named" /out/named.csv`,
  );
});

test("a larger master is shuffled, once, and all lanes meet in one join", () => {
  const measured = new Map([[master, 1025]]);
  const shuffled = shuffleLargeMasters(plan, measured, 1024);
  assert.equal(shuffleLargeMasters(shuffled, measured, 1024), shuffled);
  assertPrinted(
    shuffled,
    `
    stage 1
      read "sales" /in/sales.csv [id, store, price]
      + to #3.0 for leftJoin by store [id, store, price]
      + to #3.0 for leftJoin by store [id, store, price]
    stage 2
      read "stores" /in/stores.csv [store, name]
      to #3.1 for leftJoin by store [store, name]
    stage 3 (after 1, 2)
      from #3.0, #3.1
      leftJoin
      write "named" /out/named.csv`,
  );
});

test("a full join is always shuffled", () => {
  const full = planOf(({ sales, stores }) =>
    sales()
      .fullJoin(stores(), { on: ["store"], take: [] })
      .check(Boolean),
  );
  assertPrinted(
    full,
    `
    stage 1
      read "sales" /in/sales.csv [id, store, price]
      to #2.0 for fullJoin by store [id, store, price]
    stage 2
      read "stores" /in/stores.csv [store]
      to #2.1 for fullJoin by store [store]
    stage 3 (after 1, 2)
      from #2.0, #2.1
      fullJoin
      check`,
  );
});
