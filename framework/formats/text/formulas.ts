// A spreadsheet shows a cell that starts with an apostrophe as text. Text that already has apostrophes before a
// formula's mark gains one too, so that dropping one on reading always gives back what was written.

const LIKE_A_FORMULA = /^'*[=+\-@\t\r\n＝＋－−＠]/;

export const guardFormula = (text: string): string => (LIKE_A_FORMULA.test(text) ? `'${text}` : text);

export const unguardFormula = (text: string): string =>
  text.startsWith("'") && LIKE_A_FORMULA.test(text) ? text.slice(1) : text;
