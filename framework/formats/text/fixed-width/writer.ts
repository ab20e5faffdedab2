import type { AnyRow, Value } from "../../../model/value-types.js";
import type { ByteWriter } from "../../../support/bytes.js";
import { SumidaError } from "../../../support/errors.js";
import { once } from "../../../support/once.js";
import { plural, quote } from "../../../support/wording.js";
import { MINUS, ZERO } from "../../ascii.js";
import type { CodecContext } from "../../format.js";
import { FieldWriter } from "../field-writer.js";
import type { TextSettings } from "../settings.js";
import { type FixedColumn, type FixedLayout, isNumber, padding } from "./layout.js";

export function fixedWriter(
  layout: FixedLayout,
  settings: TextSettings,
  out: ByteWriter,
  context: CodecContext,
): (row: AnyRow) => void {
  const { encode } = settings.charset.encoding;
  const blank = Buffer.concat([layout.template, Buffer.from(settings.lineEnd)]);
  const writers = layout.columns.map((column) => new PartWriter(column, settings, context));
  const comments = settings.commentPrefixes.map((prefix) => Buffer.from(encode(prefix)));
  return (row) => {
    const start = out.length;
    out.append(blank);
    for (const writer of writers) writer.write(row[writer.column.name], out.bytes, start);
    if (!comments.some((prefix) => prefix.equals(out.contents().subarray(start, start + prefix.length)))) return;
    writers[0].unmappable("starts a record that would be read as a comment", "Choose another commentPrefix.");
  };
}

const withZeros = (number: string, width: number): string =>
  number.startsWith("-") ? `-${number.slice(1).padStart(width - 1, "0")}` : number.padStart(width, "0");

/** A half-width kana and its voicing mark are one character to a reader. */
const graphemes = once(() => new Intl.Segmenter("en", { granularity: "grapheme" }));

class PartWriter extends FieldWriter {
  private readonly padding: Buffer;
  private readonly padWidth: number;
  private readonly isZeroPadded: boolean;
  private readonly encode: (text: string) => Uint8Array;

  constructor(
    override readonly column: FixedColumn,
    settings: TextSettings,
    context: CodecContext,
  ) {
    super(column, settings, context);
    this.encode = settings.charset.encoding.encode;
    this.padding = padding(column.pad, column.width, settings);
    this.padWidth = this.encode(column.pad).length;
    this.isZeroPadded = isNumber(column) && column.pad === "0";
  }

  /** Into a record that starts at `start`, and has spaces where the value goes. */
  write(value: Value | null, record: Buffer, start: number): void {
    const { offset, width, align, pad } = this.column;
    const text = this.textOf(value);
    const bytes = this.fitted(text);
    const at = start + offset;
    const gap = width - bytes.length;
    record.set(bytes, align === "left" ? at : at + gap);
    // Zeros would make a value of null, and no number of NaN.
    if (/\d/.test(pad) && (value === null || (this.isZeroPadded && !/^-?\d/.test(text)))) return;
    this.padding.copy(record, align === "left" ? at + bytes.length : at, 0, gap - (gap % this.padWidth));
    if (this.isZeroPadded && bytes[0] === MINUS) [record[at + gap], record[at]] = [ZERO, MINUS];
  }

  private textOf(value: Value | null): string {
    const { nullFormat } = this.column;
    if (value === null && nullFormat === null)
      this.unmappable("is null, which this format cannot write", "Set nullFormat.");
    const text = this.encodable(value === null ? (nullFormat ?? "") : this.spell(value));
    const shown = this.isZeroPadded ? withZeros(text, this.column.width) : text;
    if (value !== null && text !== "" && shown === nullFormat) {
      this.unmappable(`is ${quote(text)}, which would be read as null`, "Choose another nullFormat.");
    }
    return text.replace(/\r\n?|\n/g, () => {
      this.unmappableIn(text)("a line end", "Remove it.");
      return "?";
    });
  }

  private fitted(text: string): Uint8Array {
    const { name, width, truncate, type } = this.column;
    const bytes = this.encode(text);
    if (bytes.length <= width) return bytes;
    if (truncate) {
      let length = 0;
      // No character is shorter than a byte, so one more than fit shows where the last one ends.
      for (const { segment } of graphemes().segment(text.slice(0, width + 2))) {
        const next = length + (/\p{Surrogate}/u.test(segment) ? Infinity : this.encode(segment).length);
        if (next > width) break;
        length = next;
      }
      return bytes.subarray(0, length);
    }
    throw new SumidaError({
      code: "too-wide",
      problem: `${quote(name)} is ${quote(text)}, which takes ${plural(bytes.length, "byte")}, but its width is ${width}`,
      remedy:
        type === "text" ? "Shorten it, or set truncate: true to cut it." : "Correct the value, or widen the field.",
    });
  }
}
