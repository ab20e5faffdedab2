// A caller that has no need of rows can take a reader's plain records while they are still cells.
import type { ValueType } from "../../model/value-types.js";
import { fastReaders } from "../values/fast-readers.js";
import { isReadByKernel } from "./batch-numbers.js";
import type { FieldReader } from "./field-reader.js";
import type { RecordScanner } from "./scanner.js";
import type { Window } from "./window.js";

/** A column whose cells hold their values as UTF-8, or have them in the window's `numbers`. */
export interface CellColumn {
  readonly name: string;
  readonly type: ValueType;
  readonly position: number;
  /** Unless it is in quotes. */
  readonly isNullIfEmpty: boolean;
}

/** Takes the batch's records from `first` up to `end`, for as long as every cell is right. Gives the first that it left. */
export type CellTaker = (first: number, end: number) => number;

/** `columns` are all that the file has of the model. */
export type Shortcut = (window: Window, columns: readonly CellColumn[]) => CellTaker | undefined;

/** In records taken: what it costs to begin a stretch of them, and how much may be lost on one batch. */
const STRETCH_COST = 3;
const FIRST_CREDIT = 24;

/** Offers a shortcut the plain records of the files of one header. */
export class CellOffer {
  private readonly columns: readonly CellColumn[] | undefined;
  private shortcut: Shortcut | undefined;
  private take: CellTaker | undefined;
  /** The first record that is not plain, from the one at hand on. */
  private plainEnd = 0;
  /** Once it is spent, the rest of the batch is not offered. */
  private credit = 0;

  constructor(
    private readonly scanner: RecordScanner,
    fields: readonly FieldReader[],
    positions: readonly number[],
    private readonly isPlain: (record: number) => boolean,
  ) {
    if (!fields.every((field) => isReadByKernel(field) || field.fast === fastReaders.text)) return;
    this.columns = fields.map(({ column: { name, type }, isNullIfEmpty }, index) => ({
      name,
      type,
      position: positions[index],
      isNullIfEmpty,
    }));
  }

  /** For each batch. False if the shortcut has no use for these files. */
  begin(shortcut: Shortcut): boolean {
    if (shortcut !== this.shortcut) this.take = this.columns && shortcut(this.scanner, this.columns);
    this.shortcut = shortcut;
    this.plainEnd = 0;
    this.credit = FIRST_CREDIT;
    return this.take !== undefined;
  }

  /** Gives the first record, from this one on, that is left to be read as a row. */
  from(record: number): number {
    if (this.credit < 0) return record;
    let end = Math.max(record, this.plainEnd);
    while (end < this.scanner.count && this.isPlain(end)) end++;
    this.plainEnd = end;
    if (end === record) return record;
    const next = (this.take as CellTaker)(record, end);
    this.credit += next - record - STRETCH_COST;
    return next;
  }
}
