import type { Value } from "../../model/value-types.js";
import { viewOf } from "../../support/bytes.js";
import { type Fault, SumidaError } from "../../support/errors.js";
import { once } from "../../support/once.js";
import type { Encoding } from "../charsets/charset.js";
import type { Policy, ReadContext } from "../format.js";
import { isTolerant, tolerate } from "../policies.js";
import { CUT_SHORT, type Flaw, NULL_SEQUENCE, tagAt } from "./cells.js";
import { diagnoseFlaw, diagnoseOddQuote } from "./diagnoses.js";
import type { RecordScanner } from "./scanner.js";
import type { TextColumn, TextSettings } from "./settings.js";
import { PADDING } from "./window.js";

/** The scanner's record at hand: its place, its text, and what becomes of its faults. Every data error starts here. */
export class Records {
  file = "";
  /** The record at hand, within the scanner's batch. */
  current = 0;
  /** False while the record is one that others depend on, such as a group's header. */
  mayReject = true;
  private readonly encoding: Encoding;

  constructor(
    readonly scanner: RecordScanner,
    readonly settings: TextSettings,
    readonly context: ReadContext,
  ) {
    this.encoding = settings.charset.encoding;
  }

  get line(): number {
    return this.scanner.lines[this.current];
  }

  get recordNumber(): number {
    return this.scanner.records - this.scanner.count + this.current + 1;
  }

  get cellCount(): number {
    return this.scanner.cellCount(this.current);
  }

  get flaw(): Flaw | undefined {
    return this.scanner.flaws.get(this.current);
  }

  /** The record as it is in the file, without its line end. */
  get bytes(): Buffer {
    const { scanner, current } = this;
    return scanner.bytes.subarray(scanner.starts[current], scanner.ends[current]);
  }

  get original(): string {
    const { view, starts, ends } = this.scanner;
    const [start, end] = [starts[this.current], ends[this.current]];
    return (start < end ? this.encoding.read(view, start, end) : "") ?? looseText(this.bytes, this.encoding);
  }

  /** `undefined` where the cell is not text in the charset. */
  text(position: number): string | undefined {
    const { view, cells, firstCells } = this.scanner;
    const cell = firstCells[this.current] + 2 * position;
    return cells[cell] === cells[cell + 1] ? "" : this.encoding.read(view, cells[cell], cells[cell + 1]);
  }

  cellBytes(position: number): Buffer {
    const { bytes, cells, firstCells } = this.scanner;
    const cell = firstCells[this.current] + 2 * position;
    return bytes.subarray(cells[cell], cells[cell + 1]);
  }

  looseText(position: number): string {
    return this.text(position) ?? looseText(this.cellBytes(position), this.encoding);
  }

  tag(position: number): number {
    const { bytes, cells, firstCells } = this.scanner;
    return tagAt(bytes, cells[firstCells[this.current] + 2 * position]);
  }

  /** Whether the cell is spelled as text, and not as a null sequence or half of one. */
  isTextCell(position: number): boolean {
    const tag = this.tag(position);
    return this.settings.escapes === undefined || (tag !== NULL_SEQUENCE && tag !== CUT_SHORT);
  }

  isBlank(): boolean {
    for (let position = 0; position < this.cellCount; position++) if (!this.isBlankCell(position)) return false;
    return this.cellCount > 0;
  }

  isBlankCell(position: number): boolean {
    const text = this.text(position);
    return text !== undefined && isBlankText(text) && this.isTextCell(position);
  }

  /** Warns of odd quotes. False if the record has a flaw and was rejected for it. */
  isWellFramed(): boolean {
    const { flaw, settings } = this;
    if (flaw === undefined) {
      if (this.scanner.oddQuotes[this.current] > 0) this.warnOfOddQuotes();
      return true;
    }
    const fault = diagnoseFlaw(flaw, this.original, settings);
    if (flaw === "too-long") throw this.error(fault);
    const policy = settings.field.onMalformedInput;
    const why = `onMalformedInput: "${policy}" gives null for a field, and only "reject" sets a whole record aside`;
    return this.turnAway(policy, isTolerant(policy) ? withDetail(fault, why) : fault);
  }

