import assert from "node:assert/strict";
import { test } from "node:test";
import { model, t } from "../../framework/index.js";
import { bookWith, complaintOf, ruleSheet } from "../data/books.fixture.js";
import { given, testFlow, verifyRows } from "../index.js";

const modelWith = (field) => model("m", { id: t.int().nullable(), v: field.nullable() });
const Text = modelWith(t.text());
const passes = async (...args) => (await complaintOf(verifyRows(...args), /^AssertionError$/)).length === 0;

const [ONE, TWO] = [1, 2].map((id) => ({ id, v: "a" }));
const NOW = Date.parse("2024-04-01T00:00:00.700+09:00");
const [DAY, EVE] = ["2024-04-01", "2024-03-31"];

test("a property with no row is not checked, and with no key there can be only one row", async (context) => {
  const rules = await bookWith(context, {
    rule: ruleSheet("Strict", [
      [null, "?", "?"],
      ["ID", "=", "-"],
    ]),
  });
  assert.equal(await passes(Text, [ONE], { rows: [{ id: 1, v: "other" }], rules }), true);
  assert.equal(await passes(Text, [ONE, ONE], { rows: [ONE], rules }), false);
  assert.match(
    (await complaintOf(verifyRows(Text, [], { rows: [ONE, TWO], rules })))[0],
    /rows 1 and 2 have the same key/,
  );
});

test("a rule sheet's mistakes are listed with their cells, unless it says not to verify", async (context) => {
  const Sale = model("sale", { unit_price: t.int(), note: t.text() });
  const rows = [
    ["price", "=", "-"],
    ["Unit Price", "完全一致", null],
    ["unit-price", "<=", "-"],
    ["unit_price", "Today", "-"],
    ["note", "Now", "-"],
    ["note", "Expr", "-", null, "<"],
    ["unit_price", "Expr", "-", null, "~0.5"],
    ["unit_price", "Expr", "-", null, "=="],
  ];
  const book = await bookWith(context, {
    rule: ruleSheet("Strikt", rows),
    off: ruleSheet("-", rows),
    newer: ruleSheet("Strict", [], "EVR-3.0.0"),
    data: [["note"]],
  });
  const complaint = (name) => complaintOf(verifyRows(Sale, [], { rows: [], rules: `${book}#${name}` }));
  assert.deepEqual(
    (await complaint("rule")).map((line) => line.replace(/^case\.xlsx: cell (\w+) of "rule"/, "$1")),
    [
      "10 problems:",
      'B2: it holds the text "Strikt", which is no condition. Give one of "Strict", "Expect", "Actual", "Intersect", "-", alone or in brackets after a label.',
      'A4: the model has no property "price". Choose from "unit_price", "note".',
      'B5: it holds the text "完全一致", which is no condition. Give one of "-", "Key", "=", "<=", "Today", "Now", "Expr", alone or in brackets after a label.',
      'C5: it holds nothing, which is no condition. Give one of "-", "AA", "DA", "AP", "DP", alone or in brackets after a label.',
      'B6: contains is for text, but "unit_price" is of the type int.',
      'B7: today is for dates and datetimes, but "unit_price" is of the type int.',
      'B8: now is for dates and datetimes, but "note" is of the type text.',
      'E9: "<" is for numbers, dates and datetimes, but "note" is of the type text.',
      'E10: a margin for "unit_price" must be a whole number.',
      'E11: there is no option "==". Give <, <=, > or >=, or a margin such as ~1, ~+1 or ~-1.',
    ],
  );
  assert.deepEqual(await complaint("off"), []);
  assert.match((await complaint("newer"))[0], /cell B1 of "newer": .* has "EVR-2.0.0" or "EVR-1.0.0" there/);
  assert.match(
    (await complaint("data"))[0],
    /cell A1 of "data": it holds the text "note", but a rule sheet has "Format"/,
  );
});

test("the legacy layout's words mean the same conditions", async (context) => {
  context.mock.method(Date, "now", () => NOW);
  const row = (name, key, value, nullity) => [null, name, null, null, null, null, key, null, value, nullity];
  const legacy = (overall, value, nullity) =>
    bookWith(context, {
      rule: [
        [null, "テーブル名", "M"],
        [null, "テーブルの比較条件", overall],
        [],
        row("ID", "○", null, "通常比較"),
        row("V", null, value, nullity),
      ],
    });
  const a = (v) => ({ id: 1, v });
  const cases = [
    [["完全一致", "完全一致", "通常比較"], [a("a")], [a("a"), TWO]],
    [["部分一致", "部分一致", "通常比較"], [a("bab"), TWO], [TWO]],
    [["完全一致", "検査対象外", "常にNG"], [a("b")], [a(null)]],
    [["完全一致", "完全一致", "常にOK"], [a(null)], [a("b")]],
    [["完全一致", "完全一致", "NULLでなければ常にOK"], [a("b")], [a(null)]],
    [["完全一致", "完全一致", "NULLでなければ常にNG"], [a(null)], [a("a")]],
  ];
  for (const [words, passing, failing] of cases) {
    const expectation = { rows: [a("a")], rules: await legacy(...words) };
    const results = [await passes(Text, passing, expectation), await passes(Text, failing, expectation)];
    assert.deepEqual(results, [true, false], JSON.stringify(words));
  }
  assert.equal(await passes(Text, [TWO], { rows: [ONE], rules: await legacy("検査しない", "?", "?") }), true);
  for (const [word, good, bad] of [
    ["現在日", `${DAY}T12:00:00`, `${EVE}T12:00:00`],
    ["現在時刻", `${DAY}T00:00:00`, `${DAY}T12:00:00`],
  ]) {
    const expect = { flow: { rows: [{ id: 1 }], rules: await legacy("完全一致", word, "通常比較") } };
    const run = (v) => testFlow({ flow: given(modelWith(t.datetime()), [a(v)]) }, { expect, timeZone: "+09:00" });
    await run(good);
    await assert.rejects(run(bad), assert.AssertionError);
  }
});

test("rules in code neither switch off a sheet's keys nor are switched off by it", async (context) => {
  const book = await bookWith(context, { on: ruleSheet("Strict", [["id", "Key", "-"]]), off: ruleSheet("-", []) });
  for (const pairing of [{ ordered: true }, { key: ["v"] }]) {
    const rules = { sheet: `${book}#on`, ...pairing };
    assert.equal(await passes(Text, [ONE], { rows: [ONE], rules }), true);
    assert.equal(await passes(Text, [TWO], { rows: [ONE], rules }), false);
  }
  const rules = { sheet: `${book}#off`, key: ["id"] };
  await assert.rejects(verifyRows(Text, [TWO], { rows: [ONE], rules }), /the other rules would do nothing/);
});
