// Values as text and back, for plugins, by the options and the rules of `csv`.
import type { Value } from "../../model/value-types.js";
import { mapValues } from "../../support/collections.js";
import { type Fault, SumidaError } from "../../support/errors.js";
import { checkOptionKinds } from "../values/option-kinds.js";
import { checkValueOptions, VALUE_RULES } from "../values/options.js";
import type { ValueOptions } from "../values/spelling.js";
import { spellingFor } from "../values/spelling-for.js";
import type { FormatColumn, FormatContext } from "./contract.js";
import { DataError } from "./data-error.js";
import { type Option, type OptionDeclarations, optionWith } from "./option.js";

/** `dateFormat`, `timeZone`, `numberFormat` and the like. Spread them into both `options` and `fieldOptions`. */
export const valueOptions = mapValues(VALUE_RULES, (rule) => optionWith(rule).optional()) as {
  readonly [K in keyof ValueOptions]-?: Option<ValueOptions[K], false>;
};

/** One column's values as text. Both functions throw a `DataError` that names the field. */
export interface ValueText {
  /** For any value but null. */
  readonly format: (value: unknown) => string;
  /** Null stands for a value that the file lacks, and is refused unless the column is nullable. */
  readonly parse: (text: string | null) => unknown;
}

/** Formats and parses a column's dates, timestamps, numbers and booleans by its `valueOptions`, if it has any. */
export function valueText(column: FormatColumn, { timeZone }: Pick<FormatContext, "timeZone">): ValueText {
  const { name: field, type, nullable, options } = column;
  const spelling = spellingFor(type, options, "sumida", timeZone);
  return {
    format(value) {
      try {
        return spelling.spell(value as Value);
      } catch (error) {
        throw error instanceof SumidaError ? new DataError({ ...error.fault, field }) : error;
      }
    },
    parse(text) {
      if (text === null || (type !== "text" && text.trim() === "")) {
        if (nullable) return null;
        const remedy = "Fill it in, or make the field nullable().";
        throw new DataError({ code: "null-value", problem: "there is no value", remedy, field });
      }
      const value = spelling.parse(text);
      if (value === undefined) throw new DataError({ code: "malformed-value", ...spelling.diagnose(text), field });
      return value;
    },
  };
}

/** Checks those of a column's options that the plugin took from `valueOptions`. `own` are those under `fields`. */
export function checkSpelling({ type, options }: FormatColumn, declared: OptionDeclarations, own: object): Fault[] {
  const shared: OptionDeclarations = valueOptions;
  const pick = (from: object): object =>
    Object.fromEntries(Object.entries(from).filter(([name]) => name in shared && declared[name] === shared[name]));
  return [...checkOptionKinds(type, pick(own)), ...checkValueOptions(type, pick(options), "sumida")];
}
