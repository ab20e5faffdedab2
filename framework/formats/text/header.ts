import { KiB, MiB } from "../../support/bytes.js";
import type { Fault } from "../../support/errors.js";
import { foldName } from "../../support/names.js";
import { list, plural, quote } from "../../support/wording.js";
import { DROPPED, locate, MAX_TITLE_RECORDS, RENAME, slotsOf } from "../headings.js";
import { isTolerant, tolerate } from "../policies.js";
import { trimAsJava } from "../values/spelling-for.js";
import type { DelimitedReader, Layout } from "./delimited-reader.js";
import {
  diagnoseCount,
  diagnoseEncoding,
  diagnoseFlaw,
  diagnoseSkippedHeader,
  paddingRemedy,
  separatorRemedy,
  showRecord,
} from "./diagnoses.js";
import { unguardFormula } from "./formulas.js";
import type { RecordStream } from "./record-stream.js";
import type { Records } from "./records.js";
import type { TextColumn, TextSettings } from "./settings.js";
import { kindOfLine } from "./titles.js";

const MOST_TITLE_BYTES_KEPT = 256 * KiB;
/** Where there may be no header, the lines that are searched for one are held, to be read again as rows. */
const MOST_BYTES_SEARCHED = MiB;

/** A record that was not the header. */
interface Title {
  readonly line: number;
  readonly cells: readonly string[];
}

/** How near such a record came, and what to say if none comes nearer. */
interface Miss extends Title {
  readonly missing: number;
  readonly mentions: number;
  readonly fault: Fault;
}

export interface Headings extends Title {
  /** If not, the columns go by position. */
  readonly isByName: boolean;
}

/** Reads past a file's header, and finds where the model's columns are. */
export class HeaderReader {
  private readonly settings: TextSettings;
  private readonly columns: readonly TextColumn[];
  private isReporting = false;
  /** Whether the file has more columns than `columns`. Its header is then only `named`, and checked when it is read. */
  private isPartial = false;
  private named: Headings | undefined;

  /** `inOrder` reads a file that does not name its columns, and `headings` are what its fields would be called. */
  constructor(
    private readonly records: Records,
    private readonly modelName: string,
    private readonly inOrder: DelimitedReader,
    private readonly headings: readonly string[],
  ) {
    this.settings = records.settings;
    this.columns = inOrder.fields.map(({ column }) => column);
  }

  async read(stream: RecordStream, isReporting: boolean): Promise<Layout> {
    const { records } = this;
    const { header, dialect } = this.settings;
    this.isReporting = isReporting;
    records.current = 0;
    if (header === "match") return this.search(stream);
    if (header === "nothing") return this.inOrder.layout;
    if (!(await this.nextRow(stream))) return header === "force" ? this.withoutRecords(stream) : this.inOrder.layout;
    if (header === "force" && records.flaw)
      throw records.error(diagnoseFlaw(records.flaw, records.original, this.settings));
    const isByName = header !== "force" && dialect === "sumida";
    const named = isByName ? this.recognize() : undefined;
    if (header === "force" || named || this.matchesInOrder()) {
      if (isReporting) records.isWellFramed();
      if (dialect === "legacy") records.scanner.records = 0;
      return named ?? this.inOrder.layout;
    }
    records.scanner.unscan();
    return (isByName ? await stream.tentatively(() => this.searchIfAny(stream)) : undefined) ?? this.inOrder.layout;
  }

  /**
   * For a model that has only some of the columns: the cells of the header that names those, or else of the first
   * record. There are none in a file with no record.
   */
  async readHeadings(stream: RecordStream): Promise<Headings | undefined> {
    const { records } = this;
    const { header } = this.settings;
    this.isPartial = true;
    records.current = 0;
    if (header === "match") {
      await this.search(stream);
      return this.named;
    }
    if (!(await this.nextRow(stream))) return undefined;
    if (records.flaw === "too-long") records.isWellFramed();
    const first = { cells: this.cells(), line: records.line, isByName: false };
    if (header === "nothing" || header === "force" || this.recognize()) return this.named ?? first;
    if (this.settings.dialect === "sumida") await this.searchIfAny(stream);
    return this.named ?? first;
  }

  /** A blank record that could be a row is one only where there may be no header above it. */
  private async nextRow(stream: RecordStream): Promise<boolean> {
    const { header, passesOverEmptyRows } = this.settings;
    const mayBeRow = header === "auto" || header === "skip";
    while (await stream.next(Infinity, 1)) {
      const isEmpty = mayBeRow ? this.inOrder.isEmptyRow() : passesOverEmptyRows && this.records.isBlank();
      if (!isEmpty) return true;
    }
    return false;
  }

