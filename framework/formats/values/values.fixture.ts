import assert from "node:assert/strict";
import { Decimal, Instant, PlainDate, PlainDateTime } from "../../index.js";
import { checkValueOptions } from "./options.js";
import { spellingFor } from "./spelling-for.js";

export const DIALECTS = ["sumida", "asakusa", "legacy-csv", "legacy-tsv"];

const MAKERS = {
  long: BigInt,
  float: (text) => Math.fround(Number(text)),
  boolean: (text) => text === "true",
  decimal: (text) => Decimal.from(text),
  date: (text) => PlainDate.from(text),
  datetime: (text) => PlainDateTime.from(text),
  timestamp: (text) => Instant.from(text),
};

export const valueOf = (type, text) => (MAKERS[type] ?? Number)(text);

/** One property's spelling, with values given and shown as plain text. */
export function field(type, options = {}, dialect = "sumida", runZone = "UTC") {
  assert.deepEqual(checkValueOptions(type, options, dialect), []);
  const { parse, spell, diagnose } = spellingFor(type, options, dialect, runZone);
  return {
    write: (value) => spell(valueOf(type, value)),
    read: (text) => {
      const value = parse(text);
      return Object.is(value, -0) ? "-0" : value === null ? null : value?.toString();
    },
    complaint: (text) => {
      assert.equal(parse(text), undefined, text);
      const { problem, remedy } = diagnose(text);
      return `${problem}. ${remedy}`;
    },
  };
}

/** The mistakes in the options, as they are shown. */
export const mistakes = (type, options, dialect = "sumida") =>
  checkValueOptions(type, options, dialect)
    .map(({ problem, remedy }) => `${problem}. ${remedy}`)
    .join("\n");
