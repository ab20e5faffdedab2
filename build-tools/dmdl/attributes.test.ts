import assert from "node:assert/strict";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { decode, encode } from "../../testkit/index.js";
import { loadDmdl } from "../index.js";
import { compile } from "./compile.js";
import { assertMistakes } from "./dmdl.fixture.js";
import { argumentOf } from "./format-calls.js";

function callIn(script) {
  const [{ call }] = compile(new Map([["script", script]])).models.at(-1).formats;
  return [call.kind.function, argumentOf(call)];
}

const written = async (format, rows) => Buffer.from((await encode(format, rows)).bytes).toString();
const read = async (format, text) => (await decode(format, Buffer.from(text), { fileName: "in" })).rows;

test("each attribute has its own defaults, and a model may have several", async () => {
  const files = {
    "directio.text.csv": '"b,",true\r\n',
    "directio.text.tabular": "b,\ttrue\n",
    "directio.csv": '"b,",true\r\n',
    "directio.tsv": "b,\t1\n",
    "directio.json": '{"note":"b,","done":true}',
    "directio.line": "b,\n",
  };
  const names = Object.keys(files);
  const { formats, models } = loadDmdl(`@${names.join(" @")} m = { note : TEXT; done : BOOLEAN; }; bare = m;`);
  assert.deepEqual(Object.keys(formats), ["m", ...names.map((name) => `m@${name}`)]);
  assert.equal(formats.m, formats["m@directio.text.csv"]);
  assert.equal(formats.m.model, models.m);
  for (const [name, text] of Object.entries(files)) {
    assert.equal(await written(formats[`m@${name}`], [{ note: "b,", done: true }]), text, name);
  }
  await assert.rejects(read(formats.m, "b,\r\n"), { line: 1 });
  assert.deepEqual(await read(formats["m@directio.csv"], "b,\r\n"), [{ note: "b", done: null }]);
});

test("every setting of formatted text becomes its option", () => {
  const script = String.raw`
    @directio.text.csv(charset = "MS932", compression = "gzip", line_separator = unix, field_separator = ";",
      header = "AUTO", null_format = "-", true_format = "y", false_format = "n", number_format = "#,##0",
      decimal_output_style = plain, date_format = "yyyyMMdd", datetime_format = "yyyyMMddHHmm", timezone = "Asia/Tokyo",
      trim_input = true, skip_empty_input = "False", on_malformed_input = reject, on_more_input = report,
      on_less_input = ignore, on_unmappable_output = error, quote_character = "'", allow_linefeed = TRUE,
      quote_style = always, header_quote_style = never)
    m = {
      @directio.text.field(name = "", null_format = null, number_format = null, timezone = null, quote_style = needed)
      a : INT;
      @directio.text.field(null_format = "null") b : TEXT;
      @directio.text.field plain : TEXT;
      @directio.text.ignore c : TEXT;
      @directio.text.file_name d : TEXT;
      @directio.text.line_number e : INT;
      @directio.text.record_number f : LONG;
    };`;
  assert.deepEqual(callIn(script), [
    "csv",
    {
      dialect: "asakusa",
      charset: "MS932",
      compression: "gzip",
      lineSeparator: "unix",
      fieldSeparator: ";",
      header: "auto",
      nullFormat: "-",
      trueFormat: "y",
      falseFormat: "n",
      numberFormat: "#,##0",
      decimalOutputStyle: "plain",
      dateFormat: "yyyyMMdd",
      datetimeFormat: "yyyyMMddHHmm",
      timeZone: "Asia/Tokyo",
      trimInput: true,
      skipEmptyInput: false,
      onMalformedInput: "reject",
      onMoreInput: "report",
      onLessInput: "ignore",
      onUnmappableOutput: "error",
      quoteCharacter: "'",
      allowLinefeed: true,
      quoteStyle: "always",
      headerQuoteStyle: "never",
      fields: {
        a: { name: "", nullFormat: null, numberFormat: null, timeZone: null, quoteStyle: "needed" },
        b: { nullFormat: "null" },
        c: { ignore: true },
        d: { from: "fileName" },
        e: { from: "lineNumber" },
        f: { from: "recordNumber" },
      },
    },
  ]);
});

test("escape sequences keep their order and their repeats, since the first counts", async () => {
  const tabular = (map) =>
    loadDmdl(`@directio.text.tabular(escape_character = "^", escape_sequence = ${map}) m = { a : TEXT; };`).formats.m;
  assert.equal(await written(tabular('{"z": "x", "1": "x", "N": null}'), [{ a: "x" }, {}]), "^z\n^N\n");
  assert.deepEqual(await read(tabular('{"a": "1", "a": "2"}'), "^a\n"), [{ a: "1" }]);
  for (const none of ["{}", "{:}"]) assert.deepEqual(await read(tabular(none), "^a\n"), [{ a: "^a" }]);
});

