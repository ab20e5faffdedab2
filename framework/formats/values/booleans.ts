import { quote } from "../../support/wording.js";
import { narrow } from "../patterns/folding.js";
import { malformed } from "./diagnoses.js";
import type { FastReader, Spelling, ValueDialect, ValueOptions } from "./spelling.js";

export function booleanSpelling(options: ValueOptions, dialect: ValueDialect): Spelling<boolean> {
  const [yes, no] = wordsOf(options, dialect);
  const fold = foldOf(dialect);
  const values = new Map([
    [fold(no), false],
    [fold(yes), true],
  ]);
  const remedy = "Correct the value, or name the file's words in trueFormat and falseFormat";
  return {
    parse: (text) => values.get(fold(text)),
    spell: (value) => (value ? yes : no),
    diagnose: (text) => malformed(text, `${quote(yes)} or ${quote(no)}`, remedy),
    read: /^\w+$/.test(yes) && /^\w+$/.test(no) ? wordReader(Buffer.from(yes), Buffer.from(no)) : undefined,
  };
}

/** The word for true, if that for false would be read as the same. */
export function sharedWord(options: ValueOptions, dialect: ValueDialect): string | undefined {
  const [yes, no] = wordsOf(options, dialect);
  return foldOf(dialect)(yes) === foldOf(dialect)(no) ? yes : undefined;
}

function wordsOf({ trueFormat, falseFormat }: ValueOptions, dialect: ValueDialect): [yes: string, no: string] {
  const isTsv = dialect === "legacy-tsv";
  return [trueFormat ?? (isTsv ? "1" : "true"), falseFormat ?? (isTsv ? "0" : "false")];
}

const foldOf = (dialect: ValueDialect): ((text: string) => string) =>
  dialect === "sumida" ? (text) => narrow(text.trim()).toLowerCase() : (text) => text;

function wordReader(yes: Uint8Array, no: Uint8Array): FastReader<boolean> {
  return (view, start, end) => (holds(view, start, end, yes) ? true : holds(view, start, end, no) ? false : undefined);
}

function holds(view: DataView, start: number, end: number, word: Uint8Array): boolean {
  if (end - start !== word.length) return false;
  for (let i = 0; i < word.length; i++) if (view.getUint8(start + i) !== word[i]) return false;
  return true;
}
