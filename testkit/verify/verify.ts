import { AssertionError } from "node:assert";
import { aModel, demand } from "../../framework/dsl/operators/arguments.js";
import { zoneOf } from "../../framework/formats/values/zones.js";
import { columnsOf, type Model } from "../../framework/model/model.js";
import { PlainDateTime } from "../../framework/model/plain-date-time.js";
import type { AnyRow, Column } from "../../framework/model/value-types.js";
import { SumidaError } from "../../framework/support/errors.js";
import { aFunction, checkOptions, expecting, isObject } from "../../framework/support/options.js";
import { refuse } from "../../framework/support/refuse.js";
import { type Address, type DataOptions, isAddress } from "../data/address.js";
import { Faults } from "../data/faults.js";
import { DATA_RULES, type FormattedFile, loadTable, someTestData } from "../data/load.js";
import type { Table } from "../data/table.js";
import { hasProperties, type Literal, rowFrom, rowList } from "../given.js";
import { differencesOf, firstByKey } from "./compare.js";
import type { Comparison } from "./comparison.js";
import type { Period } from "./conditions.js";
import { aDumpAddress, aDumpTarget, dumpActual, dumpDifferences } from "./dumps.js";
import { messageOf } from "./explain.js";
import { comparisonOf, type Rules } from "./rules.js";

/** As `TestData`, but a row need state only the properties that matter. */
export type ExpectedData<R> = readonly Partial<Literal<R>>[] | Address | FormattedFile<R>;

/** What an output should hold, and what is written down about it. */
export interface Verification<R> {
  rows?: ExpectedData<R>;
  /** The address of a rule sheet, or rules in code. By default the stated properties must be equal, in any order of rows. */
  rules?: Address | Rules<R>;
  /** Edits each actual row before it is compared. */
  transform?: (row: R) => Literal<R>;
  /** Writes the actual rows to a workbook, a page or a file in any format. The path starts from the current folder. */
  dumpActual?: Address | FormattedFile<R>;
  /** Writes all the differences to an `.xlsx` or `.html` file, if there are any. */
  dumpDifferences?: Address;
}

/** The expected rows alone, or with rules and dumps. */
export type Expectation<R> = ExpectedData<R> | Verification<R>;

const RULES = {
  rows: someTestData,
  rules: expecting(
    "the address of a rule sheet, or an object of rules",
    (value) => isAddress(value) || hasProperties(value),
  ),
  transform: aFunction,
  dumpActual: aDumpTarget,
  dumpDifferences: aDumpAddress,
};

/** Gives the message of the differences, if there are any. */
export type Verifier = (actual: readonly AnyRow[], period: Period) => Promise<string | undefined>;

/** Throws the differences from what is expected. For `Today` and `Now`, the run has lasted as long as the process. */
export async function verifyRows<R>(
  model: Model<R>,
  actual: readonly NoInfer<R>[],
  expectation: Expectation<NoInfer<R>>,
  options?: DataOptions,
): Promise<void> {
  demand("verifyRows", { model: [model, aModel], actual: [actual, rowList] });
  refuse("verifyRows", checkOptions(options, DATA_RULES));
  const columns = columnsOf(model);
  const rows = (actual as readonly object[]).map((row, index) => rowFrom(row, columns, `actual row ${index + 1}`));
  const verify = await verifierOf(expectation, columns, JSON.stringify(model.name), options);
  failOn([await verify(rows, periodSince(performance.timeOrigin, options?.timeZone))]);
}

export function failOn(messages: readonly (string | undefined)[]): void {
  const message = messages.filter((one) => one !== undefined).join("\n");
  if (message !== "") throw new AssertionError({ message, stackStartFn: failOn });
}

export function periodSince(startMillisecond: number, timeZone = "local"): Period {
  const zone = zoneOf(timeZone);
  const [start, end] = [startMillisecond, Date.now()]
    .map((millisecond) => Math.floor(millisecond / 1000))
    .map((second) => PlainDateTime.ofEpochSecond(second + zone(second)));
  return { start, end };
}

/** Reads all that the expectation refers to, so that its mistakes show before anything runs. */
export async function verifierOf(
  expectation: unknown,
  columns: readonly Column[],
  subject: string,
  options: DataOptions = {},
): Promise<Verifier> {
  const what = `the expectation of ${subject}`;
  const verification = verificationOf(expectation, what);
  const { rows, rules, transform } = verification;
  const faults = new Faults();
  const table = rows && (await faults.gather(() => loadTable(columns, rows, "expected", what, options)));
  const comparison = await faults.gather(() => comparisonOf(rules, columns, `the rules of ${subject}`, options.base));
  faults.throwIfAny();
  if (table && comparison) refuseRepeatedKeys(table, comparison, what);

  return async (written, period) => {
    if (verification.dumpActual) {
      await dumpActual(verification.dumpActual, { subject, columns, rows: written }, options.timeZone);
    }
    if (!table || !comparison) return undefined;
    const actual = transform ? transformed(written, transform, columns) : written;
    const compared = { actual, expected: table.rows, comparison, period };
    const outcome = { ...compared, ...table, subject, differences: differencesOf(compared) };
    if (outcome.differences.length === 0) return undefined;
    if (!verification.dumpDifferences) return messageOf(outcome);
    return `${messageOf(outcome)}\n  See ${await dumpDifferences(verification.dumpDifferences, outcome, columns)}`;
  };
}

const aRow = expecting("a row", hasProperties);

function transformed(
  rows: readonly AnyRow[],
  transform: (row: AnyRow) => object,
  columns: readonly Column[],
): AnyRow[] {
  return rows.map((row, index) => {
    const edited = transform(row);
    demand("transform", { "its result": [edited, aRow] });
    return rowFrom(edited, columns, `transformed row ${index + 1}`);
  });
}

function verificationOf(expectation: unknown, what: string): Verification<AnyRow> {
  const isPlain = isObject(expectation) && !(expectation instanceof URL || "file" in expectation);
  const verification = (isPlain ? expectation : { rows: expectation ?? null }) as Verification<AnyRow>;
  refuse(what, checkOptions(verification, RULES));
  const { rows, dumpActual, ...forRows } = verification;
  if (rows === undefined && (dumpActual === undefined || Object.keys(forRows).length > 0)) {
    refuse(what, [{ code: "bad-option", problem: "it has no rows", remedy: "To expect none, give rows: []." }]);
  }
  return verification;
}

function refuseRepeatedKeys({ name, rows, numbers }: Table, { key }: Comparison, what: string): void {
  if (!key) return;
  const firsts = firstByKey(rows, key);
  const numberOf = (index: number): number => numbers?.[index] ?? index + 1;
  for (const [index, row] of rows.entries()) {
    const first = firsts.get(key.identify(row)) as number;
    if (first === index) continue;
    throw new SumidaError({
      code: "repeated-key",
      problem: `${name ?? what}: rows ${numberOf(first)} and ${numberOf(index)} have the same key, ${key.show(row)}`,
      remedy: "Make enough properties keys to tell the rows apart.",
    });
  }
}
