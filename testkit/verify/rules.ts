import { type Key, namesOf } from "../../framework/model/model.js";
import type { AnyRow, Column } from "../../framework/model/value-types.js";
import type { Fault } from "../../framework/support/errors.js";
import { aBoolean, aFunction, anObject, aTextList, checkOptions, oneOf } from "../../framework/support/options.js";
import { refuse } from "../../framework/support/refuse.js";
import { quote, show, suggest } from "../../framework/support/wording.js";
import { type Address, anAddress, isAddress } from "../data/address.js";
import { wholeRow } from "../data/load.js";
import { openSheet } from "../data/sheet.js";
import { type Check, type Comparison, keyOf, type RowKey } from "./comparison.js";
import { type Condition, contains, EQUAL, expression, type Making, NOT_NULL, NULL, now, today } from "./conditions.js";
import { readRuleSheet, type SheetRules } from "./rule-sheet.js";
import { showValue } from "./values.js";

/** What one property must be. `<` and the like have the actual value on their left, and `~` gives a margin. */
export type PropertyRule<T> =
  | "equal"
  | "ignore"
  | "null"
  | "notNull"
  | "contains"
  | "today"
  | "now"
  | "<"
  | "<="
  | ">"
  | ">="
  | `~${string}`
  | ((actual: T, expected: T) => boolean);

/** How rows are paired and compared. */
export interface Rules<R> {
  /** A rule sheet to start from. What else is given here takes the place of what the sheet says. */
  sheet?: Address;
  /** Rows pair up by these properties. With no key, they pair so that as many as possible pass. */
  key?: readonly Key<R>[];
  /** Pairs the rows by position, in place of a key. */
  ordered?: boolean;
  /** For an actual row that has no expected one. The default is `fail`. */
  extra?: "fail" | "ignore";
  /** For an expected row that has no actual one. The default is `fail`. */
  missing?: "fail" | "ignore";
  properties?: { [K in keyof R]?: PropertyRule<R[K]> };
  /** For the other properties that an expected row states. The default is `equal`, or with a sheet `ignore`. */
  others?: "equal" | "ignore";
  /** Is given each pair that has passed, and each ignored row with null for its partner. A message fails it. */
  check?: (actual: R | null, expected: R | null) => string | null | undefined;
}

const RULES = {
  sheet: anAddress,
  key: aTextList,
  ordered: aBoolean,
  extra: oneOf("fail", "ignore"),
  missing: oneOf("fail", "ignore"),
  properties: anObject,
  others: oneOf("equal", "ignore"),
  check: aFunction,
};

const NAMED = new Map<string, Making>([
  ["equal", () => EQUAL],
  ["null", () => NULL],
  ["notNull", () => NOT_NULL],
  ["contains", contains],
  ["today", today],
  ["now", now],
]);

const UNUSED_RULES: Fault = {
  code: "bad-option",
  problem: "the sheet says not to verify, so the other rules would do nothing",
  remedy: "Give the sheet another overall condition, or leave it out.",
};

