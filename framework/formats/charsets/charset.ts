/** Text in which no byte of a line end is ever part of another character, and ASCII is itself, so it can be cut as bytes. */
export interface Encoding {
  /** The bytes of the character at `at`. It is 1 for a broken one, so that a separator after it keeps its meaning. */
  readonly widthAt: (bytes: Uint8Array, at: number) => number;
  /** Whether this ASCII byte is also found inside characters, as `|` and `\` are in Shift_JIS. */
  readonly isInsideCharacters: (byte: number) => boolean;
  /** The hot path for text of any length. `undefined` if the bytes are broken. It may load four bytes past `end`. */
  readonly read: (view: DataView, start: number, end: number) => string | undefined;
  /**
   * Decodes the common characters into `target` from `offset` on, with no more code units than bytes. It gives the next
   * offset, or -1 for bytes that only `read` can judge.
   */
  readonly decodeUnits: (view: DataView, start: number, end: number, target: Uint16Array, offset: number) => number;
  /** Whether `read` would succeed, for a column that nobody wants. */
  readonly isText: (view: DataView, start: number, end: number) => boolean;
  /**
   * The hot path for writing, into room for three bytes a code unit and four more. It gives the next offset, or
   * `DECLINED` for empty text, an ASCII code marked in `stops`, and any character that is rare or maps only one way.
   */
  readonly writeBare: (view: DataView, at: number, text: string, stops: Uint8Array) => number;
  /** For text whose every character the charset has. It adds no byte order mark. */
  readonly encode: (text: string) => Uint8Array;
}

export type ByteStream = AsyncIterable<Uint8Array>;

/** How a charset that cannot be cut as bytes, such as UTF-16, goes to and from UTF-8. One task reads such a file. */
export interface Transcoding {
  /**
   * Bytes that cannot be decoded become FF, which is never UTF-8, and a byte order mark becomes UTF-8's. A chunk is
   * valid until the next one is asked for.
   */
  readonly toUtf8: (chunks: ByteStream) => ByteStream;
  /** Whole records, whose every character the charset has. It starts and ends in the charset's first state. */
  readonly encode: (text: string) => Uint8Array;
}

/** Strict both ways: nothing is ever replaced silently. */
export interface Charset {
  /** Its usual name, for messages. */
  readonly name: string;
  /** What codecs scan and write. With a `transcoding` it is UTF-8, whose `writeBare` takes only what the charset has. */
  readonly encoding: Encoding;
  readonly transcoding?: Transcoding;
  /** Whether a byte order mark starts a file: `always` is for UTF-16, and `optional` for the other forms of Unicode. */
  readonly byteOrderMark: "always" | "optional" | "never";
  /** False for half of a surrogate pair. */
  readonly canEncode: (codePoint: number) => boolean;
  /** What a character that maps only one way reads back as: `\` for `¥` in Windows-31J. Else `undefined`. */
  readonly readsBackAs: (codePoint: number) => number | undefined;
  /** For a character that the charset lacks, the twin that it has: U+FF5E for the wave dash in Windows-31J. */
  readonly lookAlikeOf: (codePoint: number) => number | undefined;
}
