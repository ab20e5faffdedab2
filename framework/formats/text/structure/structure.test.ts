import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { csv, Decimal, fixedWidth, model, recordKind, t } from "../../../index.js";
import { attempt, mistakesOf, read, write } from "../codec.fixture.js";

const Sale = model("sale", { sender: t.text(), store: t.text(), sku: t.text(), amount: t.decimal() });
const Count = model("count", { count: t.int() });
const head = recordKind(model("head", { sender: t.text(), version: t.int() }), { tag: "H", defaults: { version: 1 } });
const store = recordKind(model("store", { store: t.text() }), { tag: "S" });
const Detail = model("detail", { sku: t.text(), amount: t.decimal() });
const detail = recordKind(Detail, { tag: "D" });
const subtotal = recordKind(model("subtotal", { count: t.int(), total: t.decimal() }), {
  tag: "T",
  counts: { count: "details" },
  totals: { total: "amount" },
});
const end = recordKind(model("end", { groups: t.int(), records: t.long(), total: t.decimal() }), {
  tag: "TT",
  counts: { groups: "groups", records: "records" },
  totals: { total: "amount" },
});
const group = { header: store, body: detail, trailer: subtotal };
const sales = (options) =>
  csv(Sale, { structure: { header: head, body: group, trailer: end }, lineSeparator: "unix", ...options });

const sale = (store, sku, amount) => ({ sender: "acme", store, sku, amount: Decimal.from(amount) });
const ROWS = [sale("east", "A1", "0.1"), sale("east", "B2", "0.2"), sale("west", "A1", "5")];
const FILE = "H,acme,1\nS,east\nD,A1,0.1\nD,B2,0.2\nT,2,0.3\nS,west\nD,A1,5\nT,1,5\nTT,2,9,5.3\n";

test("groups, counts and exact totals are written from the rows, and read back", async () => {
  assert.equal(await write(sales(), ROWS), FILE);
  assert.deepEqual(await read(sales(), FILE), ROWS);
});

test("a file that a spreadsheet has saved reads the same", async () => {
  const padded = FILE.split("\n").map((line) => [...line.split(","), "", "", ""].slice(0, 4).join(","));
  assert.deepEqual(await read(sales(), `\ufeff${padded.join("\r\n").replace("D", '"D"')}`), ROWS);
});

test("a tag is found however it was quoted or guarded", async () => {
  const format = csv(Detail, { structure: { body: recordKind(Detail, { tag: '+"' }) }, escapeFormulas: true });
  const rows = [{ sku: "A1", amount: Decimal.from(5) }];
  assert.deepEqual(await read(format, await write(format, rows)), rows);
});

test("a separator may end every record, but no value may follow the last field", async () => {
  assert.deepEqual(await read(sales(), FILE.replaceAll("\n", ",\n")), ROWS);
  await assert.rejects(read(sales(), FILE.replace("0.1", "0,1")), /in\.csv:3: column 4 holds "1"/);
});

describe("a file that is not whole fails", () => {
  for (const [what, text, message] of [
    [
      "a lost detail",
      FILE.replace("D,B2,0.2\n", ""),
      /in\.csv:4: field count: .*details as 2, but in the group it is 1/,
    ],
    [
      "a changed amount",
      FILE.replace("A1,5", "A1,6"),
      /in\.csv:8: field total: .*"amount" as 5, but in the group it is 6/,
    ],
    ["a lost group", FILE.replace(/S,west[^]*T,1,5\n/, ""), /field groups: .* as 2, but in the file it is 1/],
    ["no end", FILE.replace(/TT.*\n/, ""), /in\.csv:8: the file ends without the record "end" \(tag "TT"\)/],
    ["no bytes", "", /the file ends without the record "head"/],
    [
      "no subtotal",
      FILE.replace("T,2,0.3\n", ""),
      /in\.csv:5: found the record "store".*expected the record "subtotal"/,
    ],
    ["two files in one", FILE + FILE, /in\.csv:10: .*expected the end of the file/],
    ["an unknown record", FILE.replace("D,B2", "X,B2"), /in\.csv:4: the record starts with none of the tags/],
    ["another separator", FILE.replaceAll(",", ";"), /in\.csv:1: .*fieldSeparator: ";"/],
  ]) {
    test(what, () => assert.rejects(read(sales(), text), message));
  }
});

