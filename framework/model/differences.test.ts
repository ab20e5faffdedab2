import assert from "node:assert/strict";
import { test } from "node:test";
import { Decimal, differences, Instant, PlainDate, PlainDateTime } from "../index.js";

const rowOf = (price, day) => ({
  price: Decimal.from(price),
  day: PlainDate.from(day),
  at: PlainDateTime.from(day),
  stamp: Instant.from(`${day}T00:00Z`),
  rate: Number.NaN,
  id: 2n ** 60n,
});

test("values are compared as keys are, not by identity", () => {
  assert.deepEqual(differences(rowOf("1.5", "2024-04-01"), rowOf("1.50", "2024-04-01")), []);
  assert.deepEqual(differences(rowOf("1.5", "2024-04-01"), rowOf("2", "2024-04-02")), ["price", "day", "at", "stamp"]);
  assert.deepEqual(differences({ rate: 0 }, { rate: -0 }), ["rate"]);
});

test("null, and a property that one row lacks, differ from every value", () => {
  const row = rowOf("0", "2024-04-01");
  const nulls = Object.fromEntries(Object.keys(row).map((name) => [name, null]));
  for (const other of [nulls, {}]) {
    assert.deepEqual(differences(row, other), Object.keys(row));
    assert.deepEqual(differences(other, row), Object.keys(row));
  }
});
