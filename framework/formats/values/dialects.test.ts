import assert from "node:assert/strict";
import { test } from "node:test";
import { DIALECTS, field, mistakes } from "./values.fixture.js";

const NO = undefined;

/** A type and a text, and then what each of `DIALECTS` reads. */
const READINGS = [
  ["boolean", "true", "true", "true", "true", NO],
  ["boolean", "TRUE", "true", NO, NO, NO],
  ["boolean", " false", "false", NO, NO, NO],
  ["boolean", "1", NO, NO, NO, "true"],
  ["int", "+007", "7", "7", "7", NO],
  ["int", "-４２", "-42", "-42", "-42", NO],
  ["int", "٤٢", NO, "42", "42", NO],
  ["int", "－42", "-42", NO, NO, NO],
  ["int", "\u300042 ", "42", NO, "42", NO],
  ["int", "\u00a042", "42", NO, NO, NO],
  ["int", " ", NO, NO, null, NO],
  ["int", "-", NO, NO, NO, NO],
  ["int", "1.0", NO, NO, NO, NO],
  ["int8", "200", NO, NO, NO, NO],
  ["long", "9223372036854775808", NO, NO, NO, NO],
  ["decimal", "-.50e1", "-5.0", "-5.0", "-5.0", "-5.0"],
  ["decimal", "-0.0", "0.0", "0.0", "0.0", "0.0"],
  ["decimal", "１.５", "1.5", "1.5", "1.5", "1.5"],
  ["decimal", "１．５", "1.5", NO, NO, NO],
  ["double", "\t-0 ", "-0", "-0", "-0", "-0"],
  ["double", "１", "1", NO, NO, NO],
  ["double", "+Infinity", "Infinity", "Infinity", "Infinity", "Infinity"],
  ["double", "-Inf", NO, NO, NO, "-Infinity"],
  ["double", "nan", "NaN", NO, NO, "NaN"],
  ["double", "1e-999", "0", "0", "0", "0"],
  ...["1e999", "1.5d", "2F", "0x1p4"].map((text) => ["double", text, NO, NO, NO, NO]),
  ["date", "2024-4-1", "2024-04-01", "2024-04-01", "2024-04-01", NO],
  ["date", "2024-04-01 ", "2024-04-01", NO, "2024-04-01", NO],
  ["date", "2024/ 4/ 1", "2024-04-01", NO, NO, NO],
  ["date", "2024年 4月 1日", "2024-04-01", NO, NO, NO],
  ["date", "2024-00-01", NO, NO, NO, null],
  ["datetime", "0000-00-00 00:00:00", NO, NO, NO, null],
  ["datetime", "2024-04-01", "2024-04-01T00:00:00", NO, NO, NO],
  ["datetime", "20240401 093000", "2024-04-01T09:30:00", NO, NO, NO],
  ["timestamp", "2024-04-01T09:30:00+09:00", ...DIALECTS.map(() => "2024-04-01T00:30:00Z")],
  ["text", " a ", " a ", " a ", " a ", " a "],
];

for (const [index, dialect] of DIALECTS.entries()) {
  test(`the ${dialect} dialect reads its own spellings, and no others`, () => {
    for (const [type, text, ...expected] of READINGS) {
      assert.equal(field(type, {}, dialect).read(text), expected[index], `${type} ${text}`);
    }
  });
}

test("each dialect writes its own spellings", () => {
  const written = (type, value) => DIALECTS.map((dialect) => field(type, {}, dialect).write(value));
  assert.deepEqual(written("boolean", "false"), ["false", "false", "false", "0"]);
  assert.deepEqual(written("decimal", "0.00000012"), ["0.00000012", "1.2E-7", "1.2E-7", "1.2E-7"]);
  assert.deepEqual(new Set(written("datetime", "0001-02-03T04:05:06")), new Set(["0001-02-03 04:05:06"]));
});

