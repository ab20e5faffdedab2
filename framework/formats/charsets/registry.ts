import { once } from "../../support/once.js";
import type { Charset } from "./charset.js";
import { CodeTable } from "./code-table.js";
import { ISO_2022_JP } from "./iso-2022-jp.js";
import { eucJpTable, shiftJisTable, TWINS, windows31jTable } from "./japanese.js";
import { otherTable } from "./other-charsets.js";
import { encodingOf } from "./table-encoding.js";
import { UTF_8, UTF_16, UTF_16BE, UTF_16LE, UTF_32, UTF_32BE, UTF_32LE } from "./unicode.js";

export { UTF_8 };

/** Nothing is built until `encoding` or a character is asked for. */
function tableCharset(name: string, table: () => CodeTable, twins?: ReadonlyMap<number, number>): Charset {
  const encoding = once(() => encodingOf(table()));
  return {
    name,
    get encoding() {
      return encoding();
    },
    byteOrderMark: "never",
    canEncode: (codePoint) => table().canEncode(codePoint),
    readsBackAs: (codePoint) => table().readsBackAs(codePoint),
    lookAlikeOf: (codePoint) => (table().canEncode(codePoint) ? undefined : twins?.get(codePoint)),
  };
}

const latin1Table = once(() => {
  const table = new CodeTable();
  for (let byte = 0x80; byte <= 0xff; byte++) table.add(byte, byte);
  return table;
});

/** Each with its other labels. iconv-lite's labels for them are all here, so that none reaches its looser tables. */
const OWN_CHARSETS: readonly (readonly [Charset, ...string[]])[] = [
  [UTF_8, "unicode-1-1-utf-8"],
  [
    tableCharset("Windows-31J", windows31jTable, TWINS),
    "MS932",
    "CP932",
    "windows-932",
    "932",
    "MS31J",
    "csWindows31J",
  ],
  [tableCharset("Shift_JIS", shiftJisTable, TWINS), "SJIS", "x-sjis", "MS_Kanji", "csShiftJIS"],
  [tableCharset("EUC-JP", eucJpTable, TWINS), "x-euc-jp", "eucjis", "csEUCPkdFmtJapanese"],
  [ISO_2022_JP, "JIS", "csISO2022JP"],
  [UTF_16],
  [UTF_16BE],
  [UTF_16LE],
  [UTF_32],
  [UTF_32BE],
  [UTF_32LE],
  [tableCharset("ISO-8859-1", latin1Table), "latin1"],
];

/** The best known of the rest. */
const OTHER_NAMES = ["US-ASCII", "windows-1252", "ISO-8859-15", "GBK", "GB18030", "Big5", "EUC-KR"];

/** For suggestions. `charsetNamed` knows many more. */
export const CHARSET_NAMES: readonly string[] = [
  ...OWN_CHARSETS.map(([{ name }]) => name),
  ...OTHER_NAMES,
  "CP932",
  "MS932",
  "SJIS",
];

const keyOf = (label: string): string => label.toLowerCase().replace(/[-_ .]/g, "");

const charsets = new Map(
  OWN_CHARSETS.flatMap(([charset, ...labels]) => [charset.name, ...labels].map((label) => [keyOf(label), charset])),
);

/** Letter case and punctuation do not matter. */
export function charsetNamed(label: string): Charset | undefined {
  const key = keyOf(label);
  const table = !charsets.has(key) && /^[a-z0-9]+$/.test(key) ? otherTable(key) : undefined;
  if (table) charsets.set(key, tableCharset(OTHER_NAMES.find((name) => keyOf(name) === key) ?? label, table));
  return charsets.get(key);
}
