import { foldName } from "../../support/names.js";
import { quote } from "../../support/wording.js";
import { DROPPED, UNNAMED } from "../headings.js";
import { LIKE_A_TOTAL } from "../text/diagnoses.js";
import { type Converted, Misfit, NO_VALUE, Policies, rowMaker } from "../typed-rows.js";
import type { DateSystem } from "../workbooks/serial-dates.js";
import { type Cell, cellPlace, rangeName, type SheetRow } from "../workbooks/workbook.js";
import { type CellReader, showCell, showCells } from "./cell-reader.js";
import type { MergedCells } from "./merged-cells.js";
import type { Reading } from "./options.js";
import { isBlankCell } from "./sheets.js";

export interface SheetFacts {
  readonly name: string;
  readonly dateSystem: DateSystem;
  readonly slots: readonly number[];
  readonly merged: MergedCells;
}

/** A row of cells as a row of the model. */
export class RowReader {
  private readonly policies: Policies;
  private readonly rowOf: (values: readonly unknown[]) => object;
  /** By column of the model: its column in the sheet, and its cell and value in the row at hand. */
  private readonly positions: readonly number[];
  private readonly cells: (Cell | undefined)[];
  private readonly values: Converted[] = [];

  constructor(
    private readonly readers: readonly CellReader[],
    private readonly sheet: SheetFacts,
    private readonly context: Reading,
  ) {
    this.policies = new Policies(context);
    this.rowOf = rowMaker(readers.map(({ column }) => column.name));
    this.positions = readers.map((_, index) => sheet.slots.indexOf(index));
    this.cells = readers.map(() => undefined);
  }

  /** `undefined` if it was rejected. */
  read(row: SheetRow): object | undefined {
    const { readers, values } = this;
    if (!this.arrange(row)) return undefined;
    for (let index = 0; index < readers.length; index++) {
      const value = this.value(index, row.number) ?? (readers[index].column.nullable ? null : NO_VALUE);
      if (value instanceof Misfit && !this.settle(index, value, row)) return undefined;
      values[index] = value instanceof Misfit ? null : value;
    }
    return this.rowOf(values);
  }

  /** Gives each column its cell. False if the row was rejected for a cell that belongs to none. */
  private arrange(row: SheetRow): boolean {
    const { name, slots, dateSystem, merged } = this.sheet;
    let stray: Cell | undefined;
    this.cells.fill(undefined);
    for (const cell of row.cells) {
      const slot = slots[cell.column] ?? UNNAMED;
      if (slot >= 0) this.cells[slot] = cell;
      else if (slot !== DROPPED && !isBlankCell(cell) && !merged.covering(row.number, cell.column)) stray ??= cell;
    }
    if (!stray) return true;
    const problem = {
      code: "more-input",
      problem: `${cellPlace(name, row.number, stray.column)}it holds ${quote(showCell(stray, dateSystem))}, but is in no column of the table`,
      remedy: 'Give it a heading and a property, or set onMoreInput: "ignore" to drop it.',
      line: row.number,
    };
    return this.policies.settle(this.context.options.onMoreInput, problem, () => this.spell(row));
  }

  private value(index: number, row: number): Converted {
    const reader = this.readers[index];
    const merged = this.sheet.merged.covering(row, this.positions[index]);
    if (!merged) return reader.read(this.cells[index]);
    const { mergedCells } = reader.column.options;
    if (mergedCells !== "error") return reader.read(mergedCells === "repeat" ? merged.first : undefined);
    return new Misfit(
      `it is part of the merged cells ${rangeName(merged.range)}`,
      'Set mergedCells: "repeat" to read their value in each, or "blank" to read it only in the first.',
      "merged-cell",
    );
  }

  private settle(index: number, misfit: Misfit, row: SheetRow): boolean {
    const { column } = this.readers[index];
    const place = cellPlace(this.sheet.name, row.number, this.positions[index]);
    const explained = new Misfit(misfit.problem, this.remedyFor(index, row) ?? misfit.remedy, misfit.code);
    return this.policies.settleMisfit(column, explained, { line: row.number, place }, () => this.spell(row));
  }

  /** For a row that seems to be no data at all. */
  private remedyFor(index: number, row: SheetRow): string | undefined {
    if (row.cells.some((cell) => cell.kind === "text" && LIKE_A_TOTAL.test(cell.value))) {
      return "If the row is a total, pass over it with skipLastLines.";
    }
    const cell = this.cells[index];
    const isHeading = cell?.kind === "text" && foldName(cell.value) === foldName(this.readers[index].column.heading);
    return isHeading ? 'This looks like a header. A sheet can have one, which header: "match" finds.' : undefined;
  }

  private spell({ cells }: SheetRow): (string | null)[] {
    const texts = showCells(cells, this.sheet.dateSystem);
    return Array.from({ length: Math.max(texts.length, this.sheet.slots.length) }, (_, at) => texts[at] || null);
  }
}
