import assert from "node:assert/strict";
import { test } from "node:test";
import { Decimal, Instant, model, PlainDate, PlainDateTime, t } from "../framework/index.js";
import { assertFaults } from "../framework/support/faults.fixture.js";
import { collect, given } from "./index.js";

const one = (field, v) => given(model("m", { v: field }), [{ v }]);

test("exact and time values may be spelled, or given as they are", async () => {
  const cases = [
    [t.long(), "-9223372036854775808", -(2n ** 63n)],
    [t.long(), 7, 7n],
    [t.decimal(), "1.50", Decimal.from("1.50")],
    [t.decimal(), 0.1, Decimal.from("0.1")],
    [t.float(), 0.1, Math.fround(0.1)],
    [t.date(), "2024-04-01", PlainDate.from("2024-04-01")],
    [t.datetime(), "2024-04-01 09:30", PlainDateTime.from("2024-04-01T09:30:00")],
    [t.timestamp(), "2024-04-01T09:00+09:00", Instant.from("2024-04-01T00:00Z")],
    [t.text().nullable(), undefined, null],
  ];
  for (const [field, spelling, v] of cases) {
    const rows = await collect({ spelled: one(field, spelling), itself: one(field, v) });
    assert.deepEqual(rows, { spelled: [{ v }], itself: [{ v }] });
  }
});

test("a value is never converted with a loss, or guessed", async () => {
  const cases = [
    [t.long(), 2 ** 53],
    [t.long(), ""],
    [t.long(), "9223372036854775808"],
    [t.int(), "1"],
    [t.int({ bits: 8 }), 128],
    [t.text(), null],
    [t.decimal(), "1,000"],
    [t.date(), "2023-02-29"],
    [t.timestamp(), new Date(0)],
  ];
  for (const [field, v] of cases) {
    await assertFaults(() => one(field, v), ["wrong-value", "given(", /^given row 1: "v" is .*, but must be or spell/]);
  }
});

test("a misspelt property is named with its row", () => {
  const Item = model("item", { name: t.text() });
  return assertFaults(
    () => given(Item, [{ name: "a" }, { nmae: "b" }]),
    ["unknown-property", "given(", /^given row 2: .*"nmae". Did you mean "name"/],
    ["wrong-value", "given(", /"name" is undefined/],
  );
});

test("given takes a model and a list of rows", () =>
  assertFaults(
    () => given({ v: t.int() }, { v: 1 }),
    ["bad-argument", "given(", /must be a model/],
    ["bad-argument", "given(", /must be a list of rows/],
  ));
