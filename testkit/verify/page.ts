import { escaped } from "../../framework/launcher/report/markup.js";
import type { StyledCell, StyledSheet } from "../data/write-workbook.js";

const STYLE = `
  body { font: 14px system-ui, sans-serif; margin: 2em; color: #1c1c1c; background: white; }
  h1 { font-size: 1.2em; }
  table { border-collapse: collapse; }
  th, td { border: 1px solid #bbb; padding: 0.25em 0.6em; text-align: left; white-space: pre-wrap; }
  td { font-family: ui-monospace, monospace; }`;

function cellOf(cell: StyledCell | undefined): string {
  if (!cell) return "<td></td>";
  const tag = cell.isBold ? "th" : "td";
  return `<${tag}${cell.fill ? ` style="background: #${cell.fill}"` : ""}>${escaped(String(cell.value))}</${tag}>`;
}

/** A sheet as a page that loads nothing and runs nothing. */
export const pageOf = (title: string, { columns, rows }: StyledSheet): string => `<!doctype html>
<meta charset="utf-8">
<title>${escaped(title)}</title>
<style>${STYLE}
</style>
<h1>${escaped(title)}</h1>
<table>
${rows.map((cells) => `<tr>${columns.map((_, at) => cellOf(cells[at])).join("")}</tr>`).join("\n")}
</table>
`;
