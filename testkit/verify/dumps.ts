import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { onDisk } from "../../framework/filesystems/local-errors.js";
import type { AnyRow, Column } from "../../framework/model/value-types.js";
import { SumidaError } from "../../framework/support/errors.js";
import { expecting } from "../../framework/support/options.js";
import { displayPath } from "../../framework/support/source-site.js";
import { encode } from "../codecs.js";
import { type Address, isAddress, isTestData, pathOf } from "../data/address.js";
import { type FormattedFile, isFormattedFile } from "../data/load.js";
import { dataSheetOf, heading, type StyledCell, type StyledSheet, workbookOf } from "../data/write-workbook.js";
import type { Difference } from "./compare.js";
import { complaintOf, headlineOf, type Outcome, summaryOf } from "./explain.js";
import { pageOf } from "./page.js";
import { type Loose, showValue } from "./values.js";

const FAILED = "FFD7D7";

const isDumpAddress = (value: unknown): boolean => isAddress(value) && /\.(xlsx|html)$/i.test(String(value));
const isPage = (path: string): boolean => /\.html$/i.test(path);

export const aDumpAddress = expecting("the path of an .xlsx or .html file", isDumpAddress);
export const aDumpTarget = expecting(
  "the path of an .xlsx or .html file, or { file, format }",
  (value) => isDumpAddress(value) || isFormattedFile(value),
);

export async function dumpActual(
  target: Address | FormattedFile<AnyRow>,
  { subject, columns, rows }: { subject: string; columns: readonly Column[]; rows: readonly AnyRow[] },
  timeZone: string | undefined,
): Promise<void> {
  if (isFormattedFile(target)) {
    const path = pathOf(target.file);
    return write(path, (await encode(target.format, rows, { fileName: path, timeZone })).bytes);
  }
  const path = pathOf(target);
  const sheet = dataSheetOf("results", columns, isPage(path) ? [] : rows);
  if (!isPage(path)) return write(path, await workbookOf([sheet], displayPath(path)));
  const shown = rows.map((row) => columns.map(({ name }) => ({ value: showValue(row[name]) })));
  write(path, pageOf(`The rows of ${subject}`, { ...sheet, rows: [...sheet.rows, ...shown] }));
}

/** Gives the path as it is shown. */
export async function dumpDifferences(target: Address, outcome: Outcome, columns: readonly Column[]): Promise<string> {
  const path = pathOf(target);
  const sheet: StyledSheet = {
    name: "differences",
    frozenRows: 1,
    columns: [44, 24, 36, 36, 56].map((width) => ({ width })),
    rows: [
      ["difference", "property", "expected", "actual", "remark"].map(heading),
      ...outcome.differences.flatMap((difference) => linesOf(outcome, difference, columns)),
    ],
  };
  write(path, isPage(path) ? pageOf(summaryOf(outcome), sheet) : await workbookOf([sheet], displayPath(path)));
  return displayPath(path);
}

/** A line for each property, so that the rows can be recognized. Those that failed are marked. */
function linesOf(outcome: Outcome, difference: Difference, columns: readonly Column[]): StyledCell[][] {
  const { actual = -1, expected = -1, failed, verdict } = difference;
  const lines = columns.map(({ name }): StyledCell[] => {
    const shown = (row: Loose | undefined): string => (row && Object.hasOwn(row, name) ? showValue(row[name]) : "");
    const check = failed.find(({ property }) => property === name);
    const { wanted = shown(outcome.expected[expected]), remark } = check ? complaintOf(outcome, difference, check) : {};
    const texts = [name, wanted, shown(outcome.actual[actual]), remark ?? (check ? "differs" : "")];
    return [null, ...texts.map((value) => ({ value, fill: check && FAILED }))];
  });
  const said = verdict === undefined ? null : { value: verdict, fill: FAILED };
  return [[{ value: headlineOf(outcome, difference), isBold: true }, null, null, null, said], ...lines];
}

function write(path: string, content: string | Uint8Array): void {
  if (isTestData(path)) {
    const problem = `the dump would replace ${displayPath(path)}, which a test reads`;
    throw new SumidaError({ code: "replaces-input", problem, remedy: "Dump to another file." });
  }
  onDisk("write", path, () => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  });
}
