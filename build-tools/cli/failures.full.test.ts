import { test } from "node:test";
import { assertRefused, batchOf, copying, run } from "./command.fixture.js";

const fails = (what, files, status, message, options) =>
  test(`${what} gives one message, status ${status}, and no change`, async (t) => {
    assertRefused(await run(t, typeof files === "function" ? files() : files, options?.args, options), status, message);
  });
const withRows =
  (files, count, last = "") =>
  () => ({ ...files, "in.csv": `id,note\n${`1,"${"x".repeat(94)}\n"\n`.repeat(count)}${last}` });

fails(
  "a malformed record deep in a split file",
  withRows(copying(), 130_000, "five,x\n"),
  1,
  /^error: in\.csv:260002: field id: "five" is not an integer/,
);
fails(
  "a missing file",
  { "batch.ts": copying()["batch.ts"] },
  1,
  /^error: the input "in" has no file: none matches in\.csv\./,
);
fails(
  "an exception",
  copying('.filter(({ id }: { id: number }) => {\nif (id > 1) throw new RangeError("too big");\nreturn true; })'),
  1,
  /^error: batch\.ts:7: filter threw RangeError: too big\.\n {2}row: \{ id: 2, note: 'b' \}\n {2}read from: in\.csv:3\n {2}jobflow: "copy"\nTo resume: sumida run batch\.ts --workers 2 --resume\n$/,
);
fails(
  "a wrong value",
  copying('.update(() => ({ id: "7" }))'),
  1,
  /^error: batch\.ts:6: update gave "7" for "id", which must be an integer/,
);

fails(
  "a pair of graph mistakes",
  copying('\n.distinct(["nate"])\n.filter(() => true, { nmae: "x" })'),
  2,
  /^error: 2 problems:\n {2}batch\.ts:7: .*Did you mean "note"\?\n {2}batch\.ts:8: .*Did you mean "name"\?\n$/,
);
fails("a syntax error", copying("\n.filter(=>)"), 2, /^error: batch\.ts:7: Unexpected "=>"/);
fails(
  "an import of a missing package",
  copying("", { top: 'import "left-out";' }),
  2,
  /^error: batch\.ts:4: Could not resolve "left-out"/,
);
fails(
  "an import that Sumida lacks",
  copying("", { top: 'import { cvs } from "sumida"; cvs();' }),
  2,
  /export named 'cvs'/,
);
fails("a module with no batch", { "batch.ts": "export default 1;" }, 2, /default export is 1, not a batch/);
fails("a batch with no jobflow", { "batch.ts": batchOf("") }, 2, /"test" has no jobflow/);
fails(
  "an exception in describe",
  { "batch.ts": batchOf('throw new Error("no");') },
  2,
  /^error: batch\.ts:6: describing the batch "test" threw Error: no/,
);
fails(
  "an async describe",
  { "batch.ts": batchOf('b.jobflow("j", async () => {});') },
  2,
  /^error: batch\.ts:6: jobflow "j": .*Remove async/,
);

if (process.platform === "linux" && process.arch === "x64") {
  const fewAddresses = { shell: "ulimit -v 8000000" };
  fails("a limit on addresses", copying(), 1, /^error: .*refused a buffer.*Lift ulimit -v, or set/, fewAddresses);
}

const full = { shell: "ulimit -f 64" };
fails(
  "a full disk under the output",
  withRows(copying(), 3000),
  1,
  /^error: cannot write out\/a\.csv: file too large\. Free some space/,
  full,
);
fails(
  "a full disk under the shuffle",
  withRows(copying('.numberRows("n", { order: ["note"] }).project(["id", "note"])'), 3000),
  1,
  /^error: cannot write .*sumida-.*: file too large/,
  full,
);
fails("a TMPDIR that does not exist", copying(), 1, /^error: cannot make a scratch folder in none: no such file/, {
  env: { TMPDIR: "none" },
});

fails(
  "a worker that exits",
  copying(".filter(() => process.exit(0))"),
  1,
  /a worker exited with status 0 before its work was done.*process\.exit/,
);
fails(
  "a worker that throws from a timer",
  copying("", { top: 'if (!isMainThread) await new Promise(() => setTimeout(() => { throw new Error("late"); }));' }),
  1,
  /^error: batch\.ts:4: a worker died of an error outside any operator's call: Error: late/,
);
fails(
  "a worker that runs out of heap",
  copying(".filter(() => { for (const kept = []; ; ) kept.push(Array(10_000).fill(0.5)); })"),
  1,
  /^error: a worker ran out of memory/,
  { env: { NODE_OPTIONS: "--max-old-space-size=48" } },
);
fails(
  "a describe that differs between threads",
  copying('.distinct([isMainThread ? "id" : "note"])'),
  1,
  /^error: batch\.ts:6: a worker described the jobflow "copy" differently from the launcher, at distinct/,
);
fails(
  "a promise that the batch leaves to fail in the launcher",
  copying("", { top: 'if (isMainThread) Promise.reject(new Error("late"));' }),
  1,
  /^error: batch\.ts:4: .*outside any operator's call: Error: late/,
);
fails(
  "an exception in a promise that a function left behind",
  copying('.filter(() => { [1].forEach(async () => { throw new Error("late"); }); return true; })'),
  1,
  /Error: late/,
);
fails("an await that never ends", copying("", { top: "await new Promise(() => {});" }), 1, /an await that never ends/);
