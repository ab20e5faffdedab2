// Text as a JSON string.
import { SumidaError } from "../../support/errors.js";
import { quote } from "../../support/wording.js";
import { encodable } from "../characters.js";
import type { Encoding } from "../charsets/charset.js";
import { UTF_8 } from "../charsets/registry.js";
import { DECLINED } from "../values/fast-writers.js";
import type { JsonSettings } from "./settings.js";

const SPECIALS = ['"', "\\"];
const SHORT_ESCAPES: Readonly<Record<string, string>> = {
  '"': '\\"',
  "\\": "\\\\",
  "\b": "\\b",
  "\t": "\\t",
  "\n": "\\n",
  "\f": "\\f",
  "\r": "\\r",
};

/** For `Encoding.writeBare`. */
export const NEEDS_ESCAPE = new Uint8Array(0x80).map((_, code) =>
  Number(code < 0x20 || SPECIALS.includes(String.fromCharCode(code))),
);

export const writeBareAscii: Encoding["writeBare"] = (view, at, text, stops) => {
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    if (unit >= 0x80 || stops[unit] !== 0) return DECLINED;
    view.setUint8(at + i, unit);
  }
  return at + text.length;
};

const escapeUnit = (character: string, index: number): string =>
  `\\u${character.charCodeAt(index).toString(16).toUpperCase().padStart(4, "0")}`;

const escapeCharacter = (character: string): string =>
  SHORT_ESCAPES[character] ?? escapeUnit(character, 0) + (character.length > 1 ? escapeUnit(character, 1) : "");

/** With its quotes, and with only characters that the charset has. `property` is for messages. */
export function stringOf(text: string, property: string, settings: JsonSettings): string {
  const { charset, dialect, escapeNonAscii } = settings;

  function unmappable(cause: string, remedy: string): never {
    const problem = `${quote(property)} is ${quote(text)}, and holds ${cause}`;
    throw new SumidaError({ code: "unmappable-output", problem, remedy });
  }

  /** Sumida escapes what the charset cannot give back. Asakusa escapes pairs in UTF-8, and nothing else. */
  function needsEscape(character: string): boolean {
    const codePoint = character.codePointAt(0) as number;
    if (codePoint < 0x80 || escapeNonAscii) return true;
    if (dialect === "asakusa") return codePoint > 0xffff && charset === UTF_8;
    return !charset.canEncode(codePoint) || charset.readsBackAs(codePoint) !== undefined;
  }

  if (/\p{Surrogate}/u.test(text))
    encodable(text, { charset: UTF_8, takesLookAlikes: false, specials: [] }, unmappable);
  const escaped = text.replace(/["\\]|[^ -\x7f]/gu, (character) =>
    needsEscape(character) ? escapeCharacter(character) : character,
  );
  if (dialect === "asakusa") {
    encodable(escaped, { charset, takesLookAlikes: false, specials: SPECIALS }, (cause) =>
      unmappable(cause, "Replace the character, choose another charset, or set escapeNonAscii: true."),
    );
  }
  return `"${escaped}"`;
}
