import type { Combiner, State } from "../../compiler/codegen/combiner.js";
import type { Exchange } from "../../compiler/plan.js";
import { namesOf } from "../../model/model.js";
import type { AnyRow } from "../../model/value-types.js";
import { ByteWriter, hashBytes } from "../../support/bytes.js";
import { writeInteger } from "../records/binary-values.js";
import { KeyTable } from "../records/key-table.js";
import { beginRecord, endRecord } from "../records/record.js";
import { type Encode, heapSizeOf, keyEncoder, valuesEncoder } from "../records/row-codec.js";
import type { Sorter } from "../records/sorter.js";
import type { SorterFeed } from "./exchange-sink.js";

/**
 * Combines the rows of each key in a table, and empties the table into the sorter whenever it is full.
 *
 * A record's key is the group's key and then a tag. Tag 0 has the group's state. Tag `n` has no state, but goes on with
 * a value of the `n`th distinct column, so the sort brings equal values together however many there are.
 */
export class CombiningFeed implements SorterFeed {
  private readonly table = new KeyTable();
  private readonly key = new ByteWriter();
  private hash = 0;
  /** By entry. */
  private states: (State | undefined)[] = [];
  private groupLengths: number[] = [];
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
    const { key, combiner, states } = this;
    key.length = 0;
    this.encodeGroup(key, row);
    const groupLength = key.length;
    writeInteger(key, 0);
    const entry = this.find();
    if (entry < 0) {
      const state = combiner.start(row);
      this.insert(state, groupLength, heapSizeOf(textLengthOf(state), combiner.stateColumns.length));
    } else if (combiner.canGrow) {
      const before = textLengthOf(states[entry] as State);
      states[entry] = combiner.add(states[entry] as State, row);
      this.heap += 2 * (textLengthOf(states[entry]) - before);
    } else {
      combiner.add(states[entry] as State, row);
    }
    if (this.distinct.length > 0) this.noteDistinct(row, groupLength);
    if (this.heap + this.table.bytesUsed > this.budget) this.flush();
  };

  flush(): void {
    const { out } = this.sorter;
    this.table.drain((entry, view, start, length) => {
      const record = beginRecord(out);
      const groupEnd = out.length + this.groupLengths[entry];
      out.copy(view, start, length);
      const keyEnd = out.length;
      const state = this.states[entry];
      if (state) this.encodeState(out, this.combiner.store(state));
      endRecord(out, record, groupEnd, keyEnd);
      this.sorter.added(record);
    });
    this.states = [];
    this.groupLengths = [];
    this.heap = 0;
  }

  private noteDistinct(row: AnyRow, groupLength: number): void {
    const { key } = this;
    for (const [index, { name, encode }] of this.distinct.entries()) {
      if (row[name] === null) continue;
      key.length = groupLength;
      writeInteger(key, index + 1);
      encode(key, row);
      if (this.find() < 0) this.insert(undefined, groupLength, 0);
    }
  }

  private find(): number {
    const { view, length } = this.key;
    this.hash = hashBytes(view, 0, length);
    return this.table.find(this.hash, view, 0, length);
  }

  /** Adds the key that was just not found. */
  private insert(state: State | undefined, groupLength: number, heap: number): void {
    this.table.add(this.hash, this.key.view, 0, this.key.length);
    this.states.push(state);
    this.groupLengths.push(groupLength);
    this.heap += 16 + heap;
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
