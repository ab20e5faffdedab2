// Seven-bit Japanese, in which escape sequences switch between sets. Its kanji are EUC-JP's, less the high bits.
import { DECLINED } from "../values/fast-writers.js";
import type { Charset } from "./charset.js";
import { cannotEncode } from "./code-table.js";
import { eucJpTable, ROMAN_CODES, TWINS } from "./japanese.js";
import { type Decoder, transcode } from "./transcoding.js";
import { UTF_8_ENCODING } from "./utf8.js";

type CharacterSet = "ascii" | "roman" | "kana" | "kanji";

const ESCAPE = 0x1b;
const SHIFT_OUT = 0x0e;
const SHIFT_IN = 0x0f;

const SEQUENCES: Record<CharacterSet, string> = { ascii: "\x1b(B", roman: "\x1b(J", kana: "\x1b(I", kanji: "\x1b$B" };
const SETS = new Map<string, CharacterSet>([
  ...Object.entries(SEQUENCES).map(([set, sequence]) => [sequence, set as CharacterSet] as const),
  ["\x1b$@", "kanji"],
]);
const ROMAN_UNITS = new Map([...ROMAN_CODES].map(([unit, code]) => [code, unit]));

/** From a kana's byte to its code point. */
const KANA_OFFSET = 0xff40;

const isKana = (codePoint: number): boolean => codePoint >= 0xff61 && codePoint <= 0xff9f;
const isGraphic = (byte: number): boolean => byte > 0x20 && byte < 0x7f;

function setOf(codePoint: number): CharacterSet | undefined {
  if (codePoint === ESCAPE || codePoint === SHIFT_OUT || codePoint === SHIFT_IN) return undefined;
  if (codePoint < 0x80) return "ascii";
  if (ROMAN_CODES.has(codePoint)) return "roman";
  if (isKana(codePoint)) return "kana";
  return eucJpTable().codeOf(codePoint) === 0 ? undefined : "kanji";
}

const canEncode = (codePoint: number): boolean => setOf(codePoint) !== undefined;

export const ISO_2022_JP: Charset = {
  name: "ISO-2022-JP",
  encoding: {
    ...UTF_8_ENCODING,
    writeBare(view, at, text, stops) {
      for (let i = 0; i < text.length; i++) if (!canEncode(text.charCodeAt(i))) return DECLINED;
      return UTF_8_ENCODING.writeBare(view, at, text, stops);
    },
  },
  transcoding: { toUtf8: (chunks) => transcode(chunks, newDecoder()), encode },
  byteOrderMark: "never",
  canEncode,
  readsBackAs: () => undefined,
  lookAlikeOf: (codePoint) => (canEncode(codePoint) ? undefined : TWINS.get(codePoint)),
};

function encode(text: string): Uint8Array {
  const bytes = Buffer.allocUnsafe(5 * text.length + 3);
  let current: CharacterSet = "ascii";
  let at = 0;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    const set = setOf(unit);
    if (set === undefined) throw cannotEncode(unit);
    if (set !== current) at += bytes.write(SEQUENCES[set], at, "latin1");
    current = set;
    const code = set === "ascii" ? unit : eucJpTable().codeOf(unit) & 0x7f7f;
    if (set === "kanji") bytes[at++] = code >> 8;
    bytes[at++] = code;
  }
  if (current !== "ascii") at += bytes.write(SEQUENCES.ascii, at, "latin1");
  return bytes.subarray(0, at);
}

function newDecoder(): Decoder {
  const { units } = eucJpTable();
  let set: CharacterSet = "ascii";
  let setBeforeShift: CharacterSet | undefined;
  return (bytes, out) => {
    let at = 0;
    for (; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte === ESCAPE) {
        if (at + 3 > bytes.length && !bytes.subarray(at + 1).some((next) => next !== 0x24 && next !== 0x28)) break;
        const next = SETS.get(bytes.toString("latin1", at, at + 3));
        if (next === undefined) out.putBroken();
        else {
          set = next;
          at += 2;
        }
      } else if (byte === SHIFT_OUT) {
        setBeforeShift ??= set;
        set = "kana";
      } else if (byte === SHIFT_IN) {
        set = setBeforeShift ?? "ascii";
        setBeforeShift = undefined;
      } else if (byte >= 0x80) out.putBroken();
      else if (set === "ascii") out.put(byte);
      else if (set === "roman") out.put(ROMAN_UNITS.get(byte) ?? byte);
      else if (byte === 0x0a || byte === 0x0d) {
        // The line was cut before it switched back. The next one starts afresh, so the damage ends here.
        out.putBroken();
        out.put(byte);
        set = "ascii";
        setBeforeShift = undefined;
      } else if (set === "kana") {
        if (isKana(byte + KANA_OFFSET)) out.put(byte + KANA_OFFSET);
        else out.putBroken();
      } else if (!isGraphic(byte)) out.putBroken();
      else if (at + 2 > bytes.length) break;
      else {
        const unit = isGraphic(bytes[at + 1]) ? units[0x8080 | (byte << 8) | bytes[++at]] : 0;
        if (unit === 0) out.putBroken();
        else out.put(unit);
      }
    }
    return at;
  };
}
