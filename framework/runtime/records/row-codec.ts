import type { Exchange } from "../../compiler/plan.js";
import type { Term } from "../../dsl/spec.js";
import { columnNamed } from "../../model/model.js";
import type { AnyRow, Column } from "../../model/value-types.js";
import type { ByteWriter } from "../../support/bytes.js";
import { type Code, evaluate, js, objectLiteral } from "../../support/code.js";
import { invert, readValue, writeDynamicKey, writeValue } from "./binary-values.js";
import { skipDecimalKey, writeDecimalKey } from "./decimal-keys.js";
import { beginRecord, endRecord, HEADER, keyLengthOf } from "./record.js";

export type Layout = Pick<Exchange, "columns" | "group" | "order">;
export type Encode = (out: ByteWriter, row: AnyRow) => void;
export type Decode = (view: DataView, record: number) => AnyRow;

const BINDINGS = {
  writeValue,
  readValue,
  writeDecimalKey,
  writeDynamicKey,
  skipDecimalKey,
  invert,
  beginRecord,
  endRecord,
  keyLengthOf,
};

function encoder(label: string, statements: Code | readonly Code[]): Encode {
  return evaluate(label, BINDINGS, js`return function encode(out, row) { let value, start; ${statements} };`);
}

function write({ name, type, nullable }: Column, asKey: boolean): Code {
  const asOwnKey = type === "decimal" ? js`writeDecimalKey` : type === "dynamic" ? js`writeDynamicKey` : undefined;
  const how = (asKey ? asOwnKey : undefined) ?? js`writeValue[${type}]`;
  return js`value = row[${name}]; ${nullable ? js`if (value === null) out.byte(0); else` : js``} ${how}(out, value);`;
}

function writeKey(columns: readonly Column[], terms: readonly Term[]): Code[] {
  return terms.map(({ name, descending }) => {
    const statement = write(columnNamed(columns, name), true);
    return descending ? js`start = out.length; ${statement} invert(out, start);` : statement;
  });
}

/** Writes a key alone. Equal keys give equal bytes, whether or not their columns are nullable. */
export function keyEncoder(columns: readonly Column[], names: readonly string[]): Encode {
  return encoder(
    "encode-key",
    names.map((name) => write(columnNamed(columns, name), true)),
  );
}

/** The key's leading columns are read back from the key, so they need not be stored twice. */
export function divide({ columns, group, order }: Layout): { leading: Column[]; rest: Column[] } {
  const terms = [...group, ...order];
  const unreadable = terms.findIndex(
    ({ name, descending }) => descending || columnNamed(columns, name).type === "dynamic",
  );
  const leading = (unreadable < 0 ? terms : terms.slice(0, unreadable)).map(({ name }) => columnNamed(columns, name));
  return { leading, rest: columns.filter((column) => column.type === "decimal" || !leading.includes(column)) };
}

/** `afterKey` are bytes that end the key, beyond the layout's. */
export function recordEncoder(layout: Layout, afterKey: readonly number[] = []): Encode {
  return encoder(
    "encode-record",
    js`
    const record = beginRecord(out);
    ${writeKey(layout.columns, layout.group)}
    const groupEnd = out.length;
    ${writeKey(layout.columns, layout.order)}
    ${afterKey.map((byte) => js`out.byte(${byte});`)}
    const keyEnd = out.length;
    ${divide(layout).rest.map((column) => write(column, false))}
    endRecord(out, record, groupEnd, keyEnd);`,
  );
}

/** Reads only the columns that follow the key. */
export const restDecoder = (layout: Layout): Decode =>
  recordDecoder({ columns: divide(layout).rest, group: [], order: [] }, false);

export function recordDecoder(layout: Layout, freezes: boolean): Decode {
  const { leading, rest } = divide(layout);
  const variableOf = (column: Column): Code => js`value${layout.columns.indexOf(column)}`;
  const read = (column: Column, value: Code): Code =>
    js`${variableOf(column)} = ${column.nullable ? js`view.getUint8(input.at) === 0 ? (input.at++, null) :` : js``} ${value};`;
  const readPlain = (column: Column): Code => read(column, js`readValue[${column.type}](input)`);
  const row = objectLiteral(layout.columns.map((column) => [column.name, variableOf(column)]));
  const body = js`
    const input = { view: undefined, at: 0 };
    return function decode(view, record) {
      ${layout.columns.map((column) => js`let ${variableOf(column)};`)}
      input.view = view;
      input.at = record + ${HEADER};
      ${leading.map((column) => (column.type === "decimal" ? read(column, js`skipDecimalKey(input)`) : readPlain(column)))}
      input.at = record + ${HEADER} + keyLengthOf(view, record);
      ${rest.map(readPlain)}
      return ${freezes ? js`Object.freeze(${row})` : row};
    };`;
  return evaluate("decode-record", BINDINGS, body);
}

/** Roughly the heap that a record of this size takes as an object. */
export const heapSizeOf = (recordSize: number, columnCount: number): number => 32 + 32 * columnCount + 2 * recordSize;
