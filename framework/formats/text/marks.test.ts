import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { findMarks, marks, NO_MORE_MARKS } from "./marks.js";

test("every separator, quote and line end is marked once, wherever the slices end", () => {
  const piece = fc.tuple(fc.constantFrom(",", "\t", '"', "\r\n", "a", "店", "\0", "ab,"), fc.nat(4000));
  const property = fc.property(fc.array(piece), fc.nat(40), fc.constantFrom(",", "\t"), (pieces, start, separator) => {
    const bytes = Buffer.from(pieces.map(([text, count]) => text.repeat(count)).join(""));
    const found = [];
    for (let at = start; at < bytes.length; ) {
      at = findMarks(bytes, at, bytes.length, separator.charCodeAt(0), 0x22);
      found.push(...marks.subarray(0, marks.indexOf(NO_MORE_MARKS)));
    }
    const sought = Buffer.from(`${separator}"\r\n`);
    assert.deepEqual(
      found,
      [...bytes.keys()].filter((at) => at >= start && sought.includes(bytes[at])),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
