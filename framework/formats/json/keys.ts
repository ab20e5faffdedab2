import { areSameBytes, SLACK, viewOf } from "../../support/bytes.js";
import type { JsonSettings } from "./settings.js";
import { isQuote, type Tokens } from "./tokens.js";

/** In place of a field's index: the key names none, or it names an ignored property. */
export const UNKNOWN = -1;
export const IGNORED = -2;

/** Files whose keys are data must not fill the memory. */
const MOST_KEPT = 4096;
const LONGEST_KEPT = 256;

/** One spelling of a key. */
class Key {
  /** What followed it last time. Records mostly have the same keys in the same order, so few are ever decoded. */
  next: Key | undefined = undefined;
  readonly length: number;
  private readonly view: DataView;

  /** With no `bytes` it is never matched. */
  constructor(
    readonly field: number,
    /** `undefined` if its bytes are not text. */
    readonly name: string | undefined,
    bytes: Uint8Array = new Uint8Array(0),
  ) {
    this.length = bytes.length;
    this.view = viewOf(Buffer.concat([bytes], bytes.length + SLACK));
  }

  isAt({ view, length }: Tokens, at: number): boolean {
    return this.length > 0 && at + this.length <= length && areSameBytes(view, at, this.view, 0, this.length);
  }
}

export class Keys {
  /** It stands before the first key of each record. */
  readonly start = new Key(UNKNOWN, undefined);
  private readonly fields: ReadonlyMap<string | undefined, number>;
  private readonly bySpelling = new Map<string, Key>();

  constructor(
    private readonly tokens: Tokens,
    { columns, fields, dialect }: JsonSettings,
  ) {
    const ignored = dialect === "sumida" ? columns.filter(({ ignore }) => ignore) : [];
    this.fields = new Map([
      ...ignored.map(({ key }) => [key, IGNORED] as const),
      ...fields.map(({ key }, field) => [key, field] as const),
    ]);
  }

  /** For a key that is not the `next` of the one before. */
  find(start: number, end: number, before: Key): Key {
    const { tokens } = this;
    // A bare key could be the start of a longer one.
    const canKeep = end - start <= LONGEST_KEPT && isQuote(tokens.bytes[start]);
    const spelling = canKeep ? tokens.encoding.read(tokens.view, start, end) : undefined;
    let key = spelling === undefined ? undefined : this.bySpelling.get(spelling);
    if (key === undefined) {
      const name = tokens.textOf(start, end);
      const field = this.fields.get(name) ?? UNKNOWN;
      if (spelling === undefined || this.bySpelling.size >= MOST_KEPT) return new Key(field, name);
      key = new Key(field, name, tokens.bytes.subarray(start, end));
      this.bySpelling.set(spelling, key);
    }
    before.next = key;
    return key;
  }
}