  private warnOfOddQuotes(): void {
    const describe = once(() => diagnoseOddQuote(this.original));
    for (let count = this.scanner.oddQuotes[this.current]; count > 0; count--) this.settle("report", describe);
  }

  /** Applies a policy. True if the fault is tolerated, and false if the record was rejected. */
  settle(policy: Policy, describe: () => Fault, field?: string): boolean {
    if (!isTolerant(policy)) return this.turnAway(policy, describe(), field);
    tolerate(policy, () => this.placed(describe(), field), this.context);
    return true;
  }

  /** For a fault that no policy can tolerate. One that would have rejects the record, if the format has rejects. */
  turnAway(policy: Policy, fault: Fault, field?: string): false {
    if (policy === "error" || !this.settings.canReject || !this.mayReject) throw this.error(fault, field);
    this.context.reject(this.placed(fault, field), this.original);
    return false;
  }

  /** For a field that gave no value: null if that is tolerated, or `undefined` if the record was rejected. */
  malformed({ name, nullable, onMalformedInput }: TextColumn, describe: () => Fault): Value | null | undefined {
    if (nullable || !isTolerant(onMalformedInput))
      return this.settle(onMalformedInput, describe, name) ? null : undefined;
    const why = `onMalformedInput: "${onMalformedInput}" gives null, and the property is not nullable()`;
    this.turnAway(onMalformedInput, withDetail(describe(), why), name);
    return undefined;
  }

  error(fault: Fault, field?: string, line = this.line): SumidaError {
    return new SumidaError(this.placed(fault, field, line));
  }

  /** For a fault of the whole file. */
  fileError(fault: Fault): SumidaError {
    return new SumidaError({ ...fault, at: { file: this.file } });
  }

  placed(fault: Fault, field?: string, line = this.line): Fault {
    return { ...fault, at: { file: this.file, line, field } };
  }
}

const withDetail = (fault: Fault, detail: string): Fault => ({ ...fault, details: [...(fault.details ?? []), detail] });

/** Old programs end a file with Ctrl-Z. */
const isBlankText = (text: string): boolean => text === "\x1a" || text.trim() === "";

/** Whether a line that has not been cut into cells has none but blank ones. */
export function isBlankLine(line: string, { separator, quote }: TextSettings): boolean {
  const cells = separator === undefined ? [line] : line.split(separator);
  return cells.every((cell) => isBlankText(cell) || cell.trim() === quote?.repeat(2));
}

/** By byte, the four characters that stand for it. */
const SPELLED_BYTES = Array.from({ length: 0x100 }, (_, byte) =>
  Buffer.from(`\\x${byte.toString(16).toUpperCase().padStart(2, "0")}`).readUInt32BE(),
);

/** For messages and rejects. A byte that is no character is spelled as in `\xFF`, which any charset can write. */
export function looseText(bytes: Uint8Array, { read, isText, widthAt }: Encoding): string {
  if (bytes.length === 0) return "";
  const padded = Buffer.concat([bytes], bytes.length + PADDING);
  const view = viewOf(padded);
  const whole = read(view, 0, bytes.length);
  if (whole !== undefined) return whole;
  const mended = Buffer.allocUnsafe(4 * bytes.length + PADDING);
  const isCharacter: (boolean | undefined)[] = [];
  let length = 0;
  for (let at = 0; at < bytes.length; ) {
    const byte = padded[at];
    const end = at + widthAt(padded, at);
    if (end > at + 1 ? end <= bytes.length : (isCharacter[byte] ??= isText(view, at, end))) {
      while (at < end) mended[length++] = padded[at++];
    } else {
      length = mended.writeUInt32BE(SPELLED_BYTES[byte], length);
      at++;
    }
  }
  return read(viewOf(mended), 0, length) as string;
}
