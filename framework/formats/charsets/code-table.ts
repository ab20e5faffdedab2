/** A character that a `CodeTable` has no room for: its code has over two bytes, or its text over one code unit. */
export interface RareCharacter {
  readonly text: string;
  readonly width: number;
}

export interface RareCodes {
  readonly characterAt: (bytes: Uint8Array, at: number) => RareCharacter | undefined;
  readonly bytesOf: (codePoint: number) => Uint8Array | undefined;
  /** The ASCII bytes that only these codes hold. */
  readonly innerBytes?: readonly number[];
}

/** The characters of a charset in which ASCII is itself. A code is its one or two bytes as a number, and 0 is none. */
export class CodeTable {
  /** By code. No code of two bytes starts with a byte that is a code itself. */
  readonly units = new Uint16Array(0x10000);
  /** By code unit, for the characters that read back as themselves. */
  readonly codes = new Uint16Array(0x10000);
  /** The same for those that read back as another. */
  readonly oneWayCodes = new Map<number, number>();
  /** Marks the bytes that follow the first of some code. */
  readonly isTrailByte = new Uint8Array(0x100);

  constructor(readonly rare?: RareCodes) {
    for (const byte of rare?.innerBytes ?? []) this.isTrailByte[byte] = 1;
  }

  /** A character with several codes is written as the first that was added. */
  add(code: number, unit: number): void {
    this.addForReading(code, unit);
    this.codes[unit] ||= code;
  }

  addForReading(code: number, unit: number): void {
    this.units[code] = unit;
    if (code > 0xff) this.isTrailByte[code & 0xff] = 1;
  }

  /** 0 for ASCII and rare characters too. */
  codeOf(codePoint: number): number {
    return codePoint > 0xffff ? 0 : this.codes[codePoint] || (this.oneWayCodes.get(codePoint) ?? 0);
  }

  canEncode(codePoint: number): boolean {
    return codePoint < 0x80 || this.codeOf(codePoint) !== 0 || this.rare?.bytesOf(codePoint) !== undefined;
  }

  readsBackAs(codePoint: number): number | undefined {
    const code = this.oneWayCodes.get(codePoint);
    return code === undefined || code < 0x80 ? code : this.units[code];
  }
}

/** Callers ask `canEncode` first, so this is a bug of theirs. */
export const cannotEncode = (codePoint: number): Error =>
  new RangeError(`The charset has no code for U+${codePoint.toString(16).toUpperCase()}`);
