import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { csv, model, t, tabular } from "../../index.js";
import { attempt, read, readerOf, readInSpans, readSpan, sourceOf, streamOf, write } from "./codec.fixture.js";

const Texts = model("texts", { a: t.text(), b: t.text() });
const Nullables = model("nullables", { a: t.text().nullable(), b: t.text().nullable() });
const Stock = model("stock", { code: t.int(), qty: t.int() });
const REJECTING = { onMalformedInput: "reject", onMoreInput: "reject", onLessInput: "reject" };

/** The rows' values and the lines that were warned of, which are the same in spans and in a stream. */
async function outcome(format, text) {
  const whole = await attempt(format, text);
  assert.equal(whole.fault, undefined);
  assert.deepEqual(await readInSpans(readerOf(format), sourceOf(text, 3), [2, 7, 11, 16, 19, 23]), whole);
  assert.deepEqual(await readSpan(readerOf(format), streamOf(text, 1)), whole);
  return [whole.rows.map(Object.values), whole.warnings.map(({ at }) => at.line)];
}

describe("a header that need not be there", () => {
  for (const options of [{ header: "auto" }, { header: "skip" }, { columns: ["code", "site", "qty"] }]) {
    const format = csv(Stock, { ...options, ...REJECTING });

    test(`is found below titles under ${JSON.stringify(options)}`, async () => {
      assert.deepEqual(await outcome(format, "April\n\nqty,code\n5,1001\n"), [[[1001, 5]], []]);
      assert.equal((await read(format, `${"title\n".repeat(100)}qty,code\n5,1001`))[0].qty, 5);
    });

    test(`has no row above it under ${JSON.stringify(options)}`, async () => {
      await assert.rejects(read(format, "April\n7,8\nqty,code\n5,1001\n"), { code: "data-above-header", line: 2 });
    });
  }

  test("is found below a title that is as wide as a row, or an empty row", async () => {
    assert.deepEqual(await outcome(csv(Texts, { header: "auto" }), "April report,\nb,a\nB1,A1\n"), [
      [["A1", "B1"]],
      [1],
    ]);
    assert.deepEqual(await outcome(csv(Nullables, { header: "auto" }), ",\nb,a\nB1,A1\n"), [[["A1", "B1"]], []]);
  });

  test("is not taken for data when it is misspelt below a title", async () => {
    const format = csv(model("m", { a: t.text(), b: t.text(), c: t.text() }), { header: "auto", ...REJECTING });
    await assert.rejects(read(format, "April\nb,a,cc\nx,y,z"), { code: "missing-column", line: 2 });
    assert.equal((await read(format, "x,y,z\nb,a,cc")).length, 2);
  });

  test("costs no row of a file that has none", async () => {
    const format = csv(Texts, { header: "auto" });
    for (const width of [1, 20_000]) {
      const rows = Array.from({ length: 150 }, (_, index) => ({ a: `${index}`, b: "x".repeat(width) }));
      const text = rows.map(({ a, b }) => `${a},${b}\n`).join("");
      const result = await readSpan(readerOf(format), streamOf(text, 7 * width));
      assert.deepEqual([result.rows, result.lines], [rows, rows.map((_, index) => index + 1)]);
    }
  });
});

describe("a line above the header", () => {
  test("is warned of if it could as well be a row", async () => {
    const names = csv(model("m", { name: t.text() }));
    assert.deepEqual(await outcome(names, "alice\nbob\nName\ncarol\n"), [[["carol"]], [1, 2]]);
    assert.match((await attempt(names, "alice\nName\n")).warnings[0].remedy, /skipFirstLines/);
    const short = csv(Nullables, { onLessInput: "ignore" });
    assert.deepEqual(await outcome(short, "x\nz,\na,b\n1,2\n"), [[["1", "2"]], [1, 2]]);
    assert.deepEqual(await outcome(csv(Stock, { onMoreInput: "ignore" }), "1,2,3\ncode,qty\n"), [[], [1]]);
  });

  test("is passed over in silence if it could not, or is skipped", async () => {
    const Item = model("item", { id: t.int().nullable(), name: t.text().nullable() });
    for (const [format, text] of [
      [csv(Texts), "April\na,b\n"],
      [csv(Stock, REJECTING), "April,\n2024\ncode,qty\n"],
      [csv(Item, { onLessInput: "ignore", onMalformedInput: "ignore" }), "April\nApril,\nid,name\n"],
      [csv(Texts, { skipFirstLines: 1 }), "April,\na,b\n"],
    ]) {
      assert.deepEqual(await outcome(format, text), [[], []]);
    }
  });
});

describe("in Asakusa's dialect, a header's empty cells", () => {
  const auto = { dialect: "asakusa", header: "auto" };

  test("are passed over by each property's own skipEmptyInput", async () => {
    const skipping = csv(Texts, { ...auto, fields: { b: { skipEmptyInput: true } } });
    assert.deepEqual(await read(skipping, "a,,b\nx,,y\n"), [{ a: "x", b: "y" }]);
    const fields = { b: { skipEmptyInput: false } };
    const keeping = csv(Texts, { ...auto, skipEmptyInput: true, onMoreInput: "ignore", fields });
    assert.deepEqual(await read(keeping, "a,,b\n"), [{ a: "a", b: "" }]);
    assert.deepEqual(await read(keeping, ",a,b,\n"), []);
  });

  test("are empty by the file's trimInput alone", async () => {
    const formatOf = (trimInput) =>
      csv(Texts, { ...auto, trimInput, fields: { b: { skipEmptyInput: true, trimInput: !trimInput } } });
    assert.deepEqual(await read(formatOf(true), "a, ,b\n"), []);
    assert.deepEqual(await read(formatOf(false), "a, ,b\n"), [{ a: "a", b: "b" }]);
  });

  test("do not include a null sequence", async () => {
    const nulls = { escapeCharacter: "\\", escapeSequence: { N: null }, skipEmptyInput: true, onMoreInput: "ignore" };
    assert.deepEqual(await read(tabular(Nullables, { ...auto, ...nulls }), "a\t\\N\tb\n"), [{ a: "a", b: null }]);
  });
});

describe("a second header, in a model of nothing but text", () => {
  test("is read as a row, with a warning", async () => {
    for (const second of ["b,a", "a,b", '"B","A"', "\ufeffb,a"]) {
      const [rows, warned] = await outcome(csv(Texts), `a,b\nx,y\n${second}\nY,X\n`);
      assert.deepEqual([rows.length, warned], [3, [3]]);
    }
    const wider = csv(Texts, { onMoreInput: "ignore", fields: { a: { name: "品名" } } });
    assert.deepEqual((await outcome(wider, "品名,b,c\nx,y,z\nb,品名,c\n"))[1], [3]);
  });

  test("is not seen in rows that are only like one, nor where there is no header", async () => {
    assert.deepEqual((await outcome(csv(Texts), "a,b\na,a\nx,b\nb,ab\n"))[1], []);
    assert.deepEqual((await outcome(csv(Texts, { header: "nothing" }), "x,y\nb,a\n"))[1], []);
  });

  test("reads back if it was written as a row, except under skip", async () => {
    const rows = [
      { a: "B", b: "A" },
      { a: "x", b: "y" },
    ];
    const readBack = async (header) => read(csv(Texts, { header }), await write(csv(Texts, { header }), rows));
    for (const header of ["match", "auto", "force", "nothing"]) assert.deepEqual(await readBack(header), rows);
    assert.deepEqual(await readBack("skip"), [{ a: "y", b: "x" }]);
  });
});
