/** One job, as each contender spells it. Paths are from the root of the clone. */
export interface Workload {
  readonly name: string;
  readonly batch: string;
  readonly sql: string;
  /** The files that every contender must write, byte for byte alike. */
  readonly outputs: readonly string[];
}

export const WORKLOADS: readonly Workload[] = [
  {
    name: "summarize",
    batch: "batches/summarize.ts",
    sql: "build-tools/benchmark/sql/summarize.sql",
    outputs: ["summary.csv", "unmatched.csv"],
  },
  {
    name: "convert",
    batch: "batches/convert.ts",
    sql: "build-tools/benchmark/sql/convert.sql",
    outputs: ["convert.csv"],
  },
  {
    name: "ledger",
    batch: "batches/ledger.ts",
    sql: "build-tools/benchmark/sql/ledger.sql",
    outputs: ["ledger.csv"],
  },
];
