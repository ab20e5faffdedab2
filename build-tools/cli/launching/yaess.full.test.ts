import assert from "node:assert/strict";
import { test } from "node:test";
import { batchOf, configured, project, ROWS } from "./project.fixture.js";

const FILES = {
  "batches/nightly.ts": batchOf(
    `const load = b.jobflow("load", { commands: [step("import", args.day), step("finalize")] }, copy("in.csv", "to/" + args.day + ".csv"));
    b.jobflow("report", { after: [load] }, copy("to/" + args.day + ".csv", "to/report.csv", refuse("report")));`,
    { args: "{ day: arg.text({ pattern: /d\\d/ }) }" },
  ),
};
const DAY = ["-A", "day=d1"];
const lastLine = ({ stdout }) => stdout.trimEnd().split("\n").at(-1);

test("yaess-batch has YAESS's banner, verdict and codes, and -V feeds only the configuration", async (t) => {
  const p = project(t, {
    ...FILES,
    ...configured({ profiles: { night: { sources: { to: { mount: "to", location: "${TARGET}" } } } } }),
  });
  const result = await p.command(0, [
    "yaess-batch",
    "test",
    ...DAY,
    "-D",
    "profile=night",
    "-V",
    "TARGET=there",
    "-D",
    "skipFlows=report",
  ]);
  assert.match(result.stdout, /^Starting YAESS\n/);
  assert.deepEqual([lastLine(result), p.read("there/d1.csv")], ["Finished: SUCCESS", ROWS]);
  assert.deepEqual(result.stderr.match(/(?<=YS-CORE-)I0[12]\d+/g).sort(), [
    "I01000",
    "I01001",
    "I01999",
    "I02000",
    "I02001",
    "I02002",
    "I02999",
  ]);
  assert.doesNotMatch(JSON.parse(p.read(p.records()[0])).resumeCommand, /there/);
});

test("whatever goes wrong, yaess-batch exits 1 and says so last", async (t) => {
  const p = project(t, { ...FILES, "report.fail": "", "exits.ts": batchOf("process.exit(0);") });
  for (const args of [["test", ...DAY], ["tset"], ["test", "-X-other", "x"], ["exits.ts"]])
    assert.equal(lastLine(await p.command(1, ["yaess-batch", ...args])), "Finished: FAILURE");
});

test("a flow log is left where a jobflow has failed, and its tail says where", async (t) => {
  const p = project(t, {
    ...FILES,
    ...configured({ flowLogs: { folder: "flows", deleteOnCleanup: false } }),
    "report.fail": "",
  });
  await p.command(1, ["yaess-batch", "test", ...DAY]);
  assert.deepEqual(Object.keys(p.contents("flows/test")), ["cleanup/load", "logs/report"]);
  assert.match(
    p.read("flows/test/logs/report"),
    /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d \[ERROR:FINISH-MAIN-JOB\] FAILED: .*refused.* \(batchId=test, flowId=report, executionId=[\w-]+, phase=main, jobId=main\)$/m,
  );
  p.write("sumida.config.json", configured({ flowLogs: { folder: "flows" } })["sumida.config.json"]);
  p.remove("report.fail");
  await p.command(0, ["yaess-flow", "test", "report", "mine", ...DAY]);
  assert.equal(p.read("flows/test/logs/report"), undefined);
});

test("yaess-phase runs one phase and no finalize, and <generate> is what yaess-execution-id prints", async (t) => {
  const p = project(t, { ...FILES, "d1.fail": "" });
  await p.command(1, ["yaess-phase", "test", "load", "import", "<generate>", ...DAY]);
  await p.command(0, ["yaess-phase", "test", "load", "finalize", "given", ...DAY]);
  const { stdout: id } = await p.command(0, ["yaess-execution-id", "test", "load", ...DAY]);
  assert.match(id, /^test-load-[0-9a-f]{16}\n$/);
  assert.deepEqual([p.read("ids"), p.read("to/d1.csv")], [`d1 ${id}finalize given\n`, undefined]);
});

