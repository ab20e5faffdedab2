import { SHORT_TEXT } from "../../support/code-units.js";
import type { Encoding } from "../charsets/charset.js";
import { BATCH_RECORDS, type RecordScanner } from "./scanner.js";

const slab = new Uint16Array(BATCH_RECORDS * SHORT_TEXT);
const slabBytes = Buffer.from(slab.buffer);

/**
 * One text column of the scanner's batch, decoded as a single string on first need. Cutting a cell from that is faster
 * than making a string for each. A cell that is kept holds the whole alive, which is at most `slab`'s size.
 */
export class BatchText {
  private text: string | undefined;
  /** Record `r` has the text from `bounds[r]` up to `bounds[r + 1]`. */
  private readonly bounds = new Int32Array(BATCH_RECORDS + 1);

  constructor(
    private readonly scanner: RecordScanner,
    private readonly position: number,
    private readonly encoding: Encoding,
  ) {}

  forget(): void {
    this.text = undefined;
  }

  /** Records are asked for in order. `undefined` for a cell that is empty, long, or more than `decodeUnits` knows. */
  at(record: number): string | undefined {
    this.text ??= this.decodeFrom(record);
    const start = this.bounds[record];
    const end = this.bounds[record + 1];
    return start < end ? this.text.substring(start, end) : undefined;
  }

  private decodeFrom(first: number): string {
    const { view, cells, firstCells, count } = this.scanner;
    const { bounds } = this;
    const { decodeUnits } = this.encoding;
    let length = 0;
    bounds[first] = 0;
    for (let record = first; record < count; record++) {
      const cell = firstCells[record] + 2 * this.position;
      if (cell < firstCells[record + 1] && cells[cell + 1] - cells[cell] <= SHORT_TEXT) {
        length = Math.max(length, decodeUnits(view, cells[cell], cells[cell + 1], slab, length));
      }
      bounds[record + 1] = length;
    }
    return slabBytes.toString("utf16le", 0, 2 * length);
  }
}
