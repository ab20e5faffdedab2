import { quote } from "../support/wording.js";
import type { Charset } from "./charsets/charset.js";

/** Told of each thing that cannot be written so that it reads back. It returns only if that is tolerated. */
export type Unmappable = (cause: string, remedy: string) => void;

export interface CharacterRules {
  readonly charset: Charset;
  readonly takesLookAlikes: boolean;
  /** The characters that mean something in the format. No other may be written with the same bytes. */
  readonly specials: readonly string[];
}

/** The text with only characters that the charset has. A `?` stands for each that is unmappable but tolerated. */
export function encodable(text: string, rules: CharacterRules, unmappable: Unmappable): string {
  let result = "";
  let copied = 0;
  for (let at = 0; at < text.length; ) {
    const codePoint = text.codePointAt(at) as number;
    const next = at + (codePoint > 0xffff ? 2 : 1);
    const substitute = substituteFor(codePoint, rules, unmappable);
    if (substitute !== undefined) {
      result += text.slice(copied, at) + substitute;
      copied = next;
    }
    at = next;
  }
  return result + text.slice(copied);
}

function substituteFor(codePoint: number, rules: CharacterRules, unmappable: Unmappable): string | undefined {
  const { charset } = rules;
  if (charset.canEncode(codePoint)) {
    const other = charset.readsBackAs(codePoint);
    if (other === undefined || !rules.specials.includes(String.fromCodePoint(other))) return undefined;
    const cause = `${nameOf(codePoint)}, which ${charset.name} writes as ${quote(String.fromCodePoint(other))}`;
    unmappable(cause, "Replace the character, or choose another separator, quote or escape.");
    return "?";
  }
  const twin = rules.takesLookAlikes ? charset.lookAlikeOf(codePoint) : undefined;
  if (twin !== undefined) return String.fromCodePoint(twin);
  if (codePoint >= 0xd800 && codePoint < 0xe000) {
    unmappable("half of a surrogate pair", 'Cut text between characters, as in [...text].slice(0, n).join("").');
  } else {
    const remedy = 'Replace the character, choose another charset, or set onUnmappableOutput: "report" to write "?".';
    unmappable(`${nameOf(codePoint)}, which ${charset.name} lacks`, remedy);
  }
  return "?";
}

const nameOf = (codePoint: number): string =>
  `${quote(String.fromCodePoint(codePoint))} (U+${codePoint.toString(16).toUpperCase().padStart(4, "0")})`;
