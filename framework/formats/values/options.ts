import type { ValueType } from "../../model/value-types.js";
import type { Fault } from "../../support/errors.js";
import { quote } from "../../support/wording.js";
import type { ValueDialect, ValueOptions } from "./spelling.js";
import { isTimeZone } from "./zones.js";

interface Rule {
  accepts(value: unknown): boolean;
  readonly expected: string;
}

const MOST_IMPLIED_DECIMALS = 100;

const text = (expected: string): Rule => ({ expected, accepts: (value) => typeof value === "string" });
const textOrNull = (expected: string): Rule => ({
  expected: `${expected}, or null`,
  accepts: (value) => value === null || typeof value === "string",
});
const oneOf = (...choices: readonly string[]): Rule => ({
  expected: `one of ${choices.map(quote).join(", ")}`,
  accepts: (value) => choices.some((choice) => choice === value),
});

/** What kind of thing each option is. `checkValueOptions` then looks at what it says. */
export const VALUE_OPTION_RULES: Readonly<Record<keyof ValueOptions, Rule>> = {
  trueFormat: text("text"),
  falseFormat: text("text"),
  numberFormat: textOrNull('a pattern such as "#,##0.00"'),
  decimalSeparator: oneOf(".", ","),
  impliedDecimals: {
    expected: `an integer from 0 to ${MOST_IMPLIED_DECIMALS}`,
    accepts: (value) => Number.isInteger(value) && Number(value) >= 0 && Number(value) <= MOST_IMPLIED_DECIMALS,
  },
  decimalOutputStyle: oneOf("plain", "scientific", "engineering"),
  dateFormat: text('a pattern such as "yyyy/MM/dd"'),
  datetimeFormat: text('a pattern such as "yyyy/MM/dd HH:mm:ss"'),
  timestampFormat: text('a pattern such as "yyyy/MM/dd HH:mm:ssXXX"'),
  timeZone: textOrNull('a zone such as "Asia/Tokyo" or "+09:00"'),
};

export function checkValueOptions(_type: ValueType, { timeZone }: ValueOptions, _dialect: ValueDialect): Fault[] {
  return !timeZone || isTimeZone(timeZone) ? [] : [{ code: "bad-time-zone", problem: `${quote(timeZone)} is no zone` }];
}
