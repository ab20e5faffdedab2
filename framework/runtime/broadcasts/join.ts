import type { Join } from "../../compiler/codegen/stage.js";
import type { AnyRow } from "../../model/value-types.js";
import { ByteWriter } from "../../support/bytes.js";
import { evaluate, js } from "../../support/code.js";
import { KEY_BATCH, KEY_PADDING } from "../records/key-table.js";
import type { Encode } from "../records/row-codec.js";
import type { TaskHost } from "../task-host.js";
import type { BroadcastTable } from "./table.js";

interface Batched {
  readonly write: (row: AnyRow) => void;
  readonly flush: () => void;
}

/** Holds rows back, to look up their masters a batch at a time, which hides most cache misses. Rows keep their order. */
export function broadcastJoin(table: BroadcastTable, encodeKey: Encode, join: Join, host: TaskHost): Batched["write"] {
  const body = js`
    const firsts = new Int32Array(${KEY_BATCH}), starts = new Int32Array(${KEY_BATCH + 1});
    const lines = new Float64Array(${KEY_BATCH});
    const { shelf } = table;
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
        join(heldRows[i], first >= 0 && table.countAt(first) === 1 ? [shelf.row(first)] : table.rowsAt(first));
      }
      host.origin = origin;
    }
    return { write, flush };`;
  const { write, flush } = evaluate<Batched>(
    "broadcast-join",
    { table, encodeKey, join, host, keys: new ByteWriter() },
    body,
  );
  // Steps are made from the last to the first, and must be flushed from the first to the last.
  host.flushes.unshift(flush);
  return write;
}
