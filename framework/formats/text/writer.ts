import type { Value } from "../../model/value-types.js";
import type { ByteWriter } from "../../support/bytes.js";
import { type Code, evaluate, js } from "../../support/code.js";
import { SumidaError } from "../../support/errors.js";
import { quote } from "../../support/wording.js";
import { writeBareText } from "../charsets/utf8.js";
import type { RowWriter } from "../format.js";
import { DECLINED, FAST_ALPHABET, fastWriters, ROOM_FOR_VALUE } from "../values/fast-writers.js";
import { spell } from "../values/spellings.js";
import type { TextColumn, TextSettings } from "./settings.js";

export function textWriter(settings: TextSettings, out: ByteWriter): RowWriter {
  const { columns, separator, lineEnd } = settings;
  const specials = [separator, '"', "\r", "\n"];
  const needsQuotes = new Uint8Array(0x80).map((_, code) => Number(specials.includes(String.fromCharCode(code))));

  /** Empty text is quoted to tell it from null, and a leading U+FEFF to tell it from a byte order mark. */
  function cellOf(text: string, { name }: TextColumn): string {
    if (/\p{Surrogate}/u.test(text)) throw halfACharacter(text, name);
    const isQuoted = text === "" || text.startsWith("\ufeff") || specials.some((special) => text.includes(special));
    return isQuoted ? `"${text.replaceAll('"', '""')}"` : text;
  }

  /** The plain way, for whatever the fast writers decline. It keeps `room` free for the rest of the row. */
  function writePlain(at: number, value: Value, index: number, room: number): number {
    const column = columns[index];
    const cell = cellOf((spell[column.type] as (value: Value) => string)(value), column);
    out.length = at;
    out.reserve(3 * cell.length + room);
    return at + out.bytes.write(cell, at);
  }

  return {
    begin() {
      if (settings.header === "nothing") return;
      out.append(Buffer.from(columns.map((column) => cellOf(column.heading, column)).join(separator) + lineEnd));
    },
    write: evaluate(
      "write-text",
      { out, fast: fastWriters, spell, writeBareText, writePlain, needsQuotes },
      rowSource(settings),
    ),
    end() {},
  };
}

/** Unrolled per model, so each call site sees one writer and one property. Room is made once for the whole row. */
function rowSource({ columns, separator, lineEnd }: TextSettings): Code {
  const sizes = columns.flatMap(({ name, type }) =>
    type === "text" ? [js`room += 3 * (row[${name}] ?? "").length;`] : [],
  );
  const cells = columns.map(
    (column, index) => js`
      value = row[${column.name}];
      if (value !== null) {
        const end = ${fastSource(column, separator)};
        if (end !== ${DECLINED}) at = end;
        else { at = writePlain(at, value, ${index}, room); view = out.view; }
      }
      ${[...Buffer.from(index < columns.length - 1 ? separator : lineEnd)].map((byte) => js`view.setUint8(at++, ${byte});`)}`,
  );
  return js`
    return function write(row) {
      let value, room = ${ROOM_FOR_VALUE * columns.length};
      ${sizes}
      out.reserve(room);
      let { view, length: at } = out;
      ${cells}
      out.length = at;
    };`;
}

function fastSource({ type }: TextColumn, separator: string): Code {
  if (type in fastWriters && !FAST_ALPHABET.includes(separator)) return js`fast[${type}](view, at, value)`;
  // A decimal can be of any length, so there is no room for it.
  if (type === "decimal") return js`${DECLINED}`;
  return js`writeBareText(view, at, ${type === "text" ? js`value` : js`spell[${type}](value)`}, needsQuotes)`;
}

function halfACharacter(text: string, property: string): SumidaError {
  return new SumidaError({
    code: "unmappable-output",
    problem: `${quote(property)} is ${quote(text)}, which holds half of a surrogate pair and cannot be written as UTF-8`,
    remedy: 'Cut text between characters, as in [...text].slice(0, n).join("").',
  });
}
