import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { PlainDate, PlainDateTime } from "../index.js";

const time = (value) => PlainDateTime.from(value);
const spell = (date) => date.toISOString().slice(0, 19);

test("parts, order and differences are JavaScript's over all years", () => {
  const dates = fc
    .integer({ min: Date.parse("0001-01-01") / 1000, max: Date.parse("9999-12-31T23:59:59Z") / 1000 })
    .map((seconds) => new Date(seconds * 1000));
  fc.assert(
    fc.property(dates, dates, (a, b) => {
      const [x, y] = [time(spell(a)), time(spell(b))];
      assert.deepEqual([x.year, x.month, x.day, x.hour, x.minute, x.second], spell(a).split(/\D/).map(Number));
      assert.equal(x.toPlainDate().toString(), spell(a).slice(0, 10));
      assert.equal(x.secondsUntil(y), (b - a) / 1000);
      assert.equal(x.add({ seconds: (b - a) / 1000 }).toJSON(), spell(b));
      assert.deepEqual([x.compare(y), x < y], [Math.sign(a - b), a < b]);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("the time may be cut short, or left out", () => {
  assert.equal(time("2024-04-01 09:30").toString(), "2024-04-01T09:30:00");
  assert.ok(time("2024-04-01").equals(time(PlainDate.from("2024-04-01"))));
});

test("a time that does not exist, a fraction and a zone are refused", () => {
  for (const rest of ["T24:00:00", "T09:60:00", "T23:59:60", "T09:30:00.5", "T09:30:00Z", "T9:30"]) {
    assert.throws(() => time(`2024-04-01${rest}`), /is not a date and time/);
  }
  assert.throws(() => time(new Date(0)), /is not a date and time/);
});

test("add takes the calendar first and then the clock", () => {
  assert.equal(time("2024-01-31T23:00").add({ months: 1, hours: 2, minutes: -1 }).toString(), "2024-03-01T00:59:00");
  assert.throws(() => time("9999-12-31T23:59:59").add({ seconds: 1 }), /outside the years/);
  assert.throws(() => time("2024-04-01").add({ hour: 1 }), /Cannot add "hour"/);
  assert.throws(() => time("2024-04-01").add(60), /Cannot add 60/);
});
