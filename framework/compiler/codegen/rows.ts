// Templates that call the author's functions and turn what they return into rows.
import type { Column } from "../../model/value-types.js";
import { accept } from "../../model/value-types.js";
import { type Code, commas, js, objectLiteral } from "../../support/code.js";
import type { Host } from "./host.js";

/** An object that can stand for a row: not a promise, a list, a map or one of the value classes. */
function isRecord(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return (
    !(Symbol.iterator in value) && !("toJSON" in value && typeof value.toJSON === "function") && !isThenable(value)
  );
}

export const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | null | undefined)?.then === "function";

/** What the templates of this folder expect in scope. */
export const rowBindings = (host: Host): Record<string, unknown> => ({
  host,
  accept,
  isRecord,
  isThenable,
  seal: host.freezesRows ? Object.freeze : (row: unknown) => row,
});

/** Declares `result`, and gives it what the function returns. */
export function call(operator: number, result: Code, callee: Code, args: readonly Code[], row: Code = js`row`): Code {
  return js`
    host.operator = ${operator};
    let ${result};
    try { ${result} = ${callee}(${commas(args)}); } catch (error) { throw host.threw(${operator}, error, ${row}); }`;
}

export const rowOf = (columns: readonly Column[], valueOf: (column: Column) => Code): Code =>
  objectLiteral(columns.map((column) => [column.name, valueOf(column)]));

export function requireRecord(operator: number, result: Code, expected: string): Code {
  return js`if (${result}?.constructor !== Object && !isRecord(${result})) host.wrongResult(${operator}, ${result}, ${expected}, row);`;
}

/** The value of the variable `value`, if it suits the column. */
function checked(operator: number, { name, type, nullable }: Column): Code {
  const column = js`{ name: ${name}, type: ${type}, nullable: ${nullable} }`;
  const value = js`accept[${type}](value) ?? host.wrongValue(${operator}, ${column}, value, row)`;
  return nullable ? js`value === null ? null : ${value}` : value;
}

/** Checks every column of `all`, and gives the row of the `live` ones. `valueOf` says where each value comes from. */
export function checkedRow(
  operator: number,
  all: readonly Column[],
  live: readonly Column[],
  valueOf: (column: Column) => Code,
): { checks: Code; row: Code } {
  const checks = all.map(
    (column, index) => js`value = ${valueOf(column)}; const checked${index} = ${checked(operator, column)};`,
  );
  const row = rowOf(live, ({ name }) => {
    const index = all.findIndex((column) => column.name === name);
    return index < 0 ? js`row[${name}]` : js`checked${index}`;
  });
  return { checks: js`let value; ${checks}`, row };
}

/** As `checkedRow`, for `base` with the changes that are in `result`. Only the properties that are there cost anything. */
export function changedRow(
  operator: number,
  base: Code,
  all: readonly Column[],
  live: readonly Column[],
): { checks: Code; row: Code } {
  const indexOf = new Map(all.map(({ name }, index) => [name, index]));
  const checks = js`
    ${requireRecord(operator, js`result`, "an object with the properties that change")}
    ${all.map(({ name }, index) => js`let value${index} = ${base}[${name}];`)}
    for (const name in result) {
      const value = result[name];
      switch (name) {
        ${all.map((column, index) => js`case ${column.name}: value${index} = ${checked(operator, column)}; break;`)}
        default: host.wrongProperty(${operator}, name, row);
      }
    }`;
  return { checks, row: rowOf(live, ({ name }) => js`value${indexOf.get(name) as number}`) };
}
