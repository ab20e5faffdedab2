// The loops over a scanner's batch, generated for one model so that rows have one shape and call sites one reader.
import { namesOf } from "../../model/model.js";
import { type Code, evaluate, js, objectLiteral } from "../../support/code.js";
import { indexFinder } from "../../support/collections.js";
import { SPACE } from "../ascii.js";
import { readShortAscii } from "../charsets/utf8.js";
import type { RowBatch } from "../format.js";
import { UNNAMED } from "../headings.js";
import { unrollReads, Variables } from "../unrolling.js";
import { columnSource, NUMBER_BINDINGS, numberSource } from "./batch-numbers.js";
import { BatchText } from "./batch-text.js";
import { CUT_SHORT, NULL_SEQUENCE, QUOTED, tagAt } from "./cells.js";
import type { DelimitedReader, Layout } from "./delimited-reader.js";
import type { FieldReader } from "./field-reader.js";
import type { OriginalLayout } from "./originals.js";
import type { RecordReader } from "./record-type.js";
import type { Records } from "./records.js";
import { isInFile, type TextColumn, type TextSettings } from "./settings.js";
import { CellOffer } from "./shortcut.js";

/** A row of these columns, with `records` in scope. `fieldSource` gives the value of one that is in the file. */
export function rowSource(columns: readonly TextColumn[], fieldSource: (name: string) => Code): Code {
  return objectLiteral(
    columns.map((column) => [column.name, isInFile(column) ? fieldSource(column.name) : placeSource(column)]),
  );
}

function placeSource({ from, type }: TextColumn): Code {
  if (from === undefined) return js`null`;
  const place = { fileName: js`records.file`, lineNumber: js`records.line`, recordNumber: js`records.recordNumber` }[
    from
  ];
  return type === "long" ? js`BigInt(${place})` : place;
}

/** Every record goes through `reader`, whose columns are `inFile`. */
export function plainLoop(
  records: Records,
  reader: RecordReader,
  inFile: readonly string[],
  wanted: readonly TextColumn[],
): RowBatch {
  const indexOf = indexFinder(inFile);
  const body = js`
    return function forEach(visit) {
      for (let record = 0; record < records.scanner.count; record++) {
        records.current = record;
        if (reader.read()) visit(${rowSource(wanted, (name) => js`reader.values[${indexOf(name)}]`)});
      }
    };`;
  return { forEach: evaluate("read-text", { records, reader }, body) };
}

const HELPERS = { BatchText, readShortAscii, isEmpty, hasText, ...NUMBER_BINDINGS };

/** A record with the usual fields is read straight from its bytes. */
export function delimitedLoop(records: Records, reader: DelimitedReader, wanted: readonly TextColumn[]): RowBatch {
  const { fields, layout } = reader;
  const { scanner, settings } = records;
  const inFile = fields.map(({ column }) => column.name);
  const [positionOf, indexOf] = [indexFinder(layout.slots), indexFinder(inFile)];
  const positions = fields.map((_, index) => positionOf(index));
  if (reader.isShifting) return plainLoop(records, reader, inFile, wanted);

  const isUsual = usualSource(layout, settings);
  const wantedNames = new Set(namesOf(wanted));
  const isWanted = ({ column }: FieldReader): boolean => wantedNames.has(column.name);
  const texts = [...fields.entries()].flatMap(([index, field]) =>
    field.column.type === "text" && isWanted(field) ? [index] : [],
  );
  const [values, taken] = [js`value`, js`taken`].map((name) => new Variables(name, fields.length));
  const reads = unrollReads(
    fields.length,
    js`bytes, view, cells, numbers, longs, record, first, value, taken`,
    (index, skip) => js`
      ${values.at(index)} = ${valueSource(fields[index], index, positions[index], isWanted(fields[index]), taken.at(index))};
      ${settings.canReject ? js`if (${values.at(index)} === undefined) ${skip}` : []}`,
  );
  const { originals } = records.context;
  const lend = js`
    originals.layout = scanner.areCareful[record] === 0 ? originalLayout : undefined;
    originals.values = ${taken.list};
    originals.first = first;`;
  const withdraw = originals ? js`originals.layout = undefined;` : [];
  const body = js`
    ${texts.map((index) => js`const text${index} = new BatchText(scanner, ${positions[index]}, encoding);`)}
    ${reads.definitions}
    const cellOffer = offerWith(function isPlain(record) {
      const { bytes, cells, firstCells } = scanner, first = firstCells[record];
      records.current = record; // For isBlank.
      return scanner.areCareful[record] === 0 && ${isUsual};
    });
    return function forEach(visit, shortcut) {
      ${texts.map((index) => js`text${index}.forget();`)}
      const { bytes, view, cells, numbers, longs, firstCells, count, kernels } = scanner;
      ${fields.map((field, index) => columnSource(field, positions[index]))}
      const isOffered = shortcut !== undefined && cellOffer.begin(shortcut);
      for (let record = 0; record < count; record++) {
        if (isOffered && (record = cellOffer.from(record)) === count) break;
        records.current = record;
        const first = firstCells[record];
        ${values.declaration}
        ${taken.declaration}
        if (${isUsual}) {
          ${reads.statements}
          ${originals ? lend : []}
        } else if (reader.read()) {
          ${fields.map((_, index) => js`${values.at(index)} = reader.values[${index}];`)}
          ${withdraw}
        } else continue;
        visit(${rowSource(wanted, (name) => values.at(indexOf(name)))});
      }
      ${withdraw}
    };`;
  const { encoding } = settings.charset;
  const fast = Object.fromEntries(fields.map((field, index) => [`fast${index}`, field.fast]));
  const originalLayout: OriginalLayout = {
    window: scanner,
    settings,
    fields: fields.map((field, index) => ({ reader: field, position: positions[index] })),
  };
  const offerWith = (isPlain: (record: number) => boolean): CellOffer =>
    new CellOffer(scanner, fields, positions, isPlain);
  const helpers = { ...HELPERS, offerWith, isText: encoding.isText };
  const bindings = { scanner, records, reader, encoding, originals, originalLayout, ...helpers, ...fast };
  return { forEach: evaluate("read-text", bindings, body) };
}