test("the legacy settings have other names", () => {
  const script = `
    @directio.csv(has_header = TRUE, true = "1", false = "0", date = "yyyyMMdd", datetime = "yyyyMMddHH")
    m = { @directio.csv.field(name = "A", quote = "always") a : TEXT; @directio.csv.field(quote = "default") b : TEXT; };`;
  assert.deepEqual(callIn(script)[1], {
    dialect: "legacy",
    header: "auto",
    trueFormat: "1",
    falseFormat: "0",
    dateFormat: "yyyyMMdd",
    datetimeFormat: "yyyyMMddHH",
    fields: { a: { name: "A", quoteStyle: "always" }, b: { quoteStyle: "needed" } },
  });
  const headerOf = (attribute) => callIn(`@directio.${attribute} m = { a : TEXT; };`)[1].header;
  const attributes = ["csv(force_header = TRUE)", "tsv(has_header = TRUE)", "csv(has_header = FALSE)"];
  assert.deepEqual(attributes.map(headerOf), ["force", "force", undefined]);
});

test("a line goes to the marked property, or to the only text", async () => {
  const lines = (members) => loadDmdl(`@directio.line m = { ${members} };`).formats.m;
  const marked = lines("a : TEXT; @directio.line.body b : TEXT; @directio.line.line_number n : LONG;");
  assert.deepEqual(await read(marked, "x\n"), [{ a: null, b: "x", n: 1n }]);
  const only = lines("@directio.line.file_name f : TEXT; n : INT; b : TEXT;");
  assert.deepEqual(await read(only, "x\n"), [{ f: "in", n: null, b: "x" }]);
});

test("no format writes the look-alike of a character that its charset lacks", async () => {
  for (const name of ["text.csv", "text.tabular", "csv", "tsv", "line", "json"]) {
    const { formats } = loadDmdl(`@directio.${name}(charset = "Windows-31J") m = { a : TEXT; };`);
    await assert.rejects(encode(formats.m, [{ a: "\u301c" }]), /Windows-31J/, name);
  }
});

test("Hadoop's name for gzip is understood", async () => {
  const script = '@directio.tsv(compression = "org.apache.hadoop.io.compress.GzipCodec") m = { a : TEXT; };';
  const { bytes } = await encode(loadDmdl(script).formats.m, [{ a: "x" }]);
  assert.equal(gunzipSync(bytes).toString(), "x\n");
});

test("a property's attributes are inherited, but not through a rename or an aggregate", async () => {
  const { formats } = loadDmdl(`
    a = { @directio.text.field(name = "K") k : INT; @directio.text.field(name = "X", quote_style = always) x : INT; };
    b = { @directio.text.field(name = "other") k : INT; @directio.text.field(name = "Y") y : INT; };
    @directio.text.tabular(header = force) record = a + b;
    @directio.text.csv(header = force) joined pair = a % k + b -> { k -> k; y -> y; @directio.text.field(name = "Z") y -> z; } % k;
    @directio.text.csv(header = force) summarized total = a => { any k -> k; @directio.text.field(name = "S") sum x -> x; };`);
  assert.equal(await written(formats.record, [{ k: 1, x: 2, y: 3 }]), "K\tX\tY\n1\t2\t3\n");
  assert.equal(await written(formats.pair, [{ k: 1, x: 2, y: 3, z: 4 }]), 'K,X,y,Z\r\n1,"2",3,4\r\n');
  assert.equal(await written(formats.total, [{ k: 1, x: 2 }]), "k,S\r\n1,2\r\n");
});

test("attributes that Sumida lacks are named once each, and the rest of the script works", async () => {
  const { formats, warnings } = loadDmdl(`@windgate.jdbc.table(name = "T") @directio.hive.orc
@namespace(value = shop.stock) @auto_projection @directio.csv
m = { @windgate.jdbc.column(name = "A") a : INT; @windgate.jdbc.column(name = "B") b : INT; };`);
  assert.deepEqual(warnings, [
    "script:1:1: Sumida lacks the attribute @windgate.jdbc.table, and passes over it.",
    "script:1:34: Sumida lacks the attribute @directio.hive.orc, and passes over it.",
    "script:3:7: Sumida lacks the attribute @windgate.jdbc.column, and passes over it in 2 places.",
  ]);
  assert.equal(await written(formats.m, [{ a: 1, b: 2 }]), "1,2\r\n");
});

test("a setting given twice has its last value, with a warning", () => {
  const script = "@directio.text.csv(header = skip, header = force) m = { a : INT; };";
  assert.equal(callIn(script)[1].header, "force");
  assert.deepEqual(loadDmdl(script).warnings, ["script:1:35: header is set again, and the last one counts."]);
});

