// The options in the dialect `sumida`. The conformance cases cover the other two.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { encode } from "../../../testkit/index.js";
import { csv, lines, model, t, tabular } from "../../index.js";
import { attempt, read, readerOf, readSpan, sourceOf, streamOf, write, writeBytes } from "./codec.fixture.js";

const Stock = model("stock", { sku: t.text(), qty: t.int() });
const Note = model("note", { id: t.int().nullable(), note: t.text().nullable() });
const A1 = { sku: "A1", qty: 2 };
const B2 = { sku: "B2", qty: 3 };
const bare = (of, options) => csv(of, { header: "nothing", lineSeparator: "unix", ...options });

describe("a header that comes and goes", () => {
  for (const header of ["auto", "skip"]) {
    test(`${header} finds it by name, or reads the first record as data`, async () => {
      for (const text of ["A1,2", "sku,qty\nA1,2", "\nQTY, Sku\n2,A1"]) {
        assert.deepEqual(await read(csv(Stock, { header }), text), [A1]);
      }
      assert.deepEqual(await read(csv(Stock, { header }), "sku,2"), [{ sku: "sku", qty: 2 }]);
    });
  }

  test("only auto writes it", async () => {
    assert.equal(await write(csv(Stock, { header: "auto" }), []), "sku,qty\r\n");
    assert.equal(await write(csv(Stock, { header: "skip" }), [A1]), "A1,2\r\n");
  });

  test("a short one matches where short records are tolerated", async () => {
    const { rows, warnings } = await attempt(csv(Note, { header: "auto", onLessInput: "report" }), "id\n1");
    assert.deepEqual([rows, warnings.map(({ at }) => at.line)], [[{ id: 1, note: null }], [1, 2]]);
  });

  test("one with a misspelt heading is not taken for data", async () => {
    const format = csv(model("m", { a: t.text(), b: t.text(), c: t.text() }), { header: "auto" });
    await assert.rejects(read(format, "a,b,cc\nx,y,z"), /in\.csv:1: the header lacks the column "c"/);
  });

  test("columns names the fields of a file that has none", async () => {
    const format = csv(Stock, { columns: ["qty", "site", "sku"] });
    assert.deepEqual(await read(format, "2,east,A1"), [A1]);
    assert.equal(await write(format, [A1]), "qty,site,sku\r\n2,,A1\r\n");
  });
});

describe("lines that are not data", () => {
  const format = csv(Stock, { skipFirstLines: 2, skipLastLines: 2, commentPrefix: ["#", "小計"] });
  const text = '"Stock\nA9,9\n# "note\nsku,qty\nA1,2\n小計,2\nB2,3\nTotal,"5\nEnd\n,\n\n\x1a';

  test("are passed over, and still count as lines", async () => {
    const { rows, lines } = await attempt(format, text);
    assert.deepEqual({ rows, lines }, { rows: [A1, B2], lines: [5, 7] });
  });

  test("are found in a stream too", async () => {
    assert.deepEqual((await readSpan(readerOf(format), streamOf(text, 3))).rows, [A1, B2]);
  });

  test("cannot be more than the file has, nor take in a header that is demanded", async () => {
    const short = "sku,qty\nA1,2\n";
    for (const [options, message] of [
      [{ skipFirstLines: 3 }, /^the file has 2 lines, but skipFirstLines is 3$/],
      [{ skipFirstLines: 3, header: "nothing" }, /but skipFirstLines is 3$/],
      [{ skipLastLines: 5, header: "nothing" }, /^the file has 2 lines, but skipLastLines is 5$/],
      [{ skipFirstLines: 1, skipLastLines: 2, header: "nothing" }, /0 lines above those of skipLastLines/],
      [{ skipFirstLines: 2 }, /^found no header.* by skipFirstLines$/],
      [{ skipLastLines: 2, header: "force" }, /^found no header.* by skipLastLines$/],
      [{ commentPrefix: ["s", "A"] }, /^found no header.* by commentPrefix$/],
    ]) {
      const reader = readerOf(csv(Stock, options));
      for (const source of [sourceOf(short), streamOf(short, 3)])
        assert.match((await readSpan(reader, source)).fault.problem, message);
      for (const nothing of ["", "\ufeff", "\n"]) assert.deepEqual(await read(csv(Stock, options), nothing), []);
    }
  });

  test("can be all of a file that needs no header", async () => {
    assert.deepEqual(await read(bare(Stock, { skipFirstLines: 1, skipLastLines: 1 }), "April\nTotal 0"), []);
    assert.deepEqual(await read(bare(Stock, { skipLastLines: 2 }), "\nTotal 0\n"), []);
  });

  test("a comment's prefix inside quotes is text, and is written that way", async () => {
    const commented = bare(Stock, { commentPrefix: "#" });
    const rows = [
      { sku: "#1\n#2", qty: 1 },
      { sku: "#3", qty: 1 },
    ];
    assert.equal(await write(commented, rows), '"#1\n#2",1\n"#3",1\n');
    assert.deepEqual(await read(commented, await write(commented, rows)), rows);
  });
});

