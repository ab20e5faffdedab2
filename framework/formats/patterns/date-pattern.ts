import { pad } from "../../model/calendar.js";
import type { PlainDateTime } from "../../model/plain-date-time.js";
import { SumidaError } from "../../support/errors.js";
import { quote } from "../../support/wording.js";

type Piece = (time: PlainDateTime) => string;

const PIECES: Readonly<Record<string, Piece>> = {
  yyyy: (time) => pad(time.year, 4),
  yy: (time) => pad(time.year % 100, 2),
  MM: (time) => pad(time.month, 2),
  M: (time) => String(time.month),
  dd: (time) => pad(time.day, 2),
  d: (time) => String(time.day),
  HH: (time) => pad(time.hour, 2),
  H: (time) => String(time.hour),
  mm: (time) => pad(time.minute, 2),
  m: (time) => String(time.minute),
  ss: (time) => pad(time.second, 2),
  s: (time) => String(time.second),
};

/** Writes by a Java date pattern: runs of letters are parts of the date, `'...'` is text, and `''` is an apostrophe. */
export function dateFormatter(pattern: string): (time: PlainDateTime) => string {
  if (pattern === "") throw badPattern(pattern, "nothing in it");
  const pieces = [...pattern.matchAll(/([A-Za-z])\1*|'(?:[^']|'')*'|[^]/g)].map(([token, letter]): Piece => {
    if (Object.hasOwn(PIECES, token)) return PIECES[token];
    if (letter || token === "'") throw badPattern(pattern, letter ? quote(token) : "an unclosed apostrophe");
    const text = token === "''" ? "'" : token.replace(/^'|'$/g, "").replaceAll("''", "'");
    return () => text;
  });
  return (time) => pieces.reduce((text, piece) => text + piece(time), "");
}

function badPattern(pattern: string, flaw: string): SumidaError {
  return new SumidaError({
    code: "bad-date-pattern",
    problem: `the date pattern ${quote(pattern)} has ${flaw}`,
    remedy: `Use ${Object.keys(PIECES).join(", ")}, and put other letters in 'apostrophes'.`,
  });
}
