import { pad } from "../../model/calendar.js";
import type { Decimal } from "../../model/decimal.js";
import type { NumberPattern } from "./number-pattern.js";

/** The scale to which a value must be rounded before the pattern can show all of it. */
export function scaleShown(pattern: NumberPattern, value: Decimal): number {
  if (pattern.leastExponent === 0) return pattern.mostFraction + pattern.shift;
  return pattern.mostWhole + pattern.mostFraction - String(value.abs().units).length + value.scale;
}

/** The number between the prefix and the suffix. It never rounds. */
export function writeDigits(pattern: NumberPattern, value: Decimal): string {
  const units = value.sign === 0 ? "" : String(value.abs().units);
  let end = units.length;
  while (units[end - 1] === "0") end--;
  const point = end === 0 ? 0 : units.length - value.scale + pattern.shift;
  return (pattern.leastExponent === 0 ? writePlain : writeExponential)(pattern, units.slice(0, end), point);
}

/** `digits` has no zero at either end, and `point` counts those of them that come before the point. */
function writePlain(pattern: NumberPattern, digits: string, point: number): string {
  const whole = (point > 0 ? digits.slice(0, point).padEnd(point, "0") : "").padStart(pattern.leastWhole, "0");
  const fraction = (point < 0 ? "0".repeat(-point) + digits : digits.slice(point)).padEnd(pattern.leastFraction, "0");
  return joinAtPoint(pattern, whole === "" && fraction === "" ? "0" : group(whole, pattern.groupSize), fraction);
}

function writeExponential(pattern: NumberPattern, digits: string, point: number): string {
  const { leastWhole, mostWhole, leastFraction, leastExponent } = pattern;
  const isEngineering = mostWhole > 1 && mostWhole > leastWhole;
  const step = isEngineering ? Math.floor((point - 1) / mostWhole) * mostWhole : point - leastWhole;
  const exponent = digits === "" ? 0 : step;
  const wholeCount = digits === "" && isEngineering ? 1 : point - step;
  const padded = digits.padEnd(Math.max(wholeCount, leastWhole + leastFraction), "0");
  const mantissa = joinAtPoint(pattern, padded.slice(0, wholeCount), padded.slice(wholeCount));
  return `${mantissa}E${exponent < 0 ? "-" : ""}${pad(Math.abs(exponent), leastExponent)}`;
}

const joinAtPoint = ({ alwaysHasPoint }: NumberPattern, whole: string, fraction: string): string =>
  fraction !== "" || alwaysHasPoint ? `${whole}.${fraction}` : whole;

function group(digits: string, size: number): string {
  if (size === 0) return digits;
  let grouped = digits.slice(0, digits.length % size || size);
  for (let at = digits.length % size || size; at < digits.length; at += size)
    grouped += `,${digits.slice(at, at + size)}`;
  return grouped;
}