describe("padded and ragged records", () => {
  test("trimInput strips text, and a field can differ from the file", async () => {
    const Pair = model("pair", { a: t.text(), b: t.text() });
    const format = bare(Pair, { trimInput: true, fields: { b: { trimInput: false } } });
    assert.deepEqual(await read(format, "\u3000x\u00a0 , y "), [{ a: "x\u00a0", b: " y " }]);
  });

  test("trimInput passes over space around quotes", async () => {
    const trimming = (options) => bare(Note, { trimInput: true, ...options });
    for (const [options, text, note] of [
      [{}, '1, "Smith, John"', "Smith, John"],
      [{}, ' "1"\t,\u3000"a""\nb" \u3000\r\n', 'a"\nb'],
      [{}, '1, "" ', ""],
      [{}, '1, 12" pipe ', '12" pipe'],
      [{ fieldSeparator: "\t" }, '"1" \t "a\tb" ', "a\tb"],
      [{ charset: "cp932" }, Buffer.from('1,\x81\x40"a,b"\x81\x40', "latin1"), "a,b"],
    ]) {
      for (const size of [1, 100]) assert.deepEqual(await read(trimming(options), text, size), [{ id: 1, note }]);
    }
    await assert.rejects(read(trimming(), '1, "a" b'), { code: "text-after-quote" });
    await assert.rejects(read(trimming({ dialect: "asakusa" }), '1, "a,b"'), { code: "more-input" });
  });

  test("without trimInput, an error that space around quotes has caused names it", async () => {
    for (const text of ['id,note\n1, "Smith, John"', 'id,note\n"1" ,a', 'id, "note"\n'])
      await assert.rejects(read(csv(Note), text), /set trimInput: true/);
  });

  test("skipEmptyInput reads columns that are lined up with spaces", async () => {
    const format = csv(Stock, { fieldSeparator: " ", skipEmptyInput: true });
    assert.deepEqual(await read(format, "qty   sku\n  2   A1  \n"), [A1]);
  });

  test("report warns of each event, and ignore of none", async () => {
    for (const [policy, codes] of [
      ["report", ["less-input", "more-input", "malformed-value"]],
      ["ignore", []],
    ]) {
      const format = bare(Note, { onLessInput: policy, onMoreInput: policy, onMalformedInput: policy });
      const { rows, warnings } = await attempt(format, "1\n2,b,c\nx,d");
      assert.deepEqual(rows, [
        { id: 1, note: null },
        { id: 2, note: "b" },
        { id: null, note: "d" },
      ]);
      assert.deepEqual(
        warnings.map(({ code }) => code),
        codes,
      );
    }
  });

  test("no policy puts null into a property that is not nullable", async () => {
    await assert.rejects(read(bare(Stock, { onMalformedInput: "ignore" }), "A1,x"), /not nullable\(\)/);
    await assert.rejects(read(bare(Stock, { onLessInput: "ignore" }), "A1"), /make "qty" nullable\(\)/);
  });
});

test("properties can tell where their record is, and are not written", async () => {
  const Placed = model("placed", {
    file: t.text(),
    sku: t.text(),
    line: t.long(),
    record: t.int(),
    memo: t.text().nullable(),
  });
  const fields = {
    file: { from: "fileName" },
    line: { from: "lineNumber" },
    record: { from: "recordNumber" },
    memo: { ignore: true },
  };
  const rows = [
    { file: "in.csv", sku: "a\nb", line: 2n, record: 2, memo: null },
    { file: "in.csv", sku: "c", line: 4n, record: 3, memo: null },
  ];
  assert.equal(await write(csv(Placed, { fields }), rows), 'sku\r\n"a\nb"\r\nc\r\n');
  assert.deepEqual(await read(csv(Placed, { fields }), 'sku\n"a\nb"\nc'), rows);
});

