import type { Join } from "../../compiler/codegen/stage.js";
import type { AnyRow, ValueType } from "../../model/value-types.js";
import { ByteWriter, hashBytes } from "../../support/bytes.js";
import { evaluate, js } from "../../support/code.js";
import type { Encode } from "../records/row-codec.js";
import type { TaskHost } from "../task-host.js";
import type { BroadcastTable } from "./table.js";

const BATCH = 128;

/** For each type whose values are objects of their own, a property that is cheap to read. */
const PROBES: Partial<Record<ValueType, string>> = {
  text: "length",
  decimal: "scale",
  date: "day",
  datetime: "secondOfDay",
};

/**
 * Holds rows back, to look up their masters a batch at a time. A lookup is a chain of cache misses, and only in short
 * loops of independent lookups does the processor wait for many of them at once. Rows keep their order.
 */
export function batchedJoin(
  table: BroadcastTable,
  encodeKey: Encode,
  join: Join,
  host: TaskHost,
): (row: AnyRow) => void {
  const touches = table.exchange.columns.flatMap(({ name, type }) => {
    const probe = PROBES[type];
    return probe ? [js`touched ^= master[${name}]?.[${probe}] ?? 0;`] : [];
  });
  const body = js`
    const rows = [], found = [], lines = [];
    const hashes = new Int32Array(${BATCH}), starts = new Int32Array(${BATCH + 1});
    let count = 0;

    function write(row) {
      encodeKey(keys, row);
      hashes[count] = hashBytes(keys.view, starts[count], keys.length - starts[count]);
      lines[count] = host.origin?.line;
      rows[count] = row;
      starts[++count] = keys.length;
      if (count === ${BATCH}) flush();
    }

    function flush() {
      const held = count;
      let touched = 0;
      for (let i = 0; i < held; i++) touched ^= table.keys.touch(hashes[i]);
      for (let i = 0; i < held; i++) found[i] = table.rowsOf(table.keys.find(hashes[i], keys.view, starts[i], starts[i + 1] - starts[i]));
      for (let i = 0; i < held; i++) {
        if (found[i].length === 0) continue;
        const master = found[i][0];
        ${touches}
      }
      hashes[0] = touched; // Kept, so that the reads above are not optimized away.
      count = keys.length = 0;

      const { origin } = host;
      const replayed = (host.origin = origin && { file: origin.file, line: undefined });
      for (let i = 0; i < held; i++) {
        if (replayed !== undefined) replayed.line = lines[i];
        join(rows[i], found[i]);
      }
      host.origin = origin;
    }
    return { write, flush };`;
  const bindings = { table, encodeKey, join, host, hashBytes, keys: new ByteWriter() };
  const { write, flush } = evaluate<{ write: (row: AnyRow) => void; flush: () => void }>(
    "batched-join",
    bindings,
    body,
  );
  // Steps are made from the last to the first, and must be flushed from the first to the last.
  host.flushes.unshift(flush);
  return write;
}
