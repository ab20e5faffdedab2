import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { folderWith } from "../../framework/filesystems/folder.fixture.js";
import { valuesIn } from "../../framework/formats/workbooks/workbooks.fixture.js";
import { csv, model, t } from "../../framework/index.js";
import { bookWith, complaintOf, ruleSheet } from "../data/books.fixture.js";
import { arbitraryRow, loadRows, verifyRows } from "../index.js";

const Sale = model("sale", { id: t.int(), note: t.text().nullable(), price: t.decimal().nullable() });
const complaint = (actual, expectation) => complaintOf(verifyRows(Sale, actual, expectation));
const passes = async (actual, rows, rules) =>
  (await complaintOf(verifyRows(Sale, actual, { rows, rules }), /^AssertionError$/)).length === 0;

test("a failure pairs rows by key, and shows only what differs, with the sheet's own row numbers", async (context) => {
  const book = await bookWith(context, {
    totals: [
      ["id", "note", "price"],
      [1, "a", "1.5"],
      [2, null, 0.1],
      [3, "c"],
      [4, "same", "4"],
    ],
    rule: ruleSheet("Strict", [
      ["id", "Key", "-"],
      ["note", "=", "-"],
      ["price", "=", "-"],
    ]),
  });
  const actual = [
    { id: 5 },
    { id: 2, note: "", price: "0.1" },
    { id: 1, note: "a", price: "1.50" },
    { id: 4, note: "same", price: "4" },
    { id: 4 },
  ];
  assert.deepEqual(await complaint(actual, { rows: `${book}#totals`, rules: `${book}#rule` }), [
    'The rows of "sale" differ from case.xlsx#totals: expected 4 rows, got 5.',
    "expected row 2 differs from actual row 3: { id: 1 }",
    "price: expected 1.5, got 1.50 (expected scale 1, got scale 2)",
    "expected row 3 differs from actual row 2: { id: 2 }",
    'note: expected null, got "" (null is not empty text)',
    "price: expected 0.1000000000000000055511151231257827021181583404541015625, got 0.1 (a number cell holds a binary fraction: type an apostrophe before it)",
    'expected row 4 is missing: { id: 3, note: "c", price: null }',
    "actual row 1 is not expected: { id: 5, note: null, price: null }",
    "actual row 5 has the same key as actual row 4: { id: 4 }",
  ]);
});

test("characters that cannot be seen, or told apart, are spelled out", async () => {
  const long = "x".repeat(300);
  const cases = [
    ["a\u3000", "a ", 'expected "a ", got "a\\u{3000}" (at character 2, expected U+0020, got U+3000)'],
    ["\ufeffa", "a", 'expected "a", got "\\u{feff}a" (at character 1, expected nothing, got U+FEFF)'],
    ["1～2", "1〜2", 'expected "1〜2", got "1～2" (at character 2, expected U+301C, got U+FF5E)'],
    ["か\u3099", "が", 'expected "が", got "か\\u{3099}" (at character 1, expected U+304C, got U+304B U+3099)'],
    ["葛\u{e0100}", "葛", 'expected "葛", got "葛\\u{e0100}" (at character 2, expected nothing, got U+E0100)'],
    ["a\r\n", "a\n", 'expected "a\\n", got "a\\r\\n" (at character 2, expected nothing, got U+000D)'],
    ["cat", "cut", 'expected "cut", got "cat"'],
    [`${long}a`, `${long}b`, "(301 characters) (at character 301, expected U+0062, got U+0061)"],
  ];
  for (const [got, wanted, shown] of cases) {
    const [, , line] = await complaint([{ id: 1, note: got }], [{ note: wanted }]);
    assert.equal(line.slice(-shown.length), shown);
  }
});

test("with no rules, the stated properties must be equal, in any order of rows", async () => {
  const actual = [{ id: 1, note: "a", price: "1.50" }, { id: 2 }];
  assert.equal(await passes(actual, [{ id: 2 }, { price: 1.5 }]), true);
  assert.equal(await passes(actual, [{ id: 2 }, { price: "1.5" }]), false);
  assert.equal(await passes(actual, [{ id: 2 }, { id: 1, note: null }]), false);
  assert.equal(await passes(actual, [{ id: 2 }, { id: 1 }], { ordered: true }), false);
  assert.equal(await passes(actual, [{ id: 1 }, { id: 2 }], { ordered: true }), true);
});

