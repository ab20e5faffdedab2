import assert from "node:assert/strict";
import { test } from "node:test";
import { Decimal, PlainDate, PlainDateTime } from "../index.js";
import { accept, compare } from "./value-types.js";

test("each type accepts its whole range and nothing else", () => {
  const cases = {
    boolean: [[false], [0, "true"]],
    int8: [
      [-128, 127],
      [-129, 128, 0.5, 2 ** 32],
    ],
    int16: [
      [-32_768, 32_767],
      [-32_769, 32_768],
    ],
    int32: [
      [-(2 ** 31), 2 ** 31 - 1],
      [2 ** 31, Number.NaN],
    ],
    int: [
      [2 ** 53 - 1, 1 - 2 ** 53],
      [2 ** 53, 1.5, 1n, "1"],
    ],
    long: [
      [2n ** 63n - 1n, -(2n ** 63n)],
      [2n ** 63n, 1],
    ],
    float: [
      [Number.NaN, -Infinity, -0],
      [1e39, 1n],
    ],
    double: [[Number.NaN, -0], [Decimal.from(1)]],
    decimal: [[Decimal.from(1)], [1, "1"]],
    text: [[""], [1]],
    date: [[PlainDate.from("2024-04-01")], [PlainDateTime.from("2024-04-01"), "2024-04-01"]],
    datetime: [[PlainDateTime.from("2024-04-01")], [PlainDate.from("2024-04-01")]],
    timestamp: [[], [new Date(0)]],
  };
  for (const [type, [good, bad]] of Object.entries(cases)) {
    for (const value of good) assert.equal(accept[type](value), value);
    for (const value of [...bad, null, undefined]) assert.equal(accept[type](value), undefined);
  }
});

test("an integer has no minus zero, and a float is rounded to single precision", () => {
  assert.deepEqual([accept.int(-0), accept.int8(-0), accept.float(0.1)], [0, 0, Math.fround(0.1)]);
});

test("text sorts by code point, and doubles with minus zero before zero and NaN last", () => {
  const texts = ["", "Z", "a", "a\0", "浅", "ｱ", "😀", "𠮷"];
  assert.deepEqual(texts.toReversed().sort(compare.text), texts);
  const doubles = [-Infinity, -1, -0, 0, 5e-324, Infinity, Number.NaN];
  assert.deepEqual(doubles.toReversed().sort(compare.double), doubles);
});
