import { inspect } from "node:util";
import { mapValues } from "../../support/collections.js";
import type { Fault } from "../../support/errors.js";
import {
  aBoolean,
  aText,
  checkOptions,
  expecting,
  isObject,
  type OptionRule,
  type OptionRules,
  oneOf,
} from "../../support/options.js";
import { refuse } from "../../support/refuse.js";
import { figure, quote, show, suggest } from "../../support/wording.js";
import { CHARSET_NAMES, charsetNamed } from "../charsets/registry.js";
import type { Policy } from "../format.js";

/** One option of a plugin. It must be given, unless it is made `optional` or has a `default`. */
export interface Option<T, IsRequired extends boolean = boolean> {
  /** For the type checker only. */
  readonly "~type": { readonly value: T; readonly isRequired: IsRequired };
  optional(): Option<T | undefined, false>;
  default(value: T): Option<T, false>;
  /** Also takes null, which differs from leaving the option out. */
  nullable(): Option<T | null, IsRequired>;
}

export type OptionDeclarations = Readonly<Record<string, Option<unknown>>>;

/** The options as a plugin gets them. */
export type OptionValues<D extends OptionDeclarations> = { readonly [K in keyof D]: D[K]["~type"]["value"] };

type RequiredKeys<D extends OptionDeclarations> = {
  [K in keyof D]: D[K]["~type"]["isRequired"] extends true ? K : never;
}[keyof D];

/** The options as a user gives them. */
export type GivenOptions<D extends OptionDeclarations> = Partial<OptionValues<D>> &
  Pick<OptionValues<D>, RequiredKeys<D>>;

/** The options may be left out if none is required. */
export type OptionsArgument<D extends OptionDeclarations, Others = unknown> = [RequiredKeys<D>] extends [never]
  ? [options?: GivenOptions<D> & Others]
  : [options: GivenOptions<D> & Others];

interface Declaration {
  readonly rule: OptionRule;
  /** Absent for a required option. */
  readonly fallback?: { readonly value: unknown };
  readonly isPolicy?: boolean;
}

const declarations = new WeakMap<object, Declaration>();

function declare<T, IsRequired extends boolean = true>(declaration: Declaration): Option<T, IsRequired> {
  const { rule } = declaration;
  const declared = {
    optional: () => declare({ ...declaration, fallback: { value: undefined } }),
    default(value: unknown) {
      refuse("option", checkOptions({ default: value }, { default: rule }));
      return declare({ ...declaration, fallback: { value } });
    },
    nullable: () =>
      declare({ ...declaration, rule: (value) => (value === null ? undefined : rule(value)?.concat(", or null")) }),
  };
  declarations.set(declared, declaration);
  return declared as unknown as Option<T, IsRequired>;
}

const isOption = (value: unknown): boolean => isObject(value) && declarations.has(value);
const declarationOf = (declared: Option<unknown>): Declaration => declarations.get(declared) as Declaration;

function everyItem(whole: string, item: Option<unknown>, itemsOf: (value: unknown) => unknown[] | false): OptionRule {
  if (!isOption(item))
    refuse("option", [{ code: "bad-option", problem: `${show(item)} is not an option, such as option.text()` }]);
  return (value) => {
    const items = itemsOf(value);
    if (!items) return whole;
    const expected = items.map((each) => declarationOf(item).rule(each)).find(Boolean);
    return expected && `${whole} in which each value is ${expected}`;
  };
}

function anInteger({ min = -Infinity, max = Infinity }: { min?: number; max?: number }): OptionRule {
  const range = `${min > -Infinity ? ` from ${figure(min)}` : ""}${max < Infinity ? ` up to ${figure(max)}` : ""}`;
  return expecting(`an integer${range}`, (n) => Number.isSafeInteger(n) && Number(n) >= min && Number(n) <= max);
}

const aCharset: OptionRule = (label) => {
  if (typeof label === "string" && charsetNamed(label)) return undefined;
  return `the name of a charset. ${suggest(String(label), CHARSET_NAMES)}`;
};

/** Declares the options of a plugin, for the type checker and for the checks before a run. */
export const option = {
  text: (): Option<string, true> => declare({ rule: aText }),
  boolean: (): Option<boolean, true> => declare({ rule: aBoolean }),
  integer: (range: { min?: number; max?: number } = {}): Option<number, true> => declare({ rule: anInteger(range) }),
  oneOf: <const T extends string | number>(...choices: T[]): Option<T, true> => declare({ rule: oneOf(...choices) }),
  charset: (): Option<string, true> => declare({ rule: aCharset }),
  /** All four policies, or just those listed. Where a user chooses `reject`, the input has rejects. */
  policy: <const T extends Policy = Policy>(...choices: T[]): Option<T, true> =>
    declare({
      rule: oneOf(...(choices.length > 0 ? choices : ["error", "report", "ignore", "reject"])),
      isPolicy: true,
    }),
  list: <T>(item: Option<T>): Option<readonly T[], true> =>
    declare({ rule: everyItem("a list", item, (value) => Array.isArray(value) && value) }),
  /** An object with any keys. */
  map: <T>(item: Option<T>): Option<Readonly<Record<string, T>>, true> =>
    declare({ rule: everyItem("an object", item, (value) => isObject(value) && Object.values(value)) }),
  /** Anything else. `expected` completes "but must be", as in `one character`. */
  custom: <T>(expected: string, accepts: (value: unknown) => boolean): Option<T, true> =>
    declare({ rule: expecting(expected, accepts) }),
};

export const optionWith = (rule: OptionRule): Option<unknown, true> => declare({ rule });

export const rulesOf = (declared: OptionDeclarations): OptionRules =>
  mapValues(declared, (each) => declarationOf(each).rule);

type Given = Readonly<Record<string, unknown>>;

export const withDefaults = (declared: OptionDeclarations, given: Given): Given =>
  Object.fromEntries(
    Object.entries(declared).map(([name, each]) => [
      name,
      given[name] === undefined ? declarationOf(each).fallback?.value : given[name],
    ]),
  );

export const checkRequired = (declared: OptionDeclarations, given: Given): Fault[] =>
  Object.entries(declared)
    .filter(([name, each]) => given[name] === undefined && !declarationOf(each).fallback)
    .map(([name]) => ({ code: "missing-option", problem: `the option ${quote(name)} is required` }));

export const choosesReject = (declared: OptionDeclarations, values: Given): boolean =>
  Object.entries(declared).some(([name, each]) => declarationOf(each).isPolicy && values[name] === "reject");

/** The rule for a plugin's `options`. It may not declare those that it has anyway. */
export const someDeclarations = (...taken: readonly string[]): OptionRule =>
  expecting(
    `an object of options such as option.text()${taken.length > 0 ? `, not named ${taken.join(" or ")}` : ""}`,
    (value) =>
      isObject(value) && Object.entries(value).every(([name, each]) => isOption(each) && !taken.includes(name)),
  );

/** In full, so that a worker whose options differ is noticed. */
export const describeOptions = (options: unknown): string =>
  inspect(options, { depth: null, compact: true, breakLength: Infinity, maxArrayLength: null, maxStringLength: null });
