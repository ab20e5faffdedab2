import type { Decimal } from "../../model/decimal.js";
import { SumidaError } from "../../support/errors.js";
import { quote } from "../../support/wording.js";

const PATTERN = /^(?=[#,.]*[#0])((?:[#,]*)(?:[0,]*))(?<!,)(?:\.(0*)(#*))?$/;

/** Writes by a Java number pattern of `0`, `#`, `,` and `.`, rounding half to even. */
export function numberFormatter(pattern: string): (value: Decimal) => string {
  const match = PATTERN.exec(pattern);
  if (!match) {
    throw new SumidaError({
      code: "bad-number-pattern",
      problem: `${quote(pattern)} is not a number pattern`,
      remedy: "Use 0 for a padded digit and # for an optional one, as in 000 or #,##0.0#.",
    });
  }
  const [, integerPart, required = "", optional = ""] = match;
  const leastDigits = pattern.includes("0") ? integerPart.replace(/[#,]/g, "").length : 1;
  const groupSize = integerPart.includes(",") ? integerPart.length - integerPart.lastIndexOf(",") - 1 : 0;
  const groupStarts = new RegExp(`\\B(?=(\\d{${groupSize}})+$)`, "g");

  return (value) => {
    const rounded = value.abs().round(required.length + optional.length, "halfEven");
    const [whole, fraction = ""] = rounded.toString().split(".");
    const digits = whole.replace(/^0/, "").padStart(leastDigits, "0");
    const shownFraction = fraction.replace(/0+$/, "").padEnd(required.length, "0");
    const grouped = groupSize > 0 ? digits.replace(groupStarts, ",") : digits;
    return `${value.sign < 0 ? "-" : ""}${shownFraction ? `${grouped}.${shownFraction}` : grouped || "0"}`;
  };
}
