import { once } from "../../support/once.js";
import { CR, LF } from "../ascii.js";
import { trimAsJava } from "../values/spelling-for.js";
import { BARE, CUT_SHORT, type Flaw, MAX_FIELDS, NULL_SEQUENCE, QUOTED } from "./cells.js";
import type { TextSettings } from "./settings.js";
import type { Window } from "./window.js";

const IDEOGRAPHIC_SPACE = 0x3000;

/** What `trimInput` strips, of which the ideographic space comes last, but for line ends. */
const spaces = once(() =>
  Array.from({ length: IDEOGRAPHIC_SPACE + 1 }, (_, code) => String.fromCharCode(code)).filter(
    (character) => trimAsJava(character) === "" && !"\r\n".includes(character),
  ),
);

/**
 * Frames one record a character at a time, by every rule of every dialect. It copies each cell's text, with its quotes
 * and escapes undone, to a spare part of the window. The scanner comes here for whatever is not plain.
 */
export class CarefulFramer {
  /** Where the next copy goes. */
  spare = 0;
  /** After `frame`: the record's line end, or where its flaw is. */
  at = 0;
  /** The next free entry of the window's `cells`. */
  cell = 0;
  /** How many line ends are inside the record. */
  lineEnds = 0;
  /** How many quotes were out of place, in a dialect that only warns of them. */
  oddQuotes = 0;
  flaw: Flaw | undefined;

  private readonly separator: Uint8Array | undefined;
  private readonly quote: Uint8Array | undefined;
  private readonly escape: Uint8Array | undefined;
  private readonly sequences: readonly { key: Uint8Array; value: Uint8Array | null }[];
  /** The bytes that a separator, quote, escape or line end can start with. */
  private readonly isSpecial = new Uint8Array(0x100);
  /** By first byte, the characters that are passed over around quotes. */
  private readonly padding: (Uint8Array[] | undefined)[] = Array.from({ length: 0x100 });
  private readonly widthAt: (bytes: Uint8Array, at: number) => number;
  private stop = 0;
  private lastLikelyCell = 0;

  constructor(
    private readonly window: Window,
    private readonly settings: TextSettings,
  ) {
    const { encode, widthAt } = settings.charset.encoding;
    const marks = [settings.separator, settings.quote, settings.escapes?.character];
    [this.separator, this.quote, this.escape] = marks.map((mark) => (mark === undefined ? undefined : encode(mark)));
    this.sequences = (settings.escapes?.sequences ?? []).map(([key, value]) => ({
      key: encode(key),
      value: value === null ? null : encode(value),
    }));
    for (const token of [this.separator, this.quote, this.escape, [CR], [LF]]) if (token) this.isSpecial[token[0]] = 1;
    this.widthAt = widthAt;
    for (const space of settings.allowsSpaceAroundQuotes ? spaces() : []) {
      if (marks.includes(space) || !settings.charset.canEncode(space.charCodeAt(0))) continue;
      const token = encode(space);
      this.padding[token[0]] = [...(this.padding[token[0]] ?? []), token];
    }
  }

  /** Frames up to `stop` at most. A quoted line break after more than `likelyCells` is taken for an open quote. */
  frame(start: number, stop: number, firstCell: number, likelyCells: number): void {
    const { bytes, cells, length } = this.window;
    this.at = start;
    this.stop = stop;
    this.cell = firstCell;
    this.lastLikelyCell = firstCell + 2 * likelyCells;
    this.lineEnds = this.oddQuotes = 0;
    this.flaw = undefined;
    do {
      const text = ++this.spare;
      const isQuoted = this.takeOpeningQuote();
      bytes[text - 1] = isQuoted ? QUOTED : BARE;
      if (isQuoted) this.frameQuoted();
      if (this.flaw === undefined) this.frameBare(text);
      cells[this.cell++] = text;
      cells[this.cell++] = this.spare;
      if (this.cell - firstCell > 2 * MAX_FIELDS) this.flaw = "too-many-fields";
    } while (this.flaw === undefined && this.at < stop && this.take(this.separator));
    if (this.settings.isLegacyTsv && this.at >= length) this.flaw ??= "no-line-end";
  }

  private takeOpeningQuote(): boolean {
    const { at } = this;
    this.passPadding();
    if (this.take(this.quote)) return true;
    this.at = at;
    return false;
  }

  private passPadding(): void {
    const { bytes } = this.window;
    while (this.at < this.stop && this.padding[bytes[this.at]]?.some((token) => this.take(token)));
  }

