import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { json, model, t } from "../../index.js";
import { attempt } from "../text/codec.fixture.js";
import { Pattern } from "./pattern.js";
import { ABSENT, BOOLEAN, NULL, NUMBER, STRING } from "./tokens.js";

test("a record with other values matches, and one with other keys does not", () => {
  const pattern = new Pattern(3);
  const text = pattern.allocate(0);
  const values = [
    { field: 2, start: 5, end: 6 },
    { field: -1, start: 11, end: 12 },
    { field: 0, start: 17, end: 18 },
  ];
  pattern.learn(Buffer.from('{"a":1,"b":2,"c":3}'), values, 0);
  function matched(record) {
    text.write(`${record}\0`);
    const end = pattern.match(0);
    return end && [end, [...pattern.kinds], text.toString("utf8", pattern.starts[2], pattern.ends[2])];
  }
  assert.deepEqual(matched('{"a":-1.50,"b":"x","c":null}'), [28, [NULL, ABSENT, NUMBER], "-1.50"]);
  assert.deepEqual(matched('{"a":"墨田","b":0,"c":false}'), [30, [BOOLEAN, ABSENT, STRING], '"墨田"']);
  assert.equal(matched('{"a":1,"x":2,"c":3}'), 0);
});

const Note = model("note", { amount: t.decimal().nullable(), text: t.text().nullable(), paid: t.boolean().nullable() });

const FRAMES = [
  ['{"amount":', ',"text":', ',"paid":', "}"],
  ['{ "text" : ', ' , "a key of more than sixteen bytes" : ', ", amount: ", " , }"],
  ['{\r\n  "paid": ', ',\r\n  /* note */ "text": ', ', // rest\n  "amount": ', "\n}"],
];
const value = fc.constantFrom(
  ...["0", "-0", "12", "-1.50", "1234567890123456", "12345678901234567.5", "0.12345678901234567", "1e3", "1.5E-2"],
  ...["01", "-", "1.", ".5", "+1", "NaN", "-Infinity", "null", "true", "false", "falsy", "nul", "", " 1", "[1]", "{}"],
  ...['""', '"墨田"', `"${"x".repeat(15)}"`, `"${"x".repeat(40)}"`, '"a\\"b"', '"\\u3042"', '"a\tb"', '"open', "'a'"],
);
const spell = (frame, values) => frame.map((between, at) => between + (values[at] ?? "")).join("");

test("a record is read the same whether or not one like it came before", () => {
  const options = fc.constantFrom(
    { onMalformedInput: "report", onUnknownInput: "ignore" },
    { onMalformedInput: "report", onUnknownInput: "report" },
    { onMalformedInput: "report", onUnknownInput: "ignore", dialect: "asakusa" },
  );
  const cut = fc.option(fc.nat(60), { freq: 2, nil: undefined });
  const parts = [fc.constantFrom(...FRAMES), fc.tuple(value, value, value), cut, options];
  const property = fc.asyncProperty(...parts, async (frame, values, at, chosen) => {
    const [format, first] = [json(Note, chosen), spell(frame, ["null", "null", "null"])];
    const whole = spell(frame, values);
    const rest = `\n${at === undefined ? whole : whole.slice(0, at) + whole.slice(at + 1)}\n{}`;
    const before = await attempt(format, first);
    fc.pre(before.fault === undefined);
    // A first record with a tab in it gives a pattern that nothing matches.
    const unmatched = first.replace("{", "{\t");
    assert.deepEqual(await attempt(format, first + rest), await attempt(format, unmatched + rest));
  });
  return fc.assert(property, { seed: 5, numRuns: 600 });
});
