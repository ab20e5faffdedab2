import type { Value } from "../../model/value-types.js";
import { type Fault, SumidaError } from "../../support/errors.js";
import { quote } from "../../support/wording.js";
import { decodeUtf8 } from "../charsets/utf8.js";
import { parse } from "../values/spellings.js";
import { diagnoseBytes, diagnoseCount, diagnoseFlaw, diagnoseValue } from "./diagnoses.js";
import type { RecordScanner } from "./scanner.js";
import type { TextColumn, TextSettings } from "./settings.js";

/** Where a file has the model's columns. */
export interface Layout {
  /** How many cells a record has. */
  readonly width: number;
  /** For each column of the model, its cell. */
  readonly positions: readonly number[];
  /** Cells under an empty heading, as a trailing separator makes. They must be empty too. */
  readonly unnamed: readonly number[];
}

/**
 * The plain reading of the scanner's record at hand: whether it is data, and what each cell means.
 * The generated loop comes here for whatever its fast readers do not recognize, so every data error starts here.
 */
export class Records {
  file = "";
  /** The record at hand, within the scanner's batch. */
  current = 0;

  constructor(
    private readonly scanner: RecordScanner,
    private readonly settings: TextSettings,
  ) {}

  get line(): number {
    return this.scanner.lines[this.current];
  }

  get cellCount(): number {
    return this.scanner.cellCount(this.current);
  }

  /** False for an empty row, which is passed over. A malformed record is an error. */
  isData(layout: Layout): boolean {
    this.checkFraming();
    const { cellCount, settings } = this;
    if (this.isBlank()) return cellCount === layout.width && this.couldBeWritten(layout);
    const isShort = layout.positions.some((position) => position >= cellCount);
    const least = layout.width - layout.unnamed.length;
    if (isShort || cellCount < least || (cellCount > layout.width && settings.onMoreInput === "error")) {
      throw this.error(diagnoseCount(cellCount, layout.width, this.firstLine(), settings));
    }
    const stray = layout.unnamed.find((position) => position < cellCount && !this.isBlankCell(position));
    if (stray === undefined || settings.onMoreInput === "ignore") return true;
    throw this.error({
      code: "more-input",
      problem: `column ${stray + 1} holds ${quote(this.looseText(stray))}, but has no heading`,
      remedy: 'Give it a heading and a property, or set onMoreInput: "ignore" to drop it.',
    });
  }

  value(index: number, position: number): Value | null {
    const column = this.settings.columns[index];
    const value = this.tryValue(column, position);
    if (value !== undefined) return value;
    const text = this.text(position);
    const bytes = this.scanner.cellBytes(this.current, position);
    throw this.error(text === undefined ? diagnoseBytes(bytes) : diagnoseValue(text.trim(), column), column.name);
  }

  tryValue({ type, nullable }: TextColumn, position: number): Value | null | undefined {
    const text = this.text(position);
    if (type === "text") return nullable && this.isBareAndEmpty(position) ? null : text;
    const trimmed = text?.trim();
    if (trimmed === "") return nullable ? null : undefined;
    return trimmed === undefined ? undefined : parse[type](trimmed);
  }

  /** `undefined` where the cell is not UTF-8. */
  text(position: number): string | undefined {
    return decodeUtf8(this.scanner.cellBytes(this.current, position));
  }

  isBlank(): boolean {
    for (let position = 0; position < this.cellCount; position++) if (!this.isBlankCell(position)) return false;
    return this.cellCount > 0;
  }

  isBlankCell(position: number): boolean {
    return this.text(position)?.trim() === "";
  }

  checkFraming(): void {
    const flaw = this.scanner.flawOf(this.current);
    if (flaw) throw this.error(diagnoseFlaw(flaw, this.firstLine()));
  }

  firstLine(): Buffer {
    const { scanner } = this;
    const start = scanner.starts[this.current];
    return scanner.bytes.subarray(start, Math.min(scanner.afterLineEnd(start), scanner.length));
  }

  error(fault: Fault, field?: string, line = this.line): SumidaError {
    return new SumidaError({ ...fault, at: { file: this.file, line, field } });
  }

  /** What was written always reads back, so a blank record is a row if this format writes some row that way. */
  private couldBeWritten({ positions }: Layout): boolean {
    return this.settings.columns.every(({ type, nullable }, index) =>
      this.isBareAndEmpty(positions[index]) ? nullable : type === "text",
    );
  }

  private isBareAndEmpty(position: number): boolean {
    return this.text(position) === "" && !this.scanner.isQuoted(this.current, position);
  }

  private looseText(position: number): string {
    return this.scanner.cellBytes(this.current, position).toString();
  }
}