test("rows in another order are paired with about one comparison each", async () => {
  const rows = Array.from({ length: 3000 }, (_, id) => ({ id, price: `${id}.50` }));
  let calls = 0;
  await verifyRows(Sale, rows.toReversed(), { rows, rules: { properties: { note: () => ++calls > 0 } } });
  assert.equal(calls, 2 * rows.length);
});

test("each rule in code has rows that pass and rows that fail", async () => {
  const expected = { id: 1, note: "b", price: "1.0" };
  const cases = [
    [{ properties: { note: "ignore" } }, { note: "x" }, { price: "2" }],
    [{ properties: { note: "null" } }, { note: null }, {}],
    [{ properties: { note: "notNull" } }, { note: "x" }, { note: null }],
    [{ properties: { note: "contains" } }, { note: "abc" }, { note: "a" }],
    [{ properties: { price: "~+0.5" } }, { price: "1.5" }, { price: "0.9" }],
    [{ properties: { price: "<=" } }, { price: "1.00" }, { price: "1.1" }],
    [{ properties: { note: (got, wanted) => got.toLowerCase() === wanted } }, { note: "B" }, { note: "C" }],
    [{ others: "ignore", properties: { price: "equal" } }, { note: "x" }, { price: "1" }],
    [{ key: ["price"], properties: { price: "ignore" } }, { price: "1.000" }, { price: "10" }],
    [{ others: "ignore", check: (got, wanted) => (got.id > wanted.id ? undefined : "too small") }, { id: 2 }, {}],
  ];
  for (const [at, [rules, good, bad]] of cases.entries()) {
    const results = await Promise.all(
      [good, bad].map((change) => passes([{ ...expected, ...change }], [expected], rules)),
    );
    assert.deepEqual(results, [true, false], `case ${at}`);
  }
  const [one, two] = [[{ id: 1 }], [{ id: 1 }, { id: 2 }]];
  for (const key of [undefined, ["id"]]) {
    const results = ["extra", "missing"].flatMap((side) => [
      passes(two, one, { key, [side]: "ignore" }),
      passes(one, two, { key, [side]: "ignore" }),
    ]);
    assert.deepEqual(await Promise.all(results), [true, false, false, true]);
  }
});

test("check is given what a sheet accepted, with null for a partner that is ignored", async (context) => {
  const sheet = await bookWith(context, {
    rule: ruleSheet("Intersect", [
      ["id", "Key", "-"],
      ["note", "=", "-"],
    ]),
  });
  const calls = [];
  const check = (actual, expected) => (calls.push([actual?.id, expected?.id]), actual ? null : "it is gone");
  const [actual, rows] = [
    [{ id: 1 }, { id: 2, note: "x" }, { id: 4 }],
    [{ id: 1 }, { id: 2 }, { id: 3 }],
  ];
  const lines = await complaint(actual, { rows, rules: { sheet, check } });
  assert.deepEqual(calls, [
    [1, 1],
    [undefined, 3],
    [4, undefined],
  ]);
  assert.deepEqual(lines.slice(-2), ["expected row 3 is missing: { id: 3 }", "it is gone"]);
  assert.equal(await passes(actual, rows, { sheet, properties: { note: "ignore" } }), true);
  assert.equal(await passes([{ id: 1 }], [{ id: 1 }], { check: async () => "wrong" }), false);
});

