import assert from "node:assert/strict";
import { describe, test } from "node:test";
import fc from "fast-check";
import { csv, Decimal, model, t } from "../../index.js";
import { parse, spell } from "../values/spellings.js";
import { FIELDS, VALUES } from "./arbitraries.fixture.js";
import { attempt, read, readerOf, readSpan, sourceOf, write } from "./codec.fixture.js";

/** For each type: what is written, with the other spellings that read as the same value. */
const SPELLINGS = {
  boolean: { true: ["TRUE", " True "], false: ["FALSE"] },
  int8: { 127: ["+127"], "-128": [] },
  int16: { 32767: [], "-32768": [] },
  int32: { 2147483647: [], "-2147483648": [] },
  int: { 0: ["-0", "000"], 42: ["+42", " 42\t", "４２", `${"0".repeat(30)}42`], "-9007199254740991": [] },
  long: { "9007199254740993": [], "9223372036854775807": [], "-9223372036854775808": [], 0: ["-0"] },
  float: {
    0.1: [".1"],
    "1.4E-45": ["1e-45"],
    "3.4028235E38": [],
    "1.0": ["1.000000059604644775390625"],
    // By way of a double it would round twice, and down.
    1.0000001: ["1.000000059604644775390626"],
  },
  double: {
    "100.0": ["100", "1e2", "+100.", "１００"],
    "-0.0": ["-0", "-0.00"],
    "0.0": ["1e-999"],
    0.001: [],
    "9.9E-4": ["0.00099"],
    "9999999.0": [],
    "1.0E7": ["10000000"],
    "4.9E-324": [],
    "1.7976931348623157E308": [],
    NaN: ["nan"],
    "-Infinity": ["-INFINITY"],
  },
  decimal: {
    72500000: ["7.25E7"],
    "0.00000012": ["1.2e-7"],
    "1234567890123456.70": [],
    "1.50": ["+1.50", " １．５０ "],
    "-0.5": ["-.5", "−0.5", "－０．５"],
    5: ["5."],
    "0.00": ["-0.00"],
  },
  date: {
    "2024-04-01": [
      "2024/4/1",
      "2024.04.01",
      "20240401",
      "2024年4月1日",
      "２０２４／０４／０１",
      " 2024-04-01 00:00:00 ",
    ],
    "2024-02-29": [],
    "0001-01-01": [],
    "9999-12-31": [],
  },
  datetime: {
    "2024-04-01 09:30:00": [
      "2024-04-01T09:30:00",
      "2024/4/1 9:30",
      "20240401093000",
      "2024年4月1日 9時30分",
      "2024-04-01 09:30:00.000",
    ],
    "2024-04-01 21:30:05": ["2024/4/1 9:30:05 PM", "2024-04-01 09:30:05pm"],
    "2024-04-01 12:00:00": ["2024/4/1 12:00 PM"],
    "0001-01-01 00:00:00": ["0001-01-01", "0001-01-01 12:00 AM"],
    "9999-12-31 23:59:59": [],
  },
  timestamp: {
    "2024-04-01T00:30:00Z": [
      "2024-04-01T09:30:00+09:00",
      "2024/4/1 9:30 +0900",
      "2024-04-01 00:30:00",
      "2024-03-31t23:30:00-01",
    ],
    "0001-01-01T00:00:00.000000001Z": [],
    "9999-12-31T23:59:59.5Z": ["9999-12-31T23:59:59.500Z"],
  },
};

const MALFORMED = {
  boolean: ["yes", "1", "truee"],
  int8: ["128", "-129"],
  int16: ["32768", "-32769"],
  int32: ["2147483648", "-2147483649"],
  int: ["9007199254740992", "1.0", "1e3", "0x10", "-", "--1", "1 2", "1,000"],
  long: ["9223372036854775808", "-9223372036854775809"],
  float: ["3.5e38"],
  double: ["1e309", "1e", ".", "0x10", "1.2.3"],
  decimal: ["NaN", ".", "-", "1.2.3", "1e10001", "1e-10001", "1e999999999999", "9".repeat(10_001)],
  date: ["2025/02/30", "2023-02-29", "0000-01-01", "2024-13-01", "2024-04/01", "01/04/2024", "2024-04-01 09:30"],
  datetime: [
    "2024-04-01 24:00:00",
    "2024-04-01 09:30:60",
    "2024-04-01 09:30:00.5",
    "2024-04-01T09:30:00Z",
    "2024-04-01 13:00 PM",
  ],
  timestamp: ["0001-01-01T00:00:00+09:00", "2024-04-01T09:30:00+25:00", "2024-04-01T00:00:00.0123456789Z"],
};

