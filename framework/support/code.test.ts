import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { evaluate, js, objectLiteral } from "./code.js";

for (const width of [4, 127, 128, 360, 361]) {
  test(`an object of ${width} properties is plain and new each time, whatever its names`, () => {
    const names = ["constructor", "toString", '"]; throw 1; //', "金額"];
    while (names.length < width) names.push(`column${names.length}`);
    const literal = objectLiteral(names.map((name, index) => [name, js`first + ${index}`]));
    const make = evaluate("test", {}, js`return (first) => (${literal});`);
    const expected = (first) => Object.fromEntries(names.map((name, index) => [name, first + index]));
    const made = [make(0), make(0.5), make("a")];
    assert.deepEqual(made, [expected(0), expected(0.5), expected("a")]);
    assert.equal(inspect(made[0]), inspect(expected(0)));
  });
}