  private frameQuoted(): void {
    const { dialect } = this.settings;
    const quote = this.quote as Uint8Array;
    while (this.flaw === undefined) {
      this.copyOrdinary();
      if (this.at >= this.stop) return this.tolerateIf(dialect === "asakusa", "open-quote");
      if (!this.take(quote)) this.copyQuotedCharacter();
      else if (this.take(quote)) this.put(quote);
      else {
        this.passPadding();
        if (this.isAtCellEnd()) return;
        this.tolerateIf(dialect !== "sumida", "text-after-quote");
        if (dialect !== "asakusa") return;
        this.put(quote);
      }
    }
  }

  /** Where records can be rejected, no dialect lets a broken quote swallow the lines after it. */
  private tolerateIf(isTolerated: boolean, flaw: Flaw): void {
    if (isTolerated && !(this.settings.canReject && this.lineEnds > 0)) this.oddQuotes++;
    else this.flaw = flaw;
  }

  private copyQuotedCharacter(): void {
    const { bytes } = this.window;
    const byte = bytes[this.at];
    if (byte === LF && !this.settings.allowLinefeed) {
      this.flaw = "quoted-linefeed";
      return;
    }
    if (byte === LF || (byte === CR && !this.isCrLf())) {
      this.lineEnds++;
      if (this.cell > this.lastLikelyCell) this.flaw = "open-quote";
    }
    this.copyCharacter();
  }

  private frameBare(text: number): void {
    while (this.flaw === undefined) {
      this.copyOrdinary();
      if (this.isAtCellEnd()) return;
      if (this.take(this.escape)) this.frameEscaped(text);
      else {
        if (this.settings.dialect === "asakusa" && this.isAt(this.quote)) this.oddQuotes++;
        this.copyCharacter();
      }
    }
  }

  /** Just after an escape, in the cell whose copy starts at `text`. */
  private frameEscaped(text: number): void {
    const { bytes, length } = this.window;
    const { escapes, isLegacyTsv } = this.settings;
    const sequence = this.sequences.find(({ key }) => this.isAt(key));
    if (sequence) this.at += sequence.key.length;
    if (sequence?.value) {
      this.put(sequence.value);
    } else if (sequence && this.spare === text && this.isAtCellEnd()) {
      bytes[text - 1] = NULL_SEQUENCE;
    } else if (!sequence && escapes?.coversLineEnds && this.at >= length) {
      bytes[text - 1] = CUT_SHORT;
      this.spare = text;
    } else if (!sequence && escapes?.coversLineEnds && this.isAtLineEnd()) {
      if (this.isCrLf()) this.copyCharacter();
      this.copyCharacter();
      this.lineEnds++;
    } else if (isLegacyTsv) {
      this.flaw = "bad-escape";
    } else {
      this.put(this.escape as Uint8Array);
      if (sequence) this.put(sequence.key);
    }
  }

  /** Copies up to the next character that may be special. */
  private copyOrdinary(): void {
    const { isSpecial, stop } = this;
    const { bytes } = this.window;
    let { at, spare } = this;
    while (at < stop && isSpecial[bytes[at]] === 0) {
      for (let width = bytes[at] < 0x80 ? 1 : this.widthAt(bytes, at); width > 0; width--) bytes[spare++] = bytes[at++];
    }
    this.at = at;
    this.spare = spare;
  }

  private copyCharacter(): void {
    const { bytes } = this.window;
    for (let width = this.widthAt(bytes, this.at); width > 0; width--) bytes[this.spare++] = bytes[this.at++];
  }

  private put(token: Uint8Array): void {
    for (const byte of token) this.window.bytes[this.spare++] = byte;
  }

  private take(token: Uint8Array | undefined): boolean {
    if (token === undefined || !this.window.holds(token, this.at)) return false;
    this.at += token.length;
    return true;
  }

  private isAt(token: Uint8Array | undefined): boolean {
    return token !== undefined && this.window.holds(token, this.at);
  }

  private isAtCellEnd(): boolean {
    return this.at >= this.stop || this.isAtLineEnd() || this.isAt(this.separator);
  }

  private isAtLineEnd(): boolean {
    const byte = this.window.bytes[this.at];
    return byte === LF || (byte === CR && !this.settings.isLegacyTsv);
  }

  private isCrLf(): boolean {
    const { bytes, length } = this.window;
    return bytes[this.at] === CR && bytes[this.at + 1] === LF && this.at + 1 < length;
  }
}
