import type { Value, ValueType } from "../../model/value-types.js";
import { quote } from "../../support/wording.js";
import { fastReaders } from "./fast-readers.js";
import { fastWriters } from "./fast-writers.js";
import type { Spelling, ValueDialect, ValueOptions } from "./spelling.js";
import { parse, spell } from "./spellings.js";

/** For options that `checkValueOptions` has passed. `runZone` is a zone's name, or `local` for the process's own. */
export function spellingFor(
  type: ValueType,
  _options: ValueOptions,
  _dialect: ValueDialect,
  _runZone: string,
): Spelling {
  const read = fastReaders[type];
  return {
    parse: type === "text" ? (text) => text : (text) => parse[type](text.trim()),
    spell: spell[type] as (value: Value) => string,
    diagnose: (text) => ({ problem: `${quote(text)} is not of the type ${type}`, remedy: "Correct the value." }),
    read: type === "text" ? undefined : read,
    write: fastWriters[type] as Spelling["write"],
  };
}
