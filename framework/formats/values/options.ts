import type { ValueType } from "../../model/value-types.js";
import { type Fault, SumidaError } from "../../support/errors.js";
import { aText, badOption, expecting, type OptionRule, oneOf } from "../../support/options.js";
import { quote } from "../../support/wording.js";
import { hasLetter, parseDatePattern } from "../patterns/date-pattern.js";
import { parseNumberPattern } from "../patterns/number-pattern.js";
import { sharedWord } from "./booleans.js";
import { isFloating } from "./numbers.js";
import type { ValueDialect, ValueOptions } from "./spelling.js";
import { parse } from "./spellings.js";
import { isNativeTime, isTimeType } from "./times.js";
import { isTimeZone } from "./zones.js";

const MOST_IMPLIED_DECIMALS = 100;

const textLike = (expected: string): OptionRule => expecting(expected, (value) => typeof value === "string");
const textOrNull = (expected: string): OptionRule =>
  expecting(`${expected}, or null`, (value) => value === null || typeof value === "string");

/** What kind of thing each option is. `checkValueOptions` then looks at what it says. */
export const VALUE_RULES: Readonly<Record<keyof ValueOptions, OptionRule>> = {
  trueFormat: aText,
  falseFormat: aText,
  numberFormat: textOrNull('a pattern such as "#,##0.00"'),
  decimalSeparator: oneOf(".", ","),
  impliedDecimals: expecting(
    `an integer from 0 to ${MOST_IMPLIED_DECIMALS}, or null`,
    (value) =>
      value === null || (Number.isInteger(value) && Number(value) >= 0 && Number(value) <= MOST_IMPLIED_DECIMALS),
  ),
  decimalOutputStyle: oneOf("plain", "scientific", "engineering"),
  dateFormat: textLike('a pattern such as "yyyy/MM/dd"'),
  datetimeFormat: textLike('a pattern such as "yyyy/MM/dd HH:mm:ss"'),
  timestampFormat: textLike('a pattern such as "yyyy/MM/dd HH:mm:ssXXX"'),
  defaultDate: expecting(
    'a day such as "2025-04-01"',
    (value) => typeof value === "string" && parse.date(value) !== undefined,
  ),
  timeZone: textOrNull('a zone such as "Asia/Tokyo" or "+09:00"'),
};

/** For options that have passed their rules. Only those that bear on the type are looked at. */
export function checkValueOptions(type: ValueType, options: ValueOptions, dialect: ValueDialect): Fault[] {
  if (type === "text") return [];
  if (type === "boolean") return checkWords(options, dialect);
  if (!isTimeType(type)) return faultsOf("numberFormat", () => checkNumber(type, options));
  const format = options[`${type}Format`];
  const patternFaults = faultsOf(`${type}Format`, () => {
    const pattern = format === undefined ? undefined : parseDatePattern(format, isNativeTime(type, dialect));
    if (type !== "date" || !pattern || !hasLetter(pattern, "Q")) return [];
    return [
      badOption(
        "dateFormat counts from 1970, but such a count is another day in each zone",
        "Make the field t.timestamp().",
      ),
    ];
  });
  return [...patternFaults, ...(type === "date" ? [] : checkZone(options, dialect))];
}

/** A pattern's error becomes a fault that names the option. */
function faultsOf(option: keyof ValueOptions, check: () => Fault[]): Fault[] {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof SumidaError)) throw error;
    return [{ ...error.fault, problem: `${option} ${error.fault.problem}` }];
  }
}

function checkWords(options: ValueOptions, dialect: ValueDialect): Fault[] {
  const word = sharedWord(options, dialect);
  if (word === undefined) return [];
  return [badOption(`true and false are both read from ${quote(word)}`, "Make trueFormat and falseFormat differ.")];
}

function checkNumber(type: ValueType, { numberFormat, impliedDecimals }: ValueOptions): Fault[] {
  const pattern = parseNumberPattern(numberFormat ?? "0");
  if (impliedDecimals && isFloating(type)) {
    const remedy = "Make the field t.decimal(), or set impliedDecimals: null for it.";
    return [badOption(`impliedDecimals is for decimals, but the field is t.${type}()`, remedy)];
  }
  const isWhole = pattern.mostFraction + pattern.leastExponent + pattern.shift === 0 && !pattern.alwaysHasPoint;
  if (type !== "decimal" || typeof impliedDecimals !== "number" || isWhole) return [];
  return [
    badOption(
      `impliedDecimals leaves out the point, but numberFormat ${quote(numberFormat ?? "")} is not for whole numbers`,
      'Give a pattern with no point, exponent or percent sign, such as "0000000".',
    ),
  ];
}

function checkZone({ timeZone }: ValueOptions, dialect: ValueDialect): Fault[] {
  if (typeof timeZone !== "string") return [];
  const remedy = 'Give a name such as "Asia/Tokyo", or an offset such as "+09:00".';
  // Intl takes these as Java does, for which BST is Bangladesh and IST is never Israel.
  if (dialect === "sumida" && /^(?!JST)[A-Z]ST$/i.test(timeZone)) {
    return [badOption(`timeZone ${quote(timeZone)} is short for more than one zone`, remedy)];
  }
  return isTimeZone(timeZone) ? [] : [badOption(`timeZone ${quote(timeZone)} is not a time zone`, remedy)];
}
