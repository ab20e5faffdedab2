import type { Value } from "../../model/value-types.js";
import type { Fault } from "../../support/errors.js";
import { quote } from "../../support/wording.js";
import { diagnoseSignature } from "../charsets/diagnose.js";
import { UNNAMED } from "../headings.js";
import { isTolerant } from "../policies.js";
import { trimAsJava } from "../values/spelling-for.js";
import { CUT_SHORT, NULL_SEQUENCE, QUOTED } from "./cells.js";
import { CUT_SHORT_FAULT, diagnoseCount, diagnoseEncoding } from "./diagnoses.js";
import { FieldReader } from "./field-reader.js";
import type { RecordReader } from "./record-type.js";
import type { Records } from "./records.js";
import type { FieldSettings, TextColumn } from "./settings.js";

const MISSING = -1;

/** Where a file has the columns. */
export interface Layout {
  /** For each field of a record, the index of its column, `DROPPED` or `UNNAMED`. */
  readonly slots: readonly number[];
  /** What sets the layout, for messages. */
  readonly owner: string;
}

/** How many fields a record must have. */
export const leastWidthOf = ({ slots }: Layout): number => slots.findLastIndex((slot) => slot !== UNNAMED) + 1;

/** The plain reading of a delimited record. The generated loop comes here for whatever it does not recognize. */
export class DelimitedReader implements RecordReader {
  readonly values: (Value | null)[];
  readonly fields: readonly FieldReader[];
  /** Whether a field can be elsewhere than in its slot. */
  readonly isShifting: boolean;
  /** For each column, its cell in the record at hand. */
  private readonly positions: number[];
  private readonly leastWidth: number;

  constructor(
    private readonly records: Records,
    private readonly columns: readonly TextColumn[],
    readonly layout: Layout,
  ) {
    const { settings, context } = records;
    this.fields = columns.map((column) => new FieldReader(column, settings, context.timeZone));
    this.isShifting = [settings.field, ...columns].some((field) => field.skipEmptyInput);
    this.values = columns.map(() => null);
    this.positions = columns.map(() => MISSING);
    this.leastWidth = leastWidthOf(layout);
  }

  read(): boolean {
    const { positions, values } = this;
    if (!this.records.isWellFramed() || this.isEmptyRow() || !this.arrange()) return false;
    for (let index = 0; index < values.length; index++) {
      const value = positions[index] === MISSING ? null : this.value(index, positions[index]);
      if (value === undefined) return false;
      values[index] = value;
    }
    return true;
  }

  peek(index: number): Value | null | undefined {
    const { cellCount } = this.records;
    const { slots } = this.layout;
    if (this.isShifting || cellCount < this.leastWidth || cellCount > slots.length) return undefined;
    return this.parse(index, slots.indexOf(index));
  }

  /** `undefined` if the record was rejected. */
  value(index: number, position: number): Value | null | undefined {
    const value = this.parse(index, position);
    const column = this.columns[index];
    if (value !== undefined && (value !== null || column.nullable)) return value;
    return this.records.malformed(column, () => this.diagnose(index, position, value === null));
  }

  /** What was written always reads back, so a blank record is a row if this format writes some row that way. */
  isEmptyRow(): boolean {
    const { records, layout } = this;
    if (!records.settings.passesOverEmptyRows || !records.isBlank()) return false;
    if (records.cellCount < this.leastWidth || records.cellCount > layout.slots.length) return true;
    return layout.slots.some((index, position) => index >= 0 && !this.couldBeWritten(index, position));
  }

  private couldBeWritten(index: number, position: number): boolean {
    const { records } = this;
    const { nullable, nullFormat, quoteStyle } = this.columns[index];
    const text = records.text(position);
    const isQuoted = records.tag(position) === QUOTED;
    const value = this.parse(index, position);
    if (value === null) return nullable && !isQuoted && (text === nullFormat || this.columns[index].type === "text");
    const quotesEmptyText = records.settings.quote !== undefined && quoteStyle !== "never";
    return value !== undefined && (text !== "" || isQuoted || !quotesEmptyText);
  }

  private parse(index: number, position: number): Value | null | undefined {
    const tag = this.records.tag(position);
    if (tag === NULL_SEQUENCE) return null;
    const text = tag === CUT_SHORT ? undefined : this.records.text(position);
    return text === undefined ? undefined : this.fields[index].parse(text, tag === QUOTED);
  }

  private diagnose(index: number, position: number, isNull: boolean): Fault {
    const { records } = this;
    if (records.tag(position) === CUT_SHORT) return CUT_SHORT_FAULT;
    const text = records.text(position);
    if (text !== undefined) return this.fields[index].diagnose(text, isNull);
    const { charset } = records.settings;
    const signature =
      records.line === 1 && !charset.transcoding ? diagnoseSignature(records.bytes, charset) : undefined;
    return { ...diagnoseEncoding(records.cellBytes(position), records.settings), ...signature };
  }

  /** Finds each column's cell, and settles a record with too few or too many. False if it was rejected. */
  private arrange(): boolean {
    const { records, positions, columns } = this;
    const { cellCount, settings } = records;
    const { slots } = this.layout;
    let position = 0;
    let filled = 0;
    let stray: number | undefined;
    positions.fill(MISSING);
    for (const slot of slots) {
      position = this.nextField(position, slot >= 0 ? columns[slot] : settings.field);
      if (position === cellCount) break;
      if (slot >= 0) positions[slot] = position;
      else if (slot === UNNAMED && !records.isBlankCell(position)) stray ??= position;
      position++;
      filled++;
    }
    if (filled < this.leastWidth && !this.settleLess(filled)) return false;
    if (this.nextField(position, settings.field) < cellCount) {
      return records.settle(settings.onMoreInput, () => this.diagnoseCount(cellCount, slots.length));
    }
    return stray === undefined || records.settle(settings.onMoreInput, () => this.diagnoseStray(stray));
  }

  private nextField(from: number, { skipEmptyInput, trimInput }: FieldSettings): number {
    const { records } = this;
    let position = from;
    for (; skipEmptyInput && position < records.cellCount && records.isTextCell(position); position++) {
      const text = records.text(position);
      if (text === undefined || (trimInput ? trimAsJava(text) : text) !== "") break;
    }
    return position;
  }

  private settleLess(found: number): boolean {
    const { records, positions } = this;
    const policy = records.settings.onLessInput;
    const describe = (): Fault => this.diagnoseCount(found, this.leastWidth);
    const needed = isTolerant(policy) && this.columns.find(({ nullable }, i) => !nullable && positions[i] === MISSING);
    if (!needed) return records.settle(policy, describe);
    const remedy = `Add the missing fields, or make ${quote(needed.name)} nullable().`;
    return records.turnAway(policy, { ...describe(), remedy }, needed.name);
  }

  private diagnoseCount(found: number, expected: number): Fault {
    return diagnoseCount(found, expected, this.layout.owner, this.records.original, this.records.settings);
  }

  private diagnoseStray(position: number): Fault {
    return {
      code: "more-input",
      problem: `column ${position + 1} holds ${quote(this.records.looseText(position))}, but ${this.layout.owner} does not name it`,
      remedy: 'Give it a heading and a property, or set onMoreInput: "ignore" to drop it.',
    };
  }
}
