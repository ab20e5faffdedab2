import type { Value } from "../../../model/value-types.js";
import { SumidaError } from "../../../support/errors.js";
import { quote } from "../../../support/wording.js";
import type { FixedColumn } from "../fixed-width/layout.js";
import type { Records } from "../records.js";
import type { TextColumn } from "../settings.js";
import { type AsWritten, asWrittenIn } from "./as-written.js";
import { describe, holderOf, isSame, type Kind, kindsOf, type Structure, sharedIn } from "./levels.js";

interface Statement {
  readonly kind: Kind;
  readonly column: TextColumn;
  readonly value: Value;
  readonly line: number;
}

/** A property that has one value throughout a section, and the first record of the section at hand to give it. */
interface Topic {
  first?: Statement;
}

interface Field {
  readonly kind: Kind;
  readonly column: TextColumn;
  readonly index: number;
}

/** Checks that records which have the same property give it the same value. Null contradicts nothing. */
export class Agreement {
  /** By level. */
  private readonly topics: readonly (readonly Topic[])[];
  private readonly shared = new Map<Kind, (Field & { readonly topic: Topic })[]>();
  /** For each kind of detail, the fields whose value its `when` gives too. */
  private readonly marked = new Map<Kind, Field[]>();
  private readonly forms = new Map<TextColumn, AsWritten>();

  constructor(
    private readonly records: Records,
    structure: Structure,
    private readonly valuesOf: (kind: Kind) => readonly (Value | null)[],
  ) {
    for (const kind of kindsOf(structure)) {
      this.shared.set(kind, []);
      this.marked.set(kind, markedBy(kind, structure));
    }
    this.topics = structure.levels.map((_, depth) =>
      sharedIn(structure, depth).map((fields) => {
        const topic: Topic = {};
        for (const { kind, column } of fields)
          this.shared.get(kind)?.push({ kind, column, index: kind.columns.indexOf(column), topic });
        return topic;
      }),
    );
  }

  beginSection(depth: number): void {
    for (const topic of this.topics[depth]) topic.first = undefined;
  }

  /** For the record that has just been read. False if it was rejected. */
  check(kind: Kind): boolean {
    for (const { kind: holder, column, index } of this.marked.get(kind) ?? []) {
      const [value, mark] = [this.valuesOf(holder)[index], kind.when.get(column.name) as Value];
      if (value === null || value === mark) continue;
      return this.turnAway(
        column,
        `${describe(holder)} gives it as ${shown(value)}, but ${describe(kind)} is for ${shown(mark)}`,
      );
    }
    const fields = this.shared.get(kind) ?? [];
    if (fields.length === 0) return true;
    const values = this.valuesOf(kind);
    for (const { column, index, topic } of fields) {
      const [{ first }, value] = [topic, values[index]];
      if (!first || value === null || isSame(column, value, first.value)) continue;
      if (this.isFormOf(first.value, column, value) || this.isFormOf(value, first.column, first.value)) continue;
      const earlier = `${describe(first.kind)} on line ${first.line} as ${shown(first.value)}`;
      return this.turnAway(column, `${describe(kind)} gives it as ${shown(value)}, but ${earlier}`);
    }
    for (const { column, index, topic } of fields) {
      const value = values[index];
      if (value !== null) topic.first ??= { kind, column, value, line: this.records.line };
    }
    return true;
  }

  /** Whether `part` is what a field keeps of `whole`, by rounding it or cutting it. */
  private isFormOf(whole: Value, column: TextColumn & Partial<FixedColumn>, part: Value): boolean {
    const { settings, context } = this.records;
    if (typeof whole === "string") {
      const isCut = column.truncate === true && settings.charset.encoding.encode(whole).length > (column.width ?? 0);
      return isCut && whole.startsWith(part as string);
    }
    const asWritten = this.forms.get(column) ?? asWrittenIn(column, settings, context.timeZone);
    this.forms.set(column, asWritten);
    try {
      return isSame(column, asWritten(whole) ?? null, part);
    } catch (error) {
      if (error instanceof SumidaError) return false;
      throw error;
    }
  }

  private turnAway({ name, onMalformedInput }: TextColumn, problem: string): false {
    const remedy =
      "Ask the sender whether the file is whole. If the two mean different things, rename one, or list it in counts or totals.";
    return this.records.turnAway(onMalformedInput, { code: "conflicting-value", problem, remedy }, name);
  }
}

function markedBy(detail: Kind, structure: Structure): Field[] {
  return [...detail.when.keys()].flatMap((name) => {
    const kind = holderOf(name, detail, structure);
    return kind?.columns.flatMap((column, index) => (column.name === name ? [{ kind, column, index }] : [])) ?? [];
  });
}

const shown = (value: Value): string => quote(String(value));
