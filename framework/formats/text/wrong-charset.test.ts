import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { csv, lines, model, t } from "../../index.js";
import { attempt, read, readerOf, readInSpans, sourceOf, writeBytes } from "./codec.fixture.js";

const Pair = model("pair", { a: t.text().nullable(), b: t.text().nullable() });
const Line = model("line", { text: t.text() });
const latin1 = (text) => Buffer.from(text, "latin1");

for (const dialect of ["asakusa", "legacy"]) {
  test(`the dialect ${dialect} reads a file's first bytes as it does any others`, async () => {
    for (const [options, bytes, a, b] of [
      [{}, "a\0,\0b\n", "a\0", "\0b"],
      [{}, "PK\x03\x04,b", "PK\x03\x04", "b"],
      [{ charset: "ISO-8859-1" }, "\xff\xfe,b", "ÿþ", "b"],
      [{ charset: "ISO-8859-1" }, "\xef\xbb\xbf,\xc3\xa9", "ï»¿", "Ã©"],
      [{ charset: "UTF-16BE" }, "a\0b\0c\0d\0\0,\0b", "\u6100\u6200\u6300\u6400", "b"],
      [{ onMalformedInput: "ignore" }, "\xff\xfe,a", null, "a"],
    ]) {
      const { rows, warnings } = await attempt(csv(Pair, { dialect, ...options }), latin1(bytes));
      assert.deepEqual([rows, warnings], [[{ a, b }], []]);
    }
  });

  test(`the dialect ${dialect} still tells what a file is, once its first field is malformed`, async () => {
    const format = lines(Line, { dialect });
    await assert.rejects(read(format, Buffer.from("\ufeffa", "utf16le")), /Set charset: "UTF-16LE"/);
    await assert.rejects(read(format, gzipSync("a")), /Set compression: "gzip"/);
  });
}

test("UTF-16 and UTF-32 with no mark are refused, however short the first line is", async () => {
  for (const charset of ["UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"]) {
    for (const first of ["a", "", "\t"]) {
      const bytes = await writeBytes(lines(Line, { charset }), [{ text: first }, { text: "b" }]);
      await assert.rejects(read(lines(Line), bytes), new RegExp(`Set charset: "${charset}"`));
    }
  }
});

test("UTF-8 that is read in another charset gets one warning", async () => {
  for (const [charset, text] of [
    ["cp932", "東京,大阪"],
    ["cp932", `a\n${"東京大阪\n".repeat(3000)}`],
    ["cp932", `ab\n${"東京大阪\n".repeat(3000)}`],
    ["windows-1252", "café"],
  ]) {
    const reader = readerOf(lines(Line, { charset }));
    const { warnings } = await readInSpans(reader, sourceOf(text, 5), [3, 9]);
    assert.equal(warnings.length, 1);
    assert.match(warnings[0].remedy, /^In UTF-8 it has "(東京|é).*set charset: "UTF-8"/);
  }
});

test("text in its own charset gets none, even if it is UTF-8 by chance", async () => {
  for (const [charset, ...texts] of [
    ["cp932", "plain", "東京,大阪", "ﾃｽ,ﾐｷ,ﾅｶ", "ﾀﾅｶ ﾀﾛｳ", "茉ｲ,茉ｲ", "髙橋"],
    ["EUC-JP", "東京", "店長"],
    ["windows-1252", "café", "Ärger"],
  ]) {
    const format = lines(Line, { charset });
    for (const text of texts) {
      const { rows, warnings } = await attempt(format, await writeBytes(format, [{ text }]));
      assert.deepEqual([rows, warnings], [[{ text }], []]);
    }
  }
});
