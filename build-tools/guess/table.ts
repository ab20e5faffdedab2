// Where the titles, the header, the rows and the trailer are among records of cells.

import { repeated } from "../../framework/support/collections.js";
import { foldName } from "../../framework/support/names.js";
import { list, quote } from "../../framework/support/wording.js";
import type { TextRecord } from "./dialect.js";
import { type GuessedColumn, type Options, stated } from "./layout.js";
import type { TypeHints } from "./reading.js";
import { guessType, looksLikeValue, NULL_WORDS } from "./types.js";

export interface Table {
  /** For the titles, the header and the trailer. */
  readonly options: Options;
  readonly columns: readonly GuessedColumn[];
  readonly rows: readonly TextRecord[];
  readonly doubts: readonly string[];
}

const MOST_TITLES = 100;
const TOTAL = /^(合\s*計|総\s*(合\s*)?計|計|(grand )?totals?|sum|end|eof)[\s:：\d,.件]*$/iu;

const filledIn = ({ cells }: TextRecord): string[] => cells.map((cell) => cell.trim()).filter(Boolean);
const shown = (record: TextRecord): string => quote(filledIn(record).join(" ").slice(0, 40));

/** `trailerAdvice` ends the doubt about a trailer. */
export function guessTable(
  records: readonly TextRecord[],
  width: number,
  isWhole: boolean,
  hints: TypeHints,
  trailerAdvice = "",
): Table {
  const { start, evidence } = findStart(records, width);
  const first = records[start];
  const hasHeader = evidence !== "data";
  const body = records.slice(hasHeader ? start + 1 : start);
  const trailer = isWhole && body.length > 1 && isTrailer(body[body.length - 1], width) ? body.pop() : undefined;
  const titles = records.slice(0, start).map((title) => filledIn(title).join(" "));
  const headings = hasHeader ? first.cells.map((cell) => cell.trim()) : [];
  const all = Array.from({ length: Math.max(width, headings.length) }, (_, index) => ({
    heading: headings[index] ?? "",
    texts: body.map(({ cells }) => cells[index] ?? ""),
  }));
  const used = all.filter(({ heading, texts }) => heading !== "" || texts.some((text) => text.trim() !== ""));
  const twice = repeated(used.map(({ heading }) => heading));
  const isByName = hasHeader && twice.length === 0 && used.every(({ heading }) => foldName(heading) !== "");
  return {
    options: stated({
      skipFirstLines: start > 0 ? first.line : undefined,
      skipLastLines: trailer && 1,
      header: isByName ? undefined : hasHeader ? "force" : "nothing",
    }),
    columns: (isByName ? used : all).map(({ heading, texts }) => ({
      heading: hasHeader && heading !== "" && !twice.includes(heading) ? heading : undefined,
      ...guessType(heading, texts, hints),
    })),
    rows: body,
    doubts: [
      start > 0 && `${list(titles)} ${start === 1 ? "is taken for a title" : "are taken for titles"}.`,
      evidence === "thin" &&
        `Nothing tells the first row from the others, so it may be data and no header: ${shown(first)}.`,
      !hasHeader && `The first row looks like the others, so it is taken for data and no header: ${shown(first)}.`,
      hasHeader && !isByName && "The header has a blank or repeated name, so the columns are taken in their order.",
      trailer &&
        `The last line is taken for a trailer, and is not checked: ${shown(trailer)}. If a file lacks it, its last row is lost.${trailerAdvice}`,
    ].filter((doubt) => typeof doubt === "string"),
  };
}

type Evidence = "header" | "thin" | "data";

/** A spreadsheet pads a title with empty cells. Such a line is a title only if a header follows, so that no row is lost. */
function findStart(records: readonly TextRecord[], width: number): { start: number; evidence: Evidence } {
  const top = records.slice(0, MOST_TITLES);
  const fullest = Math.max(...top.map((record) => filledIn(record).length));
  const isWide = (record: TextRecord): boolean => record.cells.length >= width || filledIn(record).length === fullest;
  const isFull = (record: TextRecord): boolean => isWide(record) && filledIn(record).length > fullest / 2;
  const evidenceAt = (index: number): Evidence => evidenceOf(records[index], records.slice(index + 1));
  const [wide, full] = [Math.max(0, top.findIndex(isWide)), Math.max(0, top.findIndex(isFull))];
  const complete = top.findIndex((record) => filledIn(record).length === fullest);
  const isRowAbove = (index: number): boolean =>
    top.slice(0, index).some((record) => isFull(record) && record.cells.filter(looksLikeValue).length > 1);
  const sure = [full, complete].find((index) => evidenceAt(index) === "header" && !isRowAbove(index));
  if (sure !== undefined) return { start: sure, evidence: "header" };
  return evidenceAt(full) === "thin" ? { start: full, evidence: "thin" } : { start: wide, evidence: evidenceAt(wide) };
}

/** A header has words above columns of numbers or dates. */
function evidenceOf({ cells }: TextRecord, below: readonly TextRecord[]): Evidence {
  const columns = cells.map((cell, index) => {
    const texts = below
      .slice(0, 1000)
      .map((record) => record.cells[index]?.trim() ?? "")
      .filter(Boolean);
    return { cell: cell.trim(), texts, holdsValues: texts.filter(looksLikeValue).length > texts.length / 2 };
  });
  const named = columns.filter(({ cell }) => cell !== "");
  const words = named.filter(
    ({ cell, holdsValues }) => holdsValues && !looksLikeValue(cell) && !NULL_WORDS.includes(cell),
  ).length;
  const values = named.filter(({ cell }) => looksLikeValue(cell)).length;
  if (words > 0 && values === 0) return "header";
  if (words > 0) return words >= values ? "thin" : "data";
  const isLikeRest = columns.some(({ cell, texts, holdsValues }) => holdsValues || texts.includes(cell));
  return values > 0 || isLikeRest ? "data" : "thin";
}

const isTrailer = (record: TextRecord, width: number): boolean =>
  record.cells.length <= width / 2 ||
  (TOTAL.test(filledIn(record)[0]) && filledIn(record).slice(1).every(looksLikeValue));
