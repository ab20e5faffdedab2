import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { field, mistakes } from "./values.fixture.js";

const WITH_OFFSET = "yyyy-MM-dd HH:mm:ss XXX";

/** A zone and a time on its clocks; then, from Java 17, the time in UTC and how that is written in the zone. */
const CONVERSIONS = [
  ["Asia/Tokyo", "2024-04-01 09:30:00", "2024-04-01T00:30:00", "2024-04-01 09:30:00 +09:00"],
  ["JST", "2024-04-01 09:30:00", "2024-04-01T00:30:00", "2024-04-01 09:30:00 +09:00"],
  ["GMT+9", "2024-04-01 09:30:00", "2024-04-01T00:30:00", "2024-04-01 09:30:00 +09:00"],
  ["GMT-05:30", "2024-04-01 09:30:00", "2024-04-01T15:00:00", "2024-04-01 09:30:00 -05:30"],
  ["Asia/Tokyo", "1950-07-01 12:00:00", "1950-07-01T02:00:00", "1950-07-01 12:00:00 +10:00"],
  ["Asia/Tokyo", "1800-01-01 09:00:00", "1800-01-01T00:00:00", "1800-01-01 09:00:00 +09:00"],
  ["Asia/Kathmandu", "2024-01-01 00:00:00", "2023-12-31T18:15:00", "2024-01-01 00:00:00 +05:45"],
  ["America/New_York", "2024-03-10 01:59:59", "2024-03-10T06:59:59", "2024-03-10 01:59:59 -05:00"],
  ["America/New_York", "2024-03-10 02:30:00", "2024-03-10T07:30:00", "2024-03-10 03:30:00 -04:00"],
  ["America/New_York", "2024-03-10 03:00:00", "2024-03-10T07:00:00", "2024-03-10 03:00:00 -04:00"],
  ["America/New_York", "2024-11-03 00:59:59", "2024-11-03T04:59:59", "2024-11-03 00:59:59 -04:00"],
  ["America/New_York", "2024-11-03 01:30:00", "2024-11-03T06:30:00", "2024-11-03 01:30:00 -05:00"],
  ["America/New_York", "2090-07-01 12:00:00", "2090-07-01T16:00:00", "2090-07-01 12:00:00 -04:00"],
  ["Australia/Lord_Howe", "2024-10-06 02:15:00", "2024-10-05T15:45:00", "2024-10-06 02:45:00 +11:00"],
  ["Australia/Sydney", "1850-01-01 12:00:00", "1850-01-01T02:00:00", "1850-01-01 12:00:00 +10:00"],
  ["Europe/London", "2024-10-27 01:00:00", "2024-10-27T01:00:00", "2024-10-27 01:00:00 Z"],
  ["Pacific/Apia", "2011-12-30 12:00:00", "2011-12-30T22:00:00", "2011-12-31 12:00:00 +14:00"],
  ["BST", "2024-07-01 12:00:00", "2024-07-01T06:00:00", "2024-07-01 12:00:00 +06:00"],
];

test("zones convert as Java's do, also where clocks skip or repeat an hour", () => {
  for (const [timeZone, local, utc, written] of CONVERSIONS) {
    assert.equal(field("datetime", { timeZone }, "asakusa").read(local), utc, `${timeZone} ${local}`);
    assert.equal(field("datetime", { timeZone, datetimeFormat: WITH_OFFSET }, "asakusa").write(utc), written);
  }
});

