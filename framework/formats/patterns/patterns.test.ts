import assert from "node:assert/strict";
import { test } from "node:test";
import { Decimal, PlainDateTime } from "../../index.js";
import { dateFormatter } from "./date-pattern.js";
import { numberFormatter } from "./number-pattern.js";

test("a date pattern writes as Java's does", () => {
  for (const [pattern, expected] of [
    ["yyyy/MM/dd HH:mm:ss", "2024/03/09 07:05:00"],
    ["yy-M-d H.m.s", "24-3-9 7.5.0"],
    ["yyyy年M月", "2024年3月"],
    ["'day='dd'T'H 'o''clock' ''", "day=09T7 o'clock '"],
  ]) {
    assert.equal(dateFormatter(pattern)(PlainDateTime.from("2024-03-09 07:05:00")), expected);
  }
});

test("a date pattern that is not understood is refused", () => {
  for (const pattern of ["YYYY", "yyyy-DD", "hh", "'open", ""]) {
    assert.throws(() => dateFormatter(pattern), { code: "bad-date-pattern" }, pattern);
  }
});

test("a number pattern writes as Java's does, rounding half to even", () => {
  for (const [pattern, value, expected] of [
    ["000", "7", "007"],
    ["000", "-12345", "-12345"],
    ["0", "2.5", "2"],
    ["0", "3.5", "4"],
    ["0.00", "0.125", "0.12"],
    ["#.00", "0.5", ".50"],
    ["#.##", "0.5", "0.5"],
    ["#.##", "0", "0"],
    ["0.0", "-0.01", "-0.0"],
    ["#,##0.0#", "1234567.8", "1,234,567.8"],
    ["#,####", "1e8", "1,0000,0000"],
  ]) {
    assert.equal(numberFormatter(pattern)(Decimal.from(value)), expected, pattern);
  }
});

test("a number pattern that is not understood is refused", () => {
  for (const pattern of ["", ".", "0#", "0.#0", "0,", "0.0.0", "yyyy"]) {
    assert.throws(() => numberFormatter(pattern), { code: "bad-number-pattern" }, pattern);
  }
});
