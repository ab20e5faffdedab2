import type { Join } from "../../compiler/codegen/stage.js";
import type { AnyRow, Column } from "../../model/value-types.js";
import { type Code, evaluate, js } from "../../support/code.js";
import type { Place } from "../../support/errors.js";
import { keyFinder, keyPacker } from "../records/key-finder.js";
import { KEY_BATCH, KEY_WORDS } from "../records/key-table.js";
import type { TaskHost } from "../task-host.js";
import { type BroadcastTable, MANY_MORE, MORE_BITS } from "./table.js";

/** A master of up to this many rows stays in the processor's cache, so batches would gain nothing. */
const SMALL_MASTER = 4096;

type Write = (row: AnyRow) => void;

/** Calls `join` with each row, in order, and its candidates. `keys` names the row's key among its `columns`. */
export function broadcastJoin(
  table: BroadcastTable,
  columns: readonly Column[],
  keys: readonly string[],
  join: Join,
  host: TaskHost,
): Write {
  const bindings = { table, shelf: table.shelf, join, host };
  if (table.size <= SMALL_MASTER) {
    const body = js`return function (row) { const found = find(row); ${JOIN_FOUND} };`;
    return evaluate("join", { ...bindings, find: keyFinder(table.keys, columns, keys) }, body);
  }
  const batchBindings = { ...bindings, HeldPlace, pack: keyPacker(table.keys, columns, keys) };
  const { write, flush } = evaluate<{ write: Write; flush: () => void }>("batched-join", batchBindings, BATCHED);
  // Steps are made from the last to the first, and must be flushed from the first to the last.
  host.flushes.unshift(flush);
  return write;
}

/** The usual single candidate has a call of its own, where V8 can see that its list need not be made at all. */
const JOIN_FOUND: Code = js`
  if ((found & ${MANY_MORE}) === 0) join(row, [shelf.row(found >> ${MORE_BITS})]);
  else join(row, table.rowsOf(found));`;

/** Where the held row that is being joined was read. */
class HeldPlace implements Place {
  index = 0;

  constructor(
    readonly file: string,
    private readonly lines: Float64Array,
  ) {}

  get line(): number | undefined {
    return this.lines[this.index] || undefined;
  }
}

/** Holds rows back, to look up their masters a batch at a time, which hides most of the cache misses. */
const BATCHED: Code = js`
  const words = new Int32Array(${KEY_WORDS * KEY_BATCH}), values = new Int32Array(${KEY_BATCH}), lines = new Float64Array(${KEY_BATCH});
  let rows = new Array(${KEY_BATCH}), count = 0;

  function write(row) {
    const index = count++;
    values[index] = pack(row, words, ${KEY_WORDS} * index);
    lines[index] = host.origin?.line ?? 0;
    rows[index] = row;
    if (count === ${KEY_BATCH}) flush();
  }

  function lookUp(held) {
    table.keys.findAll(words, held, values);
    let touched = 0;
    for (let i = 0; i < held; i++) {
      const first = values[i] >> ${MORE_BITS};
      if (first >= 0) touched ^= shelf.touch(first, first + (values[i] & ${MANY_MORE}));
    }
    words[0] = touched; // Stored, so that the reads are not optimized away.
  }

  function flush() {
    const held = count, heldRows = rows;
    lookUp(held);
    // A new array, because storing a new row in an old one makes work for the garbage collector.
    rows = new Array(${KEY_BATCH});
    count = 0;

    const { origin } = host;
    const replayed = new HeldPlace(origin?.file, lines);
    host.origin = origin && replayed;
    for (let i = 0; i < held; i++) {
      replayed.index = i;
      const row = heldRows[i], found = values[i];
      ${JOIN_FOUND}
    }
    host.origin = origin;
  }
  return { write, flush };`;