test("a datetime is converted to the zone of the run, but only from a zone that is known", () => {
  const inTokyo = (options) => field("datetime", options, "sumida", "Asia/Tokyo");
  assert.equal(inTokyo({}).read("2024-04-01 00:30"), "2024-04-01T00:30:00");
  assert.equal(inTokyo({ timeZone: "UTC" }).read("2024-04-01 00:30"), "2024-04-01T09:30:00");
  assert.equal(inTokyo({ timeZone: "UTC" }).read("2024-04-01 00:30+09:00"), "2024-04-01T00:30:00");
  assert.equal(inTokyo({ timeZone: "-05:00" }).write("2024-04-01 09:30:00"), "2024-03-31 19:30:00");
  assert.equal(inTokyo({ datetimeFormat: WITH_OFFSET }).write("2024-04-01 09:30:00"), "2024-04-01 09:30:00 +09:00");
  assert.match(inTokyo({}).complaint("2024-04-01T00:30:00Z"), /it has an offset.*t\.timestamp\(\), or set timeZone/);
});

test("a date is the day that is written, in any zone", () => {
  for (const runZone of ["UTC", "Asia/Tokyo", "America/Los_Angeles"]) {
    const { read, write } = field("date", { timeZone: "Pacific/Apia" }, "sumida", runZone);
    assert.deepEqual(["2025/04/01", "2025-04-01T00:00:00+09:00"].map(read), ["2025-04-01", "2025-04-01"]);
    assert.equal(write("2025-04-01"), "2025-04-01");
  }
  const withOffset = (dialect) => field("date", { dateFormat: "yyyy-MM-ddXXX" }, dialect).read("2025-04-01+09:00");
  assert.deepEqual(["sumida", "asakusa"].map(withOffset), ["2025-04-01", "2025-03-31"]);
});

test("a timestamp is in UTC or in timeZone, never in the zone of the run", () => {
  const stamps = (options) => field("timestamp", options, "sumida", "America/New_York");
  assert.equal(stamps({}).read("2024-04-01 09:30"), "2024-04-01T09:30:00Z");
  const tokyo = stamps({ timeZone: "Asia/Tokyo" });
  assert.equal(tokyo.read("2024-04-01 09:30"), "2024-04-01T00:30:00Z");
  assert.equal(tokyo.read("2024-04-01 09:30 UTC"), "2024-04-01T09:30:00Z");
  assert.equal(tokyo.write("2024-04-01T00:30:00.25Z"), "2024-04-01T09:30:00.25+09:00");
});

test("an offset is never cut to fit", () => {
  const [timeZone, value] = ["Africa/Monrovia", "1960-01-01T00:00:00Z"];
  assert.equal(field("timestamp", { timeZone }).write(value), value);
  assert.throws(() => field("timestamp", { timeZone, timestampFormat: WITH_OFFSET }).write(value), /whole minutes/);
  assert.throws(() => field("timestamp", { timeZone: "+05:30", timestampFormat: "HH X" }).write(value), /Write XXX/);
});

test("a zone cannot take a value outside the years 1 to 9999", () => {
  const { complaint, write } = field("datetime", { timeZone: "+09:00" });
  assert.match(complaint("0001-01-01 00:00:00"), /outside the years 1 to 9999/);
  assert.throws(() => write("9999-12-31 23:59:59"), { code: "unwritable-value" });
});

test("a zone that is unknown, or could be several, is refused", () => {
  for (const timeZone of ["Tokyo", "", "local", "+25:00", "09:00"]) {
    assert.match(mistakes("datetime", { timeZone }, "asakusa"), /is not a time zone. Give a name such as/, timeZone);
  }
  for (const timeZone of ["CST", "IST"]) assert.match(mistakes("timestamp", { timeZone }), /more than one zone/);
  assert.equal(mistakes("timestamp", { timeZone: "JST" }), "");
});

test("the process's own zone is found by its name, or else by its offset", () => {
  const script = `console.log((await import(${JSON.stringify(import.meta.resolve("./zones.js"))})).localTimeZone())`;
  const zoneUnder = (TZ) =>
    execFileSync(process.execPath, ["--input-type=module", "-e", script], { env: { TZ }, encoding: "utf8" }).trim();
  assert.deepEqual(["Asia/Tokyo", "JST-9", "GMT+9"].map(zoneUnder), ["Asia/Tokyo", "+09:00", "-09:00"]);
});
