import assert from "node:assert/strict";
import { test } from "node:test";
import { csv, fixedWidth, json, model, recordKind, t } from "../../index.js";
import { mistakesOf } from "../text/codec.fixture.js";

const one = (field) => model("one", { a: field });

test("a property's own option must be for its kind", () => {
  for (const [field, a, message] of [
    [
      t.datetime(),
      { dateFormat: "yyyyMMdd" },
      /dateFormat is for t\.date\(\), .* t\.datetime\(\)\. Use datetimeFormat/,
    ],
    [t.timestamp(), { datetimeFormat: "yyyyMMdd" }, /Use timestampFormat/],
    [t.date(), { numberFormat: "0" }, /numberFormat is for numbers.*Use dateFormat/],
    [t.date(), { timeZone: "UTC" }, /is for t\.datetime\(\) and t\.timestamp\(\)/],
    [t.int({ bits: 8 }), { impliedDecimals: 2 }, /field is t\.int\(\)\. Leave it out, or make the field t\.decimal/],
    [t.double(), { decimalOutputStyle: "plain" }, /make the field t\.decimal/],
    [t.text(), { dateFormat: "yyyyMMdd" }, /make the field t\.date\(\)/],
    [t.int(), { trueFormat: "1" }, /make the field t\.boolean/],
    [t.int(), { escapeFormulas: true }, /is for t\.text/],
  ]) {
    assert.match(mistakesOf(csv(one(field), { fields: { a } })).join(), message);
    assert.deepEqual(mistakesOf(csv(one(field), a)), []);
    assert.deepEqual(mistakesOf(csv(one(field), { dialect: "asakusa", fields: { a } })), []);
  }
});

test("that holds in every format, and in every kind of record", () => {
  const [At, a] = [one(t.datetime()), { dateFormat: "yyyyMMdd" }];
  for (const format of [
    json(At, { fields: { a } }),
    fixedWidth(At, { recordLength: 8, layout: [{ property: "a", width: 8, ...a }] }),
    csv(At, { structure: { body: recordKind(At, { fields: { a } }) } }),
  ]) {
    assert.match(mistakesOf(format, "write").join(), /Use datetimeFormat/);
  }
  assert.deepEqual(mistakesOf(json(At, { dialect: "asakusa", fields: { a } })), []);
});

test("any property can cancel an option", () => {
  const a = { impliedDecimals: null, timeZone: null, escapeFormulas: false, dateFormat: undefined };
  assert.deepEqual(mistakesOf(csv(one(t.double()), { impliedDecimals: 2, fields: { a } })), []);
});
