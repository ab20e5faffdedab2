import { createRequire } from "node:module";
import { decode, encode, type SourceMapSegment } from "@jridgewell/sourcemap-codec";
import type * as Acorn from "acorn";
import type * as Walk from "acorn-walk";
import { ORDINAL } from "../framework/model/calendar.js";
import type { Bundle } from "../framework/runtime/application.js";
import { js } from "../framework/support/code.js";

const load = createRequire(import.meta.url);

const ORDERINGS = new Set(["<", "<=", ">", ">="]);
/** Where one side is anything else, such as a literal or a sum, no dates are being compared. */
const MAY_BE_DATES = new Set(["Identifier", "MemberExpression", "ChainExpression", "CallExpression"]);
/** Lines as JavaScript counts them. */
const AFTER_LINE_END = /(?<=[\n\u2028\u2029]|\r(?!\n))/;

interface Insertion {
  readonly at: Acorn.Position;
  readonly text: string;
}

/**
 * V8 compares objects by a generic call, which takes many times as long as comparing numbers and keeps it from
 * optimizing what is around. So in the author's own code `a <= b` becomes `ordinal0(a) <= ordinal1(b)`, where a date
 * gives the number that it compares by and any other value itself. One function for each operand lets V8 specialize it.
 */
export function withFastDateComparisons({ code, sourceMap }: Bundle): Bundle {
  const map = JSON.parse(sourceMap) as { sources: string[]; mappings: string };
  const segments = decode(map.mappings);
  const isAuthors = ({ start }: Acorn.SourceLocation): boolean => {
    const source = segments[start.line - 1]?.[0]?.[1];
    return source !== undefined && !map.sources[source].includes("node_modules/");
  };
  const operands = comparedOperands(code).filter(isAuthors);
  const insertions = operands.flatMap(({ start, end }, index) => [
    { at: start, text: `sumidaOrdinal${index}(` },
    { at: end, text: ")" },
  ]);

  const lines = code.split(AFTER_LINE_END);
  // From the right, so that columns stay true.
  for (const insertion of insertions.sort((a, b) => b.at.column - a.at.column)) insert(insertion, lines, segments);
  const functions = operands.map((_, index) => js`function sumidaOrdinal${index}(v) { return v?.[${ORDINAL}] ?? v; }`);
  return {
    code: [...lines, js`${functions}`.text].join(""),
    sourceMap: JSON.stringify({ ...map, mappings: encode(segments) }),
  };
}

function comparedOperands(code: string): Acorn.SourceLocation[] {
  const { parse } = load("acorn") as typeof Acorn;
  const { simple } = load("acorn-walk") as typeof Walk;
  const operands: Acorn.Node[] = [];
  try {
    simple(parse(code, { ecmaVersion: "latest", sourceType: "module", locations: true }), {
      BinaryExpression({ operator, left, right }) {
        if (ORDERINGS.has(operator) && MAY_BE_DATES.has(left.type) && MAY_BE_DATES.has(right.type))
          operands.push(left, right);
      },
    });
  } catch (error) {
    // Node may know syntax that the parser does not yet, and the code is right as it stands.
    if (!(error instanceof SyntaxError)) throw error;
  }
  return operands.map(({ loc }) => loc as Acorn.SourceLocation);
}

/** Moves the source map along, so that errors still name the author's lines. */
function insert({ at: { line, column }, text }: Insertion, lines: string[], segments: SourceMapSegment[][]): void {
  lines[line - 1] = lines[line - 1].slice(0, column) + text + lines[line - 1].slice(column);
  for (const segment of segments[line - 1] ?? []) if (segment[0] > column) segment[0] += text.length;
}
