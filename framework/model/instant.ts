import { inspect } from "node:util";
import { show } from "../support/wording.js";
import { FIRST_EPOCH_DAY, LAST_EPOCH_DAY, pad, SECONDS_PER_DAY } from "./calendar.js";
import { PlainDateTime } from "./plain-date-time.js";

const SPELLING = /^(\d{4})-(\d\d)-(\d\d)[T ](\d\d):(\d\d)(?::(\d\d)(?:\.(\d{1,9}))?)? ?(Z|[+-][\d:]+)$/i;
const OFFSET = /^([+-])([01]\d|2[0-3])(?::?([0-5]\d))?$/;
const BILLION = 1_000_000_000n;

/** A point in time, to the nanosecond, within the years 1 to 9999. Two of them can be compared with `<`. */
export class Instant {
  // oxlint-disable-next-line no-unused-private-class-members -- it makes the type nominal
  declare private readonly brand: never;
  /** @internal */
  readonly epochSecond: number;
  /** @internal */
  readonly nanosecond: number;

  private constructor(epochSecond: number, nanosecond: number) {
    this.epochSecond = epochSecond;
    this.nanosecond = nanosecond;
  }

  /** From ISO text with its offset: `2024-04-01T09:30:00.5+09:00` or `2024-04-01T00:30:00Z`. */
  static from(value: string): Instant {
    const match = typeof value === "string" ? SPELLING.exec(value) : null;
    if (match) {
      const [year, month, day, hour, minute, second] = match.slice(1, 7).map((part) => Number(part ?? 0));
      const wallClock = PlainDateTime.ofParts(year, month, day, hour, minute, second);
      const instant = wallClock && Instant.ofWallClock(wallClock, match[7] ?? "", match[8]);
      if (instant) return instant;
    }
    throw new RangeError(`${show(value)} is not a time with an offset, such as "2024-04-01T09:30:00+09:00"`);
  }

  static fromEpochNanoseconds(nanoseconds: bigint): Instant {
    const nanosecond = ((nanoseconds % BILLION) + BILLION) % BILLION;
    const instant = Instant.ofEpochSecond(Number((nanoseconds - nanosecond) / BILLION), Number(nanosecond));
    if (instant) return instant;
    throw new RangeError("The instant would fall outside the years 1 to 9999");
  }

  /** @internal `fraction` is up to nine digits after the point, and `offset` is `Z` or such as `+09:00`. */
  static ofWallClock(wallClock: PlainDateTime, fraction: string, offset: string): Instant | undefined {
    const match = OFFSET.exec(offset.toUpperCase() === "Z" ? "+00" : offset);
    if (!match) return undefined;
    const [, sign, hours, minutes = "0"] = match;
    const ahead = (sign === "-" ? -60 : 60) * (Number(hours) * 60 + Number(minutes));
    return Instant.ofEpochSecond(wallClock.epochSecond - ahead, Number(fraction.padEnd(9, "0")));
  }

  /** @internal */
  static ofEpochSecond(epochSecond: number, nanosecond: number): Instant | undefined {
    const epochDay = Math.floor(epochSecond / SECONDS_PER_DAY);
    return epochDay >= FIRST_EPOCH_DAY && epochDay <= LAST_EPOCH_DAY ? new Instant(epochSecond, nanosecond) : undefined;
  }

  get epochNanoseconds(): bigint {
    return BigInt(this.epochSecond) * BILLION + BigInt(this.nanosecond);
  }

  /** Rounded down, for `new Date(...)`. */
  get epochMilliseconds(): number {
    return this.epochSecond * 1000 + Math.floor(this.nanosecond / 1_000_000);
  }

  compare(other: Instant): -1 | 0 | 1 {
    if (!(other instanceof Instant)) throw new TypeError(`${show(other)} is not an Instant`);
    return Math.sign(this.epochSecond - other.epochSecond || this.nanosecond - other.nanosecond) as -1 | 0 | 1;
  }

  equals(other: Instant): boolean {
    return this.compare(other) === 0;
  }

  /** In UTC, with as many digits after the point as it needs. */
  toString(): string {
    const fraction = `.${pad(this.nanosecond, 9)}`.replace(/\.?0*$/, "");
    return `${PlainDateTime.ofEpochSecond(this.epochSecond).toString()}${fraction}Z`;
  }

  toJSON(): string {
    return this.toString();
  }

  /** @internal */
  [Symbol.toPrimitive](hint: string): bigint | string {
    return hint === "number" ? this.epochNanoseconds : this.toString();
  }

  /** @internal */
  [inspect.custom](): string {
    return `Instant(${this.toString()})`;
  }
}
