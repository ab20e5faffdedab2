import type { Exchange } from "../../compiler/plan.js";
import type { AnyRow } from "../../model/value-types.js";
import { ByteWriter, hashBytes } from "../../support/bytes.js";
import { KeyTable } from "../records/key-table.js";
import type { Merger } from "../records/merger.js";
import { groupLengthOf, HEADER, sizeOf } from "../records/record.js";
import { type Decode, heapSizeOf, recordDecoder } from "../records/row-codec.js";

const NO_ROWS: readonly AnyRow[] = [];
/** Decoding a longer list than this for every lookup would be quadratic, so such lists are always kept. */
const SHORT_LIST = 16;

/**
 * A whole exchange in memory, by group key. The records stay binary, which is compact and quick to load. A key's rows
 * are decoded when it is first looked up, and kept for as long as `cacheBudget` lasts.
 */
export class BroadcastTable {
  readonly keys = new KeyTable();
  private readonly records = new ByteWriter();
  /** Where the records of each entry start, and then where the last ends. */
  private readonly starts: number[] = [];
  private readonly cache: (readonly AnyRow[] | undefined)[] = [];
  private readonly decode: Decode;

  constructor(
    readonly exchange: Exchange,
    merger: Merger,
    options: { firstOnly: boolean; freezes: boolean },
    private cacheBudget: number,
  ) {
    const { keys, records } = this;
    for (; !merger.top.isDone; merger.advance()) {
      const { view, record } = merger.top;
      const length = groupLengthOf(view, record);
      const hash = hashBytes(view, record + HEADER, length);
      if (keys.find(hash, view, record + HEADER, length) < 0) {
        keys.add(hash, view, record + HEADER, length);
        this.starts.push(records.length);
        this.cache.push(undefined);
      } else if (options.firstOnly) {
        continue;
      }
      records.copy(view, record, sizeOf(view, record));
    }
    this.starts.push(records.length);
    this.decode = recordDecoder(exchange, options.freezes);
  }

  /** For what `keys.find` gave. */
  rowsOf(entry: number): readonly AnyRow[] {
    return entry < 0 ? NO_ROWS : (this.cache[entry] ?? this.load(entry));
  }

  all(): AnyRow[] {
    return this.cache.flatMap((_, entry) => this.rowsOf(entry));
  }

  private load(entry: number): readonly AnyRow[] {
    const { bytes, view } = this.records;
    const decoded: AnyRow[] = [];
    let size = 0;
    for (let record = this.starts[entry]; record < this.starts[entry + 1]; record += sizeOf(view, record)) {
      decoded.push(this.decode(bytes, view, record));
      size += heapSizeOf(sizeOf(view, record), this.exchange.columns.length);
    }
    // A grown array has spare room, which a copy has not.
    const rows = decoded.slice();
    if (size <= this.cacheBudget || rows.length > SHORT_LIST) {
      this.cache[entry] = rows;
      this.cacheBudget -= size;
    }
    return rows;
  }
}
