// The likely cause of bytes that are not JSON, or of a member that does not fit the model, and what settles it.
import type { Fault } from "../../support/errors.js";
import { formatSize, quote, suggest } from "../../support/wording.js";
import type { JsonSettings } from "./settings.js";
import { type Flaw, MAX_DEPTH, type Stop, type Tokens } from "./tokens.js";

/** How far a message looks on each side of a fault. */
export const SHOWN_BYTES = 40;

const EXPECTED: Partial<Record<Flaw, string>> = {
  object: "an object",
  array: "an array",
  key: "a key",
  colon: '":"',
  value: "a value",
  "after-member": '"," or "}"',
  "after-element": '"," or "]"',
  digit: "a digit",
};

const CORRECT_IT = "Correct the file, or ask its sender for valid JSON.";

/** `start` is where the record at fault begins. */
export function diagnoseSyntax({ flaw, at }: Stop, start: number, tokens: Tokens, settings: JsonSettings): Fault {
  if (flaw === "too-long") {
    const problem = `the record is longer than the limit of ${formatSize(settings.maxRecordSize)}`;
    const remedy = "Each object at the top of the file, or of its array, is one record. If it is, raise maxRecordSize.";
    return { code: flaw, problem, remedy };
  }
  if (flaw === "too-deep") {
    const problem = `the record is nested deeper than the limit of ${MAX_DEPTH} levels`;
    return { code: flaw, problem, remedy: "Look for brackets that are never closed." };
  }
  const before = tokens.show(firstShown(start, at, tokens), at);
  const after = tokens.show(at, lastShown(at, tokens));
  const [problem, remedy] = explain(flaw, after, tokens);
  return { code: "bad-json", problem, remedy, details: before ? [`after: ${quote(before)}`] : [] };
}

/** It walks from the record's start, as the middle of a character cannot always be told from its bytes. */
function firstShown(start: number, end: number, { encoding, bytes }: Tokens): number {
  let at = start;
  while (at < end - SHOWN_BYTES) at += encoding.widthAt(bytes, at);
  return at;
}

function lastShown(start: number, { encoding, bytes, length }: Tokens): number {
  let at = start;
  while (at < Math.min(length, start + SHOWN_BYTES / 2)) at += encoding.widthAt(bytes, at);
  return at;
}

function explain(flaw: Flaw, after: string, tokens: Tokens): [problem: string, remedy: string] {
  if (after === "" && flaw === "array") return ["the file is empty", "An array of no objects is []. Fetch it again."];
  if (after === "") return ["the file ends in the middle of its JSON", "It may have been cut short. Fetch it again."];
  const found = quote(after.replace(/(?<=.)[\r\n].*/s, ""));
  switch (flaw) {
    case "line-end":
      return [
        "the line ends in the middle of an object",
        'If it was not cut short, and objects take several lines, set format: "json".',
      ];
    case "string-end":
      return /^[\r\n]/.test(after)
        ? ["a string is not closed on its line", "Close it, and write a line break in it as \\n."]
        : [`a string holds the control character ${quote(after[0])}`, "Write it as an escape."];
    case "escape":
      return [`a string holds a bad escape at ${found}`, "Write a backslash as two."];
    case "leading-zero":
      return [`a number has a leading zero at ${found}`, "Leave out the zero, or put quotes round a code."];
    default:
      return [`expected ${EXPECTED[flaw]}, but found ${found}`, remedyFor(flaw, after, tokens)];
  }
}

function remedyFor(flaw: Flaw, after: string, { isAsakusa, isLineBound }: Tokens): string {
  if (after.startsWith("\ufffd")) return "The file may be in another charset. Check the charset option.";
  if (/^[“”‘’＂]/.test(after)) return "Write plain quotes, not typographic ones.";
  if (flaw !== "object") return CORRECT_IT;
  if (after.startsWith("[") && isAsakusa) return 'To read an array of objects, set dialect: "sumida".';
  if (after.startsWith("[") && isLineBound) return 'To read an array of objects, set format: "json".';
  if (after.startsWith(",")) return "A comma belongs only between the objects of an array.";
  return 'Each record must be an object, such as { "id": 1 }.';
}

export function diagnoseUnknown(key: string, holdsArray: boolean, { modelName, fields }: JsonSettings): Fault {
  const advice = suggest(
    key,
    fields.map((field) => field.key),
  );
  return {
    code: "unknown-input",
    problem: `the key ${quote(key)} names no field of ${quote(modelName)}`,
    remedy: holdsArray
      ? 'If its array holds the records, save that array as the whole file. To drop it, set onUnknownInput: "ignore".'
      : `${advice} To drop such keys, set onUnknownInput: "ignore".`,
  };
}
