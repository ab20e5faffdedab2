import { Decimal } from "../../model/decimal.js";

const NUMBER = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;
const SPECIAL = /^([+-]?)(?:(nan)|infinity)$/i;

/** A number too large for the type is refused, not read as infinity. */
export function parseDouble(text: string): number | undefined {
  const special = SPECIAL.exec(text);
  if (special) return special[2] ? Number.NaN : Number(`${special[1]}Infinity`);
  return NUMBER.test(text) && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

/** Rounded once: where the nearest double lies exactly between two floats, the text itself breaks the tie. */
export function parseSingle(text: string): number | undefined {
  const double = parseDouble(text);
  if (double === undefined || !Number.isFinite(double)) return double;
  const below = Math.fround(double * (1 - Number.EPSILON));
  const above = Math.fround(double * (1 + Number.EPSILON));
  const isTie = below !== above && Math.abs(double) === (Math.abs(below) + Math.min(Math.abs(above), 2 ** 128)) / 2;
  const side = isTie
    ? Decimal.parse(text)
        ?.abs()
        .compare(exactly(Math.abs(double)))
    : 0;
  if (side === undefined) return undefined;
  const single = side === 0 ? Math.fround(double) : side < 0 ? below : above;
  return Number.isFinite(single) ? single : undefined;
}

/** A finite double's own value, digit for digit. */
export function exactly(value: number): Decimal {
  let halvings = 0;
  let scaled = value;
  for (; !Number.isInteger(scaled); halvings++) scaled *= 2;
  return Decimal.ofUnits(BigInt(scaled) * 5n ** BigInt(halvings), halvings);
}

export function spellDouble(value: number): string {
  if (!Number.isFinite(value)) return String(value);
  const shortest = value.toExponential();
  return javaStyle(value, shortest.includes(".") ? shortest : value.toExponential(1));
}

export function spellSingle(value: number): string {
  if (!Number.isFinite(value)) return String(value);
  let digits = 1;
  while (parseSingle(value.toExponential(digits)) !== value) digits++;
  return javaStyle(value, value.toExponential(digits));
}

/** As Java, and so Asakusa, prints it: `100.0` and `0.001`, but `1.0E7` and `9.9E-4`. */
function javaStyle(value: number, exponential: string): string {
  if (value === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  const [mantissa, exponent] = exponential.split("e");
  if (Number(exponent) < -3 || Number(exponent) >= 7) return `${mantissa}E${Number(exponent)}`;
  const plain = String(Number(exponential));
  return plain.includes(".") ? plain : `${plain}.0`;
}
