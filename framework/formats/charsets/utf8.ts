import { isUtf8 } from "node:buffer";
import { SHORT_TEXT, stringOfAscii, stringOfUnits, units } from "../../support/code-units.js";
import { DECLINED } from "../values/fast-writers.js";
import type { Encoding } from "./charset.js";

export const UTF_8_ENCODING: Encoding = {
  widthAt,
  isInsideCharacters: () => false,
  read: readText,
  decodeUnits,
  isText,
  writeBare: writeBareText,
  encode: (text) => Buffer.from(text),
};

function widthAt(bytes: Uint8Array, at: number): number {
  const lead = bytes[at];
  const width = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc2 ? 2 : 1;
  return width > 1 && isUtf8(bytes.subarray(at, at + width)) ? width : 1;
}

export function readText(view: DataView, start: number, end: number): string | undefined {
  return readShortAscii(view, start, end) ?? readOtherText(view, start, end);
}

export function readShortAscii(view: DataView, start: number, end: number): string | undefined {
  return view.getUint8(start) < 0x80 ? stringOfAscii(view, start, end) : undefined;
}

function readOtherText(view: DataView, start: number, end: number): string | undefined {
  const count = end - start > SHORT_TEXT ? -1 : decodeUnits(view, start, end, units, 0);
  return count < 0 ? readLongText(view, start, end) : stringOfUnits(count);
}

const readLongText = (view: DataView, start: number, end: number): string | undefined =>
  decodeUtf8(Buffer.from(view.buffer, view.byteOffset + start, end - start));

/** `undefined` for bytes that are not UTF-8. */
const decodeUtf8 = (bytes: Buffer): string | undefined => (isUtf8(bytes) ? bytes.toString() : undefined);

/** For a column that nobody reads: true if it is surely UTF-8. */
function isText(view: DataView, start: number, end: number): boolean {
  if (isAscii(view, start, end) || (end - start <= SHORT_TEXT && decodeUnits(view, start, end, units, 0) >= 0))
    return true;
  return isUtf8(new Uint8Array(view.buffer, view.byteOffset + start, end - start));
}

/** Like `decodeUnits`, it loads whole words, and so up to three bytes past the end. */
export function isAscii(view: DataView, start: number, end: number): boolean {
  let at = start;
  for (; at + 4 < end; at += 4) if ((view.getInt32(at, true) & 0x80808080) !== 0) return false;
  return at === end || ((view.getInt32(at, true) << (8 * (at + 4 - end))) & 0x80808080) === 0;
}

/**
 * Decodes ASCII and the three-byte codes, which Japanese is made of, into `target` from `offset` on.
 * Gives the offset after them, or -1 for any other bytes.
 */
function decodeUnits(view: DataView, start: number, end: number, target: Uint16Array, offset: number): number {
  let count = offset;
  let at = start;
  while (at < end) {
    const word = view.getInt32(at, true);
    if ((word & 0x80) === 0) {
      target[count++] = word & 0x7f;
      at++;
    } else {
      const unit = ((word & 0x0f) << 12) | ((word >> 2) & 0xfc0) | ((word >> 16) & 0x3f);
      if ((word & 0xc0c0f0) !== 0x8080e0 || unit < 0x800 || (unit & 0xf800) === 0xd800) return -1;
      target[count++] = unit;
      at += 3;
    }
  }
  return at === end ? count : -1;
}

/**
 * Writes text that needs no quotes, and whose characters take one byte or three, into room for three bytes a unit.
 * `needsQuotes` marks ASCII codes.
 */
function writeBareText(view: DataView, start: number, text: string, needsQuotes: Uint8Array): number {
  const count = text.length;
  let at = start;
  for (let i = 0; i < count; i++) {
    const unit = text.charCodeAt(i);
    if (unit < 0x80) {
      if (needsQuotes[unit] !== 0) return DECLINED;
      view.setUint8(at++, unit);
    } else {
      if (unit < 0x800 || (unit & 0xf800) === 0xd800 || unit === 0xfeff) return DECLINED;
      view.setInt32(at, 0x8080e0 | (unit >> 12) | ((unit << 2) & 0x3f00) | ((unit & 0x3f) << 16), true);
      at += 3;
    }
  }
  return count > 0 ? at : DECLINED;
}