test("an expectation that could not fail, or is misspelt, is refused", async () => {
  const cases = [
    [{}, /it has no rows/],
    [undefined, /rows is null/],
    [{ rules: { key: ["id"] }, dumpActual: "a.xlsx" }, /it has no rows/],
    [[Promise.resolve({ id: 1 })], /must be/],
    [{ rows: [], rules: new Map() }, /or an object of rules/],
    [{ rows: [], rule: "a.xls" }, /no option "rule". Did you mean "rules"/],
    [[{ nte: "a" }], /row 1: the model has no property "nte"/],
    [{ rows: [], rules: { key: ["ID"] } }, /no property "ID". Did you mean "id"/],
    [{ rows: [], rules: { properties: { note: "contain" } } }, /no rule "contain" for "note". Did you mean "contains"/],
    [{ rows: [], rules: { properties: { id: "today" } } }, /today is for dates/],
    [{ rows: [], rules: { extra: "ignore", missing: "ignore" } }, /rows need a key/],
    [{ rows: [{ id: 1 }, { id: 1 }], rules: { key: ["id"] } }, /rows 1 and 2 have the same key, \{ id: 1 \}/],
    [{ rows: [], dumpActual: "a.xls" }, /must be the path of an \.xlsx or \.html file/],
  ];
  for (const [expectation, message] of cases) await assert.rejects(verifyRows(Sale, [], expectation), message);
});

test("a dump does not replace a workbook that the test reads", async (context) => {
  const book = await bookWith(context, { rows: [["id"], [1]] });
  const before = readFileSync(book);
  await assert.rejects(verifyRows(Sale, [{ id: 1 }], { rows: book, dumpActual: book }), /which a test reads/);
  assert.deepEqual(readFileSync(book), before);
});

test("transform edits the actual rows, after they are dumped", async (context) => {
  const file = join(folderWith(context), "new/actual.csv");
  const transform = (row) => ({ ...row, note: row.note.trim() });
  await verifyRows(Sale, [{ id: 1, note: "a " }], {
    rows: [{ note: "a" }],
    transform,
    dumpActual: { file, format: csv(Sale) },
  });
  assert.equal(readFileSync(file, "utf8"), "id,note,price\r\n1,a ,\r\n");
});

test("a transform that gives nothing, or a promise, does not pass for a row of nulls", async () => {
  const Note = model("note", { note: t.text().nullable() });
  for (const transform of [() => {}, async (row) => row]) {
    const verifying = verifyRows(Note, [{ note: "a" }], { rows: [{ note: null }], transform });
    await assert.rejects(verifying, /transform: its result is .*, but must be a row/);
  }
});

test("a dumped workbook reads back as the same rows, of every type", async (context) => {
  const kinds = Object.keys(t).map((kind) => [kind, t[kind]().nullable()]);
  const All = model("all", { id: t.int({ bits: 8 }), ...Object.fromEntries(kinds) });
  const sample = fc.sample(arbitraryRow(fc, All), { seed: 1, numRuns: 300 });
  const awkward = await loadRows(All, [{ id: 0, text: "=1+1", double: NaN, float: -0, long: "9223372036854775807" }]);
  const dumpActual = join(folderWith(context), "actual.xlsx");
  await verifyRows(All, [...sample, ...awkward], { dumpActual });
  const read = await loadRows(All, `${dumpActual}#results`);
  await verifyRows(All, read, { rows: [...sample, ...awkward], rules: { ordered: true } });
  assert.equal(read.filter(({ text }) => text === "").length > 0, true);
});

test("differences are dumped only if there are any, to a workbook or a page in which text stays text", async (context) => {
  const folder = folderWith(context);
  const [book, page, actualPage] = ["d.xlsx", "d.html", "a.html"].map((name) => join(folder, name));
  const actual = [{ id: 1, note: "<script>" }];
  await verifyRows(Sale, actual, { rows: actual, dumpDifferences: book });
  assert.equal(existsSync(book), false);
  const rows = [{ id: 1, note: "b" }];
  assert.equal((await complaint(actual, { rows, dumpDifferences: book })).at(-1), "See d.xlsx");
  assert.deepEqual(await valuesIn(readFileSync(book)), [
    ["difference", "property", "expected", "actual", "remark"],
    ["expected row 1 differs from actual row 1"],
    ["id", "1", "1"],
    ["note", '"b"', '"<script>"', "differs"],
    ["price", "null"],
  ]);
  await complaint(actual, { rows, dumpDifferences: page, dumpActual: actualPage });
  for (const path of [page, actualPage]) assert.match(readFileSync(path, "utf8"), /&#34;&#60;script&#62;&#34;<\/td>/);
});
