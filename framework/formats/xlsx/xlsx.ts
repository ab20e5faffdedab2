import { quote, suggest } from "../../support/wording.js";
import { locate } from "../headings.js";
import type { Problem } from "../plugins/data-error.js";
import { formatPlugin } from "../plugins/format-plugin.js";
import { isSheetName, SHEET_NAME_RULE } from "../workbooks/writer.js";
import { checkCellFormat } from "./cell-formats.js";
import { xlsxFormatter } from "./formatter.js";
import { FIELD_OPTIONS, OPTIONS, type Settings } from "./options.js";
import { parseWorkbook, readHeader } from "./parser.js";

/** A sheet of an Excel workbook. It reads xlsx as a stream and old xls whole, and writes xlsx as a stream. */
export const xlsx = formatPlugin({
  name: "xlsx",
  options: OPTIONS,
  fieldOptions: FIELD_OPTIONS,
  check,
  parse: parseWorkbook,
  header: readHeader,
  foldsHeadings: true,
  needsRandomAccess: true,
  formatter: xlsxFormatter,
});

function check({ columns, options: { sheet, columns: listed } }: Settings, use: "read" | "write"): Problem[] {
  const isBadName = use === "write" && sheet !== undefined && !isSheetName(sheet);
  return [
    ...(isBadName ? [{ problem: `sheet is ${quote(sheet)}, but must be ${SHEET_NAME_RULE}` }] : []),
    ...(columns.length === 0 ? [{ code: "no-columns", problem: "the model has no fields" }] : []),
    ...(listed ? checkListed(columns, listed) : []),
    ...columns.flatMap((column) => checkCellFormat(column, use)),
  ];
}

function checkListed(columns: Settings["columns"], listed: readonly string[]): Problem[] {
  return locate(columns, listed).flatMap(({ length }, index) => {
    const { heading } = columns[index];
    if (length === 0) return [{ problem: `columns lacks ${quote(heading)}`, remedy: suggest(heading, listed) }];
    return length === 1 ? [] : [{ problem: `columns has ${quote(heading)} more than once` }];
  });
}
