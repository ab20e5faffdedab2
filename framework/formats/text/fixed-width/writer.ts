import type { AnyRow, Value } from "../../../model/value-types.js";
import { type ByteWriter, KiB, viewOf } from "../../../support/bytes.js";
import { SumidaError } from "../../../support/errors.js";
import { once } from "../../../support/once.js";
import { plural, quote } from "../../../support/wording.js";
import { CR, LF, MINUS, ZERO } from "../../ascii.js";
import type { Encoding } from "../../charsets/charset.js";
import type { CodecContext } from "../../format.js";
import { DECLINED } from "../../values/fast-writers.js";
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

const scratch = Buffer.alloc(KiB);
const scratchView = viewOf(scratch);
const LINE_ENDS = new Uint8Array(0x80).map((_, code) => Number(code === CR || code === LF));

/** For a few bytes, a loop is faster than a call into Node. */
function copy(from: Uint8Array, count: number, to: Uint8Array, at: number): void {
  for (let i = 0; i < count; i++) to[at + i] = from[i];
}

const withZeros = (number: string, width: number): string =>
  number.startsWith("-") ? `-${number.slice(1).padStart(width - 1, "0")}` : number.padStart(width, "0");

/** A half-width kana and its voicing mark are one character to a reader. */
const graphemes = once(() => new Intl.Segmenter("en", { granularity: "grapheme" }));

class PartWriter extends FieldWriter {
  private readonly padding: Buffer;
  private readonly padWidth: number;
  private readonly isZeroPadded: boolean;
  private readonly isDigitPadded: boolean;
  private readonly encoding: Encoding;

  constructor(
    override readonly column: FixedColumn,
    settings: TextSettings,
    context: CodecContext,
  ) {
    super(column, settings, context);
    this.encoding = settings.charset.encoding;
    this.padding = padding(column.pad, column.width, settings);
    this.padWidth = this.encoding.encode(column.pad).length;
    this.isDigitPadded = /\d/.test(column.pad);
    this.isZeroPadded = isNumber(column) && column.pad === "0";
  }

  /** Into a record that starts at `start`, and has spaces where the value goes. */
  write(value: Value | null, record: Buffer, start: number): void {
    const { offset, width, align, pad } = this.column;
    let bytes: Uint8Array = scratch;
    let length = this.writeToScratch(value);
    if (length === DECLINED || length > width) {
      bytes = this.fitted(this.textOf(value));
      ({ length } = bytes);
    }
    const at = start + offset;
    const gap = width - length;
    copy(bytes, length, record, align === "left" ? at : at + gap);
    // Zeros would make a value of null, and no number of NaN.
    const isNotDigits = value === null || (typeof value === "number" && !Number.isFinite(value));
    if (pad === " " || (this.isDigitPadded && isNotDigits)) return;
    copy(this.padding, gap - (gap % this.padWidth), record, align === "left" ? at + length : at);
    if (this.isZeroPadded && bytes[0] === MINUS) [record[at + gap], record[at]] = [ZERO, MINUS];
  }

  /** The way of the commonest values, with no string or buffer made. It gives their length. */
  private writeToScratch(value: Value | null): number {
    const { type, nullFormat } = this.column;
    if (value === null || nullFormat) return DECLINED;
    if (type !== "text") return this.spelling.write?.(scratchView, 0, value) ?? DECLINED;
    const text = value as string;
    return 3 * text.length + 4 <= scratch.length ? this.encoding.writeBare(scratchView, 0, text, LINE_ENDS) : DECLINED;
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
    const bytes = this.encoding.encode(text);
    if (bytes.length <= width) return bytes;
    if (truncate) {
      let length = 0;
      // No character is shorter than a byte, so one more than fit shows where the last one ends.
      for (const { segment } of graphemes().segment(text.slice(0, width + 2))) {
        const next = length + (/\p{Surrogate}/u.test(segment) ? Infinity : this.encoding.encode(segment).length);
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
