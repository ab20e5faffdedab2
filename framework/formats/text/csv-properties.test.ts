import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { csv, model, t } from "../../index.js";
import { FIELDS, untidyFile, VALUES } from "./arbitraries.fixture.js";
import { attempt, read, readerOf, readInSpans, readSpan, sourceOf, write } from "./codec.fixture.js";

const notes = csv(model("note", { id: t.int(), note: t.text() }));
const reader = readerOf(notes);
const CLEAN = { warnings: [], rejects: [], fault: undefined };
const chunkSize = fc.integer({ min: 1, max: 40 });

const column = fc.tuple(fc.constantFrom("text", "text", ...Object.keys(FIELDS)), fc.boolean());
const table = fc.array(column, { minLength: 1, maxLength: 6 }).chain((columns) => {
  const byName = (make) =>
    Object.fromEntries(columns.map(([type, isNullable], i) => [`c${i}`, make(type, isNullable)]));
  const fields = byName((type, isNullable) => (isNullable ? FIELDS[type].nullable() : FIELDS[type]));
  const row = fc.record(
    byName((type, isNullable) => (isNullable ? fc.option(VALUES[type], { freq: 2 }) : VALUES[type])),
  );
  return fc.tuple(fc.constant(model("random", fields)), fc.array(row.map((values) => ({ ...values }))));
});

test("what is written reads back, for any model", async () => {
  const options = fc.record({
    header: fc.constantFrom("match", "nothing", "force"),
    fieldSeparator: fc.constantFrom(",", ",", "\t", " ", "-", ".", "0", "e"),
    lineSeparator: fc.constantFrom("unix", "windows"),
  });
  const property = fc.asyncProperty(table, options, chunkSize, async ([of, rows], options, size) => {
    const format = csv(of, options);
    assert.deepEqual(await read(format, await write(format, rows), size), rows);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a file of many batches and buffers reads back", async () => {
  const rows = fc
    .sample(VALUES.text, { seed: 2, numRuns: 500 })
    .flatMap((note) => Array.from({ length: 40 }, (_, id) => ({ id, note })));
  assert.deepEqual(await read(notes, await write(notes, rows), 100_003), rows);
});

test("any chunking gives the same rows and lines", async () => {
  const property = fc.asyncProperty(untidyFile, chunkSize, async ({ text, rows, lines }, size) => {
    assert.deepEqual(await readSpan(reader, sourceOf(text, size)), { rows, lines, ...CLEAN });
  });
  await fc.assert(property, { seed: 3, numRuns: 500 });
});

const cuts = fc.array(fc.nat(300), { maxLength: 20 });

test("any split points give the rows and lines of one pass", async () => {
  const property = fc.asyncProperty(untidyFile, cuts, chunkSize, async ({ text, rows, lines }, cuts, size) => {
    assert.deepEqual(await readInSpans(reader, sourceOf(text, size), cuts), { rows, lines, ...CLEAN });
  });
  await fc.assert(property, { seed: 4, numRuns: 500 });
});

test("damaged bytes give rows or a data error, the same however they are chunked or split", async () => {
  const damage = fc.array(fc.tuple(fc.nat(300), fc.oneof(fc.nat(255), fc.constantFrom(0x22, 0x2c, 0x0a, 0x0d))), {
    minLength: 1,
    maxLength: 3,
  });
  const property = fc.asyncProperty(untidyFile, damage, cuts, chunkSize, async ({ text }, damage, cuts, size) => {
    const bytes = Buffer.from(text);
    for (const [at, byte] of damage) bytes[at % bytes.length] = byte;
    const whole = await readSpan(reader, sourceOf(bytes));
    if (whole.fault) assert.ok(whole.fault.at.line >= 1 && whole.fault.remedy);
    assert.deepEqual(await readInSpans(reader, sourceOf(bytes, size), cuts), whole);
  });
  await fc.assert(property, { seed: 5, numRuns: 1500 });
});

test("a file that is cut short inside quotes is an error", async () => {
  const text = 'id,note\n1,"a\r\n""b"';
  for (let end = text.indexOf('"') + 1; end < text.indexOf('""'); end++) {
    assert.equal((await attempt(notes, text.slice(0, end))).fault.code, "open-quote");
  }
});
