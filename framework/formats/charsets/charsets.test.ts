import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { bytesOfHex } from "../chunks.fixture.js";
import { decode, encode, read, toUtf8 } from "./charsets.fixture.js";
import { CHARSET_NAMES, charsetNamed } from "./registry.js";

const has = (label, character) => charsetNamed(label).canEncode(character.codePointAt(0));
const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);
const digest = (lines) => createHash("sha256").update(lines.join("")).digest("hex").slice(0, 16);

test("labels ignore case and punctuation, and Shift_JIS is not Windows-31J", () => {
  for (const label of ["cp932", "MS932", "windows-31j", "Windows_31J"]) {
    assert.equal(charsetNamed(label).name, "Windows-31J");
  }
  for (const label of ["sjis", "shift-jis", "Shift_JIS"]) assert.equal(charsetNamed(label).name, "Shift_JIS");
  for (const name of CHARSET_NAMES) assert.ok(charsetNamed(name), name);
  assert.equal(charsetNamed("CP1250"), charsetNamed("cp-1250"));
});

test("what is no charset, or has no ASCII, is unknown", () => {
  const labels = [
    "",
    "base64",
    "hex",
    "utf-7",
    "cesu8",
    "ucs2",
    "viscii",
    "constructor",
    "__proto__",
    "gbk日本",
    "_dbcs",
  ];
  for (const label of labels) assert.equal(charsetNamed(label), undefined, label);
});

test("no label leads to iconv-lite's own Japanese codecs", () => {
  const encodings = createRequire(import.meta.url)("iconv-lite/encodings");
  const labels = Object.keys(encodings).filter((label) => /^(shiftjis|eucjp)$/.test(encodings[label]));
  assert.ok(labels.length > 5);
  for (const label of labels) assert.match(charsetNamed(label).name, /^(Windows-31J|Shift_JIS|EUC-JP)$/);
});

const EXAMPLES = [
  ["Windows-31J", "㈱①髙,a\\b~ｱ", "878A 8740 FBFC 2C 61 5C 62 7E B1"],
  ["Windows-31J", "―～∥－￠￡￢", "815C 8160 8161 817C 8191 8192 81CA"],
  ["Windows-31J", "\ue000\ue757≒Ⅰⅰ\x1a\x1c\x7f", "F040 F9FC 81E0 8754 FA40 1A 1C 7F"],
  ["Shift_JIS", "—〜‖−¢£¬表", "815C 8160 8161 817C 8191 8192 81CA 955C"],
  ["EUC-JP", "—〜‖−¢£¬ｱ丂", "A1BD A1C1 A1C2 A1DD A1F1 A1F2 A2CC 8EB1 8FB0A1"],
  ["ISO-2022-JP", "a東〜ｱ¥,", "61 1B2442 456C 2141 1B2849 31 1B284A 5C 1B2842 2C"],
  ["ISO-2022-JP", "東", "1B2442 456C 1B2842"],
  ["ISO-8859-1", "\x80é", "80 E9"],
  ["windows-1252", "€é", "80 E9"],
  ["EUC-KR", "한", "C7D1"],
  ["GBK", "中丂", "D6D0 8140"],
  ["GB18030", "中🍣\ufffd", "D6D0 9439B937 8431A437"],
  ["Big5", "中𧉧", "A4A4 8745"],
  ["UTF-16", "a🍣", "0061 D83C DF63"],
  ["UTF-16LE", "a🍣", "6100 3CD8 63DF"],
  ["UTF-32", "a🍣", "00000061 0001F363"],
  ["UTF-32LE", "a🍣", "61000000 63F30100"],
];
for (const [label, text, hex] of EXAMPLES) {
  test(`${label} has ${hex} both ways`, async () => {
    assert.deepEqual(encode(label, text), bytesOfHex(hex));
    assert.equal(await decode(label, bytesOfHex(hex)), text);
  });
}

const BROKEN = {
  "Windows-31J": ["80", "A0", "FD", "82", "822C", "8540", "817F"],
  Shift_JIS: ["8740", "ED40", "FA40", "F040"],
  "EUC-JP": ["80", "8EE0", "ADA1", "F9A1", "8FF3F3", "8FB0", "A4"],
  "ISO-2022-JP": ["A4", "1B", "1B28", "1B2844", "1B2442 45", "1B2442 2D21", "1B2849 60"],
  "US-ASCII": ["80"],
  "windows-1252": ["81"],
  "EUC-KR": ["8141"],
  GB18030: ["9439B9", "8431A530"],
  "UTF-16BE": ["00", "D83C", "DF63", "D83C 0061"],
  "UTF-32BE": ["000000", "0000D83C", "00110000"],
};
for (const [label, codes] of Object.entries(BROKEN)) {
  test(`${label} refuses ${codes.join(", ")}`, async () => {
    for (const hex of codes) assert.equal(await decode(label, bytesOfHex(hex)), undefined, hex);
  });
}

