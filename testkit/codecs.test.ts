import assert from "node:assert/strict";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { csv, Decimal, json, model, t } from "../framework/index.js";
import { decode, encode } from "./index.js";

const Price = model("price", { sku: t.text(), net: t.decimal().nullable() });

test("encode takes rows as a test spells them, and decode gives values", async () => {
  for (const format of [csv(Price), json(Price), csv(Price, { compression: "zstd" })]) {
    const { bytes } = await encode(format, [{ sku: "A1", net: "1.50" }, { sku: "B2" }]);
    const rows = [
      { sku: "A1", net: Decimal.from("1.50") },
      { sku: "B2", net: null },
    ];
    assert.deepEqual(await decode(format, bytes), { rows, warnings: [] });
  }
});

test("warnings and errors name the file and the line", async () => {
  const bytes = new TextEncoder().encode("sku,net\nA1,x\n");
  const { warnings } = await decode(csv(Price, { onMalformedInput: "report" }), bytes, { fileName: "april.csv" });
  assert.match(warnings.join(), /^april\.csv:2: field net: "x" is not/);
  await assert.rejects(decode(csv(Price), bytes), { line: 2, message: /^input:2: / });
});

test("decode gives the rejects of a format that has them", async () => {
  const { rows, rejects } = await decode(csv(Price, { onMalformedInput: "reject" }), Buffer.from("sku,net\nA1,x\n"));
  const [{ reason, ...place }] = rejects;
  assert.deepEqual([rows, place], [[], { file: "input", line: 2, field: "net", text: "A1,x" }]);
  assert.match(reason, /^"x" is not/);
});

test("compression applies, and a cut stream is an error that names the file", async () => {
  const format = csv(Price, { compression: "gzip" });
  const { bytes } = await encode(format, []);
  assert.equal(gunzipSync(bytes).toString(), "sku,net\r\n");
  await assert.rejects(decode(format, bytes.subarray(0, -4)), { message: /^input: .*gzip/ });
});

test("mistakes are refused", async () => {
  await assert.rejects(decode(csv(Price, { heder: "auto" }), Buffer.alloc(0)), /decode: .*Did you mean "header"/);
  await assert.rejects(decode(csv(Price), "sku,net"), /must be a Uint8Array/);
  await assert.rejects(encode(Price, []), /must be a format/);
  await assert.rejects(encode(csv(Price), [{ sku: 1 }]), /encode row 1: "sku" is 1/);
});
