// Troubles that people who exchange files have met with other software, each with invented data.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { decode, encode } from "../../testkit/index.js";
import { runFiles } from "../directio/jobflow.fixture.js";
import { contentsOf, folderWith } from "../filesystems/folder.fixture.js";
import { csv, Decimal, fixedWidth, lines, model, PlainDate, Reject, recordKind, t } from "../index.js";
import { KiB } from "../support/bytes.js";
import { bytesOfHex } from "./chunks.fixture.js";
import { attempt, read, write, writeBytes } from "./text/codec.fixture.js";

const Pair = model("pair", { a: t.text(), b: t.text() });
const Order = model("order", { id: t.int(), qty: t.int() });
const Note = model("note", { id: t.int(), note: t.text() });
const bare = (of, options) => csv(of, { header: "nothing", lineSeparator: "unix", ...options });
const copying = (format, from, to, readOptions, writeOptions) => (io) =>
  io.write("out", io.read("in", format, from, readOptions), format, to, writeOptions);

describe("characters", () => {
  test("1. Windows Japanese keeps its bytes, under each of its labels", async () => {
    const bytes = bytesOfHex("87 8A 87 40 FB FC 2C 61 5C 62 7E 0A");
    const rows = [{ a: "㈱①髙", b: "a\\b~" }];
    for (const charset of ["cp932", "ms932", "windows-31j"]) {
      assert.deepEqual(await read(bare(Pair, { charset }), bytes), rows);
      assert.deepEqual(await writeBytes(bare(Pair, { charset }), rows), bytes);
    }
  });

  test("2. look-alike punctuation is written as one code, and read as Windows does", async () => {
    const format = bare(Pair, { charset: "cp932" });
    const bytes = bytesOfHex("39 81 60 31 37 2C 81 7C 0A");
    const windows = { a: "9\uff5e17", b: "\uff0d" };
    for (const row of [{ a: "9\u301c17", b: "\u2212" }, windows])
      assert.deepEqual(await writeBytes(format, [row]), bytes);
    assert.deepEqual(await read(format, bytes), [windows]);
  });

  test("3. nothing is substituted silently", async () => {
    const sushi = [{ a: "?", b: "寿司🍣" }];
    await assert.rejects(
      encode(bare(Pair, { charset: "cp932" }), sushi),
      /row 1: "b" is "寿司🍣", and holds "🍣" \(U\+1F363\)/,
    );
    await assert.rejects(read(bare(Pair), bytesOfHex("61 2C FF")), /in\.csv:1: field b: the bytes? FF/);
    const { bytes, warnings } = await encode(bare(Pair, { charset: "cp932", onUnmappableOutput: "report" }), sushi);
    assert.deepEqual([Buffer.from(bytes), warnings.length], [bytesOfHex("3F 2C 8E F5 8E 69 3F 0A"), 1]);
    assert.deepEqual(await decode(bare(Pair), Buffer.from("?,\ufffd")), {
      rows: [{ a: "?", b: "\ufffd" }],
      warnings: [],
    });
  });

  test("4. chunks of every size give the same records", async () => {
    const text = "倉庫,数量\r\n東京,3\r\n";
    for (const [charset, bytes] of [
      ["cp932", bytesOfHex("91 71 8C C9 2C 90 94 97 CA 0D 0A 93 8C 8B 9E 2C 33 0D 0A")],
      ["UTF-8", Buffer.from(text)],
      ["UTF-8", Buffer.from(`\ufeff${text}`)],
    ]) {
      for (let size = 1; size <= bytes.length; size++) {
        assert.deepEqual(await read(bare(Pair, { charset }), bytes, size), [
          { a: "倉庫", b: "数量" },
          { a: "東京", b: "3" },
        ]);
      }
    }
  });

  test("5. widths are in bytes, and no character is halved", async () => {
    const Place = model("place", { code: t.text(), name: t.text(), qty: t.int() });
    const places = (truncate) =>
      fixedWidth(Place, {
        charset: "cp932",
        recordLength: 11,
        lineSeparator: "none",
        layout: [
          { property: "code", width: 2 },
          { property: "name", width: 6, truncate },
          { property: "qty", width: 3 },
        ],
      });
    const rows = await read(places(false), bytesOfHex("30 31 93 8C 8B 9E B6 C5 30 34 32"));
    assert.deepEqual(rows, [{ code: "01", name: "東京ｶﾅ", qty: 42 }]);
    const long = [{ ...rows[0], name: "A東京都" }];
    await assert.rejects(encode(places(false), long), /"A東京都", which takes 7 bytes, but its width is 6/);
    assert.deepEqual(await writeBytes(places(true), long), bytesOfHex("30 31 41 93 8C 8B 9E 20 30 34 32"));
  });
});

