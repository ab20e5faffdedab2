import type { Charset, Transcoding } from "./charset.js";
import { type Decoder, transcode } from "./transcoding.js";
import { UTF_8_ENCODING } from "./utf8.js";

/** `marked` is read by its byte order mark, and is otherwise big-endian. */
type ByteOrder = "big" | "little" | "marked";

const isSurrogate = (codePoint: number): boolean => codePoint >= 0xd800 && codePoint < 0xe000;

export const UTF_8: Charset = {
  name: "UTF-8",
  encoding: UTF_8_ENCODING,
  byteOrderMark: "optional",
  canEncode: (codePoint) => !isSurrogate(codePoint),
  readsBackAs: () => undefined,
  lookAlikeOf: () => undefined,
};

export const UTF_16: Charset = { ...UTF_8, name: "UTF-16", transcoding: utf16("marked"), byteOrderMark: "always" };
export const UTF_16BE: Charset = { ...UTF_8, name: "UTF-16BE", transcoding: utf16("big") };
export const UTF_16LE: Charset = { ...UTF_8, name: "UTF-16LE", transcoding: utf16("little") };
export const UTF_32: Charset = { ...UTF_8, name: "UTF-32", transcoding: utf32("marked") };
export const UTF_32BE: Charset = { ...UTF_8, name: "UTF-32BE", transcoding: utf32("big") };
export const UTF_32LE: Charset = { ...UTF_8, name: "UTF-32LE", transcoding: utf32("little") };

function utf16(order: ByteOrder): Transcoding {
  return {
    toUtf8: (chunks) => transcode(chunks, inOrder(order, utf16Decoder)),
    encode: (text) => (order === "little" ? Buffer.from(text, "utf16le") : Buffer.from(text, "utf16le").swap16()),
  };
}

function utf32(order: ByteOrder): Transcoding {
  return {
    toUtf8: (chunks) => transcode(chunks, inOrder(order, utf32Decoder)),
    encode(text) {
      const view = new DataView(new ArrayBuffer(4 * text.length));
      let at = 0;
      for (const character of text) {
        view.setUint32(at, character.codePointAt(0) as number, order === "little");
        at += 4;
      }
      return new Uint8Array(view.buffer, 0, at);
    },
  };
}

function inOrder(order: ByteOrder, decoderFor: (isLittle: boolean) => Decoder): Decoder {
  let decode = order === "marked" ? undefined : decoderFor(order === "little");
  return (bytes, out) => {
    if (bytes.length < 2) return 0;
    decode ??= decoderFor(bytes.readUInt16BE() === 0xfffe);
    return decode(bytes, out);
  };
}

function utf16Decoder(isLittle: boolean): Decoder {
  return (bytes, out) => {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    let at = 0;
    for (; at + 2 <= bytes.length; at += 2) {
      const unit = view.getUint16(at, isLittle);
      if (!isSurrogate(unit)) out.put(unit);
      else if (unit >= 0xdc00) out.putBroken();
      else if (at + 4 > bytes.length) break;
      else if (view.getUint16(at + 2, isLittle) >> 10 !== 0xdc00 >> 10) out.putBroken();
      else {
        at += 2;
        out.put(0x10000 + ((unit & 0x3ff) << 10) + (view.getUint16(at, isLittle) & 0x3ff));
      }
    }
    return at;
  };
}

function utf32Decoder(isLittle: boolean): Decoder {
  return (bytes, out) => {
    let at = 0;
    for (; at + 4 <= bytes.length; at += 4) {
      const codePoint = isLittle ? bytes.readUInt32LE(at) : bytes.readUInt32BE(at);
      if (codePoint > 0x10ffff || isSurrogate(codePoint)) out.putBroken();
      else out.put(codePoint);
    }
    return at;
  };
}
