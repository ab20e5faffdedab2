import type { Join } from "../../compiler/codegen/stage.js";
import type { AnyRow, Column } from "../../model/value-types.js";
import { ByteWriter } from "../../support/bytes.js";
import { type Code, evaluate, js } from "../../support/code.js";
import { keyFinder } from "../records/key-finder.js";
import { KEY_BATCH, KEY_PADDING } from "../records/key-table.js";
import { keyEncoder } from "../records/row-codec.js";
import type { TaskHost } from "../task-host.js";
import type { BroadcastTable } from "./table.js";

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
    const body = js`return function (row) { const first = find(row); join(row, ${CANDIDATES}); };`;
    return evaluate("join", { ...bindings, find: keyFinder(table.keys, columns, keys) }, body);
  }
  const batchBindings = { ...bindings, encodeKey: keyEncoder(columns, keys), keys: new ByteWriter() };
  const { write, flush } = evaluate<{ write: Write; flush: () => void }>("batched-join", batchBindings, BATCHED);
  // Steps are made from the last to the first, and must be flushed from the first to the last.
  host.flushes.unshift(flush);
  return write;
}

/** The usual single row is made here, where V8 can see that it need not be made at all. */
const CANDIDATES: Code = js`first >= 0 && table.countAt(first) === 1 ? [shelf.row(first)] : table.rowsAt(first)`;

/** Holds rows back, to look up their masters a batch at a time, which hides most of the cache misses. */
const BATCHED: Code = js`
  const starts = new Int32Array(${KEY_BATCH + 1}), firsts = new Int32Array(${KEY_BATCH}), lines = new Float64Array(${KEY_BATCH});
  let rows = new Array(${KEY_BATCH}), count = 0;

  function write(row) {
    encodeKey(keys, row);
    lines[count] = host.origin?.line ?? 0;
    rows[count] = row;
    starts[++count] = keys.length;
    if (count === ${KEY_BATCH}) flush();
  }

  function lookUp(held) {
    keys.reserve(${KEY_PADDING});
    table.keys.findAll(keys.view, starts, held, firsts);
    let touched = 0;
    for (let i = 0; i < held; i++) if (firsts[i] >= 0) touched ^= table.countAt(firsts[i]) ^ shelf.touch(firsts[i]);
    starts[1] = touched; // Stored, so that the reads are not optimized away.
  }

  function flush() {
    const held = count, heldRows = rows;
    lookUp(held);
    // A new array, because storing a new row in an old one makes work for the garbage collector.
    rows = new Array(${KEY_BATCH});
    count = keys.length = 0;

    const { origin } = host;
    const replayed = (host.origin = origin && { file: origin.file, line: undefined });
    for (let i = 0; i < held; i++) {
      if (replayed !== undefined) replayed.line = lines[i] || undefined;
      const first = firsts[i];
      join(heldRows[i], ${CANDIDATES});
    }
    host.origin = origin;
  }
  return { write, flush };`;
