import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import XLSX from "@e965/xlsx";
import fc from "fast-check";
import { parquetWriteBuffer } from "hyparquet-writer";
import { charsetNamed } from "../../framework/formats/charsets/registry.js";
import { zipOf } from "../../framework/formats/workbooks/workbooks.fixture.js";
import { csv, gzip, model, parquet, t, xlsx, zip } from "../../framework/index.js";
import { sourceOf } from "../../testkit/formats/trial.js";
import { encode } from "../../testkit/index.js";
import { formatOf, propertiesOf, toTypeScript } from "./definition.js";
import { firstRows } from "./first-rows.js";
import { guess } from "./guess.js";

/** The guess, with the whole file read by its format. */
async function guessed(content, options) {
  const source = sourceOf(Buffer.from(content));
  const result = await guess(source, options);
  const { rows, error } = await firstRows(source, formatOf(result), Infinity);
  assert.ifError(error);
  const properties = propertiesOf(result);
  return {
    ...result,
    model: properties.map(({ name, type, nullable }) => `${name}:${type}${nullable ? "?" : ""}`).join(" "),
    rows: rows.map((row) => Object.values(row).map(String).join("|")),
    unsure: [...result.doubts, ...properties.flatMap(({ doubt }) => doubt ?? [])].join("\n"),
  };
}

function inCharset(text, name) {
  const { transcoding, encoding } = charsetNamed(name);
  return (transcoding ?? encoding).encode(text);
}

test("a tiny Windows-31J file has its header, its codes as text and its counts as integers", async () => {
  const found = await guessed(Buffer.from("956994d42c909497ca0d0a30303132302c340d0a30303938372c31350d0a", "hex"));
  assert.deepEqual([found.options, found.model, found.unsure], [{ charset: "Windows-31J" }, "品番:text 数量:int", ""]);
  assert.deepEqual(found.rows, ["00120|4", "00987|15"]);
});

test("where a file is all text, the guess says that its header may be data", async () => {
  const found = await guessed("name,city\nAnn,Oslo\nBob,Rome\n");
  assert.equal(found.model, "name:text city:text");
  assert.match(toTypeScript(found), /Unsure: Nothing tells the first row from the others/);
});

test("the model and the format are named after the file, in any script", async () => {
  const found = await guessed("a,b\nx,1\n");
  for (const [file, names] of Object.entries({
    "in/売上_202404.csv": "売上 売上Csv",
    "得意先.csv": "得意先 得意先Csv",
    "２０２４年４月分 ﾃﾞｰﾀ(1).csv": "データ データCsv",
    "dailySales-v2.csv.gz": "DailySales dailySalesCsv",
    "données.csv": "Données donnéesCsv",
    "2024.csv": "Item itemCsv",
  })) {
    assert.equal(
      toTypeScript({ ...found, file })
        .match(/(?<=const )\S+/g)
        .join(" "),
      names,
    );
  }
});

test("charsets are told apart", async () => {
  for (const [charset, text] of [
    ...["UTF-8", "Windows-31J", "EUC-JP", "ISO-2022-JP", "UTF-16LE", "UTF-16BE"].map((name) => [name, "東京のりんご"]),
    ["EUC-JP", "品番数量"],
    ["Windows-31J", "ｶﾌﾞｼｷｶﾞｲｼｬ"],
    ["Windows-31J", "髙橋①"],
    ["windows-1252", "Äpfel"],
    ["windows-1252", "crème brûlée"],
  ]) {
    const { options, rows } = await guessed(inCharset(`name,qty\n${text},1\n`, charset));
    assert.deepEqual([options.charset ?? "UTF-8", rows], [charset, [`${text}|1`]]);
  }
  assert.match((await guessed(inCharset("name,qty\nｶﾅ,1\n", "Windows-31J"))).unsure, /Two charsets read it/);
});

