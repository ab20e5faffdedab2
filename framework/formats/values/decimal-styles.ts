import type { Decimal } from "../../model/decimal.js";
import type { ValueOptions } from "./spelling.js";

/** Up to this scale, and from zero, every style writes the plain spelling. */
export const MOST_PLAIN_SCALE = 6;

/** As Java's `BigDecimal` has them: `toPlainString`, `toString` and `toEngineeringString`. */
export const DECIMAL_STYLES: Record<NonNullable<ValueOptions["decimalOutputStyle"]>, (value: Decimal) => string> = {
  plain: (value) => value.toString(),
  scientific: (value) => withExponent(value, 1),
  engineering: (value) => withExponent(value, 3),
};

/** The exponent is a multiple of `step`. */
function withExponent(value: Decimal, step: number): string {
  const digits = String(value.abs().units);
  const magnitude = digits.length - 1 - value.scale;
  if (value.scale >= 0 && magnitude >= -MOST_PLAIN_SCALE) return value.toString();
  // A zero has no digit to move before the point, so its exponent is raised, and zeros follow the point.
  const exponent = (value.sign === 0 ? Math.ceil : Math.floor)(magnitude / step) * step;
  const wholeCount = Math.max(1, magnitude - exponent + 1);
  const padded = digits.padEnd(1 + Math.abs(magnitude - exponent), "0");
  const fraction = padded.length > wholeCount ? `.${padded.slice(wholeCount)}` : "";
  const power = exponent === 0 ? "" : `E${exponent > 0 ? "+" : ""}${exponent}`;
  return `${value.sign < 0 ? "-" : ""}${padded.slice(0, wholeCount)}${fraction}${power}`;
}
