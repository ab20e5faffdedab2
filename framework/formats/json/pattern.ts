// Most records differ from the one before in their values alone. A kernel finds those by matching the bytes between them.
import { viewOf } from "../../support/bytes.js";
import type { Kernels, Workspace } from "./workspace.js";

/** A step is a field and a length, and then the bytes that come before that field's value. */
const STEP_HEADER = 8;
/** The field of the last step. */
const END = -1;

/** A value, by its offsets. A negative `field` is none. */
export interface ValueSpan {
  readonly field: number;
  readonly start: number;
  readonly end: number;
}

/** The bytes that lie between the values of some record. */
export class Pattern {
  /** How many line ends are among them. */
  lineEnds = 0;
  /** Those whose memory holds the steps. A workspace that grows has others, and the pattern is then forgotten. */
  private kernels: Kernels | undefined = undefined;

  constructor(private readonly workspace: Workspace) {}

  /** Gives the end of the record at `at`, and fills the workspace's arrays. Otherwise it gives 0, and spoils them. */
  match(at: number): number {
    const { kernels, fieldCount } = this.workspace;
    return kernels !== undefined && kernels === this.kernels ? kernels.match(at, fieldCount) : 0;
  }

  /** From a well-formed record that has no field twice. The offsets of its `values` count from its start. */
  learn(record: Uint8Array, values: readonly ValueSpan[], lineEnds: number): void {
    const { steps, kernels, fieldCount } = this.workspace;
    const view = viewOf(steps);
    let at = 0;
    let from = 0;
    const add = (field: number, to: number): void => {
      view.setInt32(at, field, true);
      view.setInt32(at + 4, to - from, true);
      steps.set(record.subarray(from, to), at + STEP_HEADER);
      at += STEP_HEADER + to - from;
    };
    if (record.length + STEP_HEADER * (values.length + 1) > steps.length) return;
    for (const { field, start, end } of values) {
      add(field < 0 ? fieldCount : field, start);
      from = end;
    }
    add(END, record.length);
    this.lineEnds = lineEnds;
    this.kernels = kernels;
  }
}
