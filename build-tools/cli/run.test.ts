import assert from "node:assert/strict";
import { test } from "node:test";
import { assertRefused, batchOf, copying, run, sumida } from "./command.fixture.js";

test("a run publishes, and shows counters, reports and what workers print", async (t) => {
  const steps = `.filter(({ id }) => {
    console.log("printed", id);
    counter("seen").add(1000);
    report.warn("two\\nlines");
    return id > 1;
  }, { name: "後半" })`;
  const { status, stdout, stderr, before, after } = await run(t, copying(steps));
  assert.deepEqual(after, { ...before, "out/a.csv": "id,note\n2,b\n" });
  assert.deepEqual(stdout.replace(/\d+\.\d\d s/, "0 s").split("\n"), [
    "printed 1",
    "printed 2",
    'Jobflow "copy" finished in 0 s',
    "  input     in             2 rows  16 B  in.csv",
    '  operator  filter "後半"   1 row',
    "  output    out             1 row  12 B  out/a.csv",
    "  counter   seen            2,000",
    "  reports   warn                2",
    "",
  ]);
  assert.deepEqual([status, stderr], [0, 'warn: filter "後半": two\\u{a}lines\n'.repeat(2)]);
});

const chain = (middle) => ({
  "in.csv": "id,note\n1,a\n",
  "batch.ts": batchOf(`
    const copy = (from, to, keep = () => true) => (io) => io.write("out", io.read("in", notes, from).filter(keep), notes, to);
    const first = b.jobflow("first", copy("in.csv", "1.csv"));
    const second = b.jobflow("second", { after: [first] }, copy("1.csv", "2.csv", ${middle}));
    b.jobflow("third", { after: [second] }, copy("2.csv", "3.csv"));`),
});

test("each jobflow reads what those before it published", async (t) => {
  const { status, stdout, after } = await run(t, chain("undefined"));
  assert.deepEqual([status, after["3.csv"]], [0, "id,note\n1,a\n"]);
  assert.deepEqual(stdout.match(/(?<=Jobflow ")\w+/g), ["first", "second", "third"]);
});

test("a jobflow that fails stops the rest, and what was published stays", async (t) => {
  const { status, stderr, before, after } = await run(t, chain('() => { throw new Error("no"); }'));
  assert.deepEqual([status, after], [1, { ...before, "1.csv": "id,note\n1,a\n" }]);
  assert.match(stderr, /\n {2}jobflow: "second"\n {2}not run: "third"\n/);
});

test("a timer that the batch leaves running does not keep the command from ending", async (t) => {
  assert.equal((await run(t, copying("", { top: "setInterval(() => {}, 1000);" }))).status, 0);
});

for (const name of ["stdout", "stderr"]) {
  test(`a run goes on to publish when its ${name} is closed early`, async (t) => {
    const files = copying(
      '.filter(() => { for (let i = 0; i < 300; i++) { console.log("x".repeat(999)); console.error("y"); } return true; })',
    );
    const { status, after } = await run(t, files, [], { started: (child) => child[name].destroy() });
    assert.deepEqual([status, after["out/a.csv"]], [0, files["in.csv"]]);
  });
}

test("explain prints the plan as text, and touches no data", async (t) => {
  const { "in.csv": _, ...files } = copying('.distinct(["note"])');
  const { status, stdout, before, after } = await sumida(t, files, ["explain", "batch.ts"]);
  assert.match(stdout, /^batch "test"\njobflow "copy"\n {2}stage \d+\n {4}read "in" in\.csv \[id, note\]\n/);
  assert.match(stdout, /stage \d+ \(after \d+\)\n[^]*write "out" out\/a\.csv\n$/);
  assert.deepEqual([status, after], [0, before]);
});

test("explain prints the plan as JSON, with the author's lines", async (t) => {
  const { stdout } = await sumida(t, chain("undefined"), [
    "explain",
    "batch.ts",
    "--format",
    "json",
    "--broadcast-limit",
    "1.5k",
  ]);
  const { batch, broadcastLimit, jobflows } = JSON.parse(stdout);
  assert.deepEqual([batch, broadcastLimit], ["test", 1536]);
  assert.deepEqual(
    jobflows.map(({ id, after, stages }) => [id, after, stages.length]),
    [
      ["first", [], 1],
      ["second", ["first"], 1],
      ["third", ["second"], 1],
    ],
  );
  assert.deepEqual(
    jobflows[0].operators.map(({ source }) => source),
    Array(3).fill("batch.ts:7"),
  );
});

test("help and the version are results, not errors", async (t) => {
  for (const [args, expected] of [
    [["run", "--help"], /--workers/],
    [["--version"], /^\d+\.\d+\.\d+\n$/],
  ]) {
    const { status, stdout } = await sumida(t, {}, args);
    assert.equal(status, 0);
    assert.match(stdout, expected);
  }
});

for (const [args, status, message] of [
  [["rum", "batch.ts"], 3, /unknown command 'rum'\n\(Did you mean run\?\)/],
  [["run"], 3, /missing required argument 'batch'/],
  [["run", "batch.ts", "--worker", "2"], 3, /Did you mean --workers/],
  [["run", "batch.ts", "-A", "day"], 3, /Write it as name=value/],
  [
    ["run", "batch.ts", "-A", "password:Hunter2"],
    3,
    /argument 'password\.\.\.' is invalid\. Write it as name=value\.\n$/,
  ],
  [["run", "batch.ts", "--password=Hunter2"], 3, /'--password\.\.\.'\nAn argument .* -A password=<value>\.\n$/],
  [["run", "batch.ts", "-A", "password:SHVudGVy=="], 2, /has no argument "password:\.\.\."/],
  [["run", "batch.ts", "--month", "202404"], 3, /-A month=<value>/],
  [["run", "batch.ts", "month=202404"], 3, /too many arguments.*\n.*-A month=<value>/],
  [["run", "batch.ts", "--dry-run"], 3, /Did you mean -D dryRun\?/],
  [["fs", "ls", "--month"], 3, /Did you mean --mount\?\)\n$/],
  [["explain", "batch.ts", "--format", "xml"], 3, /text, json/],
  [["run", "batch.ts", "--workers", "0"], 2, /--workers is "0", but must be a whole number from 1/],
  [["run", "batch.ts", "--memory", "128"], 2, /--memory is "128", but must be a size such as 128m/],
  [
    ["run", "seikyu"],
    2,
    /no batch "seikyu"\. None was found in "\/.*\/batches", "\/.*\/built"\. Run this in the project's/,
  ],
  [["run", "none.ts"], 2, /there is no file "none\.ts"/],
]) {
  test(`sumida ${args.join(" ")} exits with ${Number(status)}`, async (t) => {
    assertRefused(await sumida(t, copying(), args), status, message);
  });
}
