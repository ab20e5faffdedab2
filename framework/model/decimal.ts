import { inspect } from "node:util";
import { quote, show, suggest } from "../support/wording.js";

export const ROUNDINGS = ["up", "down", "ceiling", "floor", "halfUp", "halfDown", "halfEven"] as const;

/** `up` and `down` are away from and toward zero; the `half` modes say where an exact half goes. */
export type Rounding = (typeof ROUNDINGS)[number];
/** What a `Decimal` can be made from, and what its arithmetic takes. */
export type DecimalLike = Decimal | bigint | number | string;

/** The most digits that text may stand for, counting the zeros of its exponent; and the largest scale to round to. */
export const DECIMAL_LIMIT = 10_000;

/** Every power of ten that a double holds exactly. */
export const POWERS_OF_TEN: readonly number[] = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

const SPELLING = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/;
const MAX_SAFE = BigInt(Number.MAX_SAFE_INTEGER);

/** Exact, of any size, and keeps its scale (1.50 stays 1.50). `valueOf` throws, so `+` and `<` cannot round silently. */
export class Decimal {
  // oxlint-disable-next-line no-unused-private-class-members -- it makes the type nominal
  declare private readonly brand: never;
  /** @internal The digits without the point: a number if that is a safe integer, so that each value has one form. */
  readonly units: number | bigint;
  /** The number of digits after the point. */
  readonly scale: number;

  private constructor(units: number | bigint, scale: number) {
    this.units = units;
    this.scale = scale;
  }

  /**
   * @internal While one with a bigint lives, V8 does not lay `units` out as a small integer. It would otherwise compile
   * a stage again at its first large total, and from then on box every value.
   */
  static readonly LAYOUT_KEEPER = new Decimal(MAX_SAFE + 1n, 0);

  /** A number is taken as it prints, so `0.1` is exactly one tenth. */
  static from(value: DecimalLike): Decimal {
    if (value instanceof Decimal) return value;
    if (Number.isSafeInteger(value)) return Decimal.ofSafeUnits(value as number, 0);
    if (typeof value === "bigint") return Decimal.ofUnits(value, 0);
    const parsed = typeof value === "string" || typeof value === "number" ? Decimal.parse(String(value)) : undefined;
    if (parsed) return parsed;
    throw new RangeError(`${show(value)} is not a decimal of at most ${DECIMAL_LIMIT} digits, such as "-12.50"`);
  }

  /** @internal */
  static ofSafeUnits(units: number, scale: number): Decimal {
    return new Decimal(units + 0, scale); // Adding zero turns minus zero into zero.
  }

  /** @internal */
  static ofUnits(units: bigint, scale: number): Decimal {
    return new Decimal(-MAX_SAFE <= units && units <= MAX_SAFE ? Number(units) : units, scale);
  }

  /** @internal */
  static parse(text: string): Decimal | undefined {
    return Decimal.parseShort(text) ?? Decimal.parseAny(text);
  }

  /** The usual amount, such as `-12.50`, with no bigint on the way. Fifteen digits are always a safe integer. */
  private static parseShort(text: string): Decimal | undefined {
    const first = text.startsWith("-") ? 1 : 0;
    if (text.length === first || text.length > 15) return undefined;
    let units = 0;
    let scale = 0;
    for (let at = first; at < text.length; at++) {
      const digit = text.charCodeAt(at) - 0x30;
      if (digit >= 0 && digit <= 9) units = units * 10 + digit;
      else if (text[at] === "." && scale === 0 && at < text.length - 1) scale = text.length - 1 - at;
      else return undefined;
    }
    return Decimal.ofSafeUnits(first === 0 ? units : -units, scale);
  }

  private static parseAny(text: string): Decimal | undefined {
    const match = SPELLING.exec(text);
    if (!match) return undefined;
    const [, sign, whole, fraction = "", exponent = "0"] = match;
    const scale = fraction.length - Number(exponent);
    // As `toString` would spell it, so that whatever is read can be written and read again.
    const digits = Math.max(whole.length + fraction.length + Math.max(0, -scale), scale + 1);
    return digits > DECIMAL_LIMIT ? undefined : Decimal.ofUnits(BigInt(sign + whole + fraction), scale);
  }

  get sign(): -1 | 0 | 1 {
    return signOf(this.units);
  }

  /** The result has the larger of the two scales. */
  plus(other: DecimalLike): Decimal {
    const that = Decimal.from(other);
    const scale = Math.max(this.scale, that.scale);
    const units = this.safeUnitsAt(scale) + that.safeUnitsAt(scale);
    if (Number.isSafeInteger(units)) return new Decimal(units, scale);
    return Decimal.ofUnits(this.unitsAt(scale) + that.unitsAt(scale), scale);
  }

  minus(other: DecimalLike): Decimal {
    return this.plus(Decimal.from(other).negated());
  }

  /** The result's scale is the sum of the two scales. */
  times(other: DecimalLike): Decimal {
    if (typeof other === "number" && typeof this.units === "number" && (other | 0) === other) {
      const units = this.units * other;
      if (Math.abs(units) <= Number.MAX_SAFE_INTEGER) return new Decimal(units + 0, this.scale);
    }
    const that = Decimal.from(other);
    const scale = this.scale + that.scale;
    if (typeof this.units === "number" && typeof that.units === "number") {
      const units = this.units * that.units;
      if (Number.isSafeInteger(units)) return Decimal.ofSafeUnits(units, scale);
    }
    return Decimal.ofUnits(BigInt(this.units) * BigInt(that.units), scale);
  }