for (const [what, text, expectedModel, rows, unsure = /^$/] of [
  ["tabs", "a\tb\nx,y\t1\n", "a:text b:int", ["x,y|1"]],
  [
    "semicolons and decimal commas",
    "a;b;c\nx;1,5;1.234\ny;2,25;12.000\n",
    "a:text b:decimal c:int",
    ["x|1.5|1234", "y|2.25|12000"],
  ],
  ["bars", "a|b\r\nx|1\r\n", "a:text b:int", ["x|1"]],
  ["line breaks in quotes", 'a,b\n"x\ny,""z""",1\n', "a:text b:int", ['x\ny,"z"|1']],
  ["apostrophes as quotes", "'a','b'\n'x,y',1\n", "a:text b:int", ["x,y|1"]],
  ["quotes that are text", 'a\tb\n"12 inch\t1\n"x" y\t2\n', "a:text b:int", ['"12 inch|1', '"x" y|2']],
  ["space after separators", 'a, b, c\n1, "x, y", z\n', "a:int b:text c:text", ["1|x, y|z"]],
  ["space that is text", 'a,b\n"x, ""y"" ",1\n', "a:text b:int", ['x, "y" |1']],
  ["comments", "# made today\na,b\nx,1\n# more\ny,2\n", "a:text b:int", ["x|1", "y|2"]],
  ["one column", "qty\n1\n22\n", "qty:int", ["1", "22"]],
  [
    "one column with a comma in it",
    'name\nAnn\n"Lee, Bob"\nCy\n',
    "name:text",
    ["Ann", "Lee, Bob", "Cy"],
    /may be data/,
  ],
  ["separators that end each line", "a,b,\nx,1,\n", "a:text b:int", ["x|1"]],
  ["no header", "x,1\ny,2\n", "column1:text column2:int", ["x|1", "y|2"], /taken for data and no header/],
  [
    "no header and a sparse first row",
    "x,,\ny,2,3\nz,4,5\n",
    "column1:text column2:int? column3:int?",
    ["x|null|null", "y|2|3", "z|4|5"],
    /no header/,
  ],
  [
    "titles",
    "Sales\nApril, 2025\n\na,b,c\nx,1,2\n",
    "a:text b:int c:int",
    ["x|1|2"],
    /"Sales", "April 2025" are taken for titles/,
  ],
  ["padded titles", "Sales,,\n,,\na,b,c\nx,1,2\n", "a:text b:int c:int", ["x|1|2"], /"Sales" is taken for a title/],
  [
    "a total",
    "a,b\nx,1\ny,2\n合計,3\n\n",
    "a:text b:int",
    ["x|1", "y|2"],
    /taken for a trailer.*last row is lost.* structure/,
  ],
  ["a name like a total", "a,b\nx,1\nTotal Foods,2\n", "a:text b:int", ["x|1", "Total Foods|2"]],
  [
    "short rows",
    "a,b,c\nx,1,2\ny,2\nz,3,4\n",
    "a:text b:int c:int?",
    ["x|1|2", "y|2|null", "z|3|4"],
    /Line 3 has too few/,
  ],
  [
    "blank and repeated headings",
    ",a,a,b\n0,x,y,1\n",
    "column1:int column2:text column3:text b:int",
    ["0|x|y|1"],
    /blank or repeated/,
  ],
  [
    "a header that is longer than the rows",
    "a,b,c\nx,1\ny,2\n",
    "a:text b:int c:text?",
    ["x|1|null", "y|2|null"],
    /too few/,
  ],
  [
    "headings that cannot be properties",
    "__proto__,qty,n,2025\nx,1,2,3\n",
    "column1:text qty:int n:int column4:int",
    ["x|1|2|3"],
    /may be data/,
  ],
  ["only a header", "a,b\n", "a:text? b:text?", [], /no values/],
  [
    "JSON Lines",
    '{"id":9007199254740993,"p":1.50,"c":"7"}\n{"p":2,"id":1,"d":"2025-04-01"}\n',
    "id:long p:decimal c:text? d:date?",
    ["9007199254740993|1.50|7|null", "1|2|null|2025-04-01"],
  ],
  ["JSON below a comment", '// sales\n{"a":NaN}\n{"a":1}\n', "a:double", ["NaN", "1"]],
  [
    "a JSON array with nesting",
    '[\n {"a": true,\n "x": {"b": ["}"]}}, {"a": null}]',
    "a:boolean? x:text?",
    ['true|{"b":["}"]}', "null|null"],
  ],
] as any[]) {
  test(`a file with ${what} is read by its guess`, async () => {
    const found = await guessed(text);
    assert.deepEqual([found.model, found.rows], [expectedModel, rows]);
    assert.match(found.unsure, unsure);
  });
}

