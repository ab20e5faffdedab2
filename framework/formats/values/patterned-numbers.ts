// Numbers under `numberFormat` or `impliedDecimals`.
import { Decimal, type Rounding } from "../../model/decimal.js";
import { SumidaError } from "../../support/errors.js";
import { plural, quote } from "../../support/wording.js";
import { asciiDigits, narrow } from "../patterns/folding.js";
import { type NumberPattern, parseNumberPattern } from "../patterns/number-pattern.js";
import { numberReader } from "../patterns/number-reader.js";
import { scaleShown, writeDigits } from "../patterns/number-writer.js";
import { diagnoseImplied, diagnosePatternedNumber } from "./diagnoses.js";
import { fixedPointWriter, impliedReader } from "./fast-patterns.js";
import { fastReaders } from "./fast-readers.js";
import { exactly, parseDouble, parseSingle } from "./floating.js";
import { integerAs, isFloating, markSwapper, type NumberType, type NumberValue } from "./numbers.js";
import type { Spelling, ValueDialect, ValueOptions } from "./spelling.js";

export function patternedNumberSpelling(
  type: NumberType,
  numberFormat: string,
  options: ValueOptions,
  dialect: ValueDialect,
): Spelling<NumberValue> {
  const pattern = parseNumberPattern(numberFormat);
  const isNative = dialect === "sumida";
  const swapMarks = markSwapper(options);
  const readLiteral = numberReader(pattern, { isForgiving: isNative, swapMarks });
  const convert = converter(type, pattern.shift, isNative);
  const dress = (isNegative: boolean, number: string): string => {
    const { prefix, suffix } = isNegative ? pattern.negative : pattern.positive;
    return prefix + swapMarks(number) + suffix;
  };

  function spellExact(number: NumberValue): string {
    const value = Decimal.from(number);
    const scale = scaleShown(pattern, value);
    return dress(value.sign < 0, writeDigits(pattern, value.scale > scale ? value.round(scale, "halfEven") : value));
  }

  // Java multiplies a percentage in binary, so that 0.07 is 7.000000000000001%.
  const [factor, layout] = isNative ? [1, pattern] : [10 ** pattern.shift, { ...pattern, shift: 0 }];
  function spellFloating(value: NumberValue): string {
    const size = Math.abs(value as number) * factor;
    if (Number.isNaN(size)) return "NaN";
    const isNegative = (value as number) < 0 || Object.is(value, -0);
    return dress(isNegative, size === Infinity ? "∞" : writeDigits(layout, roundDouble(size, layout, isNative)));
  }

  const spell = isFloating(type) ? spellFloating : spellExact;
  const isFast = isBare(pattern) && options.decimalSeparator !== ",";
  return {
    parse(text) {
      const literal = readLiteral(text);
      return literal === undefined ? undefined : convert(literal);
    },
    spell,
    diagnose: (text) =>
      diagnosePatternedNumber(text, type, { ...options, numberFormat }, readLiteral(text), [
        dress(false, writeDigits(pattern, Decimal.from(1200))),
        dress(true, writeDigits(pattern, Decimal.from(1200))),
      ]),
    read: isFast ? fastReaders[type] : undefined,
    write:
      isFast && isFixedPoint(pattern) && !isFloating(type)
        ? fixedPointWriter(pattern.leastWhole + pattern.leastFraction, pattern.leastFraction, pattern.leastFraction > 0)
        : undefined,
  };
}

