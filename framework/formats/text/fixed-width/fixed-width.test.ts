import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Decimal, fixedWidth, model, PlainDate, recordKind, t } from "../../../index.js";
import { attempt, mistakesOf, read, write } from "../codec.fixture.js";

const Entry = model("entry", { name: t.text(), amount: t.decimal().nullable(), day: t.date().nullable() });
const layout = [
  { constant: "E" },
  { property: "name", width: 4 },
  { filler: 2, pad: "-" },
  { property: "amount", width: 6, impliedDecimals: 2 },
  { property: "day", width: 8, dateFormat: "yyyyMMdd", nullFormat: "00000000" },
];
const entries = (options) => fixedWidth(Entry, { recordLength: 21, layout, ...options });
const RECORDS = ["Eab  --01234520250401", "E東 ---0005000000000", "E    --      00000000"];
const ROWS = [
  { name: "ab", amount: Decimal.from("123.45"), day: PlainDate.from("2025-04-01") },
  { name: "東", amount: Decimal.from("-0.50"), day: null },
  { name: "", amount: null, day: null },
];

/** A format of one property, `a`, that fills the record. */
const single = (field, part, options) =>
  fixedWidth(model("m", { a: field }), {
    recordLength: part.width,
    layout: [{ property: "a", ...part }],
    lineSeparator: "none",
    ...options,
  });

for (const [lineSeparator, end] of [
  [undefined, "\r\n"],
  ["unix", "\n"],
  ["none", ""],
]) {
  test(`records that end in ${JSON.stringify(end)} are written and read`, async () => {
    const text = RECORDS.map((record) => record + end).join("");
    assert.equal(await write(entries({ lineSeparator }), ROWS), text);
    for (const last of ["", "\r\n", "\x1a"])
      assert.deepEqual(await read(entries({ lineSeparator }), text + last, 5), ROWS);
  });
}

for (const [field, part, a, text] of [
  [t.int(), {}, -12, "-0012"],
  [t.int(), { pad: " " }, -12, "  -12"],
  [t.int(), { align: "left" }, 12, "12   "],
  [t.int(), { numberFormat: "#,##0" }, 1234, "1,234"],
  [t.double(), {}, 1.5, "  1.5"],
  [t.double(), { pad: "0" }, Number.NaN, "  NaN"],
  [t.text(), { align: "right", pad: "*" }, "ab", "***ab"],
  [t.text(), { pad: "\u3000" }, "a", "a\u3000 "],
  [t.text(), { align: "right", pad: "0" }, "00120", "00120"],
]) {
  test(`${JSON.stringify(a)} with ${JSON.stringify(part)} is ${JSON.stringify(text)}`, async () => {
    const format = single(field, { width: 5, ...part });
    assert.equal(await write(format, [{ a }]), text);
    assert.deepEqual(await read(format, text), [{ a }]);
  });
}

describe("writing never changes a value to make it fit", () => {
  for (const [what, format, a, message] of [
    ["a long number", single(t.int(), { width: 3 }), 1000, /"a" is "1000", which takes 4 bytes, but its width is 3/],
    ["a sign with no room", single(t.int(), { width: 3 }), -100, /takes 4 bytes/],
    ["a long number, whatever the policy", single(t.int(), { width: 1, onUnmappableOutput: "ignore" }), 10, /takes 2/],
    ["a surplus decimal", single(t.decimal(), { width: 6, impliedDecimals: 2 }), "1.234", /row 1: "a": .*1\.234/],
    ["a line end", single(t.text(), { width: 3 }), "a\nb", /holds a line end/],
    [
      "a number that is padded into null",
      single(t.int().nullable(), { width: 3, nullFormat: "000" }),
      0,
      /read as null/,
    ],
  ]) {
    test(what, () => assert.rejects(write(format, [{ a }]), message));
  }

  test("truncate keeps a kana with its voicing mark", async () => {
    assert.equal(await write(single(t.text(), { width: 7, truncate: true }), [{ a: "ｱｶﾞ" }]), "ｱ    ");
  });
});

