import assert from "node:assert/strict";
import { test } from "node:test";
import { csv, model, t } from "../framework/index.js";
import { assertRows, decode, encode } from "./index.js";

const inUtc = csv(model("event", { at: t.datetime() }), { header: "nothing", timeZone: "UTC" });
const text = "2025-04-01 00:30:00\r\n";

test("decode and encode take the zone of the run", async () => {
  for (const [timeZone, at] of [
    ["Asia/Tokyo", "2025-04-01T09:30:00"],
    ["-08:00", "2025-03-31T16:30:00"],
  ]) {
    assertRows((await decode(inUtc, Buffer.from(text), { timeZone })).rows, [{ at }]);
    assert.equal(String((await encode(inUtc, [{ at }], { timeZone })).bytes), text);
  }
});

test("an unknown zone is refused", async () => {
  await assert.rejects(
    decode(inUtc, Buffer.from(text), { timeZone: "Tokyo" }),
    /timeZone is "Tokyo", but must be a zone/,
  );
  await assert.rejects(encode(inUtc, [], { timeZone: "Tokyo" }), /timeZone is "Tokyo", but must be a zone/);
});
