import stringWidth from "fast-string-width";

/** Lines up cells in columns, also where they hold Japanese text. Columns listed in `rightAligned` are for numbers. */
export function formatTable(rows: readonly (readonly string[])[], rightAligned: readonly number[]): string[] {
  const widths: number[] = [];
  for (const row of rows)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell))));
  const pad = (cell: string, column: number): string => {
    const padding = " ".repeat(widths[column] - stringWidth(cell));
    return rightAligned.includes(column) ? padding + cell : cell + padding;
  };
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}
