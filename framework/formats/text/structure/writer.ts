import type { Decimal, DecimalLike } from "../../../model/decimal.js";
import { type AnyRow, accept, type Column, EXPECTED, type Value } from "../../../model/value-types.js";
import type { ByteWriter } from "../../../support/bytes.js";
import { SumidaError } from "../../../support/errors.js";
import { quote, show } from "../../../support/wording.js";
import type { CodecContext } from "../../format.js";
import { isBlankLine, looseText } from "../records.js";
import type { TextColumn, TextSettings } from "../settings.js";
import type { RecordsWriter } from "../text-format.js";
import { type AsWritten, asWrittenIn } from "./as-written.js";
import { holderOf, isSame, type Kind, kindsOf, type Structure, type TagTest, tagFinder } from "./levels.js";
import { summedIn, Tally } from "./tally.js";

/** A section that has been begun, with the row that began it. An empty file has none. */
interface OpenSection {
  readonly row: AnyRow | undefined;
  readonly tally: Tally;
}

/** Writes headers from the rows' values, a new group whenever those change, and trailers from what it has counted. */
export class StructureWriter implements RecordsWriter {
  private readonly writers: ReadonlyMap<Kind, (record: AnyRow) => void>;
  private readonly findTagged: (record: string) => Kind | undefined;
  /** For each level, the rows' properties that are the same throughout a section. */
  private readonly keys: readonly (readonly Column[])[];
  private readonly names: ReadonlySet<string>;
  /** For each kind of detail, the rows' properties that it has no place for. */
  private readonly strangers: ReadonlyMap<Kind, readonly Column[]>;
  /** The kinds that have no tag, or one that starts another. */
  private readonly mistakable: ReadonlySet<Kind>;
  /** The amounts, counts and totals that a pattern could round. */
  private readonly rounders: ReadonlyMap<TextColumn, AsWritten>;
  /** For each kind of detail, its fields that some record sums. */
  private readonly amounts: ReadonlyMap<Kind, readonly TextColumn[]>;
  private open: OpenSection[] = [];

  constructor(
    private readonly structure: Structure,
    columns: readonly Column[],
    hasTag: TagTest,
    private readonly settings: TextSettings,
    private readonly out: ByteWriter,
    context: CodecContext,
  ) {
    this.writers = new Map(kindsOf(structure).map((kind) => [kind, kind.writer(out, context)]));
    this.findTagged = tagFinder(structure, hasTag);
    const kinds = kindsOf(structure);
    const isMistakable = ({ tag }: Kind): boolean =>
      !tag || kinds.some((other) => other.tag !== tag && other.tag?.startsWith(tag));
    this.mistakable = new Set(kinds.filter(isMistakable));
    const summed = summedIn(structure);
    const amountsIn = (kind: Kind): TextColumn[] => kind.columns.filter(({ name }) => summed.includes(name));
    this.amounts = new Map(structure.details.map((kind) => [kind, amountsIn(kind)]));
    const figures = kinds.flatMap((kind) => kind.columns.filter(({ name }) => kind.controls.has(name)));
    const patterned = [...structure.details.flatMap(amountsIn), ...figures].filter(({ values }) => values.numberFormat);
    this.rounders = new Map(patterned.map((column) => [column, asWrittenIn(column, settings, context.timeZone)]));
    this.names = new Set(columns.map(({ name }) => name));
    this.keys = structure.levels.map(({ headers, trailers, by }) => {
      const shown = [...headers, ...trailers].flatMap((kind) =>
        kind.columns.filter(({ name }) => !kind.controls.has(name)),
      );
      return columns.filter(({ name }) => by.includes(name) || shown.some((column) => column.name === name));
    });
    const strangersTo = (kind: Kind): Column[] =>
      columns.filter(({ name }) => !kind.when.has(name) && !holderOf(name, kind, structure));
    this.strangers = new Map(structure.details.map((kind) => [kind, strangersTo(kind)]));
  }

  readonly begin = (): void => {
    this.open = [];
  };

  readonly write = (row: AnyRow): void => {
    const { open, structure } = this;
    const changed = open.findIndex((section, depth) => this.changeIn(depth, section.row, row));
    if (changed === 0) throw this.secondFileHeader(row);
    while (changed > 0 && open.length > changed) this.endSection();
    while (open.length < structure.levels.length) this.beginSection(row);
    const kind = this.kindOf(row);
    const record = this.writeRecord(kind, row);
    const amounts = this.amounts.get(kind) ?? [];
    open[open.length - 1].tally.addDetail(
      amounts.map((column) => [column.name, this.shown(column, record[column.name])]),
    );
  };

  readonly end = (): void => {
    if (this.open.length === 0) this.beginSection(undefined);
    while (this.open.length > 0) this.endSection();
  };

