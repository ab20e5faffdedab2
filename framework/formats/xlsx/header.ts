// Where a sheet has the model's columns, by the rules of `csv`.
import { foldName } from "../../support/names.js";
import { list, plural, quote } from "../../support/wording.js";
import type { FileHeader } from "../dynamic/contract.js";
import { DROPPED, locate, MAX_TITLE_RECORDS, RENAME, slotsOf } from "../headings.js";
import { DataError } from "../plugins/data-error.js";
import { isTolerant } from "../policies.js";
import { kindOfLine } from "../text/titles.js";
import { Misfit } from "../typed-rows.js";
import type { DateSystem } from "../workbooks/serial-dates.js";
import { columnName, type SheetRow } from "../workbooks/workbook.js";
import { type CellReader, showCells } from "./cell-reader.js";
import { headerModeOf, type Reading, type Settings } from "./options.js";

/** A row near the top of a sheet, as text. */
export interface Line {
  readonly number: number;
  readonly cells: readonly string[];
}

export interface SheetLayout {
  /** For each column of the sheet, the index of the model's, `DROPPED` or `UNNAMED`. */
  readonly slots: readonly number[];
  /** The data is below this row. */
  readonly headerRow: number;
}

/** Takes as many rows as a header is looked for in. */
export async function takeTop(batches: AsyncIterator<SheetRow[], void>): Promise<SheetRow[]> {
  const top: SheetRow[] = [];
  while (top.length <= MAX_TITLE_RECORDS) {
    const { value: rows } = await batches.next();
    if (!rows) break;
    top.push(...rows);
  }
  return top;
}

export const linesOf = (top: readonly SheetRow[], system: DateSystem): Line[] =>
  top.slice(0, MAX_TITLE_RECORDS + 1).map(({ number, cells }) => ({ number, cells: showCells(cells, system) }));

/** The line that names every column. `undefined` where the columns go by position. */
function findHeader(lines: readonly Line[], { columns, options }: Settings, sheet: string): Line | undefined {
  const mode = headerModeOf(options);
  if (mode === "nothing" || mode === "force") return undefined;
  const tries = lines.map((line) => {
    const found = locate(columns, line.cells);
    return { line, missing: columns.filter((_, index) => found[index].length === 0).map(({ heading }) => heading) };
  });
  const [{ line, missing }] = tries.toSorted((a, b) => a.missing.length - b.missing.length);
  if (missing.length === 0) return line;
  if (mode === "auto" && 2 * missing.length >= columns.length) return undefined;
  if (missing.length === columns.length) {
    throw new DataError({
      code: "no-header",
      problem: `found no header with the columns ${list(missing)} in the sheet ${quote(sheet)}`,
      remedy: `If it has none, set header: "nothing". If another sheet is meant, set sheet. Otherwise ${RENAME}.`,
      line: line.number,
    });
  }
  const lacked = `${missing.length === 1 ? "column" : plural(missing.length, "column")} ${list(missing)}`;
  throw new DataError({
    code: "missing-column",
    problem: `the header of ${quote(sheet)} lacks the ${lacked}, and has ${list(line.cells.filter(Boolean))}`,
    remedy: `Add it to the sheet, or ${RENAME}.`,
    line: line.number,
  });
}

/** For a file whose columns go by position. */
export function slotsInOrder({ columns, options }: Settings): number[] {
  return options.columns ? slotsOf(options.columns, locate(columns, options.columns)) : [...columns.keys()];
}

/** There must be a line. */
export function layoutOf(
  lines: readonly Line[],
  readers: readonly CellReader[],
  context: Reading,
  sheet: string,
): SheetLayout {
  const { columns, options } = context;
  const header = findHeader(lines, context, sheet);
  if (!header) return { slots: slotsInOrder(context), headerRow: options.header === "force" ? lines[0].number : 0 };
  const { cells, number: line } = header;
  const found = locate(columns, cells);
  const twice = found.find((positions) => positions.length > 1);
  if (twice) {
    throw new DataError({
      code: "repeated-column",
      problem: `the header has ${quote(cells[twice[0]])} more than once, as columns ${twice.map(columnName).join(" and ")}`,
      remedy: 'Rename one in the sheet, or set header: "force" to take the columns in order.',
      line,
    });
  }
  const slots = slotsOf(cells, found);
  const known = new Set(options.columns?.map(foldName));
  const unknown = cells.filter((cell, position) => slots[position] === DROPPED && !known.has(foldName(cell)));
  if (unknown.length > 0) {
    context.tolerate(isTolerant(options.onMoreInput) ? options.onMoreInput : "error", {
      code: "unknown-column",
      problem: `the header has ${list(unknown)}, which the model ${quote(context.modelName)} lacks`,
      remedy: 'Add the property, or set onMoreInput: "ignore" to drop the column.',
      line,
    });
  }
  const layout = { slots, headerRow: line };
  checkTitles(lines.slice(0, lines.indexOf(header)), layout, readers, context);
  return layout;
}

/** No row above the header is lost in silence. */
function checkTitles(
  titles: readonly Line[],
  layout: SheetLayout,
  readers: readonly CellReader[],
  context: Reading,
): void {
  const { slots, headerRow } = layout;
  const fields = readers.map((reader) => ({
    column: reader.column,
    parse(text: string) {
      const value = text === "" ? reader.read(undefined) : reader.parse(text);
      return value instanceof Misfit ? undefined : value;
    },
  }));
  const policies = { onLessInput: "ignore", onMoreInput: context.options.onMoreInput } as const;
  for (const { number: line, cells } of titles) {
    // A sheet's rows are all as wide as each other. A lone cell of a wide table is a heading, or the day of a report.
    if (readers.length > 1 && cells.filter(Boolean).length === 1) continue;
    const padded = Array.from({ length: Math.max(cells.length, slots.length) }, (_, at) => cells[at] ?? "");
    const kind = kindOfLine(padded, [{ slots, owner: "the header" }], { fields }, policies);
    if (kind === "title") continue;
    context.tolerate(kind === "row" ? "error" : "report", {
      code: "data-above-header",
      problem:
        kind === "row"
          ? `this row reads as data, but the header is below it, in row ${headerRow}`
          : `this row is passed over as a title above the header in row ${headerRow}, but could be data`,
      remedy: "Set skipFirstLines if it is a title, or move the header to the top.",
      line,
    });
  }
}

/** For dynamic columns. `position` of the declared ones come before them, where columns go by position. */
export function headingsOf(
  lines: readonly Line[],
  settings: Settings & { position: number },
  sheet: string,
): FileHeader {
  if (lines.length === 0) return { columns: [] };
  const { columns, options, position } = settings;
  const header = findHeader(lines, settings, sheet);
  if (header) return { columns: header.cells.map((name) => ({ name })), line: header.number };
  // A row ends at its last filled cell, so the first need not be the widest.
  const width = Math.max(...lines.map(({ cells }) => cells.length));
  const carried = Array.from({ length: Math.max(0, width - columns.length) }, (_, index) => {
    const heading = options.header === "force" ? lines[0].cells[position + index] : undefined;
    return heading?.trim() ? heading : `column${position + index + 1}`;
  });
  const names = columns.map(({ heading }) => heading).toSpliced(position, 0, ...carried);
  return { columns: names.map((name) => ({ name })), line: lines[0].number };
}
