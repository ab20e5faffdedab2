import { t } from "../model/field.js";
import { type Model, model, type Row } from "../model/model.js";
import type { Fault } from "../support/errors.js";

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

export function rejectOf(file: string, { at, problem }: Fault, text: string): Row<typeof Reject> {
  return { file, line: at?.line ?? 0, field: at?.field ?? null, reason: problem, text };
}