test("decimals are written in each style as Java's BigDecimal writes them", () => {
  for (const [value, ...expected] of [
    ["0", "0", "0", "0"],
    ["0.00", "0.00", "0.00", "0.00"],
    ["0E-7", "0.0000000", "0E-7", "0.0E-6"],
    ["0E-8", "0.00000000", "0E-8", "0.00E-6"],
    ["0E+2", "0", "0E+2", "0.0E+3"],
    ["0E+3", "0", "0E+3", "0E+3"],
    ["1.50", "1.50", "1.50", "1.50"],
    ["0.000001", "0.000001", "0.000001", "0.000001"],
    ["1.23E-7", "0.000000123", "1.23E-7", "123E-9"],
    ["-4.50E-8", "-0.0000000450", "-4.50E-8", "-45.0E-9"],
    ["1.2E-7", "0.00000012", "1.2E-7", "120E-9"],
    ["-1.2345E-8", "-0.000000012345", "-1.2345E-8", "-12.345E-9"],
    ["1.5E+4", "15000", "1.5E+4", "15E+3"],
    ["1E+1", "10", "1E+1", "10"],
    ["123E+3", "123000", "1.23E+5", "123E+3"],
  ]) {
    const styles = ["plain", "scientific", "engineering"];
    assert.deepEqual(
      styles.map((decimalOutputStyle) => field("decimal", { decimalOutputStyle }).write(value)),
      expected,
    );
  }
});

test("floating values are written with the fewest digits that identify them", () => {
  assert.deepEqual(["2e23", "5e-324", "1e7", "0.001"].map(field("double").write), [
    "2.0E23",
    "4.9E-324",
    "1.0E7",
    "0.001",
  ]);
  assert.deepEqual(["0.1", "1e-45", "16777216", "1e10"].map(field("float").write), [
    "0.1",
    "1.4E-45",
    "1.6777216E7",
    "1.0E10",
  ]);
});

test("booleans have any two words that can be told apart", () => {
  const words = { trueFormat: "有", falseFormat: "" };
  assert.deepEqual(["有", "", "true"].map(field("boolean", words, "asakusa").read), ["true", "false", NO]);
  assert.equal(field("boolean", { trueFormat: "Y", falseFormat: "N" }).read("ｙ"), "true");
  assert.match(mistakes("boolean", { trueFormat: "y", falseFormat: "Y" }), /both read from "y"/);
  assert.equal(mistakes("boolean", { trueFormat: "y", falseFormat: "Y" }, "asakusa"), "");
});

test("a decimal comma changes places with the point", () => {
  const plain = field("decimal", { decimalSeparator: "," });
  assert.deepEqual([plain.read("-1,50"), plain.read("1.50"), plain.write("1.50")], ["-1.50", NO, "1,50"]);
  assert.equal(field("double", { decimalSeparator: "," }).write("1.5e-9"), "1,5E-9");
  const grouped = field("decimal", { decimalSeparator: ",", numberFormat: "#,##0.00' Fr.'" });
  assert.deepEqual([grouped.read("1.234,5 Fr."), grouped.write("1234.5")], ["1234.5", "1.234,50 Fr."]);
});

test("implied decimals are exact both ways", () => {
  const { read, write, complaint } = field("decimal", { impliedDecimals: 2 });
  assert.deepEqual(["12345", "-005", "+0"].map(read), ["123.45", "-0.05", "0.00"]);
  assert.deepEqual(["123.45", "-7", "1.500", "1e30"].map(write), ["12345", "-700", "150", `1${"0".repeat(32)}`]);
  assert.throws(() => write("1.234"), { code: "unwritable-value", message: /round\(2, "halfUp"\)/ });
  for (const text of ["1.5", "1e2"]) assert.match(complaint(text), /leave out impliedDecimals/);
  const signed = field("decimal", { impliedDecimals: 1, numberFormat: "00000+;00000-" });
  assert.deepEqual([signed.write("-1.5"), signed.read("00015-")], ["00015-", "-1.5"]);
  assert.match(mistakes("double", { impliedDecimals: 2 }), /Make the field t\.decimal\(\)/);
  assert.match(mistakes("decimal", { impliedDecimals: 2, numberFormat: "0.00" }), /not for whole numbers/);
});

test("an option for another kind of value has no effect", () => {
  assert.equal(
    field("int", { dateFormat: "?", impliedDecimals: 2, timeZone: "?", trueFormat: "false" }).read("5"),
    "5",
  );
  assert.equal(field("text", { numberFormat: "?" }).read("5.0"), "5.0");
});