const formatOf = (type) =>
  csv(model("m", { v: FIELDS[type] }), { header: "nothing", fieldSeparator: ";", lineSeparator: "unix" });

for (const [type, spellings] of Object.entries(SPELLINGS)) {
  describe(type, () => {
    const format = formatOf(type);

    test("is read in each of its spellings, and written in one", async () => {
      for (const [written, others] of Object.entries(spellings)) {
        for (const text of [written, `"${written}"`, ...others]) {
          assert.equal(await write(format, await read(format, text)), `${written}\n`, text);
        }
      }
    });

    test("refuses what it cannot hold exactly", async () => {
      for (const text of MALFORMED[type])
        assert.equal((await attempt(format, text)).fault?.code, "malformed-value", text);
    });

    test("is written as spellings.ts says, whichever path writes it", async () => {
      const values = fc.sample(VALUES[type], { seed: 1, numRuns: 2000 });
      const text = await write(
        format,
        values.map((v) => ({ v })),
      );
      assert.deepEqual(text.split("\n"), [...values.map(spell[type]), ""]);
    });

    test("is read as spellings.ts says, also with a character changed", async () => {
      const reader = readerOf(format);
      const edit = fc.tuple(fc.nat(24), fc.nat(1), fc.constantFrom("", ...Array.from("0123456789-+./: Te")));
      const property = fc.asyncProperty(VALUES[type], edit, async (value, [at, removed, added]) => {
        const text = spell[type](value).slice(0, at) + added + spell[type](value).slice(at + removed);
        fc.pre(text.trim() !== "");
        const { rows } = await readSpan(reader, sourceOf(text));
        assert.deepEqual(rows[0]?.v, parse[type](text.trim()));
      });
      await fc.assert(property, { seed: 2, numRuns: 400 });
    });
  });
}

test("a decimal at the limits is written in a way that reads back", async () => {
  const format = formatOf("decimal");
  for (const text of ["9".repeat(10_000), "1e9999", "1e-9999"]) {
    const [{ v }] = await read(format, await write(format, await read(format, text)));
    assert.equal(v.compare(Decimal.from(text)), 0);
  }
});

test("text is read exactly when its bytes are UTF-8", async () => {
  const reader = readerOf(formatOf("text"));
  const byte = fc.constantFrom(0x61, 0x80, 0x9f, 0xa0, 0xbf, 0xc0, 0xc2, 0xe0, 0xe3, 0xed, 0xf0, 0xf4, 0xf5);
  const property = fc.asyncProperty(fc.array(byte, { maxLength: 4 }), async (codes) => {
    const bytes = Buffer.from([0x61, ...codes]);
    const { rows, fault } = await readSpan(reader, sourceOf(bytes));
    const expected = Buffer.from(bytes.toString()).equals(bytes) ? bytes.toString() : "bad-encoding";
    assert.equal(rows[0]?.v ?? fault.code, expected);
  });
  await fc.assert(property, { seed: 3, numRuns: 2000 });
});

test("text keeps to its own record, whatever its neighbours in the batch hold", async () => {
  const format = csv(model("Row", { left: t.text(), right: t.text().nullable() }));
  const texts = [
    "墨田区",
    "",
    "a",
    "é",
    "隅田🌊川",
    "川".repeat(42),
    "川".repeat(43),
    "x".repeat(128),
    '"川"',
    "x".repeat(129),
  ];
  const rows = Array.from({ length: 1500 }, (_, index) => ({
    left: texts[index % texts.length],
    right: index % 7 === 0 ? null : `${index}番地`,
  }));
  const withBlankLines = (await write(format, rows)).replaceAll("0番地\r\n", "0番地\r\n\r\n");
  assert.deepEqual(await read(format, withBlankLines), rows);
});
