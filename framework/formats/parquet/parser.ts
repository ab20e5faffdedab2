import pLimit from "p-limit";
import { KiB, MiB } from "../../support/bytes.js";
import { clamp } from "../../support/collections.js";
import { list, quote } from "../../support/wording.js";
import type { FileHeader } from "../dynamic/contract.js";
import { locate } from "../headings.js";
import type { ParsedBatch } from "../plugins/contract.js";
import { DataError } from "../plugins/data-error.js";
import type { InputFile } from "../plugins/input-file.js";
import { type Converted, Misfit, NO_VALUE, Policies, rowMaker } from "../typed-rows.js";
import { ColumnCursor } from "./column-cursor.js";
import { conversionOf, mismatchRemedy, SPELL_STORED } from "./conversions.js";
import { type RowGroup, readFooter, type StoredColumn } from "./footer.js";
import { damaged } from "./library.js";
import type { ParquetColumn, Reading } from "./options.js";
import { pagesOf, type Raw } from "./pages.js";
import { storedTypeOf, typeNameOf, valueTypeOf } from "./stored-types.js";

const BATCH = 1024;
/** For all columns together. */
const READ_AHEAD = 16 * MiB;
const MOST_REQUESTS = 8;

/** A property, and its column in one file. */
interface Binding {
  readonly column: ParquetColumn;
  readonly stored: StoredColumn;
  readonly convert: (raw: Raw) => Converted;
  readonly spell: (raw: Raw) => Converted;
}

export async function* parseParquet(file: InputFile, context: Reading): AsyncGenerator<ParsedBatch> {
  const { columns, groups } = await readFooter(file);
  const policies = new Policies(context);
  const all = bind(columns, context);
  // Which rows are rejected must not depend on which columns the flow uses.
  const used = all.filter(
    ({ column }) => policies.canReject || context.wanted.some(({ name }) => name === column.name),
  );
  const missing = context.wanted.filter(({ name }) => !all.some(({ column }) => column.name === name));
  const rowOf = rowMaker([...used.map(({ column }) => column), ...missing].map(({ name }) => name));
  const values: Converted[] = [...used, ...missing].map(() => null);
  const readAhead = clamp(Math.floor(READ_AHEAD / used.length), 64 * KiB, 4 * MiB);
  const limit = pLimit(MOST_REQUESTS);

  /** False if the row was rejected. */
  function settle(cursors: readonly ColumnCursor[], line: number): boolean {
    const cells = () => cursors.map(({ raw }, index) => textOf(raw === null ? null : used[index].spell(raw)));
    return used.every(({ column }, index) => {
      const value = values[index] ?? (column.nullable ? null : NO_VALUE);
      if (!(value instanceof Misfit)) return true;
      values[index] = null;
      return policies.settleMisfit(column, value, { line }, cells);
    });
  }

  function take(cursors: readonly ColumnCursor[], firstLine: number, count: number): ParsedBatch {
    const batch = { rows: [] as object[], lines: [] as number[] };
    for (let line = firstLine; line < firstLine + count; line++) {
      let fits = true;
      for (let index = 0; index < cursors.length; index++) {
        const value = (values[index] = cursors[index].next());
        if (value === null ? !used[index].column.nullable : value instanceof Misfit) fits = false;
      }
      if (!fits && !settle(cursors, line)) continue;
      batch.rows.push(rowOf(values));
      batch.lines.push(line);
    }
    return batch;
  }

  async function* readGroup({ chunks, rows, rowsBefore }: RowGroup): AsyncGenerator<ParsedBatch> {
    const cursors = used.map(
      ({ stored, convert }) =>
        new ColumnCursor(pagesOf(file, chunks[stored.chunk], stored.element, readAhead), convert),
    );
    for (let done = 0; done < rows; ) {
      const turns = cursors.filter(({ left }) => left === 0).map((cursor) => limit(() => cursor.turnPage()));
      // Every read has ended before a failure is reported, and it is always the same column's.
      for (const turn of await Promise.allSettled(turns)) if (turn.status === "rejected") throw turn.reason;
      const count = cursors.reduce((least, { left }) => Math.min(least, left), Math.min(BATCH, rows - done));
      yield take(cursors, rowsBefore + done + 1, count);
      done += count;
    }
    if (cursors.some(({ left }) => left > 0)) throw damaged("a column has more rows than its row group");
  }

  const { start, end } = context.split;
  for (const group of groups) if (group.start >= start && group.start < end) yield* readGroup(group);
}

