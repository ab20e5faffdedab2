import type { DecimalLike } from "../../../model/decimal.js";
import { namesOf } from "../../../model/model.js";
import type { AnyRow, Value } from "../../../model/value-types.js";
import { evaluate, js } from "../../../support/code.js";
import { type Fault, SumidaError } from "../../../support/errors.js";
import { list, quote } from "../../../support/wording.js";
import { separatorRemedy, showRecord } from "../diagnoses.js";
import type { Body } from "../reader.js";
import type { RecordReader } from "../record-type.js";
import type { Records } from "../records.js";
import { rowSource } from "../row-loop.js";
import type { TextColumn } from "../settings.js";
import { Agreement } from "./agreement.js";
import {
  type Control,
  describe,
  holderOf,
  type Kind,
  kindsOf,
  type Structure,
  type TagTest,
  tagFinder,
} from "./levels.js";
import { summedIn, Tally } from "./tally.js";

/** What a header or a trailer says of its section. */
interface Claim {
  readonly kind: Kind;
  readonly field: string;
  readonly control: Control;
  readonly value: Value;
  readonly line: number;
}

/** It yields when it has taken the record at hand: a row, if that was an accepted detail. */
type Walk<Result> = Generator<AnyRow | undefined, Result>;

/** Follows a file's records through its structure, and checks each section's counts and totals as it ends. */
export class StructureReader {
  private readonly readers: ReadonlyMap<Kind, RecordReader>;
  private readonly rowMakers: ReadonlyMap<Kind, () => AnyRow>;
  private readonly findTagged: (record: string) => Kind | undefined;
  private readonly agreement: Agreement;
  private readonly summed: readonly string[];
  private readonly hasUntagged: boolean;
  /** Of the record at hand. */
  private tagged: Kind | undefined;
  private isAtEnd = false;

  constructor(
    private readonly records: Records,
    private readonly structure: Structure,
    wanted: readonly TextColumn[],
    hasTag: TagTest,
  ) {
    this.readers = new Map(kindsOf(structure).map((kind) => [kind, kind.reader(records)]));
    this.rowMakers = new Map(structure.details.map((kind) => [kind, this.rowMaker(kind, wanted)]));
    this.findTagged = tagFinder(structure, hasTag);
    this.agreement = new Agreement(records, structure, (kind) => this.readerOf(kind).values);
    this.summed = summedIn(structure);
    this.hasUntagged = kindsOf(structure).some(({ tag }) => tag === undefined);
  }

  open(): Body {
    const { records } = this;
    const walk = this.file();
    this.isAtEnd = false;
    const forEach = (visit: (row: AnyRow) => void): void => {
      for (records.current = 0; records.current < records.scanner.count; records.current++) {
        const row = this.identify() ? walk.next().value : undefined;
        if (row) visit(row);
      }
    };
    const finish = (): void => {
      this.isAtEnd = true;
      walk.next();
    };
    return { batch: { forEach }, finish };
  }

  /** False for an empty row, and for a record of no kind that was rejected. */
  private identify(): boolean {
    const { records } = this;
    records.mayReject = true;
    if (records.isBlank()) return false;
    this.tagged = this.findTagged(records.original);
    if (this.tagged || this.hasUntagged) return true;
    return records.isWellFramed() && this.turnAwayUnknown();
  }

  private turnAwayUnknown(): false {
    const { records } = this;
    const tags = [...this.readers.keys()].flatMap(({ tag }) => tag ?? []);
    const { settings, cellCount, original } = records;
    const otherSeparator = settings.separator && cellCount === 1 ? separatorRemedy(original, settings) : undefined;
    return records.turnAway(settings.field.onMalformedInput, {
      code: "unknown-record",
      problem: `the record starts with none of the tags ${list(tags)}`,
      remedy: otherSeparator ?? "Add its kind to the structure, or pass over it with skipFirstLines or commentPrefix.",
      details: showRecord(original),
    });
  }

  private *file(): Walk<void> {
    yield* this.section(0);
    if (!this.isAtEnd) throw this.outOfPlace("the end of the file");
  }

  private *section(depth: number): Walk<Tally> {
    const { levels, details } = this.structure;
    const { headers, trailers } = levels[depth];
    const tally = new Tally();
    const claims: Claim[] = [];
    this.agreement.beginSection(depth);
    tally.addRecords(headers.length + trailers.length);
    for (const header of headers) {
      claims.push(...this.take(header));
      yield;
    }
    if (depth + 1 < levels.length) {
      while (this.startsSection(depth + 1)) tally.addGroup(yield* this.section(depth + 1));
    } else {
      for (let kind = this.among(details); kind; kind = this.among(details)) yield this.takeDetail(kind, tally);
    }
    for (const trailer of trailers) {
      for (const claim of this.take(trailer)) this.check(claim, tally, depth);
      yield;
    }
    for (const claim of claims) this.check(claim, tally, depth);
    return tally;
  }

