import { compareBytes, viewOf } from "../../support/bytes.js";
import type { BlockStore, Run } from "./blocks.js";
import { groupLengthOf, HEADER, keyWord, sizeOf } from "./record.js";

/** The group keys from `low` up to `high`, one character to a byte. An end that is left out is open. */
export interface KeyRange {
  readonly low?: string;
  readonly high?: string;
}

const NOTHING = Buffer.alloc(0);
const SIGN_BIT = 1 << 31;
const LARGEST = ~SIGN_BIT;

/** Steps through the records of one run that lie in a range, holding one block at a time. */
export class RunCursor {
  bytes = NOTHING;
  view = viewOf(NOTHING);
  /** The record at hand, unless `isDone`. */
  record = 0;
  isDone = false;
  /** The first eight bytes of its key, as signed integers in the same order. Most comparisons end with these. */
  word0 = 0;
  word1 = 0;
  /** How many records came before the range. */
  skipped = 0;

  private end = 0;
  private nextBlock = 0;
  /** Set while the block at hand reaches past the range. */
  private high: DataView | undefined;

  constructor(
    private readonly store: BlockStore,
    private readonly run: Run,
    private readonly range: KeyRange = {},
  ) {
    this.settle();
    if (range.low === undefined) return;
    const low = bytesOf(range.low);
    for (; !this.isDone && this.isBefore(low); this.skipped++) this.advance();
  }

  advance(): void {
    this.record += sizeOf(this.view, this.record);
    this.settle();
  }

  private settle(): void {
    if ((this.record === this.end && !this.loadBlock()) || (this.high !== undefined && !this.isBefore(this.high))) {
      this.isDone = true;
      this.word0 = this.word1 = LARGEST;
    } else {
      this.word0 = keyWord(this.view, this.record, 0) ^ SIGN_BIT;
      this.word1 = keyWord(this.view, this.record, 4) ^ SIGN_BIT;
    }
  }

  private loadBlock(): boolean {
    if (this.nextBlock === this.run.length) return false;
    const { address, last } = this.run[this.nextBlock++];
    if (address.length > this.bytes.length) {
      // Blocks end with a whole record, so the next may be a little longer.
      this.bytes = Buffer.allocUnsafe(address.length + (address.length >> 4));
      this.view = viewOf(this.bytes);
    }
    this.store.get(address, this.bytes);
    this.record = 0;
    this.end = address.length;
    const { high } = this.range;
    this.high = high !== undefined && last >= high ? bytesOf(high) : undefined;
    return true;
  }

  private isBefore(boundary: DataView): boolean {
    const { view, record } = this;
    return compareBytes(view, record + HEADER, groupLengthOf(view, record), boundary, 0, boundary.byteLength) < 0;
  }
}

const bytesOf = (key: string): DataView => viewOf(Buffer.from(key, "latin1"));