describe("under reject", () => {
  const format = sales({ onMalformedInput: "reject" });

  test("a rejected detail still counts, with its amount", async () => {
    const { rows, rejects, warnings, fault } = await attempt(format, Buffer.from(FILE.replace("B2", "\xff"), "latin1"));
    assert.deepEqual([rows, rejects.length, warnings, fault], [[ROWS[0], ROWS[2]], 1, [], undefined]);
  });

  test("a total that lacks an amount is reported as unchecked", async () => {
    for (const broken of ["B2,x", '"B2,0.2']) {
      const { rows, warnings } = await attempt(format, FILE.replace("B2,0.2", broken));
      assert.deepEqual(rows, [ROWS[0], ROWS[2]]);
      assert.deepEqual(
        warnings.map(({ code, at }) => [code, at.line]),
        [
          ["unchecked-total", 5],
          ["unchecked-total", 9],
        ],
      );
    }
  });

  test("a header or a trailer is never set aside", () =>
    assert.rejects(read(format, FILE.replace("T,2", "T,x")), /in\.csv:5: field count/));
});

test("a header's count is checked, but cannot be written", async () => {
  const format = csv(Detail, {
    structure: { header: recordKind(Count, { counts: { count: "details" } }), body: detail },
  });
  assert.equal((await read(format, "1\nD,A1,5")).length, 1);
  await assert.rejects(read(format, "2\nD,A1,5"), /in\.csv:1: field count/);
  assert.match(mistakesOf(format, "write")[0], /a header is written before its counts/);
});

describe("a total is of the amounts as they are written", () => {
  const Amount = model("amount", { amount: t.decimal() });
  const Sum = model("sum", { sum: t.decimal() });
  const rows = [{ amount: "1.004" }, { amount: "1.004" }];
  const summing = (options, fields) =>
    csv(Amount, {
      ...options,
      lineSeparator: "unix",
      structure: {
        body: recordKind(Amount, { tag: "D" }),
        trailer: recordKind(Sum, { tag: "T", totals: { sum: "amount" }, fields }),
      },
    });

  test("in delimited text", async () => {
    for (const [numberFormat, text] of [
      ["0.00", "D,1.00\nD,1.00\nT,2.00\n"],
      ["0%", "D,100%\nD,100%\nT,200%\n"],
      [null, "D,1.004\nD,1.004\nT,2.008\n"],
    ]) {
      assert.equal(await write(summing({ numberFormat }), rows), text);
      assert.equal((await read(summing({ numberFormat }), text)).length, 2);
    }
  });

  test("in fixed width", async () => {
    const structure = {
      body: recordKind(Amount, { tag: "D", layout: [{ property: "amount", width: 5, numberFormat: "0.0" }] }),
      trailer: recordKind(Sum, { tag: "T", layout: [{ property: "sum", width: 5 }], totals: { sum: "amount" } }),
    };
    assert.equal(
      await write(fixedWidth(Amount, { recordLength: 6, structure }), rows),
      "D  1.0\r\nD  1.0\r\nT002.0\r\n",
    );
  });

  test("and is never rounded itself, nor is a count", async () => {
    await assert.rejects(write(summing({}, { sum: { numberFormat: "0.00" } }), rows), /comes to 2\.008.* as 2\.01/);
    const fields = { count: { numberFormat: "0E0" } };
    const trailer = recordKind(Count, { tag: "T", counts: { count: "details" }, fields });
    const format = csv(Amount, { structure: { body: recordKind(Amount), trailer } });
    await assert.rejects(write(format, Array(11).fill(rows[0])), /"count" comes to 11.* as 10/);
  });
});

test("by starts a group where no header shows it", async () => {
  const trailer = recordKind(Count, { tag: "T", counts: { count: "details" } });
  const format = csv(Detail, {
    structure: { body: { body: recordKind(Detail), trailer, by: ["sku"] } },
    lineSeparator: "unix",
  });
  const rows = ROWS.map(({ store, amount }) => ({ sku: store, amount }));
  assert.equal(await write(format, rows), "east,0.1\neast,0.2\nT,2\nwest,5\nT,1\n");
  assert.deepEqual(await read(format, await write(format, rows)), rows);
  await assert.rejects(write(format, [{ sku: "T", amount: 1 }]), /the record "T,1" would be read as "count"/);
});

