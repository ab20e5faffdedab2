import { posix } from "node:path";
import type { FileCounts } from "../engines/tally.js";
import { MAX_REPORTS } from "../runtime/task.js";
import { displayPath } from "../support/source-site.js";
import { formatTable } from "../support/table.js";
import { formatSize, plural, quote } from "../support/wording.js";
import type { FinishedJobflow } from "./launch.js";

/** What is shown when a jobflow has been published: its counters, and where its files are. */
export function summarize({ id, seconds, counts }: FinishedJobflow): string {
  const files = (kind: string, { name, rows, bytes, files }: FileCounts): string[] => [
    kind,
    name,
    plural(rows, "row"),
    formatSize(bytes),
    describeFiles(files),
  ];
  const reports = Object.entries(counts.reports).filter(([, count]) => count > 0);
  const table = formatTable(
    [
      ...counts.inputs.map((input) => files("input", input)),
      ...counts.operators.map(({ label, port, rows }) => [
        "operator",
        port === "out" ? label : `${label}: ${port}`,
        plural(rows, "row"),
      ]),
      ...counts.outputs.map((output) => files("output", output)),
      ...counts.counters.map(({ name, count }) => ["counter", name, count.toLocaleString("en-US")]),
      ...reports.map(([level, count]) => [
        "reports",
        level,
        count.toLocaleString("en-US"),
        "",
        count > MAX_REPORTS ? `the first ${MAX_REPORTS.toLocaleString("en-US")} are shown` : "",
      ]),
    ],
    [2, 3],
  );
  return [`Jobflow ${quote(id)} finished in ${seconds.toFixed(2)} s`, ...table.map((line) => `  ${line}`)].join("\n");
}

function describeFiles(paths: readonly string[]): string {
  if (paths.length <= 1) return paths.length === 0 ? "no file" : displayPath(paths[0]);
  let folder = posix.dirname(paths[0]);
  while (folder !== "/" && !paths.every((path) => path.startsWith(`${folder}/`))) folder = posix.dirname(folder);
  return `${plural(paths.length, "file")} in ${displayPath(folder)}`;
}
