import { flowOf } from "../framework/dsl/edge.js";
import type { Flow } from "../framework/dsl/flow.js";
import { Node } from "../framework/dsl/node.js";
import { aModel, demand, outputsOf } from "../framework/dsl/operators/arguments.js";
import { Decimal } from "../framework/model/decimal.js";
import { Dynamic } from "../framework/model/dynamic.js";
import { Instant } from "../framework/model/instant.js";
import { columnsOf, type Model, namesOf } from "../framework/model/model.js";
import { PlainDate } from "../framework/model/plain-date.js";
import { PlainDateTime } from "../framework/model/plain-date-time.js";
import {
  type AnyRow,
  accept,
  type Column,
  expectedOf,
  type FieldType,
  type Value,
} from "../framework/model/value-types.js";
import type { Fault } from "../framework/support/errors.js";
import { expecting, isObject } from "../framework/support/options.js";
import { refuse } from "../framework/support/refuse.js";
import { quote, show, suggest } from "../framework/support/wording.js";

type Spelled<T> = T extends Decimal | bigint
  ? T | string | number
  : T extends PlainDate | PlainDateTime | Instant
    ? T | string
    : T extends Dynamic
      ? T | Readonly<Record<string, string | null>>
      : T;

/** A row as a test spells it: exact and time values may be strings, dynamic columns an object, and nullable properties may be left out. */
export type Literal<R> = { [K in keyof R as null extends R[K] ? never : K]: Spelled<R[K]> } & {
  [K in keyof R as null extends R[K] ? K : never]?: Spelled<R[K]>;
};

/** A promise or a map has no properties, so as an expectation it would pass for anything. */
export const hasProperties = (value: unknown): boolean =>
  isObject(value) && !(value instanceof Promise) && !(Symbol.iterator in value);

export const rowList = expecting("a list of rows", (value) => Array.isArray(value) && value.every(hasProperties));

/** A flow of these rows, in this order. */
export function given<R>(model: Model<R>, rows: readonly Literal<NoInfer<R>>[]): Flow<R> {
  demand("given", { model: [model, aModel], rows: [rows, rowList] });
  const columns = columnsOf(model);
  const made = rows.map((literal, index) => rowFrom(literal, columns, `given row ${index + 1}`));
  return flowOf(new Node({ method: "given", spec: { kind: "given" }, outputs: outputsOf({ out: model }), rows: made }));
}

/** `what` names the row, should it be refused. */
export function rowFrom(literal: object, columns: readonly Column[], what: string): AnyRow {
  const spelled = new Map<string, unknown>(Object.entries(literal));
  const names = namesOf(columns);
  const faults: Fault[] = [...spelled.keys()]
    .filter((name) => !names.includes(name))
    .map((name) => ({
      code: "unknown-property",
      problem: `the model has no property ${quote(name)}`,
      remedy: suggest(name, names),
    }));
  const entries = columns.map((column) => {
    const spelling = spelled.get(column.name);
    const value = column.nullable && (spelling ?? null) === null ? null : valueFrom(spelling, column.type);
    if (value === undefined) {
      faults.push({
        code: "wrong-value",
        problem: `${quote(column.name)} is ${show(spelling)}, but must be or spell ${expectedOf(column)}`,
      });
    }
    return [column.name, value];
  });
  refuse(what, faults);
  return Object.freeze(Object.fromEntries(entries));
}

/** An expected row: it has only the properties that it names, and any of them may be null. */
export function partialRowFrom(literal: object, columns: readonly Column[], what: string): AnyRow {
  const stated = new Map<string, unknown>(Object.entries(literal));
  const row = rowFrom(
    literal,
    columns.map((column) => ({ ...column, nullable: true })),
    what,
  );
  return Object.fromEntries(Object.entries(row).filter(([name]) => stated.has(name)));
}

const scaleless = new WeakSet<Decimal>();

/** Whether a decimal was spelled as a number, which cannot show a scale. */
export const isScaleless = (decimal: Decimal): boolean => scaleless.has(decimal);

function decimalFrom(spelling: string | number): Decimal {
  const decimal = Decimal.from(spelling);
  if (typeof spelling === "number") scaleless.add(decimal);
  return decimal;
}

const isPlainObject = (value: unknown): value is Record<string, string | null> =>
  isObject(value) && [Object.prototype, null].includes(Object.getPrototypeOf(value));

const READERS: Partial<Record<FieldType, (spelling: never) => unknown>> = {
  // A number beyond the safe integers has already lost digits.
  long: (spelling: string | number) =>
    /^[+-]?\d+$/.test(String(spelling)) && (typeof spelling === "string" || Number.isSafeInteger(spelling))
      ? BigInt(spelling)
      : undefined,
  decimal: decimalFrom,
  date: (spelling: string) => PlainDate.from(spelling),
  datetime: (spelling: string) => PlainDateTime.from(spelling),
  timestamp: (spelling: string) => Instant.from(spelling),
  dynamic: (spelling: unknown) => (isPlainObject(spelling) ? Dynamic.from(Object.entries(spelling)) : undefined),
};

/** `undefined` if it neither is nor spells a value of the type. */
export function valueFrom(spelling: unknown, type: FieldType): Value | undefined {
  const value = accept[type](spelling);
  if (value !== undefined || (typeof spelling === "object" && type !== "dynamic")) return value;
  try {
    return accept[type](READERS[type]?.(spelling as never));
  } catch {
    return undefined;
  }
}