/** Whether the record whose cells start at `first` has the usual fields, and is no empty row. */
function usualSource({ slots }: Layout, settings: TextSettings): Code {
  const width = slots.length;
  return js`${[
    js`firstCells[record + 1] - first === ${2 * width}`,
    ...(settings.dialect === "sumida" ? [] : [js`&& scanner.oddQuotes[record] === 0`]),
    ...(settings.passesOverEmptyRows ? [js`&& (hasText(bytes, cells, first, ${width}) || !records.isBlank())`] : []),
    ...slots.flatMap((slot, position) => (slot === UNNAMED ? [js`&& isEmpty(bytes, ${cellAt(position)})`] : [])),
  ]}`;
}

const startOf = (position: number): Code => js`cells[first + ${2 * position}]`;
const endOf = (position: number): Code => js`cells[first + ${2 * position + 1}]`;
const cellAt = (position: number): Code => js`${startOf(position)}, ${endOf(position)}`;

/** What a fast reader gives is left in `taken` too. */
function valueSource(field: FieldReader, index: number, position: number, isWanted: boolean, taken: Code): Code {
  const { column, fast, isNullIfEmpty } = field;
  const cell = cellAt(position);
  const plain = js`reader.value(${index}, ${position})`;
  const other = isNullIfEmpty ? js`(isEmpty(bytes, ${cell}) ? null : ${plain})` : plain;
  if (!fast) return other;
  const isText = column.type === "text";
  const read = isText
    ? js`readShortAscii(view, ${cell}) ?? text${index}.at(record) ?? fast${index}(view, ${cell})`
    : numberSource(field, js`first + ${2 * position}`, js`fast${index}(view, ${cell})`);
  const filled = isText && !isWanted ? js`isText(view, ${cell}) || ${plain}` : js`(${taken} = ${read}) ?? ${plain}`;
  return isText || isNullIfEmpty ? js`${startOf(position)} < ${endOf(position)} ? ${filled} : ${other}` : filled;
}

/** Whether nothing at all stands for the cell in the file. */
function isEmpty(bytes: Buffer, start: number, end: number): boolean {
  if (start < end) return false;
  const tag = tagAt(bytes, start);
  return tag !== QUOTED && tag !== NULL_SEQUENCE && tag !== CUT_SHORT;
}

/** Whether some cell starts with a visible ASCII character, so that the record is surely not an empty row. */
function hasText(bytes: Buffer, cells: Int32Array, first: number, width: number): boolean {
  for (let cell = first; cell < first + 2 * width; cell += 2) {
    if (cells[cell] < cells[cell + 1] && bytes[cells[cell]] > SPACE && bytes[cells[cell]] < 0x80) return true;
  }
  return false;
}
