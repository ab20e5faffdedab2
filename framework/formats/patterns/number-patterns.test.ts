import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Decimal } from "../../index.js";
import { field, mistakes } from "../values/values.fixture.js";

const java = (type, numberFormat) => field(type, { numberFormat }, "asakusa");

/** A pattern, a value, and what Java 17's DecimalFormat writes. */
const WRITTEN = {
  decimal: [
    ["000", "7", "007"],
    ["000", "-12345", "-12345"],
    ["0", "2.5", "2"],
    ["0", "3.5", "4"],
    ["0.00", "0.125", "0.12"],
    ["#.00", "0.5", ".50"],
    ["#.##", "0.5", "0.5"],
    ["#.##", "0", "0"],
    [".##", "0", ".0"],
    ["#", "0.4", "0"],
    ["0.", "5", "5."],
    ["0.0", "-0.01", "-0.0"],
    ["#,##0.0#", "1234567.8", "1,234,567.8"],
    ["#,####", "1e8", "1,0000,0000"],
    ["#,##,###", "123456789", "123,456,789"],
    ["0,000,000", "12", "0,000,012"],
    ["#,##0.00", "999.995", "1,000.00"],
    ["¥#,##0", "-5", "-¥5"],
    ["#,##0;(#)", "-1200", "(1,200)"],
    ["0.0;▲0.000", "-1.25", "▲1.2"],
    ["0;0", "-5", "-5"],
    ["0;", "-5", "-5"],
    ["+0;-0", "0", "+0"],
    ["0.0%", "0.12345", "12.3%"],
    ["0‰", "0.0125", "12‰"],
    ["0'%'", "5", "5%"],
    ["'#'0 o''clock", "5", "#5 o'clock"],
    ["¤0", "5", "$5"],
    ["¤¤ 0", "5", "USD 5"],
    ["0.###E0", "1234", "1.234E3"],
    ["00.###E0", "0.00123", "12.3E-4"],
    ["##0.##E00", "12345", "12.345E03"],
    ["##0.##E00", "0.00012", "120E-06"],
    ["##0.##E00", "0", "0E00"],
    ["#E0", "657", ".7E3"],
    [".00E0", "1234", ".12E4"],
    ["0.0E0", "9.96", "1.0E1"],
    ["0.00E0", "1225", "1.22E3"],
    ["0.###", "0.0005", "0"],
  ],
  long: [
    ["#,##0", "-9223372036854775808", "-9,223,372,036,854,775,808"],
    ["0.00", "12", "12.00"],
    ["0%", "9223372036854775807", "922337203685477580700%"],
    ["0.0E0", "1250", "1.2E3"],
  ],
  double: [
    ["0.00", "2.675", "2.67"],
    ["0.00", "0.125", "0.12"],
    ["0.00", "0.375", "0.38"],
    ["0.0", "0.15", "0.1"],
    ["0.0", "0.45", "0.5"],
    ["0.00", "0.005", "0.01"],
    ["0.000", "0.0005", "0.000"],
    ["0.000", "0.0015", "0.002"],
    ["0.00E0", "1225", "1.23E3"],
    ["0.0", "-0", "-0.0"],
    ["0", "1e21", "1000000000000000000000"],
    ["0.00000000000000000000", "0.1", "0.10000000000000000000"],
    ["0.################%", "0.07", "7.000000000000001%"],
    ["¥0;(0)", "NaN", "NaN"],
    ["¥0;(0)", "Infinity", "¥∞"],
    ["¥0;(0)", "-Infinity", "(∞)"],
  ],
  float: [
    ["0.##########", "0.1", "0.1000000015"],
    ["0.00", "0.125", "0.12"],
  ],
};

for (const [type, cases] of Object.entries(WRITTEN)) {
  test(`a ${type} is written as Java writes it`, () => {
    for (const [pattern, value, expected] of cases) {
      assert.equal(java(type, pattern).write(value), expected, `${pattern} ${value}`);
      if (type === "decimal") assert.equal(field(type, { numberFormat: pattern }).write(value), expected);
    }
  });
}

test("the sumida dialect leaves out Java's slips with doubles", () => {
  for (const [numberFormat, value, expected] of [
    ["0.000", "0.0005", "0.001"],
    ["0.00E0", "1225", "1.22E3"],
    ["0.################%", "0.07", "7%"],
    ["0.00", "2.675", "2.67"],
  ]) {
    assert.equal(field("double", { numberFormat }).write(value), expected);
  }
});