test("a property attribute of another family gets a warning, unless some model uses it", () => {
  const script = "@directio.text.csv m = { a : INT; @directio.csv.ignore b : INT; };";
  assert.deepEqual(loadDmdl(script).warnings, [
    'script:1:35: @directio.csv.ignore has no effect, since "m" has no format of that family.',
  ]);
  assert.deepEqual(loadDmdl(`${script} @directio.csv n = m;`).warnings, []);
});

for (const [attributes, ...messages] of [
  ["‸@directio.text.cvs", /no attribute "directio.text.cvs". Did you mean "directio.text.csv"/],
  ["‸@directoi.json ‸@name_space", /Did you mean "directio.json"/, /Did you mean "namespace"/],
  ["‸@directio.text.field", /belongs before a property/],
  ["@directio.csv ‸@directio.csv", /cannot follow/],
  ["‸@namespace", /needs the setting "value"/],
  ['@namespace(value = ‸"shop")', /must be a name without quotes/],
  ["@auto_projection(‸a = 1)", /It takes none/],
  ["@directio.text.csv(‸heder = auto, ‸constructor = 1)", /Did you mean "header"/, /no setting "constructor"/],
  ['@directio.text.csv(‸escape_character = "^")', /no setting "escape_character"/],
  ["@directio.text.csv(header = ‸aut)", /Did you mean "auto"/],
  ["@directio.text.csv(trim_input = ‸1, charset = ‸{})", /is 1, but must be one of "true"/, /is a list/],
  ['@directio.csv(has_header = ‸"TRUE", date = ‸"")', /must be TRUE or FALSE/, /not empty/],
  ['@directio.text.csv(charset = ‸"Shift-JIZ")', /no charset "Shift-JIZ". Did you mean "Shift_JIS"/],
  ['@directio.text.csv(number_format = ‸"0.0.0")', /^number_format "0.0.0" is not a number pattern/],
  ['@directio.csv(date = ‸"yyyy-qq")', /^date "yyyy-qq" is not a date pattern/],
  ['@directio.json(datetime_format = ‸"\'", timezone = ‸"Tokyo")', /^datetime_format/, /^timezone "Tokyo" is not/],
  ['@directio.text.csv(field_separator = ‸"||", quote_character = ‸"🍵")', /one character/, /one character/],
  ['@directio.text.csv(field_separator = ‸"\\n")', /other than a line end/],
  ['‸@directio.text.csv(quote_character = ",")', /"," is both the separator and the quote/],
  ['‸@directio.text.tabular(escape_sequence = {"t": "\\t"})', /escape_sequence is set, but escape_character is not/],
  ['@directio.text.tabular(escape_sequence = {‸"\\r": "r", "n": ‸"ab"})', /holds "\\r", which/, /holds "ab"/],
  ['‸@directio.text.csv(null_format = "-", false_format = "-")', /"-" stands for more than one/],
  ["@directio.text.csv(on_unmappable_output = ‸reject)", /must be one of "error", "report", "ignore"/],
  ['@directio.text.csv(input_transformer = ‸"com.example.Skip")', /cannot run a Java class/],
  ['@directio.text.csv(compression = ‸"com.example.Lzo")', /"gzip", "zstd"/],
  ["‸@directio.text.csv projective", /cannot be on a projective model/],
]) {
  test(`a model's attribute is checked: ${attributes}`, () =>
    assertMistakes(`${attributes} m = { a : TEXT; };`, ...messages));
}

for (const [marked, ...messages] of [
  ["m = { ‸@directio.text.csv a : INT; };", /belongs before a model/],
  ["m = { ‸@directio.tsv.line_number a : INT; };", /no attribute "directio.tsv.line_number"/],
  ["m = { @directio.text.field ‸@directio.text.ignore a : INT; };", /cannot follow @directio.text.field/],
  ["m = { @directio.text.field(‸header = auto) a : INT; };", /no setting "header"/],
  ['m = { @directio.text.field(date_format = ‸"qq") a : DATE; };', /not a date pattern/],
  ["m = { ‸@directio.text.file_name a : INT; }; n = m; o = m;", /is for TEXT, but "a" is INT/],
  ["m = { ‸@directio.json.record_number a : SHORT; };", /is for INT or LONG/],
  ["‸@directio.text.csv m = { @directio.text.ignore a : INT; };", /has no field/],
  ["‸@directio.line m = { a : TEXT; b : TEXT; };", /has 2 properties for the line/],
  ["‸@directio.line m = { a : INT; };", /has 0 properties for the line/],
]) {
  test(`a property's attribute is checked: ${marked}`, () => assertMistakes(marked, ...messages));
}
