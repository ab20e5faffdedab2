import { demand } from "../../framework/dsl/operators/arguments.js";
import type { AnyRow, Column } from "../../framework/model/value-types.js";
import type { Fault } from "../../framework/support/errors.js";
import { expecting } from "../../framework/support/options.js";
import { refuse } from "../../framework/support/refuse.js";
import { quote, suggest } from "../../framework/support/wording.js";
import type { DataOptions } from "../data/address.js";
import type { Faults } from "../data/faults.js";
import { hasProperties } from "../given.js";
import type { Period } from "../verify/conditions.js";
import { failOn, type Verifier, verifierOf } from "../verify/verify.js";

/** Gives what a test refers to by name, or refuses the name. */
export function named<T>(known: ReadonlyMap<string, T>, name: string, kind: string, owner: string): T {
  const fault: Fault = {
    code: `unknown-${kind}`,
    problem: `there is no ${kind} ${quote(name)}`,
    remedy: suggest(name, [...known.keys()]),
  };
  refuse(owner, known.has(name) ? [] : [fault]);
  return known.get(name) as T;
}

export interface Outputs {
  /** What has them, for messages. */
  readonly owner: string;
  readonly columns: ReadonlyMap<string, readonly Column[]>;
  readonly subjectOf: (name: string) => string;
}

/** Throws the differences of all the outputs together. */
export type OutputsVerifier = (rows: Readonly<Record<string, readonly AnyRow[]>>, period: Period) => Promise<void>;

export async function outputsVerifierOf(
  expect: object | undefined,
  { owner, columns, subjectOf }: Outputs,
  options: DataOptions,
  faults: Faults,
): Promise<OutputsVerifier> {
  demand(owner, { expect: [expect ?? {}, expecting("an object of expectations, by name", hasProperties)] });
  const verifiers = new Map<string, Verifier>();
  for (const [name, expectation] of Object.entries(expect ?? {})) {
    await faults.gather(async () => {
      verifiers.set(
        name,
        await verifierOf(expectation, named(columns, name, "output", owner), subjectOf(name), options),
      );
    });
  }
  return async (rows, period) => {
    const messages = [];
    for (const [name, verify] of verifiers) messages.push(await verify(rows[name], period));
    failOn(messages);
  };
}
