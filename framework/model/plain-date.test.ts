import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { PlainDate, PlainDateTime } from "../index.js";

const date = (text) => PlainDate.from(text);
const DAY = 86_400_000;

test("a day stays one object, however many others come between", () => {
  const days = ["2024-04-02", "9999-12-31"].map(date);
  for (let back = 1; back < 50_000; back++) date(days[0].add({ days: -back }).toString());
  for (const day of days) assert.equal(date(day.toString()), day);
});

test("the calendar is JavaScript's in every month of the years 1 to 9999", () => {
  const epoch = date("1970-01-01");
  const isSame = (ours, theirs) =>
    ours.year === theirs.getUTCFullYear() &&
    ours.month === theirs.getUTCMonth() + 1 &&
    ours.day === theirs.getUTCDate() &&
    ours.dayOfWeek === (theirs.getUTCDay() || 7) &&
    epoch.daysUntil(ours) === theirs.getTime() / DAY;
  const wrong = [];
  for (const cursor = new Date("0001-01-01"); cursor.getUTCFullYear() < 10_000; ) {
    const first = PlainDate.from({ year: cursor.getUTCFullYear(), month: cursor.getUTCMonth() + 1, day: 1 });
    if (!isSame(first, cursor)) wrong.push(first);
    cursor.setUTCMonth(cursor.getUTCMonth() + 1);
    const last = first.endOfMonth();
    if (!isSame(last, new Date(cursor - DAY)) || !last.startOfMonth().equals(first)) wrong.push(last);
  }
  assert.deepEqual(wrong, []);
});

test("a day that does not exist is refused", () => {
  const parts = [{ year: 2024, month: 1, day: 1.5 }, { year: 10_000, month: 1, day: 1 }, {}];
  for (const value of [
    "2023-02-29",
    "1900-02-29",
    "2024-04-31",
    "2024-13-01",
    "0000-12-31",
    "2024-4-1",
    null,
    ...parts,
  ]) {
    assert.throws(() => date(value), /is not a date such as "2024-04-01"/);
  }
});

test("add takes years and months first, and stops at the month's end", () => {
  const cases = [
    ["2024-01-31", { months: 1 }, "2024-02-29"],
    ["2024-02-29", { years: 1 }, "2025-02-28"],
    ["2024-01-31", { months: 1, days: 1 }, "2024-03-01"],
    ["2024-03-31", { months: -13 }, "2023-02-28"],
    ["0001-01-01", { days: 3_652_058 }, "9999-12-31"],
  ];
  for (const [from, amount, to] of cases) assert.equal(date(from).add(amount).toString(), to);
});

test("add refuses a fraction, an unknown unit, an amount without a unit, and a result out of range", () => {
  const day = date("2024-04-01");
  assert.throws(() => day.add({ days: 0.5 }), /must be an integer/);
  assert.throws(() => day.add({ day: 1 }), /Cannot add "day": the units are years, months, days/);
  for (const amount of [1, null, undefined, [], "P1D"]) assert.throws(() => day.add(amount), /such as \{ days: 1 \}/);
  for (const amount of [{ years: 8000 }, { days: -800_000 }, { days: 2 ** 32 }]) {
    assert.throws(() => day.add(amount), /outside the years 1 to 9999/);
  }
});

test("monthsUntil is the most that add can add without passing the other date", () => {
  const dates = fc.nat(800).map((days) => date("2023-01-01").add({ days }));
  fc.assert(
    fc.property(dates, dates, (from, to) => {
      const months = from.monthsUntil(to);
      const direction = to.compare(from) || 1;
      assert.notEqual(from.add({ months }).compare(to), direction);
      assert.equal(from.add({ months: months + direction }).compare(to), direction);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test("dates compare with each other only, and print as ISO text", () => {
  assert.ok(date("0999-12-31") < date("2024-04-01"));
  assert.equal(JSON.stringify(date("0999-01-02")), '"0999-01-02"');
  assert.throws(() => date("2024-04-01").equals("2024-04-01"), /"2024-04-01" is not a PlainDate/);
  assert.throws(() => date("2024-04-01").compare(PlainDateTime.from("2024-04-01")), TypeError);
});
