/** A position in a data file. Lines count from 1. */
export interface Place {
  readonly file: string;
  readonly line?: number;
  readonly field?: string;
}

/** What went wrong, as plain data, so that it can cross threads and a test can match it. */
export interface Fault {
  readonly code: string;
  /** The author's file and line. */
  readonly source?: string;
  /** The data at fault or, beside `source`, where the row at hand was read. */
  readonly at?: Place;
  readonly problem: string;
  readonly remedy?: string;
  /** Further lines, such as the row at hand. */
  readonly details?: readonly string[];
}

/** A failure whose message says all that its reader needs, so no stack trace is shown. */
export class SumidaError extends Error {
  override readonly name: string = "SumidaError";
  readonly code: string;
  /** The line of the input, where there is one to name. */
  readonly line: number | undefined;

  constructor(
    readonly fault: Fault,
    options?: ErrorOptions,
  ) {
    super(formatFault(fault), options);
    this.code = fault.code;
    this.line = fault.at?.line;
  }
}

/** The request cannot be run, and nothing was: bad arguments or mistakes in the graph, all listed together. */
export class RequestError extends Error {
  override readonly name = "RequestError";

  constructor(readonly faults: readonly Fault[]) {
    const messages = faults.map(formatFault);
    const list = messages.map((message) => `  ${message.replaceAll("\n", "\n  ")}`);
    super(faults.length === 1 ? messages[0] : [`${faults.length} problems:`, ...list].join("\n"));
  }
}

export function formatFault({ source, at, problem, remedy, details = [] }: Fault): string {
  const where = source ?? (at && formatPlace(at));
  const sentence = /[.?!。]$/.test(problem) ? problem : `${problem}.`;
  const headline = [where && `${where}:`, sentence, remedy].filter(Boolean).join(" ");
  const origin = source && at ? [`read from: ${formatPlace(at)}`] : [];
  return [headline, ...details, ...origin].join("\n  ");
}

export function formatPlace({ file, line, field }: Place): string {
  return `${file}${line === undefined ? "" : `:${line}`}${field === undefined ? "" : `: field ${field}`}`;
}

/** Any error as a fault. One that Sumida did not foresee keeps its stack, for the bug report. */
export function faultOf(error: unknown): Fault {
  if (error instanceof SumidaError) return error.fault;
  if (error instanceof RequestError) return error.faults[0];
  const stack = error instanceof Error ? (error.stack ?? error.message) : String(error);
  return { code: "internal", problem: "Sumida met an error that it did not expect", details: stack.split("\n") };
}
