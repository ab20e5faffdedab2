import type { Value } from "../../../model/value-types.js";
import type { Fault } from "../../../support/errors.js";
import { plural, quote } from "../../../support/wording.js";
import { CR, LF } from "../../ascii.js";
import { diagnoseEncoding, showRecord } from "../diagnoses.js";
import { FieldReader } from "../field-reader.js";
import type { RecordReader } from "../record-type.js";
import { looseText, type Records } from "../records.js";
import type { Constant, FixedColumn, FixedLayout } from "./layout.js";

/** Reads a record whose one cell is all of it. */
export class FixedReader implements RecordReader {
  readonly values: (Value | null)[];
  private readonly fields: readonly FieldReader[];
  private readonly length: number;
  /** Whether some row is written as nothing but spaces. */
  private readonly canBeBlank: boolean;

  constructor(
    private readonly records: Records,
    private readonly layout: FixedLayout,
  ) {
    const { columns, template } = layout;
    this.fields = columns.map((column) => new FieldReader(column, records.settings, records.context.timeZone));
    this.values = columns.map(() => null);
    this.length = template.length;
    this.canBeBlank =
      looseText(template, records.settings.charset.encoding).trim() === "" &&
      columns.every(({ type, nullable, nullFormat }) => type === "text" || (nullable && !nullFormat?.trim()));
  }

  read(): boolean {
    const { records, layout, values } = this;
    if (!records.isWellFramed() || this.isEmptyRow() || !this.hasLength()) return false;
    for (const constant of layout.constants) if (!this.hasConstant(constant)) return false;
    for (let index = 0; index < values.length; index++) {
      let value = this.parse(index);
      if (value === undefined || (value === null && !layout.columns[index].nullable)) {
        const isNull = value === null;
        value = records.malformed(layout.columns[index], () => this.diagnose(index, isNull));
      }
      if (value === undefined) return false;
      values[index] = value;
    }
    return true;
  }

  peek(index: number): Value | null | undefined {
    return this.end - this.start === this.length ? this.parse(index) : undefined;
  }

  private get start(): number {
    return this.records.scanner.starts[this.records.current];
  }

  private get end(): number {
    return this.records.scanner.ends[this.records.current];
  }

  private isEmptyRow(): boolean {
    const first = this.records.scanner.bytes[this.start];
    const isWhole = this.end - this.start === this.length;
    if (isWhole && (this.canBeBlank || (first > 0x20 && first < 0x80))) return false;
    return this.records.isBlank();
  }

  /** False if the record was rejected. */
  private hasLength(): boolean {
    const { records, length } = this;
    const { lineEnd, onLessInput, onMoreInput } = records.settings;
    if (lineEnd === "" && (records.bytes.includes(LF) || records.bytes.includes(CR))) {
      // The records after it are out of step too, so no policy applies.
      const remedy = 'If the records have line ends, leave out lineSeparator: "none". Otherwise check recordLength.';
      throw records.error({
        code: "line-end",
        problem: "the record holds a line end",
        remedy,
        details: showRecord(records.original),
      });
    }
    const found = this.end - this.start;
    if (found === length) return true;
    const isRunOn = found > length && found % length === 0;
    const remedy = isRunOn
      ? 'If the records have no line ends, set lineSeparator: "none".'
      : `Widths are in bytes, so check the charset, or set ${found < length ? "onLessInput" : "onMoreInput"}: "ignore".`;
    return records.settle(found < length ? onLessInput : onMoreInput, () => ({
      code: found < length ? "less-input" : "more-input",
      problem: `the record has ${plural(found, "byte")}, but recordLength is ${length}`,
      remedy,
      details: showRecord(records.original),
    }));
  }

  private hasConstant({ offset, text, bytes }: Constant): boolean {
    const { records, start, end } = this;
    const present = Math.max(0, Math.min(bytes.length, end - start - offset));
    if (present === 0 || records.scanner.holds(bytes.subarray(0, present), start + offset)) return true;
    const found = looseText(records.bytes.subarray(offset, offset + bytes.length), records.settings.charset.encoding);
    return records.settle(records.settings.field.onMalformedInput, () => ({
      code: "wrong-constant",
      problem: `found ${quote(found)} at byte ${offset + 1}, where the layout has ${quote(text)}`,
      remedy: "Check the layout against the file.",
      details: showRecord(records.original),
    }));
  }

  private parse(index: number): Value | null | undefined {
    const field = this.fields[index];
    const column = this.layout.columns[index];
    const from = this.start + column.offset;
    if (this.isCut(column)) return undefined;
    const isWholeValue = column.type !== "text" && from + column.width <= this.end;
    const quick = isWholeValue ? field.fast?.(this.records.scanner.view, from, from + column.width) : undefined;
    if (quick !== undefined) return quick;
    const text = this.text(column);
    return text === undefined ? undefined : field.parse(text, false);
  }

  /** A short record may lack trailing spaces, but what is left of a right-aligned value would be another value. */
  private isCut({ offset, width, align }: FixedColumn): boolean {
    const present = this.end - this.start - offset;
    return align === "right" && present > 0 && present < width;
  }

  private text(column: FixedColumn): string | undefined {
    const from = this.start + column.offset;
    const to = Math.min(from + column.width, this.end);
    const text = from < to ? this.records.settings.charset.encoding.read(this.records.scanner.view, from, to) : "";
    return text === undefined ? undefined : unpadded(text, column);
  }

  private diagnose(index: number, isNull: boolean): Fault {
    const column = this.layout.columns[index];
    const { offset, width } = column;
    const details = [`bytes ${offset + 1} to ${offset + width} of: ${quote(this.records.original)}`];
    if (this.isCut(column)) {
      return {
        code: "malformed-value",
        problem: "the record ends in the middle of it",
        remedy: "Complete the record.",
        details,
      };
    }
    const text = this.text(column);
    if (text !== undefined) return { ...this.fields[index].diagnose(text, isNull), details };
    return { ...diagnoseEncoding(this.records.bytes.subarray(offset, offset + width), this.records.settings), details };
  }
}

/** Digits are kept even as padding, since a code's leading zeros belong to it, and a number's do no harm. */
function unpadded(text: string, { align, pad }: FixedColumn): string {
  const isPad = (character: string): boolean => character === " " || (character === pad && !/\d/.test(pad));
  let start = 0;
  let end = text.length;
  if (align === "left") while (end > 0 && isPad(text[end - 1])) end--;
  else while (start < end && isPad(text[start])) start++;
  return text.slice(start, end);
}
