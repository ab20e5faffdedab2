import type { Combiner, State } from "../../compiler/codegen/combiner.js";
import type { Exchange } from "../../compiler/plan.js";
import { namesOf } from "../../model/model.js";
import type { AnyRow } from "../../model/value-types.js";
import { ByteWriter } from "../../support/bytes.js";
import { writeInteger } from "../records/binary-values.js";
import { KEY_PADDING, KeyTable } from "../records/key-table.js";
import { beginRecord, endRecord, groupLengthOf, HEADER, sizeOf } from "../records/record.js";
import { type Encode, heapSizeOf, keyEncoder, valuesEncoder } from "../records/row-codec.js";
import type { Sorter } from "../records/sorter.js";
import type { SorterFeed } from "./exchange-sink.js";

/** What an entry takes in the table and its lists, beside its key and its state. */
const ENTRY_BYTES = 64;

/**
 * Combines the rows of each key in a table, and empties the table into the sorter whenever it is full.
 *
 * A record's key starts with its group's. If null follows, the record holds the group's state. Otherwise the number of
 * a distinct column follows, and a value of it, so the sort brings equal values together however many there are.
 */
export class CombiningFeed implements SorterFeed {
  private readonly table = new KeyTable();
  /** The table's keys, as records with nothing after the key. The key at hand is built at the end. */
  private readonly keys = new ByteWriter();
  /** In the same order. */
  private states: (State | undefined)[] = [];
  private heap = 0;

  private readonly encodeGroup: Encode;
  private readonly encodeState: Encode;
  private readonly distinct: readonly { name: string; encode: Encode }[];

  constructor(
    { columns, group }: Exchange,
    private readonly combiner: Combiner,
    private readonly sorter: Sorter,
    private readonly budget: number,
  ) {
    this.encodeGroup = keyEncoder(columns, namesOf(group));
    this.encodeState = valuesEncoder(combiner.stateColumns);
    this.distinct = combiner.distinctColumns.map(({ name }) => ({ name, encode: keyEncoder(columns, [name]) }));
  }

  readonly write = (row: AnyRow): void => {
    const { keys, combiner, states } = this;
    const record = beginRecord(keys);
    this.encodeGroup(keys, row);
    const groupEnd = keys.length;
    keys.byte(0);
    const entry = this.find(record);
    if (entry < 0) {
      const state = combiner.start(row);
      this.insert(record, groupEnd, state, heapSizeOf(textLengthOf(state), combiner.stateColumns.length));
    } else if (combiner.canGrow) {
      const before = textLengthOf(states[entry] as State);
      states[entry] = combiner.add(states[entry] as State, row);
      this.heap += 2 * (textLengthOf(states[entry]) - before);
    } else {
      combiner.add(states[entry] as State, row);
    }
    if (this.distinct.length > 0) this.noteDistinct(row);
    if (this.heap > this.budget) this.flush();
  };

  flush(): void {
    const { out } = this.sorter;
    const { view } = this.keys;
    let key = 0;
    for (const state of this.states) {
      const record = out.length;
      out.copy(view, key, sizeOf(view, key));
      const keyEnd = out.length;
      if (state) this.encodeState(out, this.combiner.store(state));
      endRecord(out, record, record + HEADER + groupLengthOf(view, key), keyEnd);
      this.sorter.added(record);
      key += sizeOf(view, key);
    }
    this.table.clear();
    this.states = [];
    this.heap = this.keys.length = 0;
  }

  private noteDistinct(row: AnyRow): void {
    const { keys } = this;
    for (const [index, { name, encode }] of this.distinct.entries()) {
      if (row[name] === null) continue;
      const record = beginRecord(keys);
      this.encodeGroup(keys, row);
      const groupEnd = keys.length;
      writeInteger(keys, index);
      encode(keys, row);
      if (this.find(record) < 0) this.insert(record, groupEnd, undefined, 0);
    }
  }

  /** Looks up the key at hand, and drops it if it is known. */
  private find(record: number): number {
    const { keys } = this;
    keys.reserve(KEY_PADDING);
    const entry = this.table.find(keys.view, record + HEADER, keys.length - record - HEADER);
    if (entry >= 0) keys.length = record;
    return entry;
  }

  private insert(record: number, groupEnd: number, state: State | undefined, heap: number): void {
    const { keys } = this;
    endRecord(keys, record, groupEnd, keys.length);
    this.table.add(keys.view, record + HEADER, keys.length - record - HEADER, this.states.push(state) - 1);
    this.heap += heap + ENTRY_BYTES + 2 * (keys.length - record);
  }
}

function textLengthOf(state: State): number {
  let length = 0;
  for (const name in state) {
    const value = state[name];
    if (typeof value === "string") length += value.length;
  }
  return length;
}
