import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { csv, model, t } from "../../index.js";
import { MiB } from "../../support/bytes.js";
import { attempt, read, readerOf, readSpan, sourceOf, write } from "./codec.fixture.js";

const stock = csv(model("stock", { sku: t.text(), qty: t.int() }));
const latin1 = (text) => Buffer.from(text, "latin1");

for (const [what, content, message] of [
  [
    "a malformed value",
    'sku,qty\n"A\n1",5\nB2,five',
    /^in\.csv:4: field qty: "five" is not an integer.* Correct the value/,
  ],
  ["an empty number", "sku,qty\nA1,", /^in\.csv:2: field qty: it is empty, .*nullable\(\)/],
  ["a comma in a number", 'sku,qty\nA1,"1,234"', /^in\.csv:2: field qty: "1,234" .*thousands or a fraction/],
  ["a number too large", "sku,qty\nA1,9007199254740992", /is not an integer within ±9007199254740991/],
  ["a point in an integer", "sku,qty\nA1,1.0", /"1\.0" is not an integer\. Set numberFormat/],
  ["a number in brackets", "sku,qty\nA1,(17)", /If it is negative, set numberFormat/],
  ["a currency sign", "sku,qty\nA1,¥17", /Name the unit in the pattern/],
  ["a word for null", "sku,qty\nA1,N/A", /^in\.csv:2: field qty: "N\/A" .*means no value, set nullFormat/],
  ["an invisible character", "sku,qty\nA1,5\u200b", /"5\\u\{200b\}" is not/],
  [
    "too many fields",
    "sku,qty\nA,1,5",
    /^in\.csv:2: found 3 fields, but the header has 2\. .*onMoreInput.*\n {2}text: "A,1,5"$/,
  ],
  ["too few fields", "sku,qty\nA1,5\nB2", /^in\.csv:3: found 1 field, but the header has 2\. Add the missing/],
  ["a value with no heading", "sku,qty,\nA1,5,x", /^in\.csv:2: column 3 holds "x", but the header does not name it/],
  ["an open quote", 'sku,qty\nA1,5\n"B2,6\nC3,7\n', /^in\.csv:3: a quote is never closed\. Close the quote/],
  [
    "text after a quote",
    'sku,qty\n"12 inch,1\nnut,2\n"washer",3',
    /^in\.csv:2: a quoted field has text after its closing quote/,
  ],
  [
    "a missing column",
    "Title\nsku,qyt\nA1,5",
    /^in\.csv:2: the header lacks the column "qty"\..*\n {2}header: "sku", "qyt"$/,
  ],
  ["a repeated column", "sku,qty,QTY\nA1,5,6", /^in\.csv:1: the header has "qty" more than once, as columns 2 and 3/],
  ["an unknown column", "qty,site,sku\n5,east,B2", /^in\.csv:1: the header has "site", .*onMoreInput: "ignore"/],
  ["no header", "A1,5\nB2,6", /^in\.csv:1: found no header with the columns "sku", "qty"\. .*header: "nothing"/],
  [
    "a row above the header",
    "A1,5\nsku,qty\nB2,6",
    /^in\.csv:1: this line reads as data, but the header is below it, on line 2/,
  ],
  ["a row above a header in another order", "5,A1\nqty,sku\n6,B2", /^in\.csv:1: this line reads as data/],
  ["a line of totals", "qty,sku\n5,A1\n合計,5", /^in\.csv:3: field qty: .*skipLastLines or commentPrefix/],
  ["a second header", "sku,qty\nA1,5\nsku,qty\nB2,6", /^in\.csv:3: field qty: .*the header again/],
  ["semicolons", "sku;qty\nA1;5", /^in\.csv:1: .*set fieldSeparator: ";"/],
  ["tabs between quoted headings", '"sku"\t"qty"\n', /^in\.csv:1: .*set fieldSeparator: "\\t"/],
  ["semicolons under a title", "Stock, April\nsku;qty\nA1;5", /^in\.csv:2: .*set fieldSeparator: ";"/],
  ["a broken quote in the header", 'sku,"qty\nA1,5', /^in\.csv:1: a quote is never closed/],
  [
    "Shift_JIS",
    latin1("sku,qty\n\x93\x8c\x8b\x9e,5"),
    /^in\.csv:2: field sku: the bytes 93 8C 8B 9E are not UTF-8\. .*charset: "Windows-31J"/,
  ],
  ["a header in Shift_JIS", latin1("sku,\x90\x94\x97\xca\nA1,5"), /^in\.csv:1: the bytes .* are not UTF-8/],
  ["a bad byte late in long text", latin1(`sku,qty\n${"a".repeat(99)}\xe9z,5`), /the bytes E9 7A are not UTF-8/],
  ["UTF-16", Buffer.from("\ufeffsku,qty", "utf16le"), /^in\.csv:1: the file is UTF-16LE text/],
  ["UTF-16 with no mark", Buffer.from("sku,qty", "utf16le"), /^in\.csv:1: the file is UTF-16LE text/],
  ["gzip", gzipSync("sku,qty"), /^in\.csv:1: the file is compressed with gzip/],
  ["a workbook", "PK\x03\x04....", /^in\.csv:1: the file is a ZIP archive or an Excel workbook/],
]) {
  test(`${what} is named, with its place and a way out`, () => assert.rejects(read(stock, content), { message }));
}

