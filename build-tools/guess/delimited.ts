import { SumidaError } from "../../framework/support/errors.js";
import { figure } from "../../framework/support/wording.js";
import { type Dialect, guessDialect, type TextRecord } from "./dialect.js";
import { type Layout, stated } from "./layout.js";
import type { TypeHints } from "./reading.js";
import { guessTable } from "./table.js";

const LEAST_FIXED_WIDTH = 20;
const TRAILER_ADVICE = " The option structure checks it: see Structures in formats.md.";

export function guessDelimited(whole: string, isWhole: boolean): Layout {
  const text = whole.endsWith("\x1a") ? whole.slice(0, -1) : whole;
  const dialect = guessDialect(text, isWhole);
  const { separator, quote, width } = dialect;
  const isComment = ({ cells }: TextRecord): boolean => cells[0].startsWith("#");
  const hasComments =
    dialect.records.some(isComment) && !dialect.records.some((each) => isComment(each) && each.cells.length === width);
  const records = hasComments ? dialect.records.filter((record) => !isComment(record)) : dialect.records;
  if (records.length === 0) {
    const [problem, remedy] = isWhole
      ? ["the file has no records to guess from"]
      : ["the sample has no whole record", "Give a larger --sample."];
    throw new SumidaError({ code: "no-records", problem, remedy });
  }
  const table = guessTable(records, width, isWhole, hintsOf(dialect), TRAILER_ADVICE);
  const short = table.rows.find(({ cells }) => cells.length < table.columns.length);
  const maker = separator === "\t" ? "tabular" : "csv";
  const lineSeparator = /\r\n/.test(text) ? "windows" : "unix";
  return {
    maker,
    options: stated({
      fieldSeparator: separator === "," || separator === "\t" ? undefined : separator,
      quoteCharacter: quote === '"' ? undefined : quote,
      lineSeparator: (lineSeparator === "windows") === (maker === "csv") ? undefined : lineSeparator,
      trimInput: dialect.isPadded || undefined,
      commentPrefix: hasComments ? "#" : undefined,
      ...table.options,
      onLessInput: short && "report",
    }),
    columns: table.columns,
    rowCount: table.rows.length,
    isWhole,
    doubts: [
      ...dialect.doubts,
      ...table.doubts,
      ...(short ? [`Line ${figure(short.line + 1)} has too few fields. Those that a row lacks are read as null.`] : []),
      ...(isFixedWidth(dialect)
        ? ["The lines have no separator and much padding, so they may need fixedWidth()."]
        : []),
    ],
  };
}

/** One column that can only have decimal commas speaks for the others. */
function hintsOf({ separator, records }: Dialect): TypeHints {
  const has = (pattern: RegExp): boolean => records.some(({ cells }) => cells.some((cell) => pattern.test(cell)));
  const [hasComma, hasPoint] = [
    has(/^[^\d,]{0,3}[\d.]+,\d\d?[^\d,.]{0,3}$/),
    has(/^[^\d.]{0,3}[\d,]+\.\d\d?[^\d,.]{0,3}$/),
  ];
  if (hasComma !== hasPoint) return { prefersComma: hasComma };
  return { prefersComma: separator === ";", mayHaveComma: separator !== "," };
}

const isFixedWidth = ({ width, records }: Dialect): boolean =>
  width === 1 && records.every(({ cells: [line] }) => line.length >= LEAST_FIXED_WIDTH && / {2}|0{4}/.test(line));
