// The steps by which the kernel makes a record of a row's cells. A step is an action, flags, and the cell's position.
import type { Term } from "../../../dsl/spec.js";
import type { CellColumn } from "../../../formats/text/shortcut.js";
import type { FieldType } from "../../../model/value-types.js";
import { divide, type Layout } from "../row-codec.js";

/** In the order of `Action` in `kernels/encode.ts`. */
const [INT32, INTEGER, LONG, DECIMAL, DECIMAL_KEY, DATE, DATE_TIME, TEXT, END_GROUP, END_KEY] = Array(10).keys();
/** A cell that is dropped is only checked. */
const [NULL_IF_EMPTY, DESCENDING, DROPPED] = [1, 2, 4];

const ACTIONS: { readonly [T in FieldType]?: number } = {
  int: INTEGER,
  int32: INT32,
  long: LONG,
  decimal: DECIMAL,
  date: DATE,
  datetime: DATE_TIME,
  text: TEXT,
};

const stepOf = (action: number, { position, isNullIfEmpty }: CellColumn, flags: number): number =>
  action | ((flags | (isNullIfEmpty ? NULL_IF_EMPTY : 0)) << 8) | (position << 16);

/** As `recordEncoder`. `undefined` if the kernel cannot read some cell, or the cells lack a column. */
export function programFor(layout: Layout, cells: readonly CellColumn[]): Int32Array | undefined {
  const byName = new Map(cells.map((cell) => [cell.name, cell]));
  if (cells.some(({ type }) => ACTIONS[type] === undefined)) return undefined;
  if (layout.columns.some(({ name, type }) => byName.get(name)?.type !== type)) return undefined;

  const valueStep = (cell: CellColumn, flags = 0): number => stepOf(ACTIONS[cell.type] as number, cell, flags);
  function keyStep({ name, descending }: Term): number {
    const [cell, flags] = [byName.get(name) as CellColumn, descending ? DESCENDING : 0];
    return cell.type === "decimal" ? stepOf(DECIMAL_KEY, cell, flags) : valueStep(cell, flags);
  }
  const kept = new Set(layout.columns.map(({ name }) => name));
  return Int32Array.from([
    ...layout.group.map(keyStep),
    END_GROUP,
    ...layout.order.map(keyStep),
    END_KEY,
    ...divide(layout).rest.map(({ name }) => valueStep(byName.get(name) as CellColumn)),
    ...cells.filter(({ name }) => !kept.has(name)).map((cell) => valueStep(cell, DROPPED)),
  ]);
}