export async function readHeader(file: InputFile): Promise<FileHeader> {
  const { columns } = await readFooter(file);
  return { columns: columns.map(({ element }) => ({ name: element.name, type: valueTypeOf(element) })) };
}

const textOf = (spelled: Converted): string | null => (typeof spelled === "string" ? spelled : null);

/** Leaves out the properties whose columns are missing, where that is tolerated. */
function bind(stored: readonly StoredColumn[], context: Reading): Binding[] {
  const names = stored.map(({ element }) => element.name);
  // Every task that shares the file makes these checks, and the first of them warns.
  const tolerate: Reading["tolerate"] = (policy, problem) =>
    context.tolerate(policy === "report" && context.split.start > 0 ? "ignore" : policy, problem);

  const bindings = locate(context.columns, names).flatMap((alike, index) => {
    const column = context.columns[index];
    const { heading, name: field, nullable, options } = column;
    const found = alike.length > 1 ? alike.filter((position) => names[position] === heading) : alike;
    if (found.length === 1) return [bindingOf(column, stored[found[0]], context.timeZone)];
    if (alike.length > 1) {
      const problem = `the file has the column ${quote(heading)} more than once, as ${list(alike.map((at) => names[at]))}`;
      throw new DataError({ code: "repeated-column", problem, remedy: "Give the exact name under fields.", field });
    }
    tolerate(nullable ? options.onMissingInput : "error", {
      code: "missing-column",
      problem: `the file lacks the column ${quote(heading)}, and has ${list(names)}`,
      remedy: 'Give its name under fields, or make the field nullable() and set onMissingInput: "ignore" to read null.',
      field,
    });
    return [];
  });
  const bound = new Set(bindings.map((binding) => binding.stored));
  const unknown = names.filter((_, position) => !bound.has(stored[position]));
  if (unknown.length > 0) {
    tolerate(context.options.onUnknownInput, {
      code: "unknown-column",
      problem: `the file has ${list(unknown)}, which the model ${quote(context.modelName)} lacks`,
      remedy: "Add the property, or leave out onUnknownInput to pass over the column.",
    });
  }
  return bindings;
}

function bindingOf(column: ParquetColumn, stored: StoredColumn, runZone: string): Binding {
  const { element, isNested } = stored;
  const refuse = (what: string, remedy: string): never => {
    const problem = `the column ${quote(element.name)} is ${what}`;
    throw new DataError({ code: "wrong-type", problem, remedy, field: column.name });
  };
  const flatten = "Leave it out of the model or, beside a t.dynamic(), declare it with ignore.";
  if (isNested) refuse("a list, a map or a struct, which no property can hold", flatten);
  const name = typeNameOf(element);
  // A column of nothing but nulls may have no type of its own.
  if (name === "NULL") return { column, stored, convert: () => null, spell: () => null };
  const { kind, decode } = storedTypeOf(element) ?? refuse(`of the type ${name}, which no property can hold`, flatten);
  const conversion =
    conversionOf(kind, column, runZone) ??
    refuse(`of the type ${name}, which is not read as ${column.type}`, mismatchRemedy(kind, column));
  const then = (convert: (value: never) => Converted) => (raw: Raw) => {
    const value = decode(raw);
    return value instanceof Misfit ? value : convert(value as never);
  };
  return { column, stored, convert: then(conversion), spell: then(SPELL_STORED[kind]) };
}
