import { demand } from "../../framework/dsl/operators/arguments.js";
import { aFormat, type Format } from "../../framework/formats/format.js";
import type { AnyRow } from "../../framework/model/value-types.js";
import { aBoolean, aList, aText, checkOptions, oneOf } from "../../framework/support/options.js";
import { refuse } from "../../framework/support/refuse.js";
import { someBytes } from "../codecs.js";
import { type Literal, rowList } from "../given.js";
import { AWKWARD_VALUES, type AwkwardValue, awkwardCases } from "./awkward.js";
import { READING } from "./reading.js";
import { trialOf } from "./trial.js";
import { WRITING } from "./writing.js";

/** A format to be held to the contract. */
export interface FormatUnderTest<R> {
  /** It starts each test's name. */
  readonly name: string;
  /** With a model that has a property of every kind that the format takes, some of them nullable. */
  readonly format: Format<R>;
  /** At least two, which differ. */
  readonly rows: readonly Literal<NoInfer<R>>[];
  /** A file of those rows that another program wrote. A format with no formatter needs one. */
  readonly file?: Uint8Array;
  /** Whether a file that is cut short is always an error, as it is where a file has a trailer. */
  readonly noticesCuts?: boolean;
  /** The awkward values that the format is meant to change. */
  readonly changes?: readonly AwkwardValue[];
}

export type DeclareTest = (name: string, run: () => Promise<void>) => unknown;

const RULES = { name: aText, format: aFormat, rows: rowList, file: someBytes, noticesCuts: aBoolean, changes: aList };

/** Declares a test for each promise of a format. `test` is the function of that name in node:test or Vitest. */
export function formatContract<R>(test: DeclareTest, subject: FormatUnderTest<R>): void {
  refuse("formatContract", checkOptions(subject, RULES));
  demand("formatContract", { format: [subject.format, aFormat], rows: [subject.rows, rowList] });
  const { changes = [] } = subject;
  refuse(
    "formatContract",
    changes.flatMap((kind) => checkOptions({ changes: kind }, { changes: oneOf(...Object.keys(AWKWARD_VALUES)) })),
  );
  const trial = trialOf(subject as unknown as FormatUnderTest<AnyRow>);
  for (const { promise, appliesTo, check } of [...WRITING, ...READING, ...awkwardCases(changes)]) {
    if (appliesTo(trial)) test(`${subject.name}: ${promise}`, () => check(trial));
  }
}