/** Gives nothing where a sheet says not to verify. `what` names the rules in messages. */
export async function comparisonOf(
  given: Address | Rules<AnyRow> | undefined,
  columns: readonly Column[],
  what: string,
  base: Address | undefined,
): Promise<Comparison | undefined> {
  const rules = isAddress(given) ? { sheet: given } : (given ?? {});
  refuse(what, checkOptions(rules, RULES));
  const { properties = {}, others = rules.sheet ? "ignore" : "equal", check } = rules;
  const own = checksOf(properties, columns);
  refuse(what, [...own.faults, ...keyFaults(rules, columns)]);
  const sheet = rules.sheet ? readRuleSheet(await openSheet(rules.sheet, base), columns) : undefined;
  if (sheet?.overall === "-") {
    refuse(what, Object.keys(rules).length > 1 ? [UNUSED_RULES] : []);
    return undefined;
  }

  // The sheet's keys must still agree where something else pairs the rows.
  const formerKeys = rules.key || rules.ordered ? (sheet?.key ?? []).filter((name) => !rules.key?.includes(name)) : [];
  const checks = [
    ...[...(sheet?.checks ?? []), ...formerKeys.map((property) => ({ property, condition: EQUAL }))].filter(
      ({ property }) => !Object.hasOwn(properties, property),
    ),
    ...own.checks,
  ];
  const ruled = new Set([...Object.keys(properties), ...checks.map(({ property }) => property)]);
  const defaults = namesOf(others === "equal" ? columns : [])
    .filter((property) => !ruled.has(property))
    .map((property) => ({ property, condition: EQUAL }));
  const ignores = (option: string | undefined, overall: string): boolean =>
    option ? option === "ignore" : sheet?.overall === overall || sheet?.overall === "Intersect";
  return {
    checksFor: (expected) => [...checks, ...defaults.filter(({ property }) => Object.hasOwn(expected, property))],
    key: rowKeyOf(rules, sheet),
    isOrdered: rules.ordered,
    ignoresExtra: ignores(rules.extra, "Expect"),
    ignoresMissing: ignores(rules.missing, "Actual"),
    judge:
      check &&
      ((actual, expected) => verdictOf(check(actual as AnyRow, expected && wholeRow(expected as AnyRow, columns)))),
  };
}

function rowKeyOf({ key, ordered }: Rules<AnyRow>, sheet: SheetRules | undefined): RowKey | undefined {
  if (key) return keyOf(key);
  return sheet && !ordered ? keyOf(sheet.key, { countsScale: true }) : undefined;
}

/** Only silence passes, so that a function that returns false, or a promise, cannot pass by mistake. */
function verdictOf(result: unknown): string | undefined {
  if (result === undefined || result === null) return undefined;
  return typeof result === "string" ? result : `check returned ${show(result)}, but must return a message or nothing`;
}

const unknownProperty = (name: string, columns: readonly Column[]): Fault => ({
  code: "unknown-property",
  problem: `the model has no property ${quote(name)}`,
  remedy: suggest(name, namesOf(columns)),
});

function keyFaults({ key, ordered, sheet, extra, missing }: Rules<AnyRow>, columns: readonly Column[]): Fault[] {
  if (key && ordered) return [{ code: "bad-option", problem: "rows pair either by key or in order, not both" }];
  if (!key && !ordered && !sheet && extra === "ignore" && missing === "ignore") {
    return [{ code: "bad-option", problem: "with extra and missing rows both ignored, rows need a key to pair by" }];
  }
  return (key ?? []).filter((name) => !namesOf(columns).includes(name)).map((name) => unknownProperty(name, columns));
}

function checksOf(properties: object, columns: readonly Column[]): { checks: Check[]; faults: Fault[] } {
  const checks: Check[] = [];
  const faults: Fault[] = [];
  for (const [property, rule] of Object.entries(properties)) {
    const column = columns.find(({ name }) => name === property);
    if (column && rule === "ignore") continue;
    const condition = column ? conditionOf(rule, column) : unknownProperty(property, columns);
    if ("problem" in condition) faults.push(condition);
    else checks.push({ property, condition });
  }
  return { checks, faults };
}

function conditionOf(rule: unknown, column: Column): Condition | Fault {
  if (typeof rule === "function") {
    return {
      accepts: (actual, expected) => rule(actual, expected) === true,
      wants: (expected) => `what its rule accepts for ${showValue(expected)}`,
    };
  }
  const making = typeof rule === "string" && (/^[~<>]/.test(rule) ? expression(rule) : NAMED.get(rule));
  if (making) return making(column);
  const remedy = suggest(String(rule), [...NAMED.keys(), "ignore", "<", "<=", ">", ">=", "~n"]);
  return { code: "unknown-condition", problem: `there is no rule ${show(rule)} for ${quote(column.name)}`, remedy };
}
