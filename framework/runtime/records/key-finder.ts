import { columnNamed } from "../../model/model.js";
import type { AnyRow, Column } from "../../model/value-types.js";
import { ByteWriter } from "../../support/bytes.js";
import { evaluate, js } from "../../support/code.js";
import { ONE_BYTE, TEXT_END } from "./binary-values.js";
import { KEY_PADDING, type KeyTable, SHORT_KEY } from "./key-table.js";
import { keyEncoder } from "./row-codec.js";

/** Gives the table's value for the key that a row has in the properties `names`, or -1. */
export function keyFinder(
  table: KeyTable,
  columns: readonly Column[],
  names: readonly string[],
): (row: AnyRow) => number {
  const isCode = names.length === 1 && columnNamed(columns, names[0]).type === "text";
  const body = js`
    function findBytes(row) {
      key.length = 0;
      encode(key, row);
      key.reserve(${KEY_PADDING});
      return table.find(key.view, 0, key.length);
    }
    return ${isCode ? js`(row) => findCode(table, row[${names[0]}]) ?? findBytes(row)` : js`findBytes`};`;
  return evaluate("find-key", { table, encode: keyEncoder(columns, names), key: new ByteWriter(), findCode }, body);
}

/**
 * The commonest key is one short ASCII code. This works out its words as `writeValue.text` would write them, but in
 * registers. For any other text it gives `undefined`.
 */
function findCode(table: KeyTable, text: string | null): number | undefined {
  if (text === null || text.length >= SHORT_KEY) return undefined;
  let first = TEXT_END;
  let second = 0;
  let third = 0;
  for (let i = text.length - 1; i >= 0; i--) {
    const unit = text.charCodeAt(i);
    if (unit >= 0x80) return undefined;
    third = (third << 8) | (second >>> 24);
    second = (second << 8) | (first >>> 24);
    first = (first << 8) | (ONE_BYTE + unit);
  }
  return table.findWords(first, second, third);
}
