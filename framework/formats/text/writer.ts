import type { ByteWriter } from "../../support/bytes.js";
import { type Code, evaluate, js } from "../../support/code.js";
import { SumidaError } from "../../support/errors.js";
import { quote } from "../../support/wording.js";
import type { RowWriter } from "../format.js";
import { FAST_ALPHABET, fastWriters, writeBareText } from "./fast-writers.js";
import type { TextColumn, TextSettings } from "./settings.js";
import { spell } from "./spellings.js";

export function textWriter(settings: TextSettings, out: ByteWriter): RowWriter {
  const { columns, separator, lineEnd } = settings;
  const specials = [separator, '"', "\r", "\n"];
  const needsQuotes = Uint8Array.from({ length: 0x80 }, (_, code) =>
    Number(specials.includes(String.fromCharCode(code))),
  );

  /** Empty text is quoted to tell it from null, and a leading U+FEFF to tell it from a byte order mark. */
  function writeAnyText(text: string, property: string): void {
    if (/\p{Surrogate}/u.test(text)) throw halfACharacter(text, property);
    const isQuoted = text === "" || text.startsWith("\ufeff") || specials.some((special) => text.includes(special));
    const cell = isQuoted ? `"${text.replaceAll('"', '""')}"` : text;
    out.reserve(3 * cell.length);
    out.length += out.bytes.write(cell, out.length);
  }

  const cells = columns.map((column, index) => {
    const after = index < columns.length - 1 ? separator : lineEnd;
    return js`
      value = row[${column.name}];
      ${column.nullable ? js`if (value !== null)` : js``} { ${valueSource(column, separator)} }
      ${[...Buffer.from(after)].map((byte) => js`out.byte(${byte});`)}`;
  });
  const body = js`
    return function write(row) {
      let value;
      ${cells}
    };`;

  return {
    begin() {
      if (settings.header === "nothing") return;
      columns.forEach(({ heading, name }, index) => {
        writeAnyText(heading, name);
        out.append(Buffer.from(index < columns.length - 1 ? separator : lineEnd));
      });
    },
    write: evaluate("write-text", { out, fast: fastWriters, spell, writeBareText, writeAnyText, needsQuotes }, body),
    end() {},
  };
}

function valueSource({ name, type }: TextColumn, separator: string): Code {
  if (type in fastWriters && !FAST_ALPHABET.includes(separator)) return js`fast[${type}](out, value);`;
  return js`
    const text = spell[${type}](value);
    if (!writeBareText(out, text, needsQuotes)) writeAnyText(text, ${name});`;
}

function halfACharacter(text: string, property: string): SumidaError {
  return new SumidaError({
    code: "unmappable-output",
    problem: `${quote(property)} is ${quote(text)}, which holds half of a surrogate pair and cannot be written as UTF-8`,
    remedy: 'Cut text between characters, as in [...text].slice(0, n).join("").',
  });
}
