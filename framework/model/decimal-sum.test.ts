import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Decimal } from "./decimal.js";
import { DecimalSum } from "./decimal-sum.js";

const SAFE = BigInt(Number.MAX_SAFE_INTEGER);
const safe = fc.oneof(fc.bigInt(-100n, 100n), fc.constantFrom(SAFE, -SAFE, SAFE - 1n), fc.bigInt(-SAFE, SAFE));
const long = fc.oneof(safe, fc.constantFrom(SAFE + 1n, SAFE + 2n, -SAFE - 2n), fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n));
const term = fc.oneof(
  fc.record({ method: fc.constant("addInteger"), units: safe, scale: fc.constant(0) }),
  fc.record({ method: fc.constant("addLong"), units: long, scale: fc.constant(0) }),
  fc.record({ method: fc.constant("add"), units: fc.oneof(long, fc.bigInt()), scale: fc.constantFrom(0, 2, 2, 2, 5) }),
);
const ARGUMENTS = {
  addInteger: Number,
  addLong: (units) => units,
  add: (units, scale) => Decimal.ofUnits(units, scale),
};

test("the total is exact across the limit of safe integers, and has the largest scale", () => {
  fc.assert(
    fc.property(fc.array(term, { maxLength: 8 }), (terms) => {
      const sum = new DecimalSum();
      for (const { method, units, scale } of terms) sum[method](ARGUMENTS[method](units, scale));
      const largest = Math.max(0, ...terms.map(({ scale }) => scale));
      const total = terms.reduce((held, { units, scale }) => held + units * 10n ** BigInt(largest - scale), 0n);
      assert.deepEqual(sum.total(), Decimal.ofUnits(total, largest));
    }),
    { seed: 1, numRuns: 2000 },
  );
});
