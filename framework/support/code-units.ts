import { commas, evaluate, js } from "./code.js";

/** The most code units that `units` holds. Decoders give longer text to Node, whose fixed cost then matters little. */
export const SHORT_TEXT = 128;

/** Where a decoder puts the UTF-16 code units of the text at hand. */
export const units = new Uint16Array(SHORT_TEXT);

type Maker = (codes: Uint8Array | Uint16Array, start: number) => string;

/**
 * For each length, a function that makes a string of that many codes; each is generated on first use. A call with a
 * fixed number of arguments is several times as fast as a spread or a call into Node, and unlike a substring its
 * result keeps no larger string alive.
 */
function makersByLength(): Maker[] {
  const makers: Maker[] = Array.from({ length: SHORT_TEXT + 1 }, (_, count) => (codes, start) => {
    const args = commas(Array.from({ length: count }, (_, i) => js`codes[start + ${i}]`));
    makers[count] = evaluate("string", {}, js`return (codes, start) => String.fromCharCode(${args});`);
    return makers[count](codes, start);
  });
  return makers;
}

const fromUnits = makersByLength();
const fromBytes = makersByLength();

export const stringOfUnits = (count: number): string => fromUnits[count](units, 0);

/** For at most `SHORT_TEXT` bytes. */
export const stringOfAscii = (bytes: Uint8Array, start: number, end: number): string =>
  fromBytes[end - start](bytes, start);
