import type { ByteStream } from "./charset.js";

/** Where a decoder puts its characters, as UTF-8. */
class Utf8Output {
  bytes = new Uint8Array(0);
  length = 0;

  put(codePoint: number): void {
    const { bytes } = this;
    if (codePoint < 0x80) {
      bytes[this.length++] = codePoint;
      return;
    }
    const followers = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
    bytes[this.length++] = (0xff80 >> followers) | (codePoint >> (6 * followers));
    for (let left = followers - 1; left >= 0; left--) bytes[this.length++] = 0x80 | ((codePoint >> (6 * left)) & 0x3f);
  }

  putBroken(): void {
    this.bytes[this.length++] = 0xff;
  }
}

/** Decodes as far as it can tell, and gives the offset of the bytes that it needs to see again with those that follow. */
export type Decoder = (bytes: Buffer, out: Utf8Output) => number;

/** A half-width kana grows the most. */
const MOST_BYTES_PER_BYTE = 3;

export async function* transcode(chunks: ByteStream, decode: Decoder): ByteStream {
  const out = new Utf8Output();
  let rest = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes = Buffer.concat([rest, chunk]);
    const room = MOST_BYTES_PER_BYTE * bytes.length;
    if (out.bytes.length < room) out.bytes = new Uint8Array(room);
    out.length = 0;
    rest = bytes.subarray(decode(bytes, out));
    if (out.length > 0) yield out.bytes.subarray(0, out.length);
  }
  if (rest.length > 0) yield Uint8Array.of(0xff);
}