test("reading is bound by the affixes, but not by the counts of digits", () => {
  for (const [type, pattern, text, expected] of [
    ["decimal", "0.0", "1.2340", "1.2340"],
    ["decimal", "000", ".5", "0.5"],
    ["decimal", "0", "5.", "5"],
    ["decimal", "0", "12E-3", "0.012"],
    ["decimal", "#,##0", "1234", "1234"],
    ["decimal", "#,##0", "-1,234,567.80", "-1234567.80"],
    ["decimal", "#,####", "1,0000", "10000"],
    ["decimal", "¥#,##0", "-¥１,２００", "-1200"],
    ["decimal", "0;(0)", "(5)", "-5"],
    ["decimal", "0;0-", "5-", "-5"],
    ["decimal", "0%", "50%", "0.5"],
    ["decimal", "0%", "8.00%", "0.08"],
    ["decimal", "0%", "1000%", "10"],
    ["decimal", "0‰", "12.5‰", "0.0125"],
    ["int", "0", "12.00", "12"],
    ["int", "0", "12E2", "1200"],
    ["int8", "0", "-128", "-128"],
    ["long", "#,##0", "9,223,372,036,854,775,807", "9223372036854775807"],
    ["double", "¥0", "NaN", "NaN"],
    ["double", "¥0", "-¥∞", "-Infinity"],
    ["double", "0.0", "-0.0", "0"],
    ["float", "0.0", "0.1", "0.10000000149011612"],
  ]) {
    assert.equal(java(type, pattern).read(text), expected, `${pattern} ${text}`);
  }
});

test("text that does not fit is malformed", () => {
  for (const [type, pattern, ...texts] of [
    ["decimal", "0", "", "-", ".", "+5", " 5", "5 ", "1,000", "1e2", "1E+2", "1E", "NaN", "∞", "－5"],
    ["decimal", "#,##0.0", "1,5", "1234,567", ",123", "1,,234", "1,234,", "1.234,567", "12,34,567"],
    ["decimal", "¥0", "5", "¥-5", "¥"],
    ["decimal", "0;(0)", "-5", "(5", "()"],
    ["int", "0", "1.5", "1E-1", "9007199254740992"],
    ["int8", "0", "128"],
    ["long", "0", "9223372036854775808"],
    ["double", "0", "1E999", "Infinity"],
    ["float", "0", "1E39"],
  ]) {
    for (const text of texts) assert.equal(java(type, pattern).read(text), undefined, `${pattern} ${text}`);
  }
});

test("the sumida dialect also takes space, full-width marks, and the yen sign as Windows-31J has it", () => {
  const yen = field("decimal", { numberFormat: "¥#,##0" });
  for (const text of [" -¥1,200 ", "－￥１，２００", "−\\1,200"]) assert.equal(yen.read(text), "-1200");
  assert.equal(field("int", { numberFormat: "#,##0 ;(#)" }).read("1,200 "), "1200");
  assert.equal(field("double", { numberFormat: "0.0" }).read("-0.0"), "-0");
});

test("0,125 is no grouped number, unless the pattern pads that far", () => {
  assert.match(field("decimal", { numberFormat: "#,##0.###" }).complaint("0,125"), /decimalSeparator: ","/);
  assert.equal(field("decimal", { numberFormat: "0,000" }).read("0,125"), "125");
});

test("a pattern that is not understood is refused, with the place and the cause", () => {
  for (const [numberFormat, expected] of [
    ["", /it has no digit/],
    [".", /it has no digit/],
    ["yyyy", /it has no digit/],
    ["0#", /^numberFormat "0#" is not a number pattern: at character 2, a # follows a 0/],
    ["0.#0", /character 4, a 0 follows a #/],
    ["0,", /no digit follows the comma/],
    ["0.0.0", /a second point/],
    ["#.##0,00", /a comma follows the point/],
    ["0E", /no 0 follows the E/],
    ["000-0000", /character 5, "0000" is one too many/],
    ["0%%", /"%" is one too many/],
    ["0;0;0", /";" is one too many/],
    ["0'x", /an apostrophe is never closed/],
    ["0".repeat(1001), /more than 1000 characters/],
  ]) {
    assert.match(mistakes("decimal", { numberFormat }), expected);
  }
});

test("what a pattern writes reads back as the value, rounded to the pattern", () => {
  const affix = fc.constantFrom("", "¥", "円", "'#'", "x ", "%");
  const cases = fc.record({
    prefix: affix.filter((text) => text !== "%"),
    whole: fc.constantFrom("0", "#", "000", "#,##0", "#,####", "00,000"),
    places: fc.nat(4),
    digit: fc.constantFrom("0", "#"),
    suffix: affix,
    negative: fc.constantFrom("", ";(#)", ";▲#", ";#-"),
    decimalSeparator: fc.constantFrom(".", ","),
    dialect: fc.constantFrom("sumida", "asakusa"),
    value: fc.tuple(fc.bigInt(-(10n ** 25n), 10n ** 25n), fc.nat(28)).map(([units, scale]) => `${units}e-${scale}`),
  });
  const property = fc.property(cases, ({ prefix, whole, places, digit, suffix, negative, value, ...rest }) => {
    const numberFormat = `${prefix}${whole}${places > 0 ? "." : ""}${digit.repeat(places)}${suffix}${negative}`;
    const { read, write } = field("decimal", { numberFormat, decimalSeparator: rest.decimalSeparator }, rest.dialect);
    const expected = Decimal.from(value).round(places + (suffix === "%" ? 2 : 0), "halfEven");
    assert.ok(expected.equals(read(write(value))), `${numberFormat} ${write(value)}`);
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});
