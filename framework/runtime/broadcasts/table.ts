import type { Exchange } from "../../compiler/plan.js";
import type { AnyRow } from "../../model/value-types.js";
import { ByteWriter } from "../../support/bytes.js";
import { KEY_PADDING, KeyTable } from "../records/key-table.js";
import type { Merger } from "../records/merger.js";
import { groupLengthOf, HEADER } from "../records/record.js";
import { recordDecoder } from "../records/row-codec.js";
import { type RowShelf, shelfOfRecords, shelfOfValues } from "./shelves.js";

/** Making a longer list than this for every lookup would be quadratic, so such lists are made once and shared. */
const SHORT_LIST = 8;

export interface TableOptions {
  /** Whether only the first row of each key is ever wanted. */
  readonly firstOnly: boolean;
  /** Whether the rows fit in memory as values. If not they stay binary, and are decoded for every lookup. */
  readonly isDecoded: boolean;
  readonly freezes: boolean;
}

/** A whole exchange in memory, by group key. Rows are numbered in key order, and `keys` gives each key's first. */
export class BroadcastTable {
  readonly keys = new KeyTable();
  readonly shelf: RowShelf;
  /** At the first row of each key, how many rows the key has. */
  private readonly counts: Int32Array;
  private readonly longLists = new Map<number, readonly AnyRow[]>();

  constructor(
    readonly exchange: Exchange,
    merger: Merger,
    { firstOnly, isDecoded, freezes }: TableOptions,
  ) {
    this.shelf = isDecoded ? shelfOfValues(exchange, freezes) : shelfOfRecords(recordDecoder(exchange, freezes));
    const counts: number[] = [];
    const key = new ByteWriter();
    for (; !merger.top.isDone; merger.advance()) {
      const { bytes, view, record } = merger.top;
      key.length = 0;
      key.copy(view, record + HEADER, groupLengthOf(view, record));
      key.reserve(KEY_PADDING);
      const first = this.keys.find(key.view, 0, key.length);
      if (first < 0) this.keys.add(key.view, 0, key.length, counts.length);
      else if (firstOnly) continue;
      else counts[first]++;
      counts.push(1);
      this.shelf.add(bytes, view, record);
    }
    this.counts = Int32Array.from(counts);
  }

  get size(): number {
    return this.counts.length;
  }

  /** For what `keys.find` gave. */
  rowsAt(first: number): readonly AnyRow[] {
    if (first < 0) return [];
    const count = this.counts[first];
    if (count <= SHORT_LIST) return this.list(first, count);
    // Frozen, because sorting it in place would change what the next lookup sees.
    const rows = this.longLists.get(first) ?? Object.freeze(this.list(first, count));
    this.longLists.set(first, rows);
    return rows;
  }

  countAt(first: number): number {
    return this.counts[first];
  }

  all(): AnyRow[] {
    return this.list(0, this.size);
  }

  private list(first: number, count: number): AnyRow[] {
    const rows: AnyRow[] = [];
    for (let row = first; row < first + count; row++) rows.push(this.shelf.row(row));
    return rows;
  }
}
