import assert from "node:assert/strict";
import { test } from "node:test";
import { ByteWriter, SLACK, viewOf } from "./bytes.js";

test("a copy keeps bytes that, as doubles, are NaN, infinite or minus zero", () => {
  const doubles = ["010000000000f07f", "123456789abcf7ff", "000000000000f07f", "000000000000f0ff", "0000000000000080"];
  for (const hex of doubles.flatMap((first) => doubles.map((second) => first + second))) {
    const out = new ByteWriter();
    out.copy(viewOf(Buffer.concat([Buffer.from(hex, "hex")], 16 + SLACK)), 0, 16);
    assert.equal(out.contents().toString("hex"), hex);
  }
});