for (const [heading, texts, type, values = texts, unsure = /^$/] of [
  ["x", ["007", "12"], "text"],
  ["customer_id", ["1", "22"], "text"],
  ["店舗コード", ["1", "22"], "text"],
  ["paid", ["1", "22"], "decimal"],
  ["x", ["4901234567894", "4901234567900"], "text", undefined, /13 digits/],
  ["x", ["20250401", "20250402"], "text", undefined, /could be a code/],
  ["x", ["1E5", "2E3"], "text", undefined, /no one spelling/],
  ["x", ["1 200", "3"], "text", undefined, /no one spelling/],
  ["x", ["(2)", "1,200"], "int", ["-2", "1200"]],
  ["sold_on", ["45748"], "int", undefined, /as Excel counts/],
  ["x", ["03-1234-5678", "090-1234-5678"], "text"],
  ["x", ["9007199254740993", "1"], "long"],
  ["x", ["-1", "１２"], "int", ["-1", "12"]],
  ["数量", ["003", "012"], "int", ["3", "12"]],
  ["金額", ["100", "0200"], "decimal", ["100", "200"]],
  ["x", ["0.10", "72500000"], "decimal"],
  ["x", ["¥1,200", "-¥5"], "decimal", ["1200", "-5"]],
  ["x", ["1,200円", "△30円"], "decimal", ["1200", "-30"]],
  ["x", ["$1,234.50", "($2.00)"], "decimal", ["1234.50", "-2.00"]],
  ["x", ["8%", "10.5%"], "decimal", ["0.08", "0.105"]],
  ["x", ["1.5", "NaN", "2"], "double"],
  ["x", ["TRUE", "false"], "boolean", ["true", "false"]],
  ["x", ["1", "-", "", "2"], "int?", ["1", "null", "null", "2"]],
  ["x", ["a", "\\N", "-"], "text?", ["a", "null", "-"]],
  ["x", ["1", "2", "3", "4", "five"], "text", undefined, /"five" does not/],
  ["金額", ["100", "200", "200", "未定"], "text", undefined, /"未定" does not/],
  ["金額", ["100", "100", "未定"], "text", undefined, /"未定" does not/],
  ["受注日", ["20250401"], "date", ["2025-04-01"]],
  ["x", ["2025年4月1日"], "date", ["2025-04-01"]],
  ["x", ["令和7年4月1日"], "date", ["2025-04-01"]],
  ["x", ["R07.04.01"], "date", ["2025-04-01"]],
  ["x", ["13/04/2025", "01/04/2025"], "date", ["2025-04-13", "2025-04-01"]],
  ["x", ["4/13/2025 9:30"], "datetime", ["2025-04-13T09:30:00"]],
  ["x", ["01/04/2025"], "text", undefined, /either of two days/],
  ["x", ["2025/02/30", "2025/02/01"], "text", undefined, /no one spelling/],
  ["x", ["2025-04-01 00:00"], "datetime", ["2025-04-01T00:00:00"]],
  ["x", ["2025-04-01T09:00:00+09:00"], "timestamp", ["2025-04-01T00:00:00Z"]],
] as any[]) {
  test(`${texts.join(" ")} under ${heading} is ${type}`, async () => {
    const found = await guessed(
      `n,${heading}\n${texts.map((text) => `1,${text && `"${text}"`}\n`.replace(/"(-|\\N)"/, "$1")).join("")}`,
    );
    assert.deepEqual([found.model, found.rows], [`n:int ${heading}:${type}`, values.map((value) => `1|${value}`)]);
    assert.match(found.unsure, unsure);
  });
}

test("compression is found, and an archive's largest member", async () => {
  const text = "a,b\nx,1\n";
  assert.equal((await guessed(gzipSync(text))).packing.compression, "gzip");
  const archive = await zipOf({ "a.txt": "c\n1\n", "sales[1].csv": text });
  const found = await guessed(archive);
  assert.deepEqual(found.rows, ["x|1"]);
  assert.match(toTypeScript(found), /also holds "a\.txt".*compression: zip\(\{ members: "sales\*1\*\.csv" \}\)/s);
  assert.equal((await guessed(archive, { members: "*.txt" })).model, "c:int");
});

test("a workbook is guessed from its cells, in either form", async () => {
  const book = XLSX.utils.book_new();
  const day = { t: "n", v: 45_748, z: "yyyy/mm/dd" };
  const cells = [
    ["売上"],
    [],
    ["品番", "日付", "単価", "数量", "備考"],
    ["00120", day, 1.5, 4, "至急"],
    ["A1", day, 300, 15],
    ["合計", null, null, 19],
  ];
  for (const [name, rows] of Object.entries({ 表紙: [], 四月: cells, 五月: [["a"], [1]] })) {
    XLSX.utils.book_append_sheet(book, XLSX.utils.aoa_to_sheet(rows), name);
  }
  for (const bookType of ["xlsx", "biff8"] as const) {
    const bytes = XLSX.write(book, { type: "buffer", bookType });
    const found = await guessed(bytes);
    assert.deepEqual(found.options, { sheet: "四月", skipFirstLines: 2, skipLastLines: 1 });
    assert.equal(found.model, "品番:text 日付:date 単価:decimal 数量:int 備考:text?");
    assert.deepEqual(found.rows, ["00120|2025-04-01|1.5|4|至急", "A1|2025-04-01|300|15|null"]);
    assert.equal((await guessed(bytes, { sheet: "五月" })).model, "a:int");
    await assert.rejects(guessed(bytes, { sheet: "六月" }), { message: /^input: the workbook has no sheet "六月"/ });
  }
});