describe("reading names what is wrong", () => {
  for (const [what, options, text, message] of [
    ["a short record", {}, `${RECORDS[0]}\nEab`, /in\.csv:2: the record has 3 bytes, but recordLength is 21/],
    ["records with no line ends", {}, RECORDS.join(""), /63 bytes, .*lineSeparator: "none"/],
    ["records with line ends", { lineSeparator: "none" }, RECORDS.join("\n"), /in\.csv:2: the record holds a line end/],
    ["a file that is cut short", { lineSeparator: "none" }, RECORDS.join("").slice(0, -1), /in\.csv:3: .* 20 bytes/],
    ["a wrong constant", {}, RECORDS[0].replace("E", "X"), /found "X" at byte 1, where the layout has "E"/],
    ["a malformed value", {}, RECORDS[0].replace("123", "1x3"), /field amount: "01x345".*bytes 8 to 13/s],
    ["a character across two fields", {}, "Eabc東01234520250401", /field name: the bytes? E6/],
    ["half a number", { onLessInput: "ignore" }, "Eab  --0123", /field amount: the record ends in the middle of it/],
  ]) {
    test(what, () => assert.rejects(read(entries(options), text), message));
  }
});

test("records that have lost their trailing spaces are read under onLessInput", async () => {
  assert.deepEqual(await read(entries({ onLessInput: "ignore" }), "Eab\n"), [{ name: "ab", amount: null, day: null }]);
});

test("what follows the last whole record is judged by its own bytes", async () => {
  const format = single(t.text(), { width: 2 }, { charset: "latin1" });
  assert.deepEqual(await read(format, Buffer.from("a\xff\n", "latin1")), [{ a: "aÿ" }]);
});

test("bad records can be rejected", async () => {
  const format = entries({ onMalformedInput: "reject", onLessInput: "reject" });
  const { rows, rejects } = await attempt(format, `Eab\n${RECORDS[0].replace("0401", "0230")}\n${RECORDS[0]}`);
  assert.deepEqual(rows, [ROWS[0]]);
  assert.deepEqual(
    rejects.map(({ line, field }) => [line, field]),
    [
      [1, undefined],
      [2, "day"],
    ],
  );
});

describe("a mistake in the layout is found before any data is read", () => {
  for (const [format, message] of [
    [entries({ recordLength: 24 }), /takes 21 bytes \(1 \+ 4 \+ 2 \+ 6 \+ 8\), but recordLength is 24.*filler: 3/],
    [entries({ recordLength: undefined }), /recordLength is missing/],
    [entries({ layout: layout.with(1, { filler: 4 }) }), /the layout lacks "name"/],
    [entries({ layout: layout.with(1, { property: "nmae", width: 4 }) }), /part 2: .*Did you mean "name"/],
    [entries({ layout: layout.with(1, { property: "name", widht: 4 }) }), /Did you mean "width"/],
    [entries({ fields: { day: { dateFormat: "yyMMdd" } } }), /no option "dateFormat".*go in its part of layout/],
    [entries({ fields: { day: { heading: "Day" } } }), /Choose from "from", "ignore"\.$/],
    [
      entries({ layout: undefined, structure: { body: recordKind(Entry, { layout, fields: { day: { pad: " " } } }) } }),
      /^record "entry": there is no option "fields".*beside its width\.$/,
    ],
    [entries({ charset: "UTF-16" }), /widths cannot be measured in UTF-16/],
    [entries({ lineSeparator: "none", skipFirstLines: 1 }), /the file has no lines/],
    [single(t.int(), { width: 3, truncate: true }), /only text is ever cut to fit/],
    [single(t.int(), { width: 3, align: "left", pad: "0" }), /the pad "0" could not be told from the value/],
  ]) {
    test(message.source, () => assert.match(mistakesOf(format).join("\n"), message));
  }
});
