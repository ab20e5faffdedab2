// The hot paths of every charset that is a table of codes.
import { SHORT_TEXT, units as shortUnits, stringOfAscii, stringOfUnits } from "../../support/code-units.js";
import { DECLINED } from "../values/fast-writers.js";
import type { Encoding } from "./charset.js";
import { type CodeTable, cannotEncode } from "./code-table.js";
import { isAscii } from "./utf8.js";

const BROKEN = -1;

export function encodingOf(table: CodeTable): Encoding {
  const { units, codes, rare } = table;

  function decodeUnits(view: DataView, start: number, end: number, target: Uint16Array, offset: number): number {
    let count = offset;
    let at = start;
    while (at < end) {
      const pair = view.getUint16(at);
      if (pair < 0x8000) {
        target[count++] = pair >> 8;
        at++;
      } else if (units[pair] !== 0) {
        target[count++] = units[pair];
        at += 2;
      } else if (units[pair >> 8] !== 0) {
        target[count++] = units[pair >> 8];
        at++;
      } else {
        const character = rare?.characterAt(new Uint8Array(view.buffer, view.byteOffset + at, end - at), 0);
        if (character === undefined) return BROKEN;
        for (let i = 0; i < character.text.length; i++) target[count++] = character.text.charCodeAt(i);
        at += character.width;
      }
    }
    return at === end ? count : BROKEN;
  }

  function readOtherText(view: DataView, start: number, end: number): string | undefined {
    if (end - start > SHORT_TEXT) return readLongText(view, start, end);
    const count = decodeUnits(view, start, end, shortUnits, 0);
    return count === BROKEN ? undefined : stringOfUnits(count);
  }

  function readLongText(view: DataView, start: number, end: number): string | undefined {
    if (isAscii(view, start, end)) return Buffer.from(view.buffer, view.byteOffset + start, end - start).toString();
    const target = roomFor(end - start);
    const count = decodeUnits(view, start, end, target, 0);
    return count === BROKEN ? undefined : Buffer.from(target.buffer, 0, 2 * count).toString("utf16le");
  }

  function writeBare(view: DataView, start: number, text: string, stops: Uint8Array): number {
    const count = text.length;
    let at = start;
    for (let i = 0; i < count; i++) {
      const unit = text.charCodeAt(i);
      if (unit < 0x80) {
        if (stops[unit] !== 0) return DECLINED;
        view.setUint8(at++, unit);
      } else {
        const code = codes[unit];
        if (code > 0xff) {
          view.setUint16(at, code);
          at += 2;
        } else if (code !== 0) view.setUint8(at++, code);
        else return DECLINED;
      }
    }
    return count > 0 ? at : DECLINED;
  }

  return {
    widthAt(bytes, at) {
      const lead = bytes[at];
      if (lead < 0x80 || units[lead] !== 0) return 1;
      return units[(lead << 8) | bytes[at + 1]] !== 0 ? 2 : (rare?.characterAt(bytes, at)?.width ?? 1);
    },
    isInsideCharacters: (byte) => table.isTrailByte[byte] === 1,
    read: (view, start, end) =>
      (view.getUint8(start) < 0x80 ? stringOfAscii(view, start, end) : undefined) ?? readOtherText(view, start, end),
    isText: (view, start, end) =>
      isAscii(view, start, end) || decodeUnits(view, start, end, roomFor(end - start), 0) !== BROKEN,
    decodeUnits,
    writeBare,
    encode: (text) => encode(table, text),
  };
}

const commonRoom = new Uint16Array(1 << 14);

const roomFor = (count: number): Uint16Array => (count > commonRoom.length ? new Uint16Array(count) : commonRoom);

function encode(table: CodeTable, text: string): Uint8Array {
  const bytes = Buffer.allocUnsafe((table.rare ? 4 : 2) * text.length);
  let at = 0;
  for (let i = 0; i < text.length; i++) {
    const codePoint = text.codePointAt(i) as number;
    const code = codePoint < 0x80 ? codePoint : table.codeOf(codePoint);
    if (code > 0xff) bytes[at++] = code >> 8;
    if (code !== 0 || codePoint === 0) bytes[at++] = code;
    else {
      const rareBytes = table.rare?.bytesOf(codePoint);
      if (rareBytes === undefined) throw cannotEncode(codePoint);
      bytes.set(rareBytes, at);
      at += rareBytes.length;
      if (codePoint > 0xffff) i++;
    }
  }
  return bytes.subarray(0, at);
}
