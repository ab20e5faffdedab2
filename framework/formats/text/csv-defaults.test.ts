import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { csv, lines, model, t } from "../../index.js";
import { codecOf } from "../format.js";
import { attempt, read, readerOf, readInSpans, readSpan, sourceOf, write } from "./codec.fixture.js";

const Stock = model("stock", { sku: t.text(), qty: t.int() });
const stock = csv(Stock);
const A1 = { sku: "A1", qty: 2 };
const notes = csv(model("note", { id: t.int().nullable(), note: t.text().nullable() }));

describe("the header", () => {
  for (const [what, text] of Object.entries({
    "in any order": "qty,sku\n2,A1\n",
    "in any letter case": "SKU,Qty\nA1,2\n",
    "in full width": "ｓｋｕ,ＱＴＹ\nA1,2\n",
    "with space around": " sku\u3000,\tqty \nA1,2\n",
    "in quotes, after a byte order mark": '\ufeff"sku","qty"\nA1,2\n',
    "under title lines": 'Stock list\n"April, 2024",\n\n12" pipes\n"Final" version\nsku,qty\nA1,2\n',
    "with a separator at the end of every line": "sku,qty,\nA1,2,\n",
    "with a separator at the end of it alone": "sku,qty,\nA1,2\n",
    "beside an empty first column": ",sku,qty\n,A1,2\n",
  })) {
    test(`is found ${what}`, async () => assert.deepEqual(await read(stock, text), [A1]));
  }

  test("is matched anew in each file of one reader", async () => {
    const reader = readerOf(stock);
    for (const text of ["sku,qty\nA1,2", "Title\nqty,sku\n2,A1", "sku,qty\nA1,2"]) {
      assert.deepEqual((await readSpan(reader, sourceOf(text))).rows, [A1]);
    }
  });

  test("tells apart headings that differ only in case", async () => {
    assert.deepEqual(await read(csv(model("m", { a: t.int(), A: t.int() })), "A,a\n1,2"), [{ a: 2, A: 1 }]);
  });

  test("takes the names given under fields, both ways", async () => {
    const format = csv(Stock, { fields: { qty: { name: "数量, 個" } } });
    assert.equal(await write(format, [A1]), 'sku,"数量, 個"\r\nA1,2\r\n');
    assert.deepEqual(await read(format, '"数量, 個",sku\n2,A1'), [A1]);
  });

  test("may have unknown columns under onMoreInput: ignore", async () => {
    assert.deepEqual(await read(csv(Stock, { onMoreInput: "ignore" }), "qty,site,sku\n2,east,A1,more"), [A1]);
  });

  test("is neither read nor written under nothing, and dropped unread under force", async () => {
    assert.deepEqual(await read(csv(Stock, { header: "nothing" }), "A1,2"), [A1]);
    assert.equal(await write(csv(Stock, { header: "nothing" }), [A1]), "A1,2\r\n");
    assert.deepEqual(await read(csv(Stock, { header: "force" }), "x,y\nA1,2"), [A1]);
  });

  test("is not needed in a file with nothing in it", async () => {
    for (const text of ["", "\ufeff", "\r\n\r\n", "sku,qty"]) assert.deepEqual(await read(stock, text), []);
  });
});

describe("empty rows", () => {
  test("are passed over, and their lines still count", async () => {
    const { rows, lines } = await attempt(stock, 'sku,qty\n\n,\n \t\nA1,2\n"",""\n,,,\n\u3000,\nA1,2\n\n');
    assert.deepEqual({ rows, lines }, { rows: [A1, A1], lines: [5, 9] });
  });

  test("are rows where the format writes nulls that way", async () => {
    assert.deepEqual(await read(notes, "id,note\n\n,\n,,\n"), [{ id: null, note: null }]);
    const single = csv(model("m", { n: t.int().nullable() }));
    assert.equal(await write(single, [{ n: null }, { n: 1 }]), "n\r\n\r\n1\r\n");
    assert.deepEqual(await read(single, "n\r\n\r\n1\r\n"), [{ n: null }, { n: 1 }]);
  });
});

