import assert from "node:assert/strict";
import { test } from "node:test";
import { model, t } from "../index.js";
import { assertFaults } from "../support/faults.fixture.js";

test("a model keeps its own frozen copy of the fields, in order", () => {
  const fields = { b: t.int({ bits: 8 }), a: t.text().nullable() };
  const made = model("m", fields);
  fields.c = t.long();
  const described = Object.entries(made.fields).map(([name, { kind, isNullable }]) => [name, kind, isNullable]);
  assert.deepEqual(described, [
    ["b", "int", false],
    ["a", "text", true],
  ]);
  assert.ok(Object.isFrozen(made) && Object.isFrozen(made.fields));
});

test("every kind is named after its function, and nullable() leaves the original alone", () => {
  for (const [kind, make] of Object.entries(t)) {
    const field = make();
    assert.deepEqual([field.nullable().kind, field.nullable().isNullable, field.isNullable], [kind, true, false]);
  }
});

test("all of a model's mistakes are listed, at the author's line", () =>
  assertFaults(
    () => model("m", { "": t.int(), a: "text" }),
    ["bad-field-name", "model(", /^model "m": "" cannot name a property/],
    ["bad-field", "model(", /"a" is "text", not a field/],
  ));

test("__proto__ is no field name, however it is written", async () => {
  await assertFaults(() => model("m", { __proto__: t.int() }), ["bad-field-name", "model(", /"__proto__"/]);
  await assertFaults(() => model("m", { ["__proto__"]: t.int() }), ["bad-field-name", "model(", /"__proto__"/]);
});

test("a model needs a name, and an int a known width", async () => {
  await assertFaults(() => model({ a: t.int() }), ["bad-model", "model(", /takes a name and then the fields/]);
  await assertFaults(() => t.int({ bits: 64 }), ["bad-option", "t.int(", /bits is 64, but must be one of 8, 16, 32/]);
});

test("an option that a kind does not take is refused, not passed over", async () => {
  await assertFaults(() => t.decimal({ scale: 2 }), ["bad-argument", "t.decimal(", /takes no arguments.*scale: 2/]);
  await assertFaults(() => t.text(20), ["bad-argument", "t.text(", /^t.text: it takes no arguments.*20/]);
});

test("a name from another library says what to write", async () => {
  await assertFaults(() => t.string(), ["bad-field", "t.string(", /Write t\.text\(\)/]);
  await assertFaults(() => t.number(), ["bad-field", "t.number(", /t\.decimal\(\)/]);
  await assertFaults(() => t.text().optional(), ["bad-field", ".optional(", /Write \.nullable\(\)/]);
});

test("a whole number is no field name, since it would change places", async () => {
  const fault = [
    "bad-field-name",
    "model(",
    /"2024" cannot name a property: .* fields: \{ n2024: \{ name: "2024" \} \}/,
  ];
  await assertFaults(() => model("m", { store: t.text(), 2024: t.int() }), fault);
  const names = ["store", "04", "-1", "1.5", "2024年"];
  assert.deepEqual(Object.keys(model("m", Object.fromEntries(names.map((name) => [name, t.int()]))).fields), names);
});
