import { type AnyModel, columnsOf, namesOf } from "../../model/model.js";
import type { Column } from "../../model/value-types.js";
import { repeated } from "../../support/collections.js";
import type { Fault } from "../../support/errors.js";
import { anObject, aText, checkOptions, expecting, isObject, oneOf } from "../../support/options.js";
import { quote, suggest } from "../../support/wording.js";

export interface TextOptions<R> {
  /** Only `UTF-8`, the default. A byte order mark is dropped. */
  charset?: string;
  /**
   * `match`, the default, finds the columns by name and writes a header. `nothing` has no header and takes the columns
   * in the model's order. `force` also takes them in order, but drops the first record and writes a header.
   */
  header?: "match" | "nothing" | "force";
  /** One ASCII character; a comma by default. */
  fieldSeparator?: string;
  /** What ends a written record: CRLF for `windows`, the default, or LF for `unix`. Reading takes any line end. */
  lineSeparator?: "unix" | "windows";
  /** What to do with columns and fields that the model lacks. The default is `error`. */
  onMoreInput?: "error" | "ignore";
  /** `name` is the property's heading in the file. */
  fields?: { [K in keyof R]?: { name?: string } };
}

export interface TextColumn extends Column {
  readonly heading: string;
}

/** The options with their defaults filled in, as plain data. */
export interface TextSettings {
  readonly modelName: string;
  readonly columns: readonly TextColumn[];
  readonly header: "match" | "nothing" | "force";
  readonly separator: string;
  readonly lineEnd: string;
  readonly onMoreInput: "error" | "ignore";
}

const RULES = {
  charset: expecting('"UTF-8"', (value) => typeof value === "string" && /^utf-?8$/i.test(value)),
  header: oneOf("match", "nothing", "force"),
  fieldSeparator: expecting(
    "one ASCII character other than a quote or a line end",
    (value) => typeof value === "string" && /^\p{ASCII}$/u.test(value) && !'"\r\n'.includes(value),
  ),
  lineSeparator: oneOf("unix", "windows"),
  onMoreInput: oneOf("error", "ignore"),
  fields: anObject,
};

export function resolveSettings(
  model: AnyModel,
  options: TextOptions<Record<string, unknown>> | undefined,
): { settings: TextSettings; faults: Fault[] } {
  const columns = columnsOf(model);
  const optionFaults = [...checkOptions(options, RULES), ...checkFieldOptions(options?.fields, columns)];
  const valid = optionFaults.length === 0 ? options : undefined;
  const fields = new Map(Object.entries(valid?.fields ?? {}));
  const settings: TextSettings = {
    modelName: model.name,
    columns: columns.map((column) => ({ ...column, heading: fields.get(column.name)?.name ?? column.name })),
    header: valid?.header ?? "match",
    separator: valid?.fieldSeparator ?? ",",
    lineEnd: valid?.lineSeparator === "unix" ? "\n" : "\r\n",
    onMoreInput: valid?.onMoreInput ?? "error",
  };
  return { settings, faults: [...optionFaults, ...checkColumns(settings)] };
}

function checkFieldOptions(fields: unknown, columns: readonly Column[]): Fault[] {
  const names = namesOf(columns);
  return Object.entries(isObject(fields) ? fields : {}).flatMap(([name, options]) => {
    if (names.includes(name)) return checkOptions(options, { name: aText });
    return [{ code: "unknown-property", problem: `fields names ${quote(name)}`, remedy: suggest(name, names) }];
  });
}

function checkColumns({ columns, header }: TextSettings): Fault[] {
  if (columns.length === 0) return [{ code: "no-columns", problem: "the model has no fields" }];
  const headings = header === "match" ? columns.map((column) => column.heading) : [];
  return [...repeated(headings), ...headings.filter((heading) => heading.trim() === "")].map((heading) => ({
    code: "bad-heading",
    problem: `the heading ${quote(heading)} is blank or used twice`,
    remedy: "Give each property a name of its own under fields.",
  }));
}