  /** Asakusa's rule: the same names in the same order, with the policies for too few or too many. */
  private matchesInOrder(): boolean {
    const { records, settings } = this;
    const { field, onLessInput, onMoreInput } = settings;
    const cells = this.cellsInOrder();
    const names = field.trimInput ? this.headings.map(trimAsJava) : this.headings;
    const agrees = cells.slice(0, names.length).every((cell, i) => cell === names[i]);
    if (records.flaw || !agrees || cells.length === names.length) return agrees && !records.flaw;
    const policy = cells.length < names.length ? onLessInput : onMoreInput;
    if (!isTolerant(policy)) return false;
    this.settle(
      policy,
      diagnoseCount(cells.length, names.length, this.inOrder.layout.owner, records.original, settings),
    );
    return true;
  }

  /** The layout that the record names, if it names every column. */
  private recognize(): Layout | undefined {
    const cells = this.cells();
    const found = locate(this.columns, cells);
    return found.every(({ length }) => length > 0) ? this.layoutOf(cells, found) : undefined;
  }

  /** Finds a header below titles in a file that need not have one. */
  private async searchIfAny(stream: RecordStream): Promise<Layout | undefined> {
    const { records } = this;
    const limit = records.scanner.offset + MOST_BYTES_SEARCHED;
    const names = new Set(this.columns.map(({ heading }) => foldName(heading)));
    const titles: Title[] = [];
    const candidates: Title[] = [];
    while (titles.length <= MAX_TITLE_RECORDS && (await stream.next(limit, 1)) && records.flaw !== "too-long") {
      if (records.isBlank()) continue;
      const title = { line: records.line, cells: this.cells() };
      if (title.cells.some((cell) => names.has(foldName(cell)))) {
        const layout = this.recognize();
        if (layout) return this.below(titles, layout);
        candidates.push(title);
      }
      titles.push(title);
    }
    if (candidates.length > 0) this.refuseNearHeader(titles, candidates);
    return undefined;
  }

  /** A record that names most of the columns, with no row above it, is more likely a wrong header than data. */
  private refuseNearHeader(titles: readonly Title[], candidates: readonly Title[]): void {
    const { inOrder, settings, columns } = this;
    const firstRow = titles.find(({ cells }) => kindOfLine(cells, [inOrder.layout], inOrder, settings) === "row");
    for (const { line, cells } of candidates) {
      if (firstRow && line > firstRow.line) return;
      const found = locate(columns, cells);
      const missing = columns.filter((_, index) => found[index].length === 0);
      if (2 * missing.length >= columns.length) continue;
      const fault = this.diagnoseMissing(missing, cells);
      const remedy = `${fault.remedy} If the line is data, set header: "nothing".`;
      throw this.records.error({ ...fault, remedy }, undefined, line);
    }
  }

  private async search(stream: RecordStream): Promise<Layout> {
    const { records, columns } = this;
    const misses: Miss[] = [];

    while (misses.length <= MAX_TITLE_RECORDS && (await stream.next(Infinity, 1))) {
      if (records.isBlank()) continue;
      if (records.flaw === "too-long") records.isWellFramed();
      const cells = this.cells();
      const found = locate(columns, cells);
      const missing = columns.filter((_, index) => found[index].length === 0);
      if (missing.length === 0) return this.below(misses, this.layoutOf(cells, found));
      // Counting the headings anywhere in the line finds a header that has another separator or a broken quote.
      const text = foldName(records.original);
      const mentions = columns.filter(({ heading }) => text.includes(foldName(heading))).length;
      const fault = this.diagnose(missing, cells);
      const kept = records.bytes.length <= MOST_TITLE_BYTES_KEPT ? cells : [];
      misses.push({ missing: missing.length, mentions, fault, line: records.line, cells: kept });
    }
    const [nearest] = misses.toSorted((a, b) => a.missing - b.missing || b.mentions - a.mentions);
    if (!nearest) return this.withoutRecords(stream);
    throw records.error(nearest.fault, undefined, nearest.line);
  }

  /** Only a file with nothing in it can do without the header that its format demands. A failed export leaves one. */
  private withoutRecords(stream: RecordStream): Layout {
    if (stream.hasSkippedText) throw this.records.fileError(diagnoseSkippedHeader(this.settings));
    const { context, file } = this.records;
    const problem = "the file is empty, without even a header, so it gives no rows";
    const remedy = "If that must fail the run, test the count with checkTotals.";
    if (this.isReporting && this.settings.dialect === "sumida")
      context.warn(() => ({ code: "empty-file", at: { file }, problem, remedy }));
    return this.inOrder.layout;
  }

  private cell(position: number): string {
    const { trimInput, escapeFormulas } = this.settings.field;
    const text = this.records.looseText(position);
    const trimmed = trimInput ? trimAsJava(text) : text;
    return escapeFormulas ? unguardFormula(trimmed) : trimmed;
  }

