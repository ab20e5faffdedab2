// What number patterns and date patterns have in common.
import { SumidaError } from "../../support/errors.js";
import { quote } from "../../support/wording.js";

export const LONGEST_PATTERN = 1000;

/** What is wrong with a pattern. `at` is an index into it. */
export interface Flaw {
  readonly flaw: string;
  readonly at?: number;
  readonly remedy: string;
}

export function patternError(kind: "number" | "date", pattern: string, { flaw, at, remedy }: Flaw): SumidaError {
  const where = at === undefined ? "" : `at character ${at + 1}, `;
  return new SumidaError({
    code: `bad-${kind}-pattern`,
    problem: `${quote(pattern)} is not a ${kind} pattern: ${where}${flaw}`,
    remedy,
  });
}

export const TOO_LONG: Flaw = { flaw: `it has more than ${LONGEST_PATTERN} characters`, remedy: "Shorten it." };

export const openApostrophe = (at: number): Flaw => ({
  flaw: "an apostrophe is never closed",
  at,
  remedy: "Put text between two apostrophes, and write '' for an apostrophe itself.",
});

/** Both kinds of pattern put text in apostrophes, and write `''` for an apostrophe, inside them or not. */
export const QUOTED = /''|'(?:[^']|'')+'(?!')/.source;

export const unquote = (token: string): string => (token === "''" ? "'" : token.slice(1, -1).replaceAll("''", "'"));