describe("what receivers demand", () => {
  test("quotes on every field but null, or on none", async () => {
    const always = csv(Note, { quoteStyle: "always", headerQuoteStyle: "needed" });
    assert.equal(await write(always, [{ id: 1, note: null }]), 'id,note\r\n"1",\r\n');
    await assert.rejects(
      write(csv(Note, { quoteStyle: "never" }), [{ note: "a,b" }]),
      /"note" is "a,b", and holds ","/,
    );
  });

  test("a quote that is only text", async () => {
    const format = bare(Stock, { quoteCharacter: null });
    assert.deepEqual(await read(format, '"A1,2'), [{ sku: '"A1', qty: 2 }]);
    assert.equal(await write(format, [{ sku: '"A1', qty: 2 }]), '"A1,2\n');
  });

  test("a byte order mark, also on a file of no rows", async () => {
    assert.equal(await write(csv(Stock, { byteOrderMark: true }), []), "\ufeffsku,qty\r\n");
    const wide = await writeBytes(bare(Stock, { charset: "UTF-16LE", byteOrderMark: true }), [A1]);
    assert.equal(wide.toString("utf16le"), "\ufeffA1,2\n");
  });

  test("decimal commas, in quotes where the comma also separates", async () => {
    const Price = model("price", { net: t.decimal(), rate: t.double() });
    const rows = [{ net: "1234.50", rate: 0.25 }];
    assert.equal(await write(bare(Price, { decimalSeparator: ",", fieldSeparator: ";" }), rows), "1234,50;0,25\n");
    assert.equal(await write(bare(Price, { decimalSeparator: "," }), rows), '"1234,50","0,25"\n');
  });

  test("text that no spreadsheet runs, and numbers as they are", async () => {
    const format = bare(Stock, { escapeFormulas: true });
    const rows = ["=1+1", "+81", "-x", "@a", "\t=1", "＝1", "'=1", "'a", "a=1"].map((sku) => ({ sku, qty: -1 }));
    const cells = ["'=1+1", "'+81", "'-x", "'@a", "'\t=1", "'＝1", "''=1", "'a", "a=1"];
    assert.equal(await write(format, rows), cells.map((cell) => `${cell},-1\n`).join(""));
    assert.deepEqual(await read(format, await write(format, rows)), rows);
  });

  test("no line feeds", async () => {
    const format = bare(Stock, { allowLinefeed: false });
    await assert.rejects(write(format, [{ sku: "a\nb", qty: 1 }]), /holds a line feed/);
    await assert.rejects(read(format, '"a\nb",1'), /in\.csv:1: a quoted field holds a line feed/);
  });
});

describe("tabular", () => {
  test("has tabs, LF, a header and quotes", async () => {
    const rows = [
      { id: null, note: "a\tb" },
      { id: 1, note: "" },
    ];
    assert.equal(await write(tabular(Note), rows), 'id\tnote\n\t"a\tb"\n1\t""\n');
  });

  test("has escapes instead of quotes on request", async () => {
    const format = tabular(Note, { escapeCharacter: "\\", escapeSequence: { "\\": "\\", t: "\t", N: null } });
    const rows = [
      { id: null, note: '"a\tb\\' },
      { id: 1, note: "" },
    ];
    const text = 'id\tnote\n\\N\t"a\\tb\\\\\n1\t\n';
    assert.equal(await write(format, rows), text);
    assert.deepEqual(await read(format, text), rows);
  });
});

describe("lines", () => {
  const format = lines(model("line", { text: t.text().nullable(), at: t.int() }), {
    fields: { at: { from: "lineNumber" } },
  });

  test("are read as they are, blank ones too", async () => {
    assert.deepEqual(await read(format, '"a,\r\n\r b'), [
      { text: '"a,', at: 1 },
      { text: "", at: 2 },
      { text: " b", at: 3 },
    ]);
  });

  test("are not written for null, and cannot hold a line end", async () => {
    assert.equal(await write(format, [{ text: "a", at: 0 }, { at: 0 }, { text: "", at: 0 }]), "a\n\n");
    await assert.rejects(encode(format, [{ text: "a\nb", at: 0 }]), /holds a line end/);
  });
});

test("maxRecordSize is exact, and binds skipped lines too", async () => {
  const options = { maxRecordSize: 6, commentPrefix: "#" };
  assert.equal((await read(bare(Stock, options), '1234,6\r\n"12",6')).length, 2);
  for (const line of ["12345,7", '"123",7', "#234567"]) {
    await assert.rejects(
      read(bare(Stock, options), `A1,2\n${line}\n`),
      /in\.csv:2: the record is longer than the limit/,
    );
  }
  await assert.rejects(read(bare(Stock, { ...options, skipFirstLines: 1 }), "1234567\nA1,2"), { code: "too-long" });
  await assert.rejects(read(bare(Stock, { ...options, skipLastLines: 1 }), "A1,2\n1234567"), { code: "too-long" });
});
