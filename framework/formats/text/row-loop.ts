import { type Code, evaluate, js, objectLiteral } from "../../support/code.js";
import { SPACE } from "../ascii.js";
import { isText, readShortAscii } from "../charsets/utf8.js";
import type { RowBatch } from "../format.js";
import { fastReaders } from "../values/fast-readers.js";
import { BatchText } from "./batch-text.js";
import type { Layout, Records } from "./records.js";
import { isQuotedAt, type RecordScanner } from "./scanner.js";
import type { TextColumn } from "./settings.js";

/** The loop over the scanner's batch, unrolled for one model and layout so that each call site sees one reader. */
export function rowLoop(
  scanner: RecordScanner,
  records: Records,
  layout: Layout,
  columns: readonly TextColumn[],
  wanted: readonly string[],
): RowBatch {
  const reads = columns.map((column, index) => {
    const value = cellSource(column, index, layout.positions[index], wanted.includes(column.name));
    return js`const value${index} = ${value};`;
  });
  const row = objectLiteral(
    columns.flatMap(({ name }, index) => (wanted.includes(name) ? [[name, js`value${index}`] as const] : [])),
  );
  const texts = columns.flatMap(({ name, type }, index) => (type === "text" && wanted.includes(name) ? [index] : []));
  const body = js`
    ${texts.map((index) => js`const text${index} = new BatchText(scanner, ${layout.positions[index]});`)}
    return function forEach(visit) {
      ${texts.map((index) => js`text${index}.forget();`)}
      const { bytes, view, cells, firstCells, count } = scanner;
      for (let record = 0; record < count; record++) {
        records.current = record;
        const first = firstCells[record];
        const isUsual = ${layout.unnamed.length === 0}
          && firstCells[record + 1] - first === ${2 * layout.width}
          && hasText(bytes, cells, first, ${layout.width});
        if (!isUsual && !records.isData(layout)) continue;
        ${reads}
        visit(${row});
      }
    };`;
  const bindings = { scanner, records, layout, fast: fastReaders, readShortAscii, BatchText, isText, isNull, hasText };
  return { forEach: evaluate("read-text", bindings, body) };
}

function cellSource({ type, nullable }: TextColumn, index: number, position: number, isWanted: boolean): Code {
  const cell = js`cells[first + ${2 * position}], cells[first + ${2 * position + 1}]`;
  const plain = js`records.value(${index}, ${position})`;
  if (type === "text" && !isWanted) return js`isText(view, ${cell}) || ${plain}`;
  const other = js`fast[${type}](view, ${cell}) ?? ${plain}`;
  const value = type === "text" ? js`readShortAscii(view, ${cell}) ?? text${index}.at(record) ?? ${other}` : other;
  return nullable ? js`isNull(bytes, ${cell}) ? null : ${value}` : value;
}

const isNull = (bytes: Buffer, start: number, end: number): boolean => start === end && !isQuotedAt(bytes, start);

/** Whether some cell starts with a visible ASCII character, so that the record is surely not an empty row. */
function hasText(bytes: Buffer, cells: Int32Array, first: number, width: number): boolean {
  for (let cell = first; cell < first + 2 * width; cell += 2) {
    if (cells[cell] < cells[cell + 1] && bytes[cells[cell]] > SPACE && bytes[cells[cell]] < 0x80) return true;
  }
  return false;
}