describe("null", () => {
  test("is a bare empty field, and empty text is quoted, both ways", async () => {
    const text = 'id,note\r\n1,\r\n,""\r\n3,NULL\r\n';
    const rows = [
      { id: 1, note: null },
      { id: null, note: "" },
      { id: 3, note: "NULL" },
    ];
    assert.deepEqual(await read(notes, text), rows);
    assert.equal(await write(notes, rows), text);
  });

  test("never reaches text that is not nullable", async () => {
    assert.deepEqual(await read(stock, "sku,qty\n,2"), [{ sku: "", qty: 2 }]);
  });

  test("is also a quoted or blank field where that cannot be a value", async () => {
    const rows = [
      { id: null, note: "a" },
      { id: null, note: "b" },
    ];
    assert.deepEqual(await read(notes, 'id,note\n"",a\n ,b'), rows);
  });
});

describe("quotes and line ends", () => {
  for (const [spelling, sku] of [
    ['"a\r\nb\nc\rd"', "a\r\nb\nc\rd"],
    ['"a,""b"""', 'a,"b"'],
    ['12" pipe', '12" pipe'],
    ['a""b"', 'a""b"'],
    [' "a" ', ' "a" '],
    ["a\0\x1a\u0085\u2028\ufffd?", "a\0\x1a\u0085\u2028\ufffd?"],
  ]) {
    test(`${JSON.stringify(spelling)} is read as it was meant`, async () => {
      assert.deepEqual(await read(stock, `sku,qty\n${spelling},2\nA1,"2"`), [{ sku, qty: 2 }, A1]);
    });
  }

  test("any line end closes a record, and those in quotes count as lines", async () => {
    assert.deepEqual((await attempt(stock, 'sku,qty\ra,1\r\n"b\r\n\r\n",2\nc,3')).lines, [2, 3, 6]);
  });

  test("Ctrl-Z at the very end of a file is no text, however the file is split", async () => {
    for (const last of ["y\x1a", '"y"\x1a', "y\x1a\x1a", "y\r\n\x1a"]) {
      const source = sourceOf(`id,note\n1,${last}`, 2);
      for (let cut = 0; cut < source.size; cut++) {
        const { rows, fault } = await readInSpans(readerOf(notes), source, [cut]);
        assert.deepEqual([rows, fault], [[{ id: 1, note: "y" }], undefined]);
      }
    }
    assert.deepEqual(await read(stock, "sku,qty\nA1,2\x1a"), [A1]);
    assert.deepEqual(await read(lines(model("m", { text: t.text() })), "a\n\x1a"), [{ text: "a" }]);
  });

  test("Ctrl-Z is text before a line end, and in Asakusa's dialect", async () => {
    const rows = [{ id: 1, note: "y\x1a" }];
    assert.deepEqual(await read(notes, await write(notes, rows)), rows);
    assert.deepEqual(await read(csv(notes.model, { dialect: "asakusa" }), "1,y\x1a"), rows);
  });

  test("only what needs quotes is written in them", async () => {
    const rows = [" a ", "a,b", '12"', "a\nb", "\r", "\ufeffa", "a;b"].map((sku) => ({ sku }));
    const format = csv(model("m", { sku: t.text() }), { lineSeparator: "unix" });
    assert.equal(await write(format, rows), 'sku\n a \n"a,b"\n"12"""\n"a\nb"\n"\r"\n"\ufeffa"\na;b\n');
  });
});

test("a column that is not wanted is still checked", async () => {
  const faultOf = async (text) => (await readSpan(readerOf(stock, []), sourceOf(Buffer.from(text, "latin1")))).fault;
  assert.deepEqual((await faultOf("sku,qty\nA1,five")).at, { file: "in.csv", line: 2, field: "qty" });
  assert.deepEqual((await faultOf("sku,qty\n\xff,5")).at, { file: "in.csv", line: 2, field: "sku" });
});

test("mistakes in the options are listed together", () => {
  const { faults } = codecOf(csv(Stock, { heder: "match", fieldSeparator: "||", fields: { qt: {} } }));
  assert.deepEqual(
    faults.read.map(({ code, remedy }) => [code, remedy]),
    [
      ["unknown-option", 'Did you mean "header"?'],
      ["bad-option", undefined],
      ["unknown-property", 'Did you mean "qty"?'],
    ],
  );
  assert.equal(codecOf(csv(Stock, { fields: { qty: { name: "sku" } } })).faults.read[0].code, "bad-heading");
});
