import { asciiDigits, narrow } from "./folding.js";
import type { Affixes, NumberPattern } from "./number-pattern.js";

export interface NumberReading {
  /** Takes full-width forms, and text whose ends have been trimmed. */
  readonly isForgiving: boolean;
  /** Turns the text's point and comma into the pattern's. */
  readonly swapMarks: (digits: string) => string;
}

/**
 * Gives the number that a text stands for, spelled as JavaScript does and with every digit kept, or `undefined` if the
 * text does not fit. The pattern's counts of digits do not bind, but its groups do.
 */
export function numberReader(
  { positive, negative, groupSize, leastWhole, shift }: NumberPattern,
  { isForgiving, swapMarks }: NumberReading,
): (text: string) => string | undefined {
  const fold = isForgiving ? narrow : asciiDigits;
  const formOf = (sign: string, { prefix, suffix }: Affixes) => ({
    sign,
    prefix: fold(isForgiving ? prefix.trimStart() : prefix),
    suffix: fold(isForgiving ? suffix.trimEnd() : suffix),
  });
  const forms = [formOf("", positive), formOf("-", negative)].sort((a, b) => lengthOf(b) - lengthOf(a));
  // No one groups thousands as 0,125: that is a decimal comma, unless the pattern itself pads with zeros.
  const start = isForgiving && leastWhole <= groupSize ? "(?!0)" : "";
  const grouped = groupSize === 0 ? "" : `|${start}\\d{1,${groupSize}}(?:,\\d{${groupSize}})+`;
  const shape = new RegExp(`^(?=\\.?\\d)((?:\\d*${grouped})(?:\\.\\d*)?)(?:E(-?\\d+))?$`);

  return (spelling) => {
    const text = fold(spelling);
    if (text === "NaN") return text;
    for (const { sign, prefix, suffix } of forms) {
      if (!text.startsWith(prefix) || !text.endsWith(suffix)) continue;
      const number = text.slice(prefix.length, text.length - suffix.length);
      if (number === "∞") return `${sign}Infinity`;
      const match = shape.exec(swapMarks(number));
      if (match) return `${sign}${match[1].replaceAll(",", "")}e${Number(match[2] ?? 0) - shift}`;
    }
    return undefined;
  };
}

const lengthOf = ({ prefix, suffix }: Affixes): number => prefix.length + suffix.length;