test("yaess-explain needs no arguments", async (t) => {
  const { stdout } = await project(t, FILES).command(0, ["yaess-explain", "test"]);
  assert.deepEqual(JSON.parse(stdout), {
    id: "test",
    jobflows: [
      { id: "load", blockers: [], phases: ["setup", "import", "main", "finalize", "cleanup"] },
      { id: "report", blockers: ["load"], phases: ["setup", "main", "cleanup"] },
    ],
  });
});

test("a failed round fails a backfill, whose resumption takes no older run for one of its own rounds", async (t) => {
  const p = project(t, { ...FILES, "days.json": '{"day": "d1"} {day: \'d2\'} // late\n{"day": "d3"}', "d2.fail": "" });
  const backfill = ["yaess-batch", "test", "-A", "day=d9", "-X-parameter-table", "days.json"];
  const days = () => p.steps().filter((name) => name !== "finalize");
  await p.command(0, ["yaess-batch", "test", "-A", "day=d3"]);
  assert.match((await p.command(1, backfill)).stderr, /the backfill failed in round 2 of 3; 1 round did not run/);
  assert.deepEqual(days(), ["d3", "d1", "d2"]);
  // However few records are to be kept, those of an unfinished backfill stay.
  p.write("sumida.config.json", JSON.stringify({ version: 1, records: { keepRuns: 1 } }));
  await p.command(1, [...backfill, "--resume", "--keep-going"]);
  assert.deepEqual(days(), ["d2", "d3"]);
  await p.command(1, [...backfill, "--resume"]);
  assert.deepEqual(days(), ["d2"]);
  p.remove("d2.fail");
  await p.command(0, [...backfill, "--resume"]);
  assert.deepEqual([days(), Object.keys(p.contents("to"))], [["d2"], ["d1.csv", "d2.csv", "d3.csv", "report.csv"]]);
});

test("a resumption finds its own backfill, though the table was corrected or moved, or another has run", async (t) => {
  const tableOf = (...days) => days.map((day) => JSON.stringify({ day })).join("\n");
  const p = project(t, { ...FILES, "days.json": tableOf("d1"), "d0.fail": "", "d2.fail": "" });
  async function backfill(status, table, days, ...flags) {
    p.write(table, tableOf(...days));
    const { stderr } = await p.command(status, ["sumida", "run", "test", "--parameter-table", table, ...flags]);
    return [
      /^(Resuming the backfill|No earlier).*, (.*)\.$/m.exec(stderr)?.[2],
      ...p.steps().filter((name) => name !== "finalize"),
    ];
  }
  await backfill(0, "days.json", ["d1"], "--resume").then(([said]) => assert.equal(said, "so this one starts afresh"));
  await backfill(1, "days.json", ["d0", "d1", "d2", "d3"]);
  assert.deepEqual(await backfill(1, "days.json", ["d1", "d2", "d3"], "--resume"), [
    "passing over 0 rounds",
    "d1",
    "d2",
  ]);
  p.remove("d2.fail");
  await backfill(0, "trial.json", ["d2"]);
  assert.deepEqual(await backfill(0, "moved.json", ["d1", "d2", "d3"], "--resume"), ["passing over 2 rounds", "d3"]);
});

test("every round is checked before the first runs", async (t) => {
  const p = project(t, { ...FILES, "days.json": '{"day": "d1"}\n{"day": 2}\n{"dya": "d3"}\n{"day": "d1"}' });
  const { stderr } = await p.command(2, ["sumida", "run", "test", "--parameter-table", "days.json"]);
  assert.deepEqual(
    [stderr.match(/days\.json:\d/g), p.steps()],
    [["days.json:2", "days.json:3", "days.json:3", "days.json:4", "days.json:1"], []],
  );
});
