// Each line of the files beside this one is a DMDL script with a file to read or records to write. What is expected
// is what Asakusa gives, except in departures.jsonl, whose key `asakusa` says what Asakusa does instead.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { gunzipSync } from "node:zlib";
import { loadDmdl } from "../../../build-tools/index.js";
import { decode, encode } from "../../../testkit/index.js";
import { SumidaError } from "../../support/errors.js";

process.env.TZ = "UTC";

const FOLDER = new URL("../../../../framework/formats/conformance/", import.meta.url);

const bytesOf = (text, base64) => (text === undefined ? Buffer.from(base64, "base64") : Buffer.from(text));

/** As the cases spell it. */
function spelled(value) {
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  return value === null || typeof value === "boolean" ? value : value.toString();
}

const mapRecord = (record, change) =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value, name)]));

async function read(format, { input, inputBase64, records, warnings }) {
  const result = await decode(format, bytesOf(input, inputBase64), { fileName: "input" });
  assert.deepEqual(
    result.rows.map((row) => mapRecord(row, spelled)),
    records,
  );
  assert.equal(result.warnings.length, warnings, result.warnings.join("\n"));
}

async function write(format, { records, output, outputBase64, gunzip, warnings }) {
  const isFloating = (name) => ["float", "double"].includes(format.model.fields[name].kind);
  const literalOf = (value, name) => (value !== null && isFloating(name) ? Number(value) : value);
  const result = await encode(
    format,
    records.map((record) => mapRecord(record, literalOf)),
  );
  const bytes = gunzip ? gunzipSync(result.bytes) : Buffer.from(result.bytes);
  assert.equal(bytes.toString("latin1"), bytesOf(output, outputBase64).toString("latin1"));
  assert.equal(result.warnings.length, warnings, result.warnings.join("\n"));
}

async function run(expected) {
  const format = loadDmdl(expected.dmdl).formats.m;
  const outcome = "input" in expected || "inputBase64" in expected ? read(format, expected) : write(format, expected);
  if (!expected.error) return outcome;
  await assert.rejects(outcome, (error) => {
    if (!(error instanceof SumidaError)) throw error;
    assert.equal(error.line, expected.error.line ?? error.line, error.message);
    return true;
  });
}

for (const name of ["read", "write", "departures"]) {
  const lines = readFileSync(new URL(`${name}.jsonl`, FOLDER), "utf8")
    .trimEnd()
    .split("\n");
  describe(name, () => {
    for (const expected of lines.map((line) => JSON.parse(line))) {
      test(`${expected.id}: ${expected.about}`, () => run(expected));
    }
  });
}
