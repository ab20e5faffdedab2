import type { CompiledJobflow } from "../compiler/compile.js";
import { is, type Operator } from "../compiler/graph.js";
import type { InputFiles, OutputTransaction } from "../directio/transaction.js";
import type { Level } from "../dsl/spec.js";
import { compareText } from "../model/value-types.js";
import { MAX_REPORTS, type TaskResult } from "../runtime/task.js";
import { sum } from "../support/collections.js";
import { oneLine } from "../support/wording.js";

export interface FileCounts {
  readonly name: string;
  readonly rows: number;
  readonly bytes: number;
  readonly files: readonly string[];
}

/** What a jobflow did. */
export interface JobflowCounts {
  readonly inputs: readonly FileCounts[];
  readonly outputs: readonly FileCounts[];
  /** The rows that left each port of the operators that the author named. */
  readonly operators: readonly { readonly label: string; readonly port: string; readonly rows: number }[];
  readonly counters: readonly { readonly name: string; readonly count: number }[];
  readonly reports: Readonly<Record<Level, number>>;
}

export type ReportListener = (report: { level: Level; operator: string; message: string }) => void;

/** One line to a report, so that text from the data cannot pass for another line of the log. */
export const printReport: ReportListener = ({ level, operator, message }) =>
  console.error(`${level}: ${operator}: ${oneLine(message)}`);

/** Adds up the counts of accepted attempts, and passes on their reports. */
export class Tally {
  private readonly ports = new Map<number, number[]>();
  private readonly counters = new Map<string, number>();
  private readonly reports = { info: 0, warn: 0, error: 0 };
  private readonly shown = { info: 0, warn: 0, error: 0 };

  constructor(
    private readonly jobflow: CompiledJobflow,
    private readonly onReport: ReportListener,
  ) {}

  add({ tallies, counters, reports, reportCounts }: TaskResult): void {
    for (const [operator, rows] of tallies)
      this.ports.set(
        operator,
        rows.map((count, port) => count + this.rowsAt(operator, port)),
      );
    for (const [name, count] of counters) this.counters.set(name, (this.counters.get(name) ?? 0) + count);
    for (const level of ["info", "warn", "error"] as const) this.reports[level] += reportCounts[level];
    for (const { level, operator, message } of reports) {
      if (this.shown[level]++ < MAX_REPORTS)
        this.onReport({ level, operator: this.jobflow.graph.nodes[operator].label, message });
    }
  }

  counts(inputFiles: InputFiles, transaction: OutputTransaction): JobflowCounts {
    const operators = Object.values(this.jobflow.plan.operators);
    const inputs = operators
      .filter((operator) => is(operator, "input"))
      .map(({ id, spec: { name } }) => {
        const files = inputFiles.get(name) ?? [];
        return {
          name,
          rows: this.rowsAt(id, 0),
          bytes: sum(files.map((file) => file.size)),
          files: files.map((file) => file.path),
        };
      });
    return {
      inputs,
      outputs: transaction.outputs.map(({ output, rows, bytes, files }) => ({
        name: output.name,
        rows,
        bytes,
        files: files.map((file) => file.target).sort(compareText),
      })),
      operators: operators
        .filter((operator) => this.isShown(operator))
        .flatMap(({ id, label, outputs }) =>
          outputs.map(({ name }, port) => ({ label, port: name, rows: this.rowsAt(id, port) })),
        ),
      counters: [...this.counters]
        .map(([name, count]) => ({ name, count }))
        .sort((a, b) => compareText(a.name, b.name)),
      reports: this.reports,
    };
  }

  private isShown({ id, spec }: Operator): boolean {
    const { name, method } = this.jobflow.graph.nodes[id].parts;
    return name !== undefined && spec.kind !== "input" && method !== "checkTotals";
  }

  private rowsAt(operator: number, port: number): number {
    return this.ports.get(operator)?.[port] ?? 0;
  }
}