  private cells(): string[] {
    const cells = Array.from({ length: this.records.cellCount }, (_, position) => this.cell(position));
    return this.settings.field.skipEmptyInput ? cells.filter((cell) => cell !== "") : cells;
  }

  /** Each column passes over empty cells by its own option, but only the file's `trimInput` counts. Null is no name. */
  private cellsInOrder(): (string | null)[] {
    const { records, columns, settings } = this;
    const cells: (string | null)[] = [];
    for (let position = 0; position < records.cellCount; position++) {
      const cell = records.isTextCell(position) ? this.cell(position) : null;
      const { skipEmptyInput } = columns[this.inOrder.layout.slots[cells.length]] ?? settings.field;
      if (cell !== "" || !skipEmptyInput) cells.push(cell);
    }
    return cells;
  }

  private layoutOf(cells: readonly string[], found: readonly number[][]): Layout {
    if (this.isPartial) {
      this.named = { cells, line: this.records.line, isByName: true };
      return this.inOrder.layout;
    }
    const twice = found.find((positions) => positions.length > 1);
    if (twice) {
      throw this.records.error({
        code: "repeated-column",
        problem: `the header has ${quote(cells[twice[0]])} more than once, as columns ${twice.map((i) => i + 1).join(" and ")}`,
        remedy: 'Rename one in the file, or set header: "force" to take the columns in order.',
      });
    }
    const slots = slotsOf(cells, found);
    const known = new Set(this.headings.map(foldName));
    const unknown = cells.filter((cell, position) => slots[position] === DROPPED && !known.has(foldName(cell)));
    if (unknown.length > 0) {
      const { onMoreInput } = this.settings;
      this.settle(isTolerant(onMoreInput) ? onMoreInput : "error", {
        code: "unknown-column",
        problem: `the header has ${list(unknown)}, which the model ${quote(this.modelName)} lacks`,
        remedy: 'Add the property, or set onMoreInput: "ignore" to drop the column.',
      });
    }
    return { slots, owner: "the header" };
  }

  private settle(policy: "error" | "report" | "ignore", fault: Fault): void {
    if (policy === "error" || this.isReporting)
      tolerate(policy, () => this.records.placed(fault), this.records.context);
  }

  /** The layout of the header at hand, once it is sure that no row above it is lost in silence. */
  private below(titles: readonly Title[], layout: Layout): Layout {
    const { records, inOrder, settings } = this;
    if (this.isPartial) return layout;
    const code = "data-above-header";
    const remedy = "Set skipFirstLines if it is a title, or move the header to the top.";
    const kinds = titles.map(({ cells }) => kindOfLine(cells, [layout, inOrder.layout], inOrder, settings));
    if (kinds.includes("row")) {
      const problem = `this line reads as data, but the header is below it, on line ${records.line}`;
      throw records.error({ code, problem, remedy }, undefined, titles[kinds.indexOf("row")].line);
    }
    for (const { line, cells } of titles.filter((_, index) => this.isReporting && kinds[index] === "either")) {
      const fault = {
        code,
        problem: `this line is passed over as a title above the header on line ${records.line}, but could be a row`,
        remedy,
        details: showRecord(cells.join(settings.separator)),
      };
      records.context.warn(() => records.placed(fault, undefined, line));
    }
    return layout;
  }

  private diagnose(missing: readonly TextColumn[], cells: readonly string[]): Fault {
    const { records, settings } = this;
    const { flaw, original } = records;
    for (let position = 0; position < records.cellCount; position++) {
      if (records.text(position) === undefined) return diagnoseEncoding(records.bytes, settings);
    }
    if (missing.length < this.columns.length) {
      const fault = this.diagnoseMissing(missing, cells);
      return { ...fault, remedy: paddingRemedy(original, settings) ?? fault.remedy };
    }
    const otherSeparator = cells.length <= 1 ? separatorRemedy(original, settings) : undefined;
    if (flaw && !otherSeparator) return diagnoseFlaw(flaw, original, settings);
    return {
      code: "no-header",
      problem: `found no header with the columns ${list(missing.map((column) => column.heading))}`,
      remedy: otherSeparator ?? `If the file has none, set header: "nothing". Otherwise ${RENAME}.`,
      details: showRecord(original),
    };
  }

  private diagnoseMissing(missing: readonly TextColumn[], cells: readonly string[]): Fault {
    const headings = list(missing.map((column) => column.heading));
    return {
      code: "missing-column",
      problem: `the header lacks the ${missing.length === 1 ? "column" : plural(missing.length, "column")} ${headings}`,
      remedy: `Add it to the file, or ${RENAME}.`,
      details: [`header: ${list(cells)}`],
    };
  }
}
