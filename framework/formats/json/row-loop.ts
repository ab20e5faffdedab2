import { type Code, evaluate, js, objectLiteral } from "../../support/code.js";
import { indexFinder } from "../../support/collections.js";
import type { RowBatch } from "../format.js";
import { unrollReads, Variables } from "../unrolling.js";
import type { Records } from "./records.js";
import type { RecordScanner } from "./scanner.js";
import type { JsonColumn, JsonSettings } from "./settings.js";
import { NULL, STRING } from "./tokens.js";
import type { ValueReader } from "./values.js";

/** The loop over the records at hand, unrolled for one model so that each call site sees one reader. */
export function rowLoop(
  scanner: RecordScanner,
  records: Records,
  { columns, fields }: JsonSettings,
  wanted: readonly string[],
): RowBatch {
  const { readers } = records;
  const [wantedNames, indexOf] = [new Set(wanted), indexFinder(fields)];
  const isWanted = ({ name }: JsonColumn): boolean => wantedNames.has(name);
  const values = new Variables(js`value`, readers.length);
  const valueOf = (column: JsonColumn): Code =>
    indexOf(column) >= 0 ? values.at(indexOf(column)) : positionSource(column);
  const { definitions, statements } = unrollReads(
    readers.length,
    js`view, kinds, starts, ends, value`,
    (field) => js`${values.at(field)} = ${valueSource(readers[field], field, isWanted(readers[field].column))};`,
  );
  const body = js`
    ${readers.map((_, field) => js`const fast${field} = readers[${field}].fast;`)}
    const { tokens, workspace } = scanner;
    ${definitions}
    return function forEach(visit) {
      const { view } = tokens, { kinds, starts, ends } = workspace;
      while (scanner.next()) {
        records.isRejected = false;
        if (scanner.isIrregular) {
          records.checkKeys();
          if (records.isRejected) continue;
        }
        ${values.declaration}
        ${statements}
        if (!records.isRejected) visit(${objectLiteral(columns.filter(isWanted).map((column) => [column.name, valueOf(column)]))});
      }
    };`;
  const { isText } = scanner.tokens.encoding;
  return { forEach: evaluate("read-json", { scanner, records, readers, isText }, body) };
}

function valueSource({ column, usualKind, fast }: ValueReader, field: number, isWanted: boolean): Code {
  const plain = js`records.value(${field})`;
  const quotes = usualKind === STRING ? 1 : 0;
  const bytes = js`view, starts[${field}] + ${quotes}, ends[${field}] - ${quotes}`;
  const usual =
    column.type === "text" && !isWanted ? js`isText(${bytes}) || ${plain}` : js`fast${field}(${bytes}) ?? ${plain}`;
  const other = column.nullable ? js`kinds[${field}] === ${NULL} ? null : ${plain}` : plain;
  return fast ? js`kinds[${field}] === ${usualKind} ? ${usual} : ${other}` : other;
}

function positionSource({ from, type }: JsonColumn): Code {
  if (from === undefined) return js`null`;
  if (from === "fileName") return js`scanner.file`;
  const number = from === "lineNumber" ? js`scanner.startLine` : js`scanner.count`;
  return type === "long" ? js`BigInt(${number})` : number;
}