// The digests are of the same listings from Java 17's charsets.
const JAVA = {
  "Windows-31J": { writes: "27977de7f27ddcab", reads: "e2462e3db31d2a61" },
  Shift_JIS: { writes: "f662542452ff9306", reads: "db105c6f6b05be4f" },
  "EUC-JP": { writes: "0e86f40a668ab6cb", reads: "9223dc0c2b183d2f" },
  "ISO-2022-JP": { writes: "751af9b2445ec9c5" },
};
for (const [label, { writes, reads }] of Object.entries(JAVA)) {
  test(`${label} agrees with Java on every character`, () => {
    const units = range(0, 0x10000).filter(charsetNamed(label).canEncode);
    const written = units.map((unit) => `e ${unit} ${encode(label, String.fromCharCode(unit)).toString("hex")}\n`);
    assert.equal(digest(written), writes);
    if (!reads) return;
    const codes = [...range(0, 0x100), ...range(0x8000, 0x10000), ...range(0x8fa000, 0x900000)];
    const lines = codes.flatMap((code) => {
      const hex = code.toString(16).padStart(2, "0");
      const text = read(label, bytesOfHex(hex));
      return text?.length === 1 ? [`d ${hex} ${Buffer.from(text, "utf16le").toString("hex")}\n`] : [];
    });
    assert.equal(digest(lines.sort()), reads);
  });
}

test("a character that a charset lacks is never replaced", () => {
  const lacking = {
    "Windows-31J": "〜🍣\ufffd",
    Shift_JIS: "～①髙",
    "EUC-JP": "①",
    "ISO-2022-JP": "丂\x1b\x0e\x0f",
    GBK: "🍣",
  };
  for (const [label, characters] of Object.entries(lacking)) {
    for (const character of characters) {
      assert.equal(has(label, character), false);
      assert.throws(() => encode(label, character), RangeError);
    }
  }
  for (const label of CHARSET_NAMES) assert.equal(has(label, "\ud83c"), false, label);
});

test("one-way characters say what they read back as, and lacking ones name their twins", () => {
  const { readsBackAs, lookAlikeOf } = charsetNamed("cp932");
  assert.deepEqual([0xa5, 0xa2, 0x3042, 0x5c].map(readsBackAs), [0x5c, 0xffe0, undefined, undefined]);
  assert.deepEqual([0x301c, 0x2212, 0xff5e, 0x1f363].map(lookAlikeOf), [0xff5e, 0xff0d, undefined, undefined]);
  for (const label of ["Shift_JIS", "EUC-JP", "ISO-2022-JP"]) {
    assert.deepEqual([0x2015, 0xff0d, 0xffe2].map(charsetNamed(label).lookAlikeOf), [0x2014, 0x2212, 0xac]);
  }
});

test("a separator after a broken lead byte stands alone, and one inside a character does not", () => {
  const { widthAt, isInsideCharacters } = charsetNamed("cp932").encoding;
  assert.deepEqual(
    ["837C", "832C", "857C", "83", "B1"].map((hex) => widthAt(bytesOfHex(hex), 0)),
    [2, 1, 1, 1, 1],
  );
  assert.deepEqual([...Buffer.from('|\\,"\t')].map(isInsideCharacters), [true, true, false, false, false]);
  assert.equal(charsetNamed("EUC-JP").encoding.isInsideCharacters(0x5c), false);
  assert.equal(charsetNamed("GB18030").encoding.isInsideCharacters(0x30), true);
});

test("UTF-16 and UTF-32 are read by their marks, which are passed on", async () => {
  assert.equal(await decode("UTF-16", bytesOfHex("FFFE 6100"), [1]), "\ufeffa");
  assert.equal(await decode("UTF-16", bytesOfHex("FEFF 0061"), [1]), "\ufeffa");
  assert.equal(await decode("UTF-32", bytesOfHex("FFFE0000 61000000"), [1]), "\ufeffa");
});

test("ISO-2022-JP reads the old kanji sequence and shifted kana", async () => {
  assert.equal(await decode("ISO-2022-JP", bytesOfHex("1B2440 456C 0E 31 0F 456C 1B284A 7E")), "東ｱ東‾");
});

test("damage in a transcoded line does not reach the next", async () => {
  assert.deepEqual(await toUtf8("ISO-2022-JP", bytesOfHex("1B2442 45 0A 61")), bytesOfHex("FF FF 0A 61"));
  assert.deepEqual(await toUtf8("UTF-16BE", bytesOfHex("D83C 000A 0061")), bytesOfHex("FF 0A 61"));
});

test("the Japanese charsets load iconv-lite's data alone, and the bundle holds none of it", () => {
  const script = `
    const { charsetNamed } = await import(${JSON.stringify(import.meta.resolve("./registry.js"))});
    const { cache } = (await import("node:module")).createRequire(process.cwd() + "/");
    const loadedFor = (label) => charsetNamed(label).encoding && Object.keys(cache).flatMap((path) => /iconv-lite.*?([\\w.]+)$/.exec(path)?.[1] ?? []);
    console.log(JSON.stringify(["utf8", "cp932"].map(loadedFor)));`;
  const loaded = execFileSync(process.execPath, ["--input-type=module", "-e", script]);
  assert.deepEqual(JSON.parse(loaded), [[], ["shiftjis.json"]]);
  const bundle = readFileSync(new URL(import.meta.resolve("#bundle")), "utf8");
  assert.equal(/node_modules\/(iconv-lite|@hpcc-js)/.test(bundle), false);
});