describe("dirty records", () => {
  test("6. bad rows are data too", async (context) => {
    const root = folderWith(context, { "in.csv": "id,qty\n1,5\n2,five\n3,7\n" });
    await assert.rejects(runFiles(copying(csv(Order), `${root}/in.csv`, `${root}/good`)), /in\.csv:3: field qty/);

    const sorting = (count) => (io) => {
      const orders = io.read("in", csv(Order, { onMalformedInput: "reject" }), `${root}/in.csv`, {
        rejectLimit: { count },
      });
      const corrected = orders.rejects.project(["text"]).update(({ text }) => ({ text: text.replace("five", "5") }));
      io.write("good", orders, bare(Order), `${root}/good`);
      io.write("bad", orders.rejects, bare(Reject), `${root}/bad`);
      io.write("corrected", corrected, lines(corrected.model), `${root}/corrected`);
    };
    await assert.rejects(runFiles(sorting(0)), /more than its limit of 0/);
    assert.deepEqual(Object.keys(contentsOf(root)), ["in.csv"]);

    const { counts } = await runFiles(sorting(1));
    const { good, bad, corrected } = contentsOf(root);
    assert.deepEqual([counts.inputs[0].rows, counts.inputs[0].rejected], [3, 1]);
    assert.equal(good, "1,5\n3,7\n");
    assert.match(bad, /^.*in\.csv,3,qty,"""five"" is not an integer","2,five"\n$/);
    assert.deepEqual(await read(bare(Order), corrected), [{ id: 2, qty: 5 }]);
  });

  test("7. one broken quote costs one line, and an unclosed one meets the size limit", async () => {
    const { rows, rejects } = await attempt(
      bare(Note, { onMalformedInput: "reject" }),
      '1,"12 inch\n2,nut\n3,"washer"\n',
    );
    assert.deepEqual(rows, [
      { id: 2, note: "nut" },
      { id: 3, note: "washer" },
    ]);
    assert.deepEqual(
      rejects.map(({ line, text }) => [line, text]),
      [[1, '1,"12 inch']],
    );
    const huge = `1,"12 inch\n${"2,nut\n".repeat(10_000)}`;
    await assert.rejects(
      read(bare(Note, { maxRecordSize: KiB }), huge),
      /in\.csv:1: .* limit of 1 KiB\. Look for a quote/,
    );
  });

  test("8. header, detail and trailer records", async () => {
    const detail = { sku: t.text(), amount: t.int() };
    const format = csv(model("line", { day: t.date(), ...detail }), {
      dateFormat: "yyyyMMdd",
      lineSeparator: "unix",
      structure: {
        header: recordKind(model("header", { day: t.date() }), { tag: "H" }),
        body: recordKind(model("detail", detail), { tag: "D" }),
        trailer: recordKind(model("trailer", { count: t.int(), total: t.int() }), {
          tag: "T",
          counts: { count: "details" },
          totals: { total: "amount" },
        }),
      },
    });
    const top = "H,20250401\nD,A1,300\nD,B2,450\n";
    const day = PlainDate.from("2025-04-01");
    const rows = [
      { day, sku: "A1", amount: 300 },
      { day, sku: "B2", amount: 450 },
    ];
    assert.deepEqual(await read(format, `${top}T,2,750\n`), rows);
    assert.equal(await write(format, rows), `${top}T,2,750\n`);
    await assert.rejects(read(format, `${top}T,3,750\n`), { code: "control-mismatch", line: 4 });
    await assert.rejects(read(format, top), { code: "missing-record" });
  });

  test("8. first and last lines are skipped in every file", async (context) => {
    const root = folderWith(context, { "in/a": "April\n1,5\n2,6\nTotal\n11\n", "in/b": "May\n3,7\nTotal\n7" });
    const format = bare(Order, { skipFirstLines: 1, skipLastLines: 2 });
    await runFiles(copying(format, `${root}/in/*`, `${root}/out`), { splitSize: 7 });
    assert.equal(contentsOf(root).out, "1,5\n2,6\n3,7\n");
  });
});

describe("values", () => {
  test("10. quotes tell null from text", async () => {
    const Three = model("three", { id: t.int(), a: t.text().nullable(), b: t.text().nullable() });
    for (const [nullFormat, text] of [
      [undefined, '1,,""\n'],
      ["NULL", '1,NULL,"NULL"\n'],
    ]) {
      const rows = [{ id: 1, a: null, b: nullFormat ?? "" }];
      assert.deepEqual(await read(bare(Three, { nullFormat }), text), rows);
      assert.equal(await write(bare(Three, { nullFormat }), rows), text);
    }
  });

  test("10. a receiver gets quotes on one column, CRLF, and one mark in each file", async (context) => {
    const Code = model("code", { code: t.text(), qty: t.int() });
    const root = folderWith(context, { in: "007,12\n008,1\n007,13\n" });
    const demanded = csv(Code, { header: "nothing", byteOrderMark: true, fields: { code: { quoteStyle: "always" } } });
    const describe = (io) => {
      const codes = io.read("in", bare(Code), `${root}/in`);
      io.write("all", codes, demanded, `${root}/out/all`);
      io.write("each", codes, demanded, `${root}/out/{code}`);
    };
    await runFiles(describe, { splitSize: 7 });
    assert.deepEqual(contentsOf(`${root}/out`), {
      "007": '\ufeff"007",12\r\n"007",13\r\n',
      "008": '\ufeff"008",1\r\n',
      all: '\ufeff"007",12\r\n"008",1\r\n"007",13\r\n',
    });
  });

  test("11. numbers come out as they went in", async () => {
    const format = bare(model("m", { a: t.decimal(), b: t.decimal(), c: t.decimal(), d: t.long() }));
    const text = "72500000,0.00000012,1234567890123456.70,9007199254740993\n";
    assert.equal(await write(format, await read(format, text)), text);
    const [{ a, b }] = await read(format, "0.1,0.2,0,0");
    assert.deepEqual(a.plus(b), Decimal.from("0.3"));
  });

  test("12. a date is not an instant", async (context) => {
    const days = bare(model("m", { day: t.date() }));
    const root = folderWith(context, { in: "2025/04/01\n" });
    for (const timeZone of ["UTC", "Asia/Tokyo", "America/Los_Angeles"]) {
      await runFiles(copying(days, `${root}/in`, `${root}/out`), { timeZone });
      assert.equal(contentsOf(root).out, "2025-04-01\n");
    }
    await assert.rejects(read(days, "2025/02/30"), { code: "malformed-value", line: 1 });
  });
});

describe("files", () => {
  test("14. five inputs make one file of the exact name, which no other output may have", async (context) => {
    const ids = [1, 2, 3, 4, 5];
    const root = folderWith(
      context,
      Object.fromEntries(ids.map((id) => [`in/${id}.csv`, `id,qty\n${id},1\n${id},2\n`])),
    );
    const name = `${root}/out/sales_20250401.csv`;
    const expected = { "sales_20250401.csv": `id,qty\r\n${ids.map((id) => `${id},1\r\n${id},2\r\n`).join("")}` };
    for (const splitSize of [5, 16, KiB]) {
      await runFiles(copying(csv(Order), `${root}/in/*`, name), { splitSize });
      assert.deepEqual(contentsOf(`${root}/out`), expected);
    }
    const twice = (io) => {
      const orders = io.read("in", csv(Order), `${root}/in/1.csv`);
      for (const output of ["a", "b"]) io.write(output, orders, csv(Order), name);
    };
    await assert.rejects(runFiles(twice), /sales_20250401\.csv/);
    assert.deepEqual(contentsOf(`${root}/out`), expected);
  });

  test("15. nothing in, nothing out", async (context) => {
    const root = folderWith(context, { out: "old" });
    const run = (optional, ifEmpty) =>
      runFiles(copying(csv(Order), `${root}/in/*.csv`, `${root}/out`, { optional }, { ifEmpty }));
    await assert.rejects(run(false), /in\/\*\.csv/);
    assert.deepEqual(contentsOf(root), { out: "old" });
    for (const [ifEmpty, files] of Object.entries({
      header: { out: "id,qty\r\n" },
      emptyFile: { out: "" },
      noFile: {},
    })) {
      await run(true, ifEmpty);
      assert.deepEqual(contentsOf(root), files);
    }
  });

  test("18. a file that is read in parallel has true positions", async (context) => {
    const ids = Array.from({ length: 300 }, (_, id) => id);
    const root = folderWith(context, { "big.csv": `id,note\n${ids.map((id) => `${id},"a\n7,b"\n`).join("")}` });
    const Placed = model("placed", { ...Note.fields, file: t.text(), line: t.int() });
    const placed = csv(Placed, { fields: { file: { from: "fileName" }, line: { from: "lineNumber" } } });
    const describe = (io) => io.write("out", io.read("in", placed, `${root}/big.csv`), bare(Placed), `${root}/out/*`);
    await runFiles(describe, { splitSize: 500 });
    const parts = Object.values(contentsOf(`${root}/out`));
    const rows = await read(bare(Placed), parts.join(""));
    assert.ok(parts.length > 5, "one task read it all");
    assert.deepEqual(
      rows.map((row) => ({ ...row, file: row.file.split("/").at(-1) })),
      ids.map((id) => ({ id, note: "a\n7,b", file: "big.csv", line: 2 + 2 * id })),
    );
  });
});
