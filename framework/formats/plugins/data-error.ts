import { type Fault, SumidaError } from "../../support/errors.js";
import { authorLine } from "../../support/source-site.js";
import { quote, showThrown } from "../../support/wording.js";

/** Something wrong with a file or a value. Sumida adds the file's name. */
export interface Problem {
  /** A clause, such as `the record has no checksum`. */
  readonly problem: string;
  /** A sentence that says what to do. */
  readonly remedy?: string;
  /** The line, row or record, counted from 1. */
  readonly line?: number;
  /** The property at fault. */
  readonly field?: string;
  /** For tests to match. The default is `bad-data`. */
  readonly code?: string;
}

/** What a plugin throws when the data is at fault. Any other exception is reported as the plugin's own failure. */
export class DataError extends Error {
  override readonly name = "DataError";
  /** @internal */
  readonly detail: Problem;

  constructor(problem: Problem) {
    super(problem.problem);
    this.detail = problem;
  }
}

export function faultIn(file: string, { code = "bad-data", problem, remedy, line, field }: Problem): Fault {
  return { code, at: { file, line, field }, problem, remedy };
}

/** The plugin that is being called, for messages. */
export interface PluginName {
  readonly kind: "format" | "compression";
  readonly name: string;
}

export function pluginFault({ kind, name }: PluginName, predicate: string, error?: unknown): Fault {
  const line = authorLine(error);
  return {
    code: "plugin-failed",
    problem: `the ${kind} plugin ${quote(name)} ${predicate}`,
    details: line === undefined ? [] : [`thrown at: ${line}`],
  };
}

/** Whatever a plugin threw, as an error that names the file. */
export function explainThrown(error: unknown, plugin: PluginName, file: string, line?: number): SumidaError {
  if (error instanceof DataError) return new SumidaError(faultIn(file, { line, ...error.detail }));
  if (error instanceof SumidaError && error.fault.at) return error;
  const fault = error instanceof SumidaError ? error.fault : pluginFault(plugin, `threw ${showThrown(error)}`, error);
  return new SumidaError({ ...fault, at: { file, line } }, { cause: error });
}

/** Remembers a failure of what lies beneath a plugin, so that it stands even if the plugin catches it. */
export class FirstFailure {
  private failure: { readonly error: unknown } | undefined;

  keep(error: unknown): unknown {
    this.failure ??= { error };
    return error;
  }

  rethrow(): void {
    if (this.failure) throw this.failure.error;
  }
}
