// A small printer of TypeScript. Text from a script enters it only as a string literal or through `docComment`.
import type { Data } from "./settings.js";

const WIDTH = 120;

/** Code as it stands, or items between brackets, which go on one line if they fit and otherwise on one each. */
export type Source = string | Group;

interface Group {
  readonly open: string;
  readonly items: readonly Item[];
  readonly close: string;
  /** Never on one line. */
  readonly isTall?: boolean;
}

export interface Item {
  readonly description?: string;
  /** A name that is safe as a key. */
  readonly key?: string;
  readonly value: Source;
}

export const objectOf = (items: readonly Item[], isTall = false): Source => ({ open: "{", items, close: "}", isTall });

export const listOf = (values: readonly Source[], open = "[", close = "]"): Source => ({
  open,
  items: values.map((value) => ({ value })),
  close,
});

export const callOf = (name: string, args: readonly Source[]): Source => listOf(args, `${name}(`, ")");

const UNSEEN = /(?![ \u3000])[\p{Cc}\p{Cf}\p{Cs}\p{Z}]/gu;

function spellOut(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  return hex.length > 4 ? `\\u{${hex}}` : `\\u${hex.padStart(4, "0")}`;
}

const stringOf = (text: string): string => JSON.stringify(text).replace(UNSEEN, spellOut);

/** Its keys are names from DMDL, of options or of single characters, so none is `__proto__`. */
export function literalOf(data: Data): Source {
  if (typeof data === "string") return stringOf(data);
  if (data === null || typeof data === "boolean") return String(data);
  if (Array.isArray(data)) return listOf(data.map(literalOf));
  const keyOf = (key: string): string => (/^[a-z]\w*$/i.test(key) ? key : stringOf(key));
  return objectOf(Object.entries(data).map(([key, value]) => ({ key: keyOf(key), value: literalOf(value) })));
}

/** The text can neither end the comment nor be taken for a tag, such as `ts-ignore`. */
export function docComment(text: string | undefined, indent = ""): string {
  if (!text?.trim()) return "";
  const lines = text
    .trim()
    .split("\n")
    .map((line) => line.trim().replaceAll("\t", " ").replace(UNSEEN, spellOut))
    .map((line) => line.replaceAll("*/", "*\\/").replace(/(?<!\w)@/g, "\\@"));
  if (lines.length === 1) return `${indent}/** ${lines[0]} */\n`;
  return `${indent}/**\n${lines.map((line) => `${`${indent} * ${line}`.trimEnd()}\n`).join("")}${indent} */\n`;
}

/** `before` and `after` share its first and last line. */
export function print(before: string, source: Source, after: string, indent = ""): string {
  const line = flat(source);
  const fits = line !== undefined && indent.length + before.length + line.length + after.length <= WIDTH;
  if (fits || typeof source === "string") return `${indent}${before}${line}${after}\n`;
  const { open, items, close } = source;
  const leading = items.slice(0, -1).map(({ value }) => value);
  const last = items[items.length - 1]?.value;
  // As people write it, a call's last argument opens on the call's own line.
  if (close === ")" && typeof last === "object" && leading.every((value) => typeof value === "string")) {
    const head = `${before}${open}${leading.map((value) => `${value}, `).join("")}`;
    return print(head, { ...last, isTall: true }, `${close}${after}`, indent);
  }
  const inner = `${indent}  `;
  const lines = items.map((item) => docComment(item.description, inner) + print(labelOf(item), item.value, ",", inner));
  return `${indent}${before}${open}\n${lines.join("")}${indent}${close}${after}\n`;
}

const labelOf = ({ key }: Item): string => (key === undefined ? "" : `${key}: `);

function flat(source: Source): string | undefined {
  if (typeof source === "string") return source;
  const { open, items, close, isTall } = source;
  const values = items.map(({ value }) => flat(value));
  if (isTall || values.includes(undefined)) return undefined;
  const space = open === "{" && items.length > 0 ? " " : "";
  return `${open}${space}${items.map((item, index) => labelOf(item) + values[index]).join(", ")}${space}${close}`;
}