  dividedBy(other: DecimalLike, scale: number, rounding: Rounding): Decimal {
    const that = Decimal.from(other);
    checkRounding(scale, rounding);
    if (that.units === 0) throw new RangeError(`${this.toString()} cannot be divided by zero`);
    const shift = scale + that.scale - this.scale;
    const dividendScale = this.scale + Math.max(0, shift);
    const divisorScale = that.scale + Math.max(0, -shift);
    const sign = this.sign * that.sign;

    const dividend = this.safeUnitsAt(dividendScale);
    const divisor = that.safeUnitsAt(divisorScale);
    if (!Number.isNaN(dividend + divisor)) {
      const rest = dividend % divisor;
      const quotient = (dividend - rest) / divisor;
      const half = 2 * Math.abs(rest) - Math.abs(divisor);
      const isAway = rest !== 0 && roundsAway(rounding, sign, signOf(half), quotient % 2 !== 0);
      return Decimal.ofSafeUnits(isAway ? quotient + sign : quotient, scale);
    }
    return Decimal.ofUnits(divide(this.unitsAt(dividendScale), that.unitsAt(divisorScale), rounding), scale);
  }

  /** Also pads: 1.5 rounded to scale 2 is 1.50. A negative scale rounds to tens, hundreds and so on. */
  round(scale: number, rounding: Rounding): Decimal {
    return this.dividedBy(1, scale, rounding);
  }

  negated(): Decimal {
    return new Decimal(this.units === 0 ? 0 : -this.units, this.scale);
  }

  abs(): Decimal {
    return this.units < 0 ? this.negated() : this;
  }

  compare(other: DecimalLike): -1 | 0 | 1 {
    const that = Decimal.from(other);
    const scale = Math.max(this.scale, that.scale);
    const difference = this.safeUnitsAt(scale) - that.safeUnitsAt(scale);
    return signOf(Number.isNaN(difference) ? this.unitsAt(scale) - that.unitsAt(scale) : difference);
  }

  /** By value: 1.5 equals 1.50. */
  equals(other: DecimalLike): boolean {
    return this.compare(other) === 0;
  }

  /** The nearest double. */
  toNumber(): number {
    const { units, scale } = this;
    // Both operands are exact, so the one division rounds correctly.
    if (typeof units === "number" && scale >= 0 && scale < POWERS_OF_TEN.length) return units / POWERS_OF_TEN[scale];
    return Number(`${units}e${-scale}`);
  }

  /** The plain spelling, never with an exponent. */
  toString(): string {
    const { units, scale } = this;
    if (scale <= 0) return units === 0 ? "0" : `${units}${"0".repeat(-scale)}`;
    const digits = String(units < 0 ? -units : units).padStart(scale + 1, "0");
    return `${units < 0 ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
  }

  toJSON(): string {
    return this.toString();
  }

  valueOf(): never {
    throw new TypeError("A Decimal is no JavaScript number: use plus, minus, times, compare or toNumber");
  }

  /** @internal */
  [inspect.custom](): string {
    return `Decimal(${this.toString()})`;
  }

  /** The units at a scale no smaller than this one's, or NaN where they are no safe integer. */
  private safeUnitsAt(scale: number): number {
    if (typeof this.units !== "number") return Number.NaN;
    if (scale === this.scale) return this.units;
    const units = this.units * POWERS_OF_TEN[scale - this.scale];
    return Number.isSafeInteger(units) ? units : Number.NaN;
  }

  private unitsAt(scale: number): bigint {
    return BigInt(this.units) * 10n ** BigInt(scale - this.scale);
  }
}

// So that V8 lets `units` hold any kind of value from the start. Learning it later throws compiled code away.
Decimal.ofUnits(MAX_SAFE + 1n, 0);

const signOf = (value: number | bigint): -1 | 0 | 1 => (value < 0 ? -1 : value > 0 ? 1 : 0);

function divide(dividend: bigint, divisor: bigint, rounding: Rounding): bigint {
  const quotient = dividend / divisor;
  const rest = dividend % divisor;
  const sign = signOf(dividend) * signOf(divisor);
  const half = 2n * rest * BigInt(signOf(rest)) - divisor * BigInt(signOf(divisor));
  const isAway = rest !== 0n && roundsAway(rounding, sign, signOf(half), quotient % 2n !== 0n);
  return isAway ? quotient + BigInt(sign) : quotient;
}

/** Whether an inexact quotient moves away from zero. `half` compares what was cut off with one half. */
function roundsAway(rounding: Rounding, sign: number, half: number, isOdd: boolean): boolean {
  switch (rounding) {
    case "up":
      return true;
    case "down":
      return false;
    case "ceiling":
      return sign > 0;
    case "floor":
      return sign < 0;
    case "halfUp":
      return half >= 0;
    case "halfDown":
      return half > 0;
    case "halfEven":
      return half > 0 || (half === 0 && isOdd);
  }
}

export const isScale = (scale: unknown): boolean =>
  Number.isInteger(scale) && Math.abs(scale as number) <= DECIMAL_LIMIT;

function checkRounding(scale: number, rounding: Rounding): void {
  if (!isScale(scale)) throw new RangeError(`The scale ${show(scale)} is not an integer within ±${DECIMAL_LIMIT}`);
  if (!ROUNDINGS.includes(rounding)) {
    throw new RangeError(`There is no rounding ${quote(String(rounding))}. ${suggest(String(rounding), ROUNDINGS)}`);
  }
}
