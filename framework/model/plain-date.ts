import { inspect } from "node:util";
import { show } from "../support/wording.js";
import {
  checkAmount,
  daysInMonth,
  epochDayOf,
  FIRST_EPOCH_DAY,
  isDate,
  LAST_EPOCH_DAY,
  pad,
  partsOf,
} from "./calendar.js";

const UNITS = ["years", "months", "days"];

/** Files repeat few dates many times, so recent ones are shared. That spares both the arithmetic and the memory. */
const RECENT = 4096;
const byEpochDay = Array.from<PlainDate | undefined>({ length: RECENT });
const byParts = Array.from<PlainDate | undefined>({ length: RECENT });

/**
 * Sharing makes `===` seem to work on small data, so it must not stop working on real data. Hence a day keeps its one
 * object, up to more days than any business has; beyond that, memory matters more.
 */
const MOST_KEPT = 200_000;
const kept = new Map<number, PlainDate>();

/** A day of the years 1 to 9999, in no time zone. Two of them can be compared with `<`. */
export class PlainDate {
  // oxlint-disable-next-line no-unused-private-class-members -- it makes the type nominal
  declare private readonly brand: never;
  /** @internal Days since 1970-01-01. */
  readonly epochDay: number;
  readonly year: number;
  readonly month: number;
  readonly day: number;
  /** @internal On each date rather than on the class, because `<` looks it up afresh for every comparison. */
  declare readonly [Symbol.toPrimitive]: (this: PlainDate, hint: string) => number | string;

  private constructor(epochDay: number) {
    const { year, month, day } = partsOf(epochDay);
    this.epochDay = epochDay;
    this.year = year;
    this.month = month;
    this.day = day;
    this[Symbol.toPrimitive] = toPrimitive;
  }

  /** From `2024-04-01` or its parts. A day that does not exist is an error, never the next month. */
  static from(value: string | { year: number; month: number; day: number }): PlainDate {
    const [year, month, day] =
      typeof value === "string"
        ? (/^(\d{4})-(\d\d)-(\d\d)$/.exec(value)?.slice(1).map(Number) ?? [])
        : [value?.year, value?.month, value?.day];
    const date = [year, month, day].every(Number.isInteger) ? PlainDate.ofParts(year, month, day) : undefined;
    if (date) return date;
    throw new RangeError(`${show(value)} is not a date such as "2024-04-01"`);
  }

  /** @internal From integers; `undefined` where there is no such day. */
  static ofParts(year: number, month: number, day: number): PlainDate | undefined {
    const slot = (year * 372 + month * 31 + day) & (RECENT - 1);
    const known = byParts[slot];
    if (known !== undefined && known.day === day && known.month === month && known.year === year) return known;
    return isDate(year, month, day) ? (byParts[slot] = PlainDate.ofEpochDay(epochDayOf(year, month, day))) : undefined;
  }

  /** @internal */
  static ofEpochDay(epochDay: number): PlainDate {
    const known = byEpochDay[epochDay & (RECENT - 1)];
    if (known !== undefined && known.epochDay === epochDay) return known;
    if (epochDay < FIRST_EPOCH_DAY || epochDay > LAST_EPOCH_DAY) throw outOfRange();
    const date = kept.get(epochDay) ?? new PlainDate(epochDay | 0);
    if (kept.size < MOST_KEPT) kept.set(date.epochDay, date);
    byEpochDay[epochDay & (RECENT - 1)] = date;
    return date;
  }

  /** Monday is 1 and Sunday is 7. */
  get dayOfWeek(): number {
    return ((this.epochDay - FIRST_EPOCH_DAY) % 7) + 1;
  }

  get daysInMonth(): number {
    return daysInMonth(this.year, this.month);
  }

  /** Years and months first, stopping at the month's last day, and then days. Amounts may be negative. */
  add(amount: { years?: number; months?: number; days?: number }): PlainDate {
    checkAmount(amount, UNITS);
    return this.shifted(amount);
  }

  /** @internal As `add`, for an amount that has been checked. */
  shifted({ years = 0, months = 0, days = 0 }: { years?: number; months?: number; days?: number }): PlainDate {
    if (years === 0 && months === 0) return PlainDate.ofEpochDay(this.epochDay + days);
    const allMonths = (this.year + years) * 12 + this.month - 1 + months;
    const year = Math.floor(allMonths / 12);
    const month = allMonths - year * 12 + 1;
    if (!isDate(year, month, 1)) throw outOfRange();
    const day = Math.min(this.day, daysInMonth(year, month));
    return PlainDate.ofEpochDay(epochDayOf(year, month, day) + days);
  }

  startOfMonth(): PlainDate {
    return PlainDate.ofEpochDay(this.epochDay - this.day + 1);
  }

  endOfMonth(): PlainDate {
    return PlainDate.ofEpochDay(this.epochDay - this.day + this.daysInMonth);
  }

  /** Negative when `other` is earlier. */
  daysUntil(other: PlainDate): number {
    return checked(other).epochDay - this.epochDay;
  }

  /** Whole months: the most that `add` can add without passing `other`. Negative when `other` is earlier. */
  monthsUntil(other: PlainDate): number {
    const months = (checked(other).year - this.year) * 12 + other.month - this.month;
    const overshoot = Math.sign(Math.min(this.day, other.daysInMonth) - other.day);
    return overshoot === Math.sign(months) ? months - overshoot : months;
  }

  compare(other: PlainDate): -1 | 0 | 1 {
    return Math.sign(this.epochDay - checked(other).epochDay) as -1 | 0 | 1;
  }

  equals(other: PlainDate): boolean {
    return this.epochDay === checked(other).epochDay;
  }

  toString(): string {
    return `${pad(this.year, 4)}-${pad(this.month, 2)}-${pad(this.day, 2)}`;
  }

  toJSON(): string {
    return this.toString();
  }

  /** @internal */
  [inspect.custom](): string {
    return `PlainDate(${this.toString()})`;
  }
}

function toPrimitive(this: PlainDate, hint: string): number | string {
  return hint === "number" ? this.epochDay : this.toString();
}

const outOfRange = (): RangeError => new RangeError("The date would fall outside the years 1 to 9999");

function checked(other: PlainDate): PlainDate {
  if (other instanceof PlainDate) return other;
  throw new TypeError(`${show(other)} is not a PlainDate`);
}