test("when tells kinds of detail apart", async () => {
  const Line = model("line", { type: t.text(), qty: t.int().nullable(), memo: t.text().nullable() });
  const body = [
    recordKind(model("item", { qty: t.int() }), { tag: "I", when: { type: "item" } }),
    recordKind(model("remark", { memo: t.text() }), { tag: "R", when: { type: "remark" } }),
  ];
  const format = csv(Line, { structure: { body } });
  const rows = [
    { type: "remark", qty: null, memo: "hi" },
    { type: "item", qty: 2, memo: null },
  ];
  assert.equal(await write(format, rows), "R,hi\r\nI,2\r\n");
  assert.deepEqual(await read(format, "R,hi\nI,2"), rows);
  await assert.rejects(write(format, [{ type: "item", qty: 2, memo: "lost" }]), /"item" has no place for it/);
  await assert.rejects(write(format, [{ type: "other" }]), /no kind of detail is for the row/);
});

test("a fixed-width kind can have a length of its own", async () => {
  const Code = model("code", { code: t.text() });
  const structure = {
    body: recordKind(Code, { tag: "2", layout: [{ property: "code", width: 4 }] }),
    trailer: recordKind(Count, {
      tag: "8",
      recordLength: 3,
      layout: [{ property: "count", width: 2 }],
      counts: { count: "details" },
    }),
  };
  const format = fixedWidth(Code, { recordLength: 5, structure });
  assert.equal(await write(format, [{ code: "ab" }]), "2ab  \r\n801\r\n");
  assert.deepEqual(await read(format, "2ab  \n801"), [{ code: "ab" }]);
  assert.match(
    mistakesOf(fixedWidth(Code, { recordLength: 5, structure, lineSeparator: "none" }))[0],
    /recordLength is 3/,
  );
});

describe("writing refuses", () => {
  test("rows that disagree on the file's header", () =>
    assert.rejects(write(sales(), [ROWS[0], { ...ROWS[1], sender: "other" }]), /"sender" is "other" here and "acme"/));

  test("a header that nothing gives a value, when there are no rows", async () => {
    await assert.rejects(write(sales(), []), /there is no row to give "sender" to the record "head"/);
    const header = recordKind(model("head", { sender: t.text() }), { tag: "H", defaults: { sender: "acme" } });
    assert.equal(await write(sales({ structure: { header, body: group, trailer: end } }), []), "H,acme\nTT,0,2,0\n");
  });

  test("a detail that would be an empty row", async () => {
    const Memo = model("memo", { memo: t.text().nullable() });
    await assert.rejects(write(csv(Memo, { structure: { body: recordKind(Memo) } }), [{}]), /read as an empty row/);
  });
});

describe("a mistake in the structure is found before any data is read", () => {
  const withTrailer = (options, of = Count) => ({ header: head, body: group, trailer: recordKind(of, options) });
  for (const [structure, message] of [
    [{ header: head, bdoy: group }, /Did you mean "body"/],
    [{ header: head, body: detail }, /the rows have "store", but no detail or header does/],
    [withTrailer({ tag: "D" }), /two kinds of record have the tag "D"/],
    [withTrailer({}), /the record "count" has no tag/],
    [withTrailer({ tag: "E", totals: { count: "amont" } }), /Did you mean "amount"/],
    [withTrailer({ tag: "E", totals: { count: "amount" } }), /"count" is a total of decimals/],
    [withTrailer({ tag: "E", counts: { count: "rows" } }), /"details", "groups" or "records"/],
    [withTrailer({ tag: "E" }), /nothing gives "count" a value/],
    [withTrailer({ tag: "E" }, model("other", { sku: t.int() })), /"sku" is int here, but text in the rows/],
  ]) {
    test(message.source, () => assert.match(mistakesOf(sales({ structure }), "write").join("\n"), message));
  }
});