  private startsSection(depth: number): boolean {
    const { levels, details } = this.structure;
    if (depth === levels.length) return this.among(details) !== undefined;
    const { headers, trailers } = levels[depth];
    return headers.length > 0
      ? this.is(headers[0])
      : this.startsSection(depth + 1) || this.among(trailers) !== undefined;
  }

  private is(kind: Kind): boolean {
    return !this.isAtEnd && this.tagged === (kind.tag === undefined ? undefined : kind);
  }

  private among(kinds: readonly Kind[]): Kind | undefined {
    return kinds.find((kind) => this.is(kind));
  }

  /** Other records depend on a header or a trailer, so it cannot be set aside. */
  private take(kind: Kind): Claim[] {
    if (!this.is(kind)) throw this.outOfPlace(describe(kind));
    const reader = this.readerOf(kind);
    this.records.mayReject = false;
    reader.read();
    this.agreement.check(kind);
    return kind.columns.flatMap(({ name: field }, index) => {
      const control = kind.controls.get(field);
      if (!control) return [];
      const value = reader.values[index];
      if (value === null) throw this.missingFigure(kind, field, control);
      return [{ kind, field, control, value, line: this.records.line }];
    });
  }

  private missingFigure(kind: Kind, field: string, control: Control): SumidaError {
    const fault: Fault = {
      code: "missing-control",
      problem: `${describe(kind)} does not give ${figureOf(control)}`,
      remedy: `Ask the sender for it. To read the file unchecked, leave it out of ${"count" in control ? "counts" : "totals"}.`,
      details: showRecord(this.records.original),
    };
    return this.records.error(fault, field);
  }

  /** A rejected detail counts too, since its sender counted it. */
  private takeDetail(kind: Kind, tally: Tally): AnyRow | undefined {
    const reader = this.readerOf(kind);
    const isAccepted = reader.read();
    const amountAt = (index: number): Value | null | undefined =>
      index < 0 ? null : isAccepted ? reader.values[index] : reader.peek(index);
    tally.addDetail(
      this.summed.map((name) => [name, amountAt(kind.columns.findIndex((column) => column.name === name))]),
    );
    return isAccepted && this.agreement.check(kind) ? this.rowMakers.get(kind)?.() : undefined;
  }

  private check({ kind, field, control, value, line }: Claim, tally: Tally, depth: number): void {
    const { records } = this;
    const figure = tally.figure(control);
    if (figure?.equals(value as DecimalLike)) return;
    const said = `${describe(kind)} gives ${figureOf(control)} as ${String(value)}`;
    if (figure === undefined) {
      const problem = `${said}, which cannot be checked, because a rejected record has no amount that can be read`;
      records.context.warn(() => records.placed({ code: "unchecked-total", problem }, field, line));
      return;
    }
    const problem = `${said}, but in the ${depth === 0 ? "file" : "group"} it is ${figure.toString()}`;
    throw records.error(
      { code: "control-mismatch", problem, remedy: "Ask the sender whether the file is whole." },
      field,
      line,
    );
  }

  private outOfPlace(expected: string): SumidaError {
    const { records, tagged } = this;
    if (this.isAtEnd) {
      const fault: Fault = {
        code: "missing-record",
        problem: `the file ends without ${expected}`,
        remedy: "Ask the sender whether the file is whole.",
      };
      return records.error(fault, undefined, Math.max(1, records.scanner.line - 1));
    }
    return records.error({
      code: "record-out-of-place",
      problem: `found ${tagged ? describe(tagged) : "a record with no tag"}, but expected ${expected}`,
      remedy: "Check the structure against the file.",
      details: showRecord(records.original),
    });
  }

  private readerOf(kind: Kind): RecordReader {
    return this.readers.get(kind) as RecordReader;
  }

  /** Each kind's reader keeps the values of its last record, which for a header is the one above the detail. */
  private rowMaker(detail: Kind, wanted: readonly TextColumn[]): () => AnyRow {
    const kinds = [...this.readers.keys()];
    const row = rowSource(wanted, (name) => {
      if (detail.when.has(name)) return js`when.get(${name})`;
      const holder = holderOf(name, detail, this.structure);
      return holder ? js`values[${kinds.indexOf(holder)}][${namesOf(holder.columns).indexOf(name)}]` : js`null`;
    });
    const values = kinds.map((kind) => this.readerOf(kind).values);
    return evaluate("read-structure", { records: this.records, when: detail.when, values }, js`return () => (${row});`);
  }
}

const figureOf = (control: Control): string =>
  "count" in control ? `the number of ${control.count}` : `the total of ${quote(control.total)}`;