test("Parquet and workbooks are found inside a compression, and Parquet keeps its types", async () => {
  const Sale = model("sale", { code: t.text(), qty: t.int({ bits: 32 }).nullable(), price: t.decimal() });
  const rows = [{ code: "007", price: "1.50" }];
  for (const [compression, call] of [
    [undefined, "parquet(Input, { fields"],
    [gzip(), "gzip()"],
    [zip(), "zip()"],
  ] as any[]) {
    const found = await guessed((await encode(parquet(Sale, { compression, scale: 2 }), rows)).bytes);
    assert.deepEqual([found.model, found.rows], ["code:text qty:int32? price:decimal", ["007|null|1.50"]]);
    assert.ok(toTypeScript(found).includes(call), toTypeScript(found));
    const sheet = await guessed((await encode(xlsx(Sale, { compression }), rows)).bytes);
    assert.deepEqual([sheet.maker, sheet.model], ["xlsx", "code:text qty:text? price:decimal"]);
  }
});

test("Parquet's values settle what its schema leaves open", async () => {
  const wallClock = { type: "INT64", logical_type: { type: "TIMESTAMP", isAdjustedToUTC: false, unit: "MILLIS" } };
  const columns: any[] = [
    { name: "whole", ...wallClock, data: [1000n] },
    { name: "fine", ...wallClock, data: [1500n] },
    { name: "word", type: "BYTE_ARRAY", data: [Buffer.from("tea")] },
    { name: "photo", type: "BYTE_ARRAY", data: [Uint8Array.of(0xff)] },
  ];
  const found = await guessed(
    parquetWriteBuffer({
      schema: [{ name: "root", num_children: 4 }, ...columns.map((each) => ({ ...each, repetition_type: "REQUIRED" }))],
      columnData: columns.map(({ name, data }) => ({ name, data })),
    }),
  );
  assert.equal(found.model, "whole:datetime fine:timestamp word:text");
  assert.match(found.unsure, /"photo".*read as UTC/s);
});

test("a web page and an OpenDocument file are not taken for delimited text", async () => {
  await assert.rejects(guessed("<html><body><table><tr><td>1,200</td></tr>"), /HTML or XML/);
  const parts = { "content.xml": "<a/>", "META-INF/manifest.xml": "<b/>" };
  await assert.rejects(guessed(await zipOf(parts)), /OpenDocument/);
});

test("wherever a sample ends, no record is taken to be broken", async () => {
  const bytes = inCharset(`品名,数量\n${'"東京,\nりんご",1000\n'.repeat(20)}`, "Windows-31J");
  for (let sample = 60; sample < 90; sample++) {
    const found = await guessed(bytes, { sample });
    assert.deepEqual(
      [found.model, found.rows.length, found.options],
      ["品名:text 数量:int", 20, { charset: "Windows-31J", lineSeparator: "unix" }],
    );
    assert.match(found.unsure, /^Only the first \d rows were looked at[^\n]*$/);
  }
});

test("what has no table is refused", async () => {
  for (const [content, message] of [
    ["", /^input: the file has no records/],
    [Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)), /^input: the file is neither text nor/],
    [Buffer.from("425a6839314159265359000102030405", "hex"), /compressed with bzip2/],
    [gzipSync("a,b\n").subarray(0, 12), /^input: the file ends in the middle of its gzip data/],
  ]) {
    await assert.rejects(guess(sourceOf(Buffer.from(content))), { message });
  }
});

test("whatever csv writes, its guess reads with the same values", () => {
  const Sale = model("sale", { code: t.text(), name: t.text(), qty: t.int(), price: t.decimal(), day: t.date() });
  const row = fc.record({
    code: fc.stringMatching(/^\d{1,6}$/),
    name: fc
      .string({ unit: fc.constantFrom(..."あ東,;|\t\"' \n#".split("")), maxLength: 5 })
      .map((text) => `品${text}名`),
    qty: fc.integer({ min: -999, max: 999 }),
    price: fc.stringMatching(/^[1-9]\d{0,5}\.\d\d$/),
    day: fc.constantFrom("2025-04-01", "1999-12-31"),
  });
  const options = fc.record({
    fieldSeparator: fc.constantFrom(",", ";", "\t", "|"),
    charset: fc.constantFrom("UTF-8", "Windows-31J", "UTF-16"),
    quoteStyle: fc.constantFrom("needed", "always"),
    decimalSeparator: fc.constantFrom(".", ","),
  });
  const readsBack = async (rows, chosen) => {
    const found = await guessed((await encode(csv(Sale, chosen), rows)).bytes);
    assert.deepEqual(
      found.rows,
      rows.map((each) => Object.values(each).join("|")),
    );
  };
  return fc.assert(fc.asyncProperty(fc.array(row, { minLength: 1, maxLength: 6 }), options, readsBack), {
    seed: 7,
    numRuns: 150,
  });
});
