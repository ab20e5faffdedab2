import { commas, evaluate, js } from "./code.js";

/** The most code units that `units` holds. Decoders give longer text to Node, whose fixed cost then matters little. */
export const SHORT_TEXT = 128;

/** Where a decoder puts the UTF-16 code units of the text at hand. */
export const units = new Uint16Array(SHORT_TEXT);

const makers: (() => string)[] = Array.from({ length: SHORT_TEXT + 1 }, (_, count) => () => {
  const args = commas(Array.from({ length: count }, (_, i) => js`units[${i}]`));
  makers[count] = evaluate("string", { units }, js`return () => String.fromCharCode(${args});`);
  return makers[count]();
});

/**
 * The first `count` of `units` as a string. A call with a fixed number of arguments is several times as fast as a
 * spread or a call into Node, and unlike a substring the result keeps no larger string alive.
 */
export function stringOfUnits(count: number): string {
  return makers[count]();
}
