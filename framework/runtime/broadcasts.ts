import type { Exchange } from "../compiler/plan.js";
import type { ViewContents } from "../dsl/scope.js";
import { columnNamed, namesOf } from "../model/model.js";
import { type AnyRow, accept, type Column, expectedOf } from "../model/value-types.js";
import { ByteWriter } from "../support/bytes.js";
import { plural, quote, show } from "../support/wording.js";
import { KeyTable } from "./records/key-table.js";
import type { Merger } from "./records/merger.js";
import { groupLengthOf, HEADER, sizeOf } from "./records/record.js";
import { type Decode, heapSizeOf, keyEncoder, recordDecoder } from "./records/row-codec.js";

const NO_ROWS: readonly AnyRow[] = [];

/**
 * A whole exchange in memory, by group key. The records stay binary, which is compact and quick to load. A key's rows
 * are decoded when it is first looked up, and kept for as long as `cacheBudget` lasts.
 */
export class BroadcastTable {
  private readonly keys = new KeyTable();
  private readonly records = new ByteWriter();
  /** Where the records of each entry start, and then where the last ends. */
  private readonly starts: number[] = [];
  private readonly cache: (readonly AnyRow[] | undefined)[] = [];
  private readonly decode: Decode;

  constructor(
    private readonly exchange: Exchange,
    merger: Merger,
    options: { firstOnly: boolean; freezes: boolean },
    private cacheBudget: number,
  ) {
    const { keys, records } = this;
    for (; !merger.top.isDone; merger.advance()) {
      const { view, record } = merger.top;
      if (keys.find(view, record + HEADER, groupLengthOf(view, record)) < 0) {
        keys.add(view, record + HEADER, groupLengthOf(view, record));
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

  /** Looks up by the properties `names` of rows that have `columns`. */
  finder(columns: readonly Column[], names: readonly string[]): (row: AnyRow) => readonly AnyRow[] {
    const encode = keyEncoder(columns, names);
    const key = new ByteWriter();
    return (row) => {
      key.length = 0;
      encode(key, row);
      const entry = this.keys.find(key.view, 0, key.length);
      return entry < 0 ? NO_ROWS : (this.cache[entry] ?? this.load(entry));
    };
  }

  all(): AnyRow[] {
    return this.cache.flatMap((rows, entry) => rows ?? this.load(entry));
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
    // Decoding a long list for every row would be quadratic, so those are kept regardless.
    if (size <= this.cacheBudget || rows.length > 16) {
      this.cache[entry] = rows;
      this.cacheBudget -= size;
    }
    return rows;
  }
}

/** What `view.get` and a loop over a view read. */
export function viewContents(table: BroadcastTable, { columns, group }: Exchange): ViewContents {
  // A key may be null, or too large for a narrow integer, and then it simply finds nothing.
  const keyColumns = group.map(({ name }): Column => {
    const { type } = columnNamed(columns, name);
    return { name, type: type.startsWith("int") ? "int" : type, nullable: true };
  });
  const find = table.finder(
    keyColumns.map((column, index) => ({ ...column, name: String(index) })),
    Object.keys(keyColumns),
  );
  let all: readonly AnyRow[] | undefined;

  function accepted(value: unknown, index: number): unknown {
    const column = keyColumns[index];
    const key = value === null ? null : accept[column.type](value);
    if (key !== undefined) return key;
    throw new TypeError(`the view's key ${quote(column.name)} must be ${expectedOf(column)}, not ${show(value)}`);
  }

  return {
    get(key) {
      if (key.length === group.length) return find(key.map(accepted) as unknown as AnyRow);
      throw new TypeError(
        `the view takes ${plural(group.length, "key")} (${namesOf(group).join(", ")}), but was given ${key.length}`,
      );
    },
    all: () => (all ??= table.all()),
  };
}
