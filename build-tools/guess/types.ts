// A column's type from its heading and its texts. Where two types fit, the one that loses nothing wins.
import { quote } from "../../framework/support/wording.js";
import type { GuessedType } from "./layout.js";
import { guessNumber } from "./numbers.js";
import { type Reading, readsAll, TEXT, type TypeHints } from "./reading.js";
import { guessTime } from "./times.js";

export const NULL_WORDS = ["NULL", "null", "\\N", "#N/A", "N/A", "n/a", "NA", "None", "-", "－", "―"];
/** These mean null even among other words. */
const SURE_NULL_WORDS = ["NULL", "\\N"];

/** Whether a cell is more like a number, a code, a date or a boolean than like a heading. */
export const looksLikeValue = (cell: string): boolean =>
  /^(true|false|[-+▲△(]?[¥\\$€£]? ?-?\.?\d[\d,.:/ +\-年月日時分秒TZE]*[円%€)]?|(明治|大正|昭和|平成|令和)[\d元].*|[MTSHR]\d+[./]\d+[./]\d+)$/i.test(
    cell.normalize("NFKC").trim(),
  );

export function guessType(heading: string, cells: readonly string[], hints: TypeHints = {}): GuessedType {
  const distinct = new Set(cells.map((cell) => cell.trim()));
  const nullable = distinct.delete("");
  const texts = [...distinct];
  if (texts.length === 0) return { ...TEXT, nullable: true, doubt: "It has no values to go by." };
  const nullFormat = NULL_WORDS.find((word) => distinct.has(word));
  const values = texts.filter((text) => text !== nullFormat);
  const reading = values.length > 0 ? readingOf(heading, values, hints) : TEXT;
  if (nullFormat !== undefined && (reading.type !== "text" || SURE_NULL_WORDS.includes(nullFormat))) {
    return { ...reading, nullable: true, options: { ...reading.options, nullFormat } };
  }
  return { ...reading, nullable };
}

function readingOf(heading: string, texts: readonly string[], hints: TypeHints): Reading {
  if (readsAll(texts, "boolean")) return { type: "boolean", options: {} };
  const words = wordsOf(heading);
  const reading = guessTime(words, texts) ?? guessNumber(words, texts, hints);
  if (reading) return reading;
  const strays = texts.filter((text) => !looksLikeValue(text));
  // The texts are distinct, so a column of a few amounts has few of them.
  const isWords = strays.length === texts.length || strays.length > Math.max(1, texts.length / 4);
  if (isWords || texts.some((text) => /^0\d[\d-]*$/.test(text))) return TEXT;
  if (strays.length === 0)
    return { ...TEXT, doubt: "The values look like numbers or dates, but no one spelling reads them all." };
  return { ...TEXT, doubt: `Some values look like numbers or dates, but ${quote(strays[0])} does not.` };
}

/** In lower case, with spaces where `_` or a capital parted the words. */
export const wordsOf = (heading: string): string =>
  heading
    .normalize("NFKC")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replaceAll("_", " ")
    .toLowerCase();
