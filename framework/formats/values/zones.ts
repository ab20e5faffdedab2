// Time zones, by name or by offset, as Java's calendar has them. Times are seconds since 1970, in UTC or on a wall clock.
import { epochDayOf, SECONDS_PER_DAY } from "../../model/calendar.js";
import { parseOffset } from "../patterns/date-reader.js";
import { spellOffset } from "../patterns/date-writer.js";

/** Gives the seconds by which the zone's clocks are ahead of UTC at a moment. */
export type Zone = (epochSecond: number) => number;

/** The name of the process's own zone, or its offset where it has no name. */
export function localTimeZone(): string {
  const name: string | undefined = new Intl.DateTimeFormat("en-US").resolvedOptions().timeZone;
  const offset = -60 * new Date().getTimezoneOffset();
  // From TZ=GMT+9, which is west of Greenwich, Intl makes a name that would be read as east of it.
  return name && isTimeZone(name) && zoneOf(name)(Date.now() / 1000) === offset ? name : spellOffset(offset);
}

export function isTimeZone(name: string): boolean {
  if (parseOffset(name) !== undefined) return true;
  try {
    return Boolean(formatIn(name));
  } catch {
    return false;
  }
}

const named = new Map<string, Zone>();

/** For a name that `isTimeZone` takes, or `local`. Nothing is loaded until the zone is first asked. */
export function zoneOf(name: string): Zone {
  const fixed = parseOffset(name);
  if (fixed !== undefined) return () => fixed;
  if (name === "local") {
    let local: Zone | undefined;
    return (epochSecond) => (local ??= zoneOf(localTimeZone()))(epochSecond);
  }
  const zone = named.get(name) ?? withModernStart(cached(askingIntl(name)));
  named.set(name, zone);
  return zone;
}

/** A time that the clocks skipped has the offset from before, and one that they showed twice is the later moment. */
export function epochSecondIn(zone: Zone, wallSecond: number): number {
  const after = zone(wallSecond + SECONDS_PER_DAY);
  return wallSecond - (zone(wallSecond - after) === after ? after : zone(wallSecond - SECONDS_PER_DAY));
}

const formatIn = (timeZone: string): Intl.DateTimeFormat =>
  new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset", year: "numeric" });

function askingIntl(name: string): Zone {
  let format: Intl.DateTimeFormat | undefined;
  return (epochSecond) => {
    const text = (format ??= formatIn(name)).format(epochSecond * 1000);
    const [, sign, hours = 0, minutes = 0, seconds = 0] = /GMT(\D)(\d+):(\d+)(?::(\d+))?/.exec(text) ?? [];
    const size = +hours * 3600 + +minutes * 60 + +seconds;
    return sign === "+" ? size : 0 - size;
  };
}

const MOST_DAYS_CACHED = 50_000;

/** Intl takes microseconds to answer, so it is asked about whole days. No zone changes twice in one. */
function cached(zone: Zone): Zone {
  const days = new Map<number, { before: number; change: number; after: number }>();
  return (epochSecond) => {
    const epochDay = Math.floor(epochSecond / SECONDS_PER_DAY);
    let day = days.get(epochDay);
    if (!day) {
      let [start, change] = [epochDay * SECONDS_PER_DAY, (epochDay + 1) * SECONDS_PER_DAY];
      const [before, after] = [zone(start), zone(change)];
      while (before !== after && change - start > 1) {
        const middle = Math.floor((start + change) / 2);
        if (zone(middle) === before) start = middle;
        else change = middle;
      }
      if (days.size === MOST_DAYS_CACHED) days.clear();
      day = { before, change, after };
      days.set(epochDay, day);
    }
    return epochSecond < day.change ? day.before : day.after;
  };
}

const secondOf = (year: number, month: number): number => epochDayOf(year, month, 1) * SECONDS_PER_DAY;
const MODERN_START = secondOf(1900, 1);
const [WINTER, SUMMER] = [secondOf(2100, 1), secondOf(2100, 7)];

/** Before 1900 a zone has its standard time of today, not the solar time of its city: Tokyo is +09:00, not +09:18:59. */
function withModernStart(zone: Zone): Zone {
  return (epochSecond) => (epochSecond < MODERN_START ? Math.min(zone(WINTER), zone(SUMMER)) : zone(epochSecond));
}
