import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { json, model, t } from "../../index.js";
import { attempt, read } from "../text/codec.fixture.js";
import { Pattern } from "./pattern.js";
import { ABSENT, BOOLEAN, NULL, NUMBER, STRING } from "./tokens.js";
import { BYTES_BEFORE_KERNELS, Workspace } from "./workspace.js";

test("a record with other values matches, and one with other keys does not", () => {
  const workspace = new Workspace(3);
  workspace.makeRoom(0, BYTES_BEFORE_KERNELS);
  const [pattern, text] = [new Pattern(workspace), workspace.bytes];
  const values = [
    { field: 2, start: 5, end: 6 },
    { field: -1, start: 11, end: 12 },
    { field: 0, start: 17, end: 18 },
  ];
  pattern.learn(Buffer.from('{"a":1,"b":2,"c":3}'), values, 0);
  function matched(record) {
    text.write(`${record}\0`);
    const end = pattern.match(0);
    return end && [end, [...workspace.kinds], text.toString("utf8", workspace.starts[2], workspace.ends[2])];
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

test("records are read the same with a pattern as without", () => {
  const options = fc.constantFrom(
    { onMalformedInput: "report", onUnknownInput: "ignore" },
    { onMalformedInput: "report", onUnknownInput: "report" },
    { onMalformedInput: "report", onUnknownInput: "ignore", dialect: "asakusa" },
  );
  const firstValue = fc.constantFrom("null", "null", "1", '"a\\\nb"', "[\n]");
  const cut = fc.option(fc.nat(60), { freq: 2, nil: undefined });
  const parts = [fc.constantFrom(...FRAMES), firstValue, fc.tuple(value, value, value), cut, options];
  const property = fc.asyncProperty(...parts, async (frame, first, values, at, chosen) => {
    const whole = spell(frame, values);
    const last = at === undefined ? whole : whole.slice(0, at) + whole.slice(at + 1);
    const text = [spell(frame, [first, "null", "null"]), spell(frame, ["null", "null", "null"]), last, "{}"].join("\n");
    // Only a file that is long enough is given a kernel.
    const readWith = async (spaces) => {
      const { fault, ...rest } = await attempt(json(Note, chosen), `${text}\n${" ".repeat(spaces)}`, 2 ** 20);
      return { ...rest, fault: fault && [fault.code, fault.problem, fault.at] };
    };
    assert.deepEqual(await readWith(BYTES_BEFORE_KERNELS), await readWith(1000));
  });
  return fc.assert(property, { seed: 5, numRuns: 600 });
});

test("the kernel goes on when a long record makes the workspace grow", async () => {
  const texts = Array.from({ length: 900 }, (_, at) => "墨".repeat(at === 300 ? 1_000_000 : 500 + at));
  const rows = texts.map((text) => ({ amount: null, text, paid: true }));
  assert.deepEqual(await read(json(Note), rows.map((row) => JSON.stringify(row)).join("\n")), rows);
});
