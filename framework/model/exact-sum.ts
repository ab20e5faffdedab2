/** Values from here up are summed apart and scaled down, so that no partial sum can overflow. */
const LARGE = 2 ** 900;
const LARGE_SHIFT = 200;
/** Every double is a whole multiple of two to the minus this. */
const FINEST = 1074;

/**
 * A sum of doubles with no rounding until the end, so its result does not depend on the order or grouping of the terms.
 * It is held as a list of doubles whose bits do not overlap (Shewchuk's expansions).
 */
export class ExactSum {
  private small: number[] = [];
  private large: number[] | undefined;
  /** The sum of the infinities and NaNs. */
  private special = 0;

  static parse(text: string): ExactSum {
    const [[special], small, large] = text.split(";").map((part) => (part === "" ? [] : part.split(",").map(Number)));
    return Object.assign(new ExactSum(), { special, small, large: large.length > 0 ? large : undefined });
  }

  add(value: number): this {
    if (Math.abs(value) < LARGE) grow(this.small, value);
    else if (Number.isFinite(value)) grow((this.large ??= []), value * 2 ** -LARGE_SHIFT);
    else this.special += value;
    return this;
  }

  merge(other: ExactSum): this {
    for (const part of other.small) grow(this.small, part);
    for (const part of other.large ?? []) grow((this.large ??= []), part);
    this.special += other.special;
    return this;
  }

  /** The nearest double, or `undefined` if finite terms add up to more than any. */
  total(): number | undefined {
    const { small, large = [], special } = this;
    if (special !== 0) return special;
    if (large.length === 0 && small.length <= 2) return (small[0] ?? 0) + (small[1] ?? 0);
    const total = nearestDouble(exactTotal(small) + (exactTotal(large) << BigInt(LARGE_SHIFT)));
    return Number.isFinite(total) ? total : undefined;
  }

  toString(): string {
    return [this.special, this.small, this.large].join(";");
  }
}

function grow(parts: number[], value: number): void {
  let carried = value;
  let kept = 0;
  for (const part of parts) {
    const total = carried + part;
    const lost = Math.abs(carried) < Math.abs(part) ? carried - (total - part) : part - (total - carried);
    if (lost !== 0) parts[kept++] = lost;
    carried = total;
  }
  parts[kept++] = carried;
  if (parts.length > kept) parts.length = kept;
}

const bits = new DataView(new ArrayBuffer(8));

/** In units of the finest double. */
function exactTotal(parts: readonly number[]): bigint {
  return parts.reduce((total, part) => {
    bits.setFloat64(0, Math.abs(part));
    const exponent = bits.getBigUint64(0) >> 52n;
    const fraction = BigInt.asUintN(52, bits.getBigUint64(0));
    const size = exponent === 0n ? fraction : (fraction | (1n << 52n)) << (exponent - 1n);
    return part < 0 ? total - size : total + size;
  }, 0n);
}

function nearestDouble(units: bigint): number {
  if (units < 0n) return -nearestDouble(-units);
  // Keep some 64 bits and one that tells whether any were dropped; `Number` then rounds them correctly.
  const dropped = Math.max(0, units.toString(16).length * 4 - 68);
  const head = units >> BigInt(dropped);
  const isExact = head << BigInt(dropped) === units;
  return Number(isExact ? head : head | 1n) * 2 ** (dropped - FINEST);
}
