// The syntax of Java's DecimalFormat, with US symbols.
import { quote } from "../../support/wording.js";
import { type Flaw, LONGEST_PATTERN, openApostrophe, patternError, QUOTED, TOO_LONG, unquote } from "./syntax.js";

export interface Affixes {
  readonly prefix: string;
  readonly suffix: string;
}

export interface NumberPattern extends Layout {
  readonly positive: Affixes;
  readonly negative: Affixes;
  /** The places by which the point moves right on writing: 2 for `%`, and 3 for `‰`. */
  readonly shift: number;
}

interface Layout {
  readonly leastWhole: number;
  /** It limits only a number with an exponent. */
  readonly mostWhole: number;
  readonly leastFraction: number;
  readonly mostFraction: number;
  readonly alwaysHasPoint: boolean;
  /** Zero for no grouping. */
  readonly groupSize: number;
  /** Zero for no exponent. */
  readonly leastExponent: number;
}

/** The positive or the negative side of the `;`. */
interface Form {
  prefix: string;
  suffix: string;
  shift: number;
  number?: { readonly text: string; readonly at: number };
}

const TOKEN = new RegExp(`(?<quoted>${QUOTED})|(?<number>[#0,.]+(?:E0*)?)|¤¤|[^]`, "g");
const SYMBOLS: Readonly<Record<string, string>> = { "¤": "$", "¤¤": "USD" };
const SHIFTS: Readonly<Record<string, number>> = { "%": 2, "‰": 3 };

const USAGE = "Use 0 for a padded digit and # for an optional one, as in 000 or #,##0.0#.";
const QUOTE_IT = "If it is text, put it in 'apostrophes'.";

/** Throws a `SumidaError` that says what is wrong, and where. */
export function parseNumberPattern(pattern: string): NumberPattern {
  const fail = (flaw: Flaw): never => {
    throw patternError("number", pattern, flaw);
  };
  if (pattern.length > LONGEST_PATTERN) fail(TOO_LONG);
  const [positive, negative = positive] = formsOf(pattern, fail);
  const { prefix, suffix, shift, number = fail({ flaw: "it has no digit", remedy: USAGE }) } = positive;
  const flaw = flawOfNumber(number.text);
  if (flaw) fail({ ...flaw, at: number.at + flaw.at });
  const isDistinct = negative.prefix !== prefix || negative.suffix !== suffix;
  return {
    ...layoutOf(number.text),
    positive: { prefix, suffix },
    negative: isDistinct ? { prefix: negative.prefix, suffix: negative.suffix } : { prefix: `-${prefix}`, suffix },
    shift,
  };
}

function formsOf(pattern: string, fail: (flaw: Flaw) => never): Form[] {
  const forms: Form[] = [{ prefix: "", suffix: "", shift: 0 }];
  for (const { 0: token, index: at, groups } of pattern.matchAll(TOKEN)) {
    const form = forms[forms.length - 1];
    const isSurplus = groups?.number ? form.number : token === ";" ? forms.length > 1 : token in SHIFTS && form.shift;
    if (isSurplus) fail({ flaw: `${quote(token)} is one too many`, at, remedy: QUOTE_IT });
    if (token === "'") fail(openApostrophe(at));
    if (groups?.number) form.number = { text: token, at };
    else if (token !== ";") {
      form[form.number ? "suffix" : "prefix"] += groups?.quoted ? unquote(token) : (SYMBOLS[token] ?? token);
      form.shift ||= SHIFTS[token] ?? 0;
    } else if (at + 1 < pattern.length) forms.push({ prefix: "", suffix: "", shift: 0 });
  }
  return forms;
}

/** Each matches up to the character at fault. */
const NUMBER_FLAWS: readonly (readonly [shape: RegExp, flaw: string])[] = [
  [/^[,.]+(?=E|$)/, "it has no digit"],
  [/\.[^.]*\./, "there is a second point"],
  [/\.[^,]*,/, "a comma follows the point"],
  [/,(?=[.E]|$)/, "no digit follows the comma"],
  [/^[#,]*0[0,]*#/, "a # follows a 0 before the point"],
  [/\.0*#+0/, "a 0 follows a # after the point"],
  [/E$/, "no 0 follows the E of the exponent"],
];

function flawOfNumber(number: string): Required<Flaw> | undefined {
  for (const [shape, flaw] of NUMBER_FLAWS) {
    const match = shape.exec(number);
    if (match) return { flaw, at: match.index + match[0].length - 1, remedy: USAGE };
  }
  return undefined;
}

function layoutOf(number: string): Layout {
  const [mantissa, exponent = ""] = number.split("E");
  // With a point and no 0, the digit next to the point is required: #.## is 0.##, and .## is .0#.
  const [grouped, fraction] = (mantissa.includes("0") ? mantissa : mantissa.replace(/#\.|^\.#/, required)).split(".");
  const whole = grouped.replaceAll(",", "");
  return {
    leastWhole: zerosIn(whole),
    mostWhole: whole.length,
    leastFraction: zerosIn(fraction ?? ""),
    mostFraction: fraction?.length ?? 0,
    alwaysHasPoint: fraction === "" || whole === "",
    groupSize: grouped.includes(",") ? grouped.length - grouped.lastIndexOf(",") - 1 : 0,
    leastExponent: exponent.length,
  };
}

const required = (digits: string): string => digits.replace("#", "0");
const zerosIn = (digits: string): number => digits.replaceAll("#", "").length;
