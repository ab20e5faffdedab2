import { isUtf8 } from "node:buffer";
import type { Fault, SumidaError } from "../../support/errors.js";
import { list, plural, quote } from "../../support/wording.js";
import { diagnoseBytes, diagnoseFlaw, separatorRemedy } from "./diagnoses.js";
import type { RecordStream } from "./record-stream.js";
import type { Layout, Records } from "./records.js";
import type { Flaw, RecordScanner } from "./scanner.js";
import type { TextColumn, TextSettings } from "./settings.js";
import { parse } from "./spellings.js";

/** The most lines of text that may stand above a header. */
const MAX_TITLE_RECORDS = 100;

/** Headings match whatever their letter case, their width and the space around them. */
const fold = (heading: string): string => heading.normalize("NFKC").trim().toLowerCase();

/** A record that was not the header, kept in case it is the nearest thing to one. */
interface Candidate {
  readonly line: number;
  readonly cells: readonly string[];
  readonly missing: readonly TextColumn[];
  readonly text: Buffer;
  readonly flaw: Flaw | undefined;
}

/** Reads past a file's header, and finds where the model's columns are. */
export class HeaderReader {
  private readonly inOrder: Layout;

  constructor(
    private readonly scanner: RecordScanner,
    private readonly records: Records,
    private readonly settings: TextSettings,
  ) {
    this.inOrder = { width: settings.columns.length, positions: settings.columns.map((_, i) => i), unnamed: [] };
  }

  async read(stream: RecordStream): Promise<Layout> {
    this.records.current = 0;
    if (this.settings.header === "match") return this.match(stream);
    if (this.settings.header === "force" && (await stream.next(Infinity, 1))) this.records.checkFraming();
    return this.inOrder;
  }

  private async match(stream: RecordStream): Promise<Layout> {
    const { records, scanner } = this;
    const titles: Candidate[] = [];
    while (titles.length <= MAX_TITLE_RECORDS && (await stream.next(Infinity, 1))) {
      if (records.isBlank()) continue;
      if (scanner.flaw === "too-long") records.checkFraming();
      const cells = Array.from({ length: records.cellCount }, (_, position) =>
        scanner.cellBytes(0, position).toString(),
      );
      const found = this.locate(cells);
      const missing = this.settings.columns.filter((_, index) => found[index].length === 0);
      if (missing.length === 0) {
        const layout = this.layoutOf(cells, found);
        const row = titles.find((title) => [layout, this.inOrder].some((way) => this.looksLikeData(title, way)));
        if (row) throw this.dataAboveHeader(row.line);
        return layout;
      }
      const text = Buffer.from(records.firstLine().subarray(0, 4096));
      titles.push({ line: records.line, cells, missing, text, flaw: scanner.flaw });
    }
    if (titles.length === 0) return this.inOrder; // An empty file has no records.
    const [nearest] = titles.toSorted(
      (a, b) => a.missing.length - b.missing.length || this.mentions(b) - this.mentions(a),
    );
    throw records.error(this.diagnose(nearest), undefined, nearest.line);
  }

  /** How many headings are anywhere in a line. It finds a header that has another separator or a broken quote. */
  private mentions({ text }: Candidate): number {
    const line = fold(text.toString());
    return this.settings.columns.filter(({ heading }) => line.includes(fold(heading))).length;
  }

  /** For each column, the cells that name it. Headings that only differ in case or width are told apart exactly. */
  private locate(cells: readonly string[]): number[][] {
    const byHeading = new Map<string, number[]>();
    cells.forEach((cell, position) => {
      const alike = byHeading.get(fold(cell));
      if (alike) alike.push(position);
      else byHeading.set(fold(cell), [position]);
    });
    const headings = this.settings.columns.map((column) => fold(column.heading));
    return this.settings.columns.map(({ heading }, index) => {
      const alike = byHeading.get(headings[index]) ?? [];
      const hasTwin = headings.indexOf(headings[index]) !== headings.lastIndexOf(headings[index]);
      return hasTwin ? alike.filter((position) => cells[position] === heading) : alike;
    });
  }

  private layoutOf(cells: readonly string[], found: readonly number[][]): Layout {
    const twice = found.find((positions) => positions.length > 1);
    if (twice) {
      throw this.records.error({
        code: "repeated-column",
        problem: `the header has ${quote(cells[twice[0]])} more than once, as columns ${twice.map((i) => i + 1).join(" and ")}`,
        remedy: 'Rename one in the file, or set header: "force" to take the columns in order.',
      });
    }
    const positions = found.map(([position]) => position);
    const taken = new Set(positions);
    const others = [...cells.keys()].filter((position) => !taken.has(position));
    const unknown = others.map((position) => cells[position]).filter((cell) => fold(cell) !== "");
    if (unknown.length > 0 && this.settings.onMoreInput === "error") {
      throw this.records.error({
        code: "unknown-column",
        problem: `the header has ${list(unknown)}, which the model ${quote(this.settings.modelName)} lacks`,
        remedy: 'Add the property, or set onMoreInput: "ignore" to drop the column.',
      });
    }
    return { width: cells.length, positions, unnamed: others.filter((position) => fold(cells[position]) === "") };
  }

  /** A title is free text. Several filled cells that all fit the model are more likely a row, which must not be lost. */
  private looksLikeData({ cells }: Candidate, { width, positions }: Layout): boolean {
    const { columns } = this.settings;
    if (cells.length !== width) return false;
    const texts = positions.map((position) => cells[position].trim());
    const filled = columns.filter((_, index) => texts[index] !== "");
    const isTelling = filled.some((column) => column.type !== "text") || filled.length >= Math.max(2, columns.length);
    const fits = ({ type, nullable }: TextColumn, index: number): boolean =>
      type === "text" || (texts[index] === "" ? nullable : parse[type](texts[index]) !== undefined);
    return isTelling && columns.every(fits);
  }

  private dataAboveHeader(line: number): SumidaError {
    const problem = `this line reads as data, but the header is below it, on line ${this.records.line}`;
    const remedy = "Remove the line if it is a title, or move the header to the top.";
    return this.records.error({ code: "data-above-header", problem, remedy }, undefined, line);
  }

  private diagnose({ cells, missing, text, flaw }: Candidate): Fault {
    if (!isUtf8(text) && text.length < 4096) return diagnoseBytes(text);
    const headings = list(missing.map((column) => column.heading));
    const rename = 'name the file\'s heading under fields, as in { qty: { name: "数量" } }';
    if (missing.length < this.settings.columns.length) {
      return {
        code: "missing-column",
        problem: `the header lacks the ${missing.length === 1 ? "column" : plural(missing.length, "column")} ${headings}`,
        remedy: `Add it to the file, or ${rename}.`,
        details: [`header: ${list(cells)}`],
      };
    }
    const otherSeparator = cells.length <= 1 ? separatorRemedy(text.toString(), this.settings) : undefined;
    if (flaw && !otherSeparator) return diagnoseFlaw(flaw, text);
    return {
      code: "no-header",
      problem: `found no header with the columns ${headings}`,
      remedy: otherSeparator ?? `If the file has none, set header: "nothing". Otherwise ${rename}.`,
      details: [`text: ${quote(text.toString().trimEnd())}`],
    };
  }
}
