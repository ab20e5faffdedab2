// The Japanese banks' file for bulk transfers: records of 120 bytes, with names in half-width kana.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fixedWidth, model, recordKind, t } from "../../../index.js";
import { read, writeBytes } from "../codec.fixture.js";

const code = (property, width) => ({ property, width, align: "right", pad: "0" });
const field = (property, width) => ({ property, width });

const payer = {
  payer_code: t.text(),
  payer_name: t.text(),
  pay_on: t.text(),
  from_bank: t.text(),
  from_branch: t.text(),
  from_account: t.text(),
};
const payee = {
  bank: t.text(),
  bank_name: t.text(),
  branch: t.text(),
  branch_name: t.text(),
  account_type: t.int(),
  account: t.text(),
  name: t.text(),
  yen: t.long(),
};

const header = recordKind(model("header", payer), {
  tag: "1",
  layout: [
    { constant: "210" },
    code("payer_code", 10),
    field("payer_name", 40),
    field("pay_on", 4),
    code("from_bank", 4),
    { filler: 15 },
    code("from_branch", 3),
    { filler: 15 },
    { constant: "1" },
    code("from_account", 7),
    { filler: 17 },
  ],
});
const data = recordKind(model("data", payee), {
  tag: "2",
  layout: [
    code("bank", 4),
    field("bank_name", 15),
    code("branch", 3),
    field("branch_name", 15),
    { filler: 4 },
    field("account_type", 1),
    code("account", 7),
    field("name", 30),
    field("yen", 10),
    { constant: "0" },
    { filler: 29 },
  ],
});
const trailer = recordKind(model("trailer", { count: t.int(), total: t.long() }), {
  tag: "8",
  layout: [field("count", 6), field("total", 12), { filler: 101 }],
  counts: { count: "details" },
  totals: { total: "yen" },
});
const end = recordKind(model("end", {}), { tag: "9", layout: [{ filler: 119 }] });

const zengin = (lineSeparator) =>
  fixedWidth(model("transfer", { ...payer, ...payee }), {
    charset: "Shift_JIS",
    recordLength: 120,
    lineSeparator,
    structure: { body: { header, body: data, trailer }, trailer: end },
  });

const transfer = (pay_on, account, name, yen) => ({
  ...{
    payer_code: "0012345678",
    payer_name: "ｶ)ｽﾐﾀﾞｼﾖｳｼﾞ",
    pay_on,
    from_bank: "0987",
    from_branch: "001",
    from_account: "7654321",
  },
  ...{ bank: "0876", bank_name: "ｱｻｸｻ", branch: "020", branch_name: "ﾎﾝﾃﾝ", account_type: 1, account, name, yen },
});
const ROWS = [
  transfer("0425", "0001234", "ﾔﾏﾀﾞ ﾀﾛｳ", 250_000n),
  transfer("0425", "0005678", "ｽｽﾞｷ ﾊﾅｺ", 9_999_999_999n),
  transfer("0430", "0001234", "ﾔﾏﾀﾞ ﾀﾛｳ", 1n),
];

const headerOn = (day) =>
  `12100012345678${"ｶ)ｽﾐﾀﾞｼﾖｳｼﾞ".padEnd(40)}${day}${"0987".padEnd(19)}${"001".padEnd(18)}17654321`;
const dataOf = (account, name, yen) =>
  `20876${"ｱｻｸｻ".padEnd(15)}020${"ﾎﾝﾃﾝ".padEnd(19)}1${account}${name.padEnd(30)}${yen}0`;
const RECORDS = [
  headerOn("0425"),
  dataOf("0001234", "ﾔﾏﾀﾞ ﾀﾛｳ", "0000250000"),
  dataOf("0005678", "ｽｽﾞｷ ﾊﾅｺ", "9999999999"),
  "8000002010000249999",
  headerOn("0430"),
  dataOf("0001234", "ﾔﾏﾀﾞ ﾀﾛｳ", "0000000001"),
  "8000001000000000001",
  "9",
];

for (const [lineSeparator, lineEnd] of [
  ["windows", "\r\n"],
  ["none", ""],
]) {
  test(`a file of two groups is written from rows and reads back, with lineSeparator ${lineSeparator}`, async () => {
    const bytes = await writeBytes(zengin(lineSeparator), ROWS);
    assert.equal(bytes.length, RECORDS.length * (120 + lineEnd.length));
    assert.equal(
      new TextDecoder("shift_jis").decode(bytes),
      RECORDS.map((record) => record.padEnd(120) + lineEnd).join(""),
    );
    assert.deepEqual(await read(zengin(lineSeparator), bytes, 7), ROWS);
  });
}

test("an amount that does not fit is never sent", () =>
  assert.rejects(
    writeBytes(zengin(), [{ ...ROWS[0], yen: 10_000_000_000n }]),
    /"yen" is "10000000000", which takes 11 bytes/,
  ));
