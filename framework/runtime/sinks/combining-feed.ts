import type { Combiner, State } from "../../compiler/codegen/combiner.js";
import type { Exchange } from "../../compiler/plan.js";
import { Dynamic } from "../../model/dynamic.js";
import { namesOf } from "../../model/model.js";
import type { AnyRow } from "../../model/value-types.js";
import { ByteWriter } from "../../support/bytes.js";
import { evaluate, js } from "../../support/code.js";
import { writeInteger } from "../records/binary-values.js";
import { keyFinder } from "../records/key-finder.js";
import { KeyTable } from "../records/key-table.js";
import { beginRecord, endRecord, HEADER } from "../records/record.js";
import { type Encode, heapSizeOf, keyEncoder, recordEncoder } from "../records/row-codec.js";
import type { Sorter } from "../records/sorter.js";
import type { SorterFeed } from "./exchange-sink.js";

/** What an entry takes in a table and its lists, beside its key and its state. */
const ENTRY_BYTES = 64;
/** What a dynamic column takes beside its text, in characters. */
const CELL_LENGTH = 16;

/** Past this many groups, a key's first row may well be its only one. It goes on alone, and the second starts a state. */
const FEW_GROUPS = 512;

/** Each time the table has this many more groups, it is asked whether it pays. If not, so many rows go past it. */
const TRIAL_GROUPS = 8192;
const PASSED_ROWS = 32 * TRIAL_GROUPS;

/** A group costs as much as sorting several rows, and more once the table has outgrown the processor's cache. */
const pays = (groups: number, rows: number): boolean => rows >= groups * (1 + groups / 50_000);

/**
 * Combines the rows of each key in a table, and empties the table into the sorter whenever it is full. Where keys seldom
 * repeat, each row is a state of its own. No task learns from another, since one that runs again must write the same.
 *
 * A record's key starts with its group's. If null follows, the record holds the group's state. Otherwise the number of
 * a distinct column follows, and a value of it, so the sort brings equal values together however many there are.
 */
export class CombiningFeed implements SorterFeed {
  readonly write: (row: AnyRow) => void;
  /** Since the table was last empty. */
  rows = 0;
  /** How many more go past the table. */
  passing = 0;
  /** From a group's key to its place in `states`. */
  private readonly groups = new KeyTable();
  private readonly states: (State | undefined)[] = [];
  private readonly key = new ByteWriter();
  /** The distinct values that have gone to the sorter lately, so that most repeats need not. */
  private readonly seen = new KeyTable();
  private heap = 0;

  private readonly encodeGroup: Encode;
  private readonly encodeState: Encode;
  private readonly encodeDistinct: readonly Encode[];

  constructor(
    { columns, group }: Exchange,
    private readonly combiner: Combiner,
    private readonly sorter: Sorter,
    private readonly budget: number,
  ) {
    this.encodeGroup = keyEncoder(columns, namesOf(group));
    this.encodeState = recordEncoder(combiner.stored, [0]);
    this.encodeDistinct = combiner.distinctColumns.map(({ name }) => keyEncoder(columns, [name]));
    const body = js`
      return function write(row) {
        if (feed.passing > 0) {
          feed.passing--;
          feed.send(storeAlone(row));
        } else {
          const entry = find(row);
          feed.rows++;
          if (entry < 0) feed.meet(row);
          else if (states[entry] === undefined) feed.start(entry, row);
          else ${combiner.canGrow ? js`feed.grow(states[entry], row)` : js`add(states[entry], row)`};
        }
        ${combiner.distinctColumns.map(({ name }, index) => js`if (row[${name}] !== null) feed.noteDistinct(${index}, row);`)}
      };`;
    const find = keyFinder(this.groups, columns, namesOf(group));
    const { add, storeAlone } = combiner;
    this.write = evaluate("combine", { feed: this, find, add, storeAlone, states: this.states }, body);
  }

  meet(row: AnyRow): void {
    const { key, combiner, states } = this;
    key.length = 0;
    this.encodeGroup(key, row);
    const entry = states.push(undefined) - 1;
    this.groups.add(key.view, 0, key.length, entry);
    if (entry < FEW_GROUPS) this.start(entry, row);
    else this.send(combiner.storeAlone(row));
    this.spend(ENTRY_BYTES + key.length);
    if (states.length % TRIAL_GROUPS > 0 || pays(states.length, this.rows)) return;
    this.flush();
    this.passing = PASSED_ROWS;
  }

  start(entry: number, row: AnyRow): void {
    const state = (this.states[entry] = this.combiner.start(row));
    this.spend(heapSizeOf(textLengthOf(state), this.combiner.stored.columns.length));
  }

  grow(state: State, row: AnyRow): void {
    const before = textLengthOf(state);
    this.combiner.add(state, row);
    this.spend(2 * (textLengthOf(state) - before));
  }

  noteDistinct(index: number, row: AnyRow): void {
    const { out } = this.sorter;
    const record = beginRecord(out);
    this.encodeGroup(out, row);
    const groupEnd = out.length;
    writeInteger(out, index);
    this.encodeDistinct[index](out, row);
    const length = out.length - record - HEADER;
    if (this.seen.find(out.view, record + HEADER, length) >= 0) {
      out.length = record;
      return;
    }
    this.seen.add(out.view, record + HEADER, length, 0);
    endRecord(out, record, groupEnd, out.length);
    this.sorter.added(record);
    this.spend(ENTRY_BYTES + length);
  }

  flush(): void {
    for (const state of this.states) if (state) this.send(this.combiner.store(state));
    this.groups.clear();
    this.seen.clear();
    this.states.length = this.rows = this.passing = this.heap = 0;
  }

  send(stored: AnyRow): void {
    const { out } = this.sorter;
    const record = out.length;
    this.encodeState(out, stored);
    this.sorter.added(record);
  }

  private spend(bytes: number): void {
    this.heap += bytes;
    if (this.heap > this.budget) this.flush();
  }
}

function textLengthOf(state: State): number {
  let length = 0;
  for (const name in state) {
    const value = state[name];
    if (typeof value === "string") length += value.length;
    else if (value instanceof Dynamic) for (const text of value.values) length += CELL_LENGTH + (text?.length ?? 0);
  }
  return length;
}
