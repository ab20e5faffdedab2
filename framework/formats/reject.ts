import { t } from "../model/field.js";
import { type Model, model, type Row } from "../model/model.js";
import { type Fault, formatFault } from "../support/errors.js";

/** A record that a `reject` policy turned away. */
export const Reject: Model<{
  readonly file: string;
  /** Where the record starts. */
  readonly line: number;
  /** The property at fault, where it is one. */
  readonly field: string | null;
  readonly reason: string;
  /** The record as it was, without its line end. */
  readonly text: string;
}> = model("reject", { file: t.text(), line: t.int(), field: t.text().nullable(), reason: t.text(), text: t.text() });

/** An option that says how text is spelled, with a value. A policy only tolerates a fault, and does not settle it. */
const SETTING = /\b(?:charset|header|trimInput|allowLinefeed|timeZone|\w+Separator|\w+Format): (?:"[^"]*"|true|null)/g;

/** What is wrong and, where an option would settle it, the remedy. */
function reasonOf({ code, problem, remedy = "" }: Fault): string {
  const setting = remedy.match(SETTING)?.at(-1);
  if (setting === undefined) return problem;
  // That remedy shows the text in another charset, which the file of rejects may be unable to hold.
  return formatFault({ code, problem, remedy: code === "bad-encoding" ? `Perhaps set ${setting}.` : remedy });
}

export function rejectOf(file: string, fault: Fault, text: string): Row<typeof Reject> {
  return { file, line: fault.at?.line ?? 0, field: fault.at?.field ?? null, reason: reasonOf(fault), text };
}
