import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { csv, model, PlainDate } from "../../index.js";
import { spellingFor } from "../values/spelling-for.js";
import { FIELDS } from "./arbitraries.fixture.js";
import { read } from "./codec.fixture.js";

const digits = (maxLength) =>
  fc.string({ unit: fc.constantFrom(...Array.from("00123456789")), maxLength, size: "max" });
const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(""));
const sign = fc.constantFrom("", "", "-");
const upTo = (most, width) => fc.nat(most).map((value) => String(value).padStart(width, "0"));
const date = fc
  .tuple(upTo(9999, 4), upTo(13, 2), upTo(32, 2), fc.constantFrom("-", "/"))
  .map(([year, month, day, mark]) => [year, month, day].join(mark));
const time = fc.tuple(upTo(24, 2), upTo(60, 2), upTo(60, 2)).map((parts) => parts.join(":"));

const SPELLINGS = {
  int: joined(sign, digits(17)),
  int32: joined(sign, digits(10)),
  long: joined(sign, digits(20)),
  decimal: joined(sign, digits(9), fc.constantFrom("", ".", "."), digits(8)),
  date,
  datetime: joined(date, fc.constantFrom(" ", "T"), time),
};

/** Often with one character changed, to a neighbour of those that belong there. */
const spoiled = (spelling) =>
  fc.tuple(spelling, fc.nat(30), fc.constantFrom(...Array.from("+-./09:;T é"))).map(([text, at, other]) => {
    return at < text.length ? text.slice(0, at) + other + text.slice(at + 1) : text;
  });

async function valuesOf(type, cells) {
  const fields = { id: FIELDS.int, value: FIELDS[type].nullable(), next: FIELDS.text };
  const format = csv(model("m", fields), { header: "nothing", fields: { value: { onMalformedInput: "ignore" } } });
  const rows = await read(format, cells.map((cell) => `1,${cell},1.5\n`).join(""));
  return rows.map(({ value }) => value);
}

for (const [type, spelling] of Object.entries(SPELLINGS)) {
  test(`a column of ${type} is read as each of its cells is parsed alone`, async () => {
    const { parse } = spellingFor(type, {}, "sumida", "UTC");
    const cells = fc.sample(spoiled(spelling), { seed: 1, numRuns: 5000 });
    const expected = cells.map((cell) => parse(cell) ?? null);
    assert.ok(expected.includes(null) && expected.some((value) => value !== null));
    assert.deepEqual(await valuesOf(type, cells), expected);
  });
}

test("every month ends on its own day, in leap years and in others", async () => {
  const years = [1, 4, 100, 400, 1900, 1970, 2000, 2023, 2024, 2100, 9999];
  const months = years.flatMap((year) => Array.from({ length: 12 }, (_, at) => ({ year, month: at + 1, day: 1 })));
  const ends = months.map((parts) => PlainDate.from(parts).endOfMonth());
  const cells = ends.flatMap((end) => [String(end), `${String(end).slice(0, 8)}${end.day + 1}`]);
  assert.deepEqual(
    await valuesOf("date", cells),
    ends.flatMap((end) => [end, null]),
  );
});
