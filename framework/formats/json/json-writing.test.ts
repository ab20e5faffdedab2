import assert from "node:assert/strict";
import { test } from "node:test";
import { json, model, t } from "../../index.js";
import { bytesOfHex } from "../chunks.fixture.js";
import { FIELDS } from "../text/arbitraries.fixture.js";
import { write, writeBytes } from "../text/codec.fixture.js";

const Stock = model("stock", { sku: t.text().nullable(), qty: t.int().nullable() });
const ROWS = [
  { sku: null, qty: 2 },
  { sku: null, qty: null },
];
const ASAKUSA = { dialect: "asakusa" };
const Note = model("note", { v: t.text() });

test("each layout has its own line ends, also with no rows", async () => {
  for (const [options, expected, empty = ""] of [
    [{}, '{"qty":2}\n{}\n'],
    [{ format: "jsonl", lineSeparator: "windows" }, '{"qty":2}\r\n{}\r\n'],
    [{ format: "array" }, '[\n{"qty":2},\n{}\n]\n', "[]\n"],
    [{ format: "array", byteOrderMark: true }, '\ufeff[\n{"qty":2},\n{}\n]\n', "\ufeff[]\n"],
    [ASAKUSA, '{"qty":2}\n{}'],
  ]) {
    const format = json(Stock, { ...options, nullStyle: "absent" });
    assert.deepEqual([await write(format, ROWS), await write(format, [])], [expected, empty]);
  }
});

test("UTF-16 has a mark, unless the file is empty", async () => {
  for (const options of [{}, ASAKUSA]) {
    const format = json(Stock, { ...options, charset: "UTF-16" });
    assert.deepEqual((await writeBytes(format, ROWS)).subarray(0, 4), bytesOfHex("FEFF 007B"));
    assert.equal((await writeBytes(format, [])).length, 0);
  }
});

test("a field has its own key and style, and one that is not of the file is left out", async () => {
  const fields = { sku: { name: '品"名', nullStyle: "value" }, qty: { from: "lineNumber" } };
  assert.equal(await write(json(Stock, { nullStyle: "absent", fields }), [ROWS[0]]), '{"品\\"名":null}\n');
});

test("numbers are bare and exact, and whatever JSON lacks is a string", async () => {
  for (const [type, v, expected, options] of [
    ["long", 9_007_199_254_740_993n, "9007199254740993"],
    ["decimal", "1234567890123456.70", "1234567890123456.70"],
    ["decimal", "1e-60", `0.${"1".padStart(60, "0")}`],
    ["decimal", "0.00000012", "1.2E-7", ASAKUSA],
    ["double", -0, "-0.0"],
    ["double", -Infinity, '"-Infinity"'],
    ["float", 0.1, "0.1"],
    ["boolean", true, "true"],
    ["date", "2024-04-01", '"2024-04-01"'],
    ["date", "2024-04-01", '"4月\\"1\\""', { dateFormat: 'M月"d"' }],
    ["datetime", "2024-04-01T09:30:00", '"2024-04-01 09:30:00"'],
    ["timestamp", "2024-04-01T00:30:00Z", '"2024-04-01T09:30:00+09:00"', { timeZone: "Asia/Tokyo" }],
  ]) {
    const text = await write(json(model("m", { v: FIELDS[type] }), options), [{ v }]);
    assert.equal(/^{"v":(.*)}\n?$/.exec(text)[1], expected);
  }
});

test("text is escaped where JSON, the options or the charset demand it", async () => {
  for (const [v, expected, options] of [
    ['"\\/\b\t\n\f\r\0\x1f\x7f', '\\"\\\\/\\b\\t\\n\\f\\r\\u0000\\u001F\x7f'],
    ["é🍣", "é🍣"],
    ["é🍣", "é\\uD83C\\uDF63", ASAKUSA],
    ["é🍣", "\\u00E9\\uD83C\\uDF63", { escapeNonAscii: true }],
    ["¥〜🍣", "\\u00A5\\u301C\\uD83C\\uDF63", { charset: "cp932" }],
  ]) {
    assert.equal(/^{"v":"(.*)"}\n?$/.exec(await write(json(Note, options), [{ v }]))[1], expected);
  }
});

test("text that could not be read back is an error", async () => {
  await assert.rejects(write(json(Note), [{ v: "\ud83c" }]), /half of a surrogate pair/);
  const legacy = json(Note, { ...ASAKUSA, charset: "cp932" });
  await assert.rejects(write(legacy, [{ v: "🍣" }]), /U\+1F363.*escapeNonAscii: true/);
  await assert.rejects(write(legacy, [{ v: "¥n" }]), /U\+00A5.*writes as "\\\\"/);
});
