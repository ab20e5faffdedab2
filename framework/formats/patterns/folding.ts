// Characters that mean the same in a value. A pattern's own text is folded as the data is, so that the two still match.

/** Any script's decimal digits as ASCII ones, as Java reads them. */
export const asciiDigits = (text: string): string => text.replace(/[\u0660-\uff19]/g, asciiDigit);

const DIGIT = /\p{Nd}/u;

/** Unicode keeps each script's digits in a row, from zero to nine. */
function asciiDigit(character: string): string {
  let value = -1;
  while (DIGIT.test(String.fromCharCode(character.charCodeAt(0) - value - 1))) value++;
  return value < 0 ? character : String(value);
}

/** Windows-31J has one code for each of these pairs, so the one is written and the other read. */
const LOOK_ALIKES: Readonly<Record<string, string>> = { "\u2212": "-", "\u301c": "~", "\u00a5": "\\" };

/** Full-width digits and marks mean what their ASCII forms do, and so do the typographic minus and its like. */
export const narrow = (text: string): string =>
  text.replace(/[\uff01-\uff5e\uffe0\uffe1\uffe5\u3000\u2212\u301c\u00a5]/g, (wide) => {
    const character = wide.normalize("NFKC");
    return LOOK_ALIKES[character] ?? character;
  });
