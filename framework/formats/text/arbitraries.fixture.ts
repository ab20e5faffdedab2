import fc from "fast-check";
import { Decimal, Instant, PlainDate, PlainDateTime, t } from "../../index.js";

const integer = (bits) => fc.integer({ min: -(2 ** (bits - 1)), max: 2 ** (bits - 1) - 1 });
const units = fc.oneof(fc.integer({ min: -1000, max: 1000 }), fc.maxSafeInteger(), fc.bigInt());
const date = fc.integer({ min: 0, max: 3_652_058 }).map((days) => PlainDate.from("0001-01-01").add({ days }));
const awkward = fc.constantFrom(
  ...Array.from('ab1 ,;\t"\r\n\0\x1a\u0085é\u07ff\u0800東\u2028\u3000\ud7ff\ue000\ufeff\ufffd🍣'),
);

export const FIELDS = {
  boolean: t.boolean(),
  int8: t.int({ bits: 8 }),
  int16: t.int({ bits: 16 }),
  int32: t.int({ bits: 32 }),
  int: t.int(),
  long: t.long(),
  float: t.float(),
  double: t.double(),
  decimal: t.decimal(),
  text: t.text(),
  date: t.date(),
  datetime: t.datetime(),
  timestamp: t.timestamp(),
};

export const VALUES = {
  boolean: fc.boolean(),
  int8: integer(8),
  int16: integer(16),
  int32: integer(32),
  int: fc.maxSafeInteger(),
  long: fc.oneof(fc.integer().map(BigInt), fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n })),
  float: fc.float(),
  double: fc.oneof(
    fc.double(),
    fc.integer().map((cents) => cents / 100),
  ),
  decimal: fc.tuple(units, fc.nat(30)).map(([digits, scale]) => Decimal.from(`${digits}e-${scale}`)),
  text: fc.oneof(fc.string({ unit: awkward }), fc.string({ unit: "binary", maxLength: 90, size: "max" })),
  date,
  datetime: fc.tuple(date, fc.nat(86_399)).map(([day, seconds]) => PlainDateTime.from(day).add({ seconds })),
  timestamp: fc
    .bigInt({ min: -62_135_596_800n * 10n ** 9n, max: 253_402_300_800n * 10n ** 9n - 1n })
    .map((nanoseconds) => Instant.fromEpochNanoseconds(nanoseconds)),
};

const lineEnd = fc.constantFrom("\n", "\r\n", "\r");
/** Each with the text that it means. The quoted line breaks hide lines that look like records, to mislead a guess. */
const NOTES = [
  ["nut", "nut"],
  ['12" pipe', '12" pipe'],
  ['""', ""],
  ['"a,""b"""', 'a,"b"'],
  ["東京🍣", "東京🍣"],
  ...["\n", "\r", "\r\n", "x\n7,y\n8,z", "x\r\n\r\nseven,y\n", "\n7,"].map((text) => [`"${text}"`, text]),
];

/** A well-formed file of `id,note`, with the rows that it holds and the lines on which they start. */
export const untidyFile = fc
  .record({
    top: fc.constantFrom("", "\ufeff", "Sales of April\n\n", '\ufeff"Two\nlines",\r\n', '12" pipes\r'),
    records: fc.array(fc.tuple(lineEnd, fc.constantFrom("", "", "", ",\n", " \r\n"), fc.constantFrom(...NOTES)), {
      maxLength: 14,
    }),
    bottom: fc.constantFrom("", "\n", "\r", "\r\n\r\n"),
  })
  .map(({ top, records, bottom }) => {
    let text = `${top}id,note`;
    const lines = [];
    const rows = records.map(([end, emptyRow, [spelling, note]], id) => {
      text += end + emptyRow;
      lines.push(text.split(/\r\n|\r|\n/).length);
      text += `${id},${spelling}`;
      return { id, note };
    });
    return { text: text + bottom, rows, lines };
  });