/** For decimals. A point in the text is malformed, for there is no telling whether the places are implied as well. */
export function impliedSpelling(places: number, options: ValueOptions, dialect: ValueDialect): Spelling<Decimal> {
  const { numberFormat } = options;
  const pattern = parseNumberPattern(numberFormat ?? "0");
  const fold = dialect === "sumida" ? narrow : asciiDigits;
  const swapMarks = markSwapper(options);
  const whole = patternedNumberSpelling("decimal", numberFormat ?? "0", options, dialect);
  const readByPattern = numberReader(pattern, { isForgiving: dialect === "sumida", swapMarks });
  const readLiteral = numberFormat ? readByPattern : (text: string) => `${fold(text)}e0`;
  return {
    parse(text) {
      const digits = /^([+-]?\d+)e0$/.exec(readLiteral(text) ?? "")?.[1];
      return digits === undefined ? undefined : Decimal.parse(`${digits}e${-places}`);
    },
    spell(value) {
      const shown = value.round(places, "down");
      if (!shown.equals(value)) throw wouldRound(value, places);
      return whole.spell(Decimal.from(shown.units));
    },
    diagnose: (text) => diagnoseImplied(text, places) ?? whole.diagnose(text),
    read: isBare(pattern) ? impliedReader(places) : undefined,
    write: isBare(pattern) && isFixedPoint(pattern) ? fixedPointWriter(pattern.leastWhole, places, false) : undefined,
  };
}

const isBare = ({ positive, negative, shift }: NumberPattern): boolean =>
  positive.prefix + positive.suffix + negative.suffix === "" && negative.prefix === "-" && shift === 0;

const isFixedPoint = (pattern: NumberPattern): boolean =>
  pattern.groupSize + pattern.leastExponent === 0 &&
  pattern.leastWhole > 0 &&
  pattern.leastFraction === pattern.mostFraction &&
  !pattern.alwaysHasPoint;

/** From what `numberReader` gives. */
function converter(type: NumberType, shift: number, isNative: boolean): (literal: string) => NumberValue | undefined {
  if (isFloating(type)) {
    const parseFloating = type === "float" ? parseSingle : parseDouble;
    // Java reads by way of a decimal, which has no minus zero.
    return (literal) => (!isNative && /^-[0.]+e/.test(literal) ? 0 : parseFloating(literal));
  }
  return (literal) => {
    const value = Decimal.parse(literal);
    if (value === undefined || type === "decimal") return value && withoutZeros(value, shift);
    const whole = value.round(0, "down");
    return whole.equals(value) ? integerAs(type, BigInt(whole.units)) : undefined;
  };
}

/** A percentage gains only the places that it needs: 50% is 0.5, and 8.00% is 0.08. */
function withoutZeros(value: Decimal, most: number): Decimal {
  if (most === 0) return value;
  const units = BigInt(value.units);
  return units % 10n === 0n ? withoutZeros(Decimal.ofUnits(units / 10n, value.scale - 1), most - 1) : value;
}

/** From its shortest digits. Where they end in a tie, the binary value says which way it goes. */
function roundDouble(size: number, pattern: NumberPattern, isNative: boolean): Decimal {
  const shortest = Decimal.from(size.toExponential());
  const scale = scaleShown(pattern, shortest);
  if (shortest.scale <= scale) return shortest;
  const isTie = shortest.scale === scale + 1 && String(shortest.units).endsWith("5");
  if (!isTie) return shortest.round(scale, "halfEven");
  return exactly(size).round(scale, isNative ? "halfEven" : javaRoundingOfTie(size, shortest));
}

/** Java 17 strays from its own rule twice: for a whole number under an exponent, and for 0.0005, 0.00005 and so on. */
function javaRoundingOfTie(size: number, shortest: Decimal): Rounding {
  if (Number.isInteger(size)) return size < 2 ** 63 ? "halfUp" : "halfEven";
  return shortest.units === 5 && size < 0.001 ? "down" : "halfEven";
}

function wouldRound(value: Decimal, places: number): SumidaError {
  return new SumidaError({
    code: "unwritable-value",
    problem: `${quote(value.toString())} has more digits than can be written with ${plural(places, "implied decimal")}`,
    remedy: `Round it first by the rule that applies, as in round(${places}, "halfUp"), or raise impliedDecimals.`,
  });
}