  private changeIn(depth: number, first: AnyRow | undefined, row: AnyRow): Column | undefined {
    return this.keys[depth].find((column) => !isSame(column, first?.[column.name] ?? null, row[column.name]));
  }

  private beginSection(row: AnyRow | undefined): void {
    const { headers, trailers } = this.structure.levels[this.open.length];
    const tally = new Tally();
    tally.addRecords(headers.length + trailers.length);
    this.open.push({ row, tally });
    for (const header of headers) this.writeRecord(header, row);
  }

  private endSection(): void {
    const { row, tally } = this.open.pop() as OpenSection;
    for (const trailer of this.structure.levels[this.open.length].trailers) this.writeRecord(trailer, row, tally);
    this.open.at(-1)?.tally.addGroup(tally);
  }

  private kindOf(row: AnyRow): Kind {
    const kind = this.structure.details.find(({ when }) => [...when].every(([name, value]) => row[name] === value));
    if (!kind) throw unwritable(`no kind of detail is for the row ${show(row)}`, "Check the option when of each kind.");
    const lost = this.strangers.get(kind)?.find(({ name }) => row[name] !== null);
    if (!lost) return kind;
    throw unwritable(
      `${quote(lost.name)} is ${show(row[lost.name])}, but the record ${quote(kind.name)} has no place for it`,
      "Make it null.",
    );
  }

  private writeRecord(kind: Kind, row: AnyRow | undefined, tally?: Tally): AnyRow {
    const { out } = this;
    const record: Record<string, Value | null> = {};
    for (const column of kind.columns) record[column.name] = this.valueOf(kind, column, row, tally);
    const start = out.length;
    this.writers.get(kind)?.(record);
    if (this.mistakable.has(kind)) this.checkReadsBack(kind, out.contents().subarray(start));
    return record;
  }

  private checkReadsBack(kind: Kind, bytes: Uint8Array): void {
    const text = looseText(bytes, this.settings.charset.encoding);
    const other = this.findTagged(text);
    if (other ? other === kind : !isBlankLine(text, this.settings)) return;
    throw unwritable(
      `the record ${quote(text.trimEnd())} would be read as ${other ? quote(other.name) : "an empty row"}`,
      "Give each kind a tag that starts no other record.",
    );
  }

  /** The number that the file has for a value, since that is what its reader adds up and compares. */
  private shown(column: TextColumn, value: Value | null): Value | null {
    const round = this.rounders.get(column);
    const shown = round && value !== null ? round(value) : value;
    if (shown !== undefined) return shown;
    throw unwritable(
      `${quote(column.name)} is ${String(value)}, which its numberFormat rounds to more than it can hold`,
      "Give the pattern more digits.",
    );
  }

  private figureIn(kind: Kind, column: TextColumn, figure: Decimal): Value {
    const value = figureAs(column, figure);
    const shown = this.shown(column, value) as DecimalLike;
    if (figure.equals(shown)) return value;
    throw unwritable(
      `${quote(column.name)} comes to ${figure.toString()}, but the record ${quote(kind.name)} would give it as ${String(shown)}`,
      "Give its numberFormat more digits, or round the details alike.",
    );
  }

  private valueOf(kind: Kind, column: TextColumn, row: AnyRow | undefined, tally: Tally | undefined): Value | null {
    const { name, nullable } = column;
    const control = kind.controls.get(name);
    const figure = control && tally?.figure(control);
    if (figure) return this.figureIn(kind, column, figure);
    const value = (row && this.names.has(name) ? row[name] : kind.defaults.get(name)) ?? null;
    if (value !== null || nullable) return value;
    throw row
      ? unwritable(
          `${quote(name)} is null, but the record ${quote(kind.name)} needs a value`,
          "Fill it in, or make it nullable() there.",
        )
      : unwritable(
          `there is no row to give ${quote(name)} to the record ${quote(kind.name)}`,
          'Add it to defaults, or set ifEmpty: "noFile".',
        );
  }

  private secondFileHeader(row: AnyRow): SumidaError {
    const [first] = this.open;
    const { name } = this.changeIn(0, first.row, row) as Column;
    const problem = `${quote(name)} is ${show(row[name])} here and ${show(first.row?.[name])} in the first row, but the file has one place for it`;
    return unwritable(problem, `Name the files by it, as in "{${name}}.csv", or put its record in a group.`);
  }
}

function figureAs({ name, type }: Column, figure: Decimal): Value {
  if (type === "decimal") return figure;
  const value = accept[type](type === "long" ? BigInt(figure.toString()) : figure.toNumber());
  if (value !== undefined) return value;
  throw unwritable(
    `${quote(name)} comes to ${figure.toString()}, which is not ${EXPECTED[type]}`,
    "Make it t.decimal().",
  );
}

const unwritable = (problem: string, remedy: string): SumidaError =>
  new SumidaError({ code: "unwritable-structure", problem, remedy });
