import assert from "node:assert/strict";
import { test } from "node:test";
import { folderWith } from "../framework/filesystems/folder.fixture.js";
import { Decimal, Instant, PlainDate, PlainDateTime } from "../framework/index.js";
import { authorLine, registerSourceMap } from "../framework/support/source-site.js";
import { bundleBatch } from "./bundler.js";

let loaded = 0;

async function bundled(t, source, others = {}) {
  const { code, sourceMap } = await bundleBatch(`${folderWith(t, { "batch.ts": source, ...others })}/batch.ts`);
  const script = `/comparisons-${loaded++}.js`;
  registerSourceMap(script, sourceMap);
  const exported = await import(`data:text/javascript,${encodeURIComponent(`${code}\n//# sourceURL=${script}`)}`);
  return { ...exported, code };
}

const VALUES = [
  ...["1969-12-31", "1970-01-01", "2024-02-29"].map((text) => PlainDate.from(text)),
  ...["1970-01-01T00:00:00", "1970-01-01T00:00:01"].map((text) => PlainDateTime.from(text)),
  ...["1970-01-01T00:00:00Z", "2024-01-01T00:00:00.000000001Z"].map((text) => Instant.from(text)),
  ...[0, 1, Number.NaN, 2n, "", "10", "9", null, undefined, true, new Date(1), [2], { valueOf: () => 1 }],
];

test("rewritten comparisons give what the language's own do, for dates and for any other values", async (t) => {
  const { compare, code } = await bundled(t, "export const compare = (a, b) => [a < b, a <= b, a > b, a >= b];");
  assert.match(code, /sumidaOrdinal\d+\(a\) >= sumidaOrdinal\d+\(b\)/);
  for (const a of VALUES) for (const b of VALUES) assert.deepEqual(compare(a, b), [a < b, a <= b, a > b, a >= b]);
  assert.throws(() => compare(Decimal.from(1), Decimal.from(2)), TypeError);
});

test("operands may nest and span lines, and each is evaluated once, in order", async (t) => {
  const { run, calls } = await bundled(
    t,
    `export const calls = ["a < b \u2028 店😀", String.raw\`\u2029\`, /*! \u2028 */ /[😀]/u.source];
    const note = (value) => (calls.push(value), value);
    export const run = (a, b, rows) => ["😀", note(a) < note(b), (a < b).valueOf() > rows.some((row) => {
      return row?.day >= b;
    })];`,
  );
  assert.deepEqual(run(1, 2, [null, { day: 1 }]), ["😀", true, true]);
  assert.deepEqual(calls, ["a < b \u2028 店😀", "\u2029", "[😀]", 1, 2]);
});

test("an error after a comparison still names its own line", async (t) => {
  const source = "export const fail = (a, b, c) => a < b && a <= b &&\n  c() &&\n  a.first &&\n  a.second;";
  const { fail } = await bundled(t, source);
  const isOnLineTwo = (error) => authorLine(error).endsWith("batch.ts:2");
  assert.throws(() => fail(1, 2, undefined), isOnLineTwo);
});

test("a library's code is left as it is", async (t) => {
  const library = { "node_modules/library/index.js": "export const less = (a, b) => a < b;" };
  const { less } = await bundled(t, 'export { less } from "library";', library);
  assert.equal(less.toString(), "(a, b) => a < b");
});