test("a date that is not year first is refused, with the cause", async () => {
  const days = csv(model("m", { day: t.date() }));
  await assert.rejects(read(days, "day\n01/04/2024"), /in\.csv:2: field day: "01\/04\/2024" .* is ambiguous/);
  await assert.rejects(read(days, "day\n45383"), /a spreadsheet's day number/);
  await assert.rejects(read(days, "day\n1 Apr 2024"), /Names of months are not read/);
});

test("a huge value is cut short in the message", async () => {
  const { fault } = await attempt(stock, `sku,qty\nA1,${"x".repeat(100_000)}`);
  assert.match(fault.problem, /^"x{200}"\.\.\. \(100000 characters\) is /);
});

test("half of a surrogate pair is not written as something else", async () => {
  await assert.rejects(write(stock, [{ sku: "寿司🍣".slice(0, 3), qty: 1 }]), /"sku" is "寿司\\ud83c".*surrogate/);
});

test("a record of several MiB is read whole", async () => {
  const sku = 'a"\n'.repeat(MiB);
  const { rows, lines } = await attempt(stock, `${await write(stock, [{ sku, qty: 1 }])}B2,2`);
  assert.ok(rows[0].sku === sku);
  assert.deepEqual(lines, [2, MiB + 3]);
});

test("a record with no end is stopped by the size limit, long before the file ends", async () => {
  for (const [head, filling] of [
    ['sku,qty\n"A1,5\n', "B2,6\n"],
    ["sku,qty\n", "x"],
  ]) {
    const chunk = Buffer.alloc(MiB, filling);
    const endless = {
      name: "in.csv",
      size: 2 ** 40,
      async *read(start, end) {
        for (let at = start; at < end; at += MiB) {
          assert.ok(at < 64 * MiB, "it read on");
          yield (at === 0 ? Buffer.concat([Buffer.from(head), chunk], MiB) : chunk).subarray(0, end - at);
        }
      },
    };
    const { fault } = await readSpan(readerOf(stock), endless);
    assert.deepEqual([fault.problem, fault.at.line], ["the record is longer than the limit of 16 MiB", 2]);
  }
});

test("the number of fields has a limit", async () => {
  const lenient = csv(stock.model, { onMoreInput: "ignore" });
  const withFields = (count) => `sku,qty\nA1,5${",".repeat(count - 2)}\n`;
  assert.deepEqual(await read(lenient, withFields(32_768)), [{ sku: "A1", qty: 5 }]);
  for (const count of [32_769, 500_000]) {
    await assert.rejects(read(lenient, withFields(count)), /in\.csv:2: .* limit of 32,768 fields/);
  }
});

test("the search for a header gives up after 100 lines", async () => {
  assert.equal((await read(stock, `${"title\n".repeat(100)}sku,qty\nA1,5`)).length, 1);
  assert.equal((await readSpan(readerOf(stock), sourceOf(`${"title\n".repeat(101)}sku,qty`))).fault.code, "no-header");
});

test("an empty file is a warning where a header is due, and nowhere else", async () => {
  const Row = model("row", { id: t.int() });
  const codes = async (content, options) =>
    (await attempt(csv(Row, options), content)).warnings.map(({ code }) => code);
  assert.deepEqual(await codes(""), ["empty-file"]);
  assert.deepEqual(await codes("\ufeff\r\n", { header: "force" }), ["empty-file"]);
  assert.deepEqual(await codes("id\r\n"), []);
  assert.deepEqual(await codes("", { header: "auto" }), []);
  assert.deepEqual(await codes("", { header: "force", dialect: "asakusa" }), []);
});
