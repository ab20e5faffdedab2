import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Instant } from "../index.js";

const FIRST = BigInt(Date.parse("0001-01-01")) * 1_000_000n;
const LAST = BigInt(Date.parse("9999-12-31T23:59:59.999Z")) * 1_000_000n + 999_999n;

test("instants agree with JavaScript's, and keep every nanosecond through text", () => {
  fc.assert(
    fc.property(fc.bigInt(FIRST, LAST), fc.bigInt(FIRST, LAST), (a, b) => {
      const [x, y] = [a, b].map((nanoseconds) => Instant.fromEpochNanoseconds(nanoseconds));
      assert.equal(Instant.from(x.toJSON()).epochNanoseconds, a);
      assert.equal(Date.parse(x.toString()), x.epochMilliseconds);
      assert.deepEqual([x.compare(y), x < y], [Math.sign(Number(a - b)), a < b]);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("an offset is taken off, and only the digits that matter are printed", () => {
  const cases = [
    ["2024-04-01T09:30:00.500+09:00", "2024-04-01T00:30:00.5Z"],
    ["2024-04-01 00:00 -0330", "2024-04-01T03:30:00Z"],
    ["2024-04-01T00:00:10+09", "2024-03-31T15:00:10Z"],
    ["1969-12-31t23:59:59.000000001z", "1969-12-31T23:59:59.000000001Z"],
  ];
  for (const [text, utc] of cases) assert.equal(Instant.from(text).toString(), utc);
});

test("a time with no offset, or out of range, is refused", () => {
  const texts = ["2024-04-01T09:30:00", "2024-02-30T00:00Z", "2024-04-01T00:00+24:00", "0001-01-01T00:00+00:01"];
  for (const value of [...texts, 0]) assert.throws(() => Instant.from(value), /is not a time with an offset/);
  for (const beyond of [FIRST - 1n, LAST + 1n]) {
    assert.throws(() => Instant.fromEpochNanoseconds(beyond), /outside the years 1 to 9999/);
  }
  assert.throws(() => Instant.fromEpochNanoseconds(0n).equals(new Date(0)), /is not an Instant/);
});
