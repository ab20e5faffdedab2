import { type CarriedType, propertyTypeOf } from "../../model/dynamic-layout.js";
import { type FieldKind, TypedField } from "../../model/field.js";
import type { Fault } from "../../support/errors.js";
import { anObject, aText, aTextList, badOption, checkOptions, isObject, oneOf } from "../../support/options.js";
import { quote } from "../../support/wording.js";
import { within } from "../file-options.js";
import { parse } from "../values/spellings.js";

/** The name of a `t` function, or `json` for text that is JSON. A dynamic column is always nullable. */
export type ColumnType = Exclude<FieldKind, "dynamic"> | "json";

/** For a model that has a `t.dynamic()`. `F` is what the format lets one field set. */
export interface DynamicOptions<F = object> {
  /** Column names: on input, of a file that has no header; on output, of the file, where rows have dynamic columns. */
  columns?: readonly string[];
  /**
   * Dynamic columns that are read and written as other than text, by name. `default` is read in place of null, and
   * like every dynamic value it is text in the plain spelling.
   */
  types?: Readonly<Record<string, ColumnType | ({ type: ColumnType; default?: string } & F)>>;
  /** For a file that lacks a column of another file (`ignore` by default), or a row that lacks one of the header (`error`). */
  onMissingColumn?: "error" | "report" | "ignore";
  /** With `input`, the declared columns are written where the input had them, and not where the model has them. */
  columnOrder?: "model" | "input";
}

export interface TypedColumn {
  readonly name: string;
  readonly type: CarriedType;
  readonly default: string | undefined;
  /** The format's own options for the field. */
  readonly options: object;
}

const aType = oneOf(..."boolean int long float double decimal text date datetime timestamp json".split(" "));

const RULES = {
  columns: aTextList,
  types: anObject,
  onMissingColumn: oneOf("error", "report", "ignore"),
  columnOrder: oneOf("model", "input"),
} satisfies Record<keyof DynamicOptions, unknown>;

/** Parts the options that are for dynamic columns from the format's own. */
export function divideOptions(options: object): { own: DynamicOptions; others: Record<string, unknown> } {
  const among = (isOwn: boolean): Record<string, unknown> =>
    Object.fromEntries(Object.entries(options).filter(([name]) => Object.hasOwn(RULES, name) === isOwn));
  return { own: among(true), others: among(false) };
}

export function checkDynamicOptions(options: DynamicOptions): Fault[] {
  const faults = checkOptions(options, RULES);
  if (faults.length > 0) return faults;
  if (options.columns && options.columnOrder) return [badOption("it has both columns and columnOrder", "Keep one.")];
  return typedColumnsOf(options).flatMap((column) => within(`types ${quote(column.name)}`, checkTyped(column)));
}

function checkTyped({ type, default: text, options }: TypedColumn): Fault[] {
  const faults = [
    ...checkOptions({ type: type ?? null, default: text }, { type: aType, default: aText }),
    ...checkCarried(options),
  ];
  if (faults.length > 0 || text === undefined || parse[propertyTypeOf(type)](text) !== undefined) return faults;
  return [badOption(`the default ${quote(text)} does not spell a value of the type ${type}`)];
}

/** For the field options of dynamic columns, which are always in the file under their own names. */
export function checkCarried(options: object): Fault[] {
  return ["name", "from", "ignore"]
    .filter((option) => (options as Record<string, unknown>)[option] !== undefined)
    .map((option) => badOption(`${option} is not for dynamic columns`, "Use rename or without in an operator."));
}

export function typedColumnsOf({ types = {} }: DynamicOptions): TypedColumn[] {
  return Object.entries(types).map(([name, given]) => {
    const isDetailed = isObject(given) && !(given instanceof TypedField);
    const { type, default: text, ...options } = isDetailed ? given : { type: given, default: undefined };
    return { name, type: type as CarriedType, default: text, options };
  });
}
