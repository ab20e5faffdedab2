import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { plainSum } from "./exact-sum.fixture.js";
import { ExactSum } from "./exact-sum.js";

const MAX = Number.MAX_VALUE;
const sumOf = (values) => values.reduce((sum, value) => sum.add(value), new ExactSum());

test("the total is the true sum rounded once, however the terms are divided and stored", () => {
  const awkward = fc.constantFrom(1, -1, 2 ** -53, 2 ** -106, 2 ** 53, 2 ** 900, -(2 ** 900), MAX, -MAX, 5e-324);
  const near = fc.double({ min: 1, max: 1e6, noNaN: true });
  const term = fc.oneof(awkward, near, fc.double({ noNaN: true, noDefaultInfinity: true }));
  fc.assert(
    fc.property(fc.array(fc.array(term, { maxLength: 4 }), { maxLength: 4 }), (parts) => {
      const expected = plainSum(parts.flat());
      const stored = parts.toReversed().map((part) => ExactSum.parse(sumOf(part).toString()));
      for (const sum of [sumOf(parts.flat()), stored.reduce((a, b) => a.merge(b), new ExactSum())]) {
        assert.equal(sum.total(), Number.isFinite(expected) ? expected : undefined);
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("ties, overflows on the way, and values that are not finite", () => {
  const cases = [
    [[1, 2 ** -53], 1],
    [[1, 2 ** -53, 5e-324], 1 + 2 ** -52],
    [[MAX, MAX, -MAX], MAX],
    [[MAX, 5e-324, -MAX], 5e-324],
    [[MAX, MAX], undefined],
    [[-0], 0],
    [[MAX, MAX, -Infinity], -Infinity],
    [[Infinity, -Infinity], Number.NaN],
  ];
  for (const [values, total] of cases) assert.equal(ExactSum.parse(sumOf(values).toString()).total(), total);
});
