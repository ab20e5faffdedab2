import type { Fault } from "./errors.js";
import { optionKnownAs } from "./familiar-names.js";
import { quote, show, suggest } from "./wording.js";

/** Gives nothing for a good value, or else what was expected. */
export type OptionRule = (value: unknown) => string | undefined;

/** In place of a rule, for an option that is set somewhere else. */
export interface Elsewhere {
  readonly remedy: string;
}

export type OptionRules = Readonly<Record<string, OptionRule | Elsewhere>>;

export const expecting =
  (expected: string, holds: (value: unknown) => boolean): OptionRule =>
  (value) =>
    holds(value) ? undefined : expected;

export const oneOf = (...choices: readonly unknown[]): OptionRule =>
  expecting(`one of ${choices.map(show).join(", ")}`, (value) => choices.includes(value));

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const aBoolean = oneOf(true, false);
export const aText = expecting("text", (value) => typeof value === "string");
export const aFunction = expecting("a function", (value) => typeof value === "function");
export const anObject = expecting("an object", isObject);
export const aList = expecting("a list", Array.isArray);
export const aTextList = expecting(
  "a list of text",
  (value) => Array.isArray(value) && value.every((item) => typeof item === "string"),
);

export const badOption = (problem: string, remedy?: string): Fault => ({ code: "bad-option", problem, remedy });

/** `sumida run` does not type-check, so a misspelt option would otherwise do nothing, and silently. */
export function checkOptions(options: unknown, rules: OptionRules): Fault[] {
  if (options === undefined) return [];
  if (!isObject(options)) return [{ code: "bad-option", problem: `the options are ${show(options)}, not an object` }];
  return Object.entries(options).flatMap(([name, value]): Fault[] => {
    const rule = Object.hasOwn(rules, name) ? rules[name] : { remedy: suggestOption(name, rules) };
    if (typeof rule !== "function") {
      return [{ code: "unknown-option", problem: `there is no option ${quote(name)}`, remedy: rule.remedy }];
    }
    const expected = value === undefined ? undefined : rule(value);
    return expected ? [{ code: "bad-option", problem: `${name} is ${show(value)}, but must be ${expected}` }] : [];
  });
}

function suggestOption(name: string, rules: OptionRules): string {
  const known = Object.keys(rules).filter((option) => typeof rules[option] === "function");
  return suggest(optionKnownAs(name, known) ?? name, known);
}
