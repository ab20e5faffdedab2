// Tables for the rest of iconv-lite's charsets. It replaces what it cannot map, so each code is tried both ways.
import { createRequire } from "node:module";
import type Iconv from "iconv-lite";
import { once } from "../../support/once.js";
import { CodeTable, type RareCodes } from "./code-table.js";

/** Kept out of the bundle, which every thread of every run has to parse. */
const iconv = once((): typeof Iconv => createRequire(import.meta.url)("iconv-lite"));

const ASCII = Buffer.from(Array.from({ length: 0x80 }, (_, byte) => byte));
const REPLACEMENT = "\ufffd";

/** iconv-lite takes these for their Windows extensions, which a receiver who asked for the standard cannot read. */
const EUC_KEYS = /^(cs)?(euckr|euccn|gb2312(80|1980)?|ksc5601(198[79])?)$/;

/** `key` is a label in lower case, of letters and digits alone. The table is not built until it is asked for. */
export function otherTable(key: string): (() => CodeTable) | undefined {
  if (!iconv().encodingExists(key) || key === "cesu8") return undefined;
  const decode = (bytes: Uint8Array): string => iconv().decode(Buffer.from(bytes), key, { stripBOM: false });
  const encode = (text: string): Buffer => iconv().encode(text, key);
  if (decode(ASCII) !== ASCII.toString()) return undefined;
  return once(() => probe(decode, encode, EUC_KEYS.test(key) ? 0xa1 : 0x40));
}

type Decode = (bytes: Uint8Array) => string;
type Encode = (text: string) => Buffer;

function probe(decode: Decode, encode: Encode, lowestTrail: number): CodeTable {
  const bytesFrom = (first: number): number[] => Array.from({ length: 0x100 - first }, (_, index) => first + index);
  const singles = bytesFrom(Math.max(0x80, lowestTrail));
  const leads = singles.filter((byte) => decode(Uint8Array.of(byte)) === REPLACEMENT);
  const codes = [...singles, ...leads.flatMap((lead) => bytesFrom(lowestTrail).map((trail) => (lead << 8) | trail))];
  const lines = codes.flatMap((code) => (code > 0xff ? [code >> 8, code & 0xff, 0x0a] : [code, 0x0a]));
  const texts = decode(Uint8Array.from(lines)).split("\n");

  const hasLongCodes = encode("\u{20000}").length === 4;
  const isWide = texts.some((text) => text.length > 1 && !text.includes(REPLACEMENT));
  const table = new CodeTable(hasLongCodes || isWide ? rareCodes(decode, encode, hasLongCodes) : undefined);
  for (const [index, code] of codes.entries()) {
    const text = texts[index];
    if (text.length !== 1 || text === REPLACEMENT) continue;
    const written = encode(text);
    if (written.readUIntBE(0, written.length) === code) table.add(code, text.charCodeAt(0));
    else table.addForReading(code, text.charCodeAt(0));
  }
  return table;
}

/** The four-byte codes of GB18030, and the codes of Big5-HKSCS that lie beyond the BMP or stand for two characters. */
function rareCodes(decode: Decode, encode: Encode, hasLongCodes: boolean): RareCodes {
  const width = hasLongCodes ? 4 : 2;
  return {
    characterAt(bytes, at) {
      const code = bytes.subarray(at, at + width);
      const text = decode(code);
      const isCharacter = hasLongCodes
        ? Array.from(text).length === 1 && encode(text).equals(code)
        : !text.includes(REPLACEMENT);
      return code.length === width && isCharacter ? { text, width } : undefined;
    },
    bytesOf(codePoint) {
      const text = String.fromCodePoint(codePoint);
      const bytes = encode(text);
      return bytes.length > 1 && decode(bytes) === text && !/\p{Cs}/u.test(text) ? bytes : undefined;
    },
    innerBytes: hasLongCodes ? [...Buffer.from("0123456789")] : [],
  };
}
