import assert from "node:assert/strict";
import { test } from "node:test";
import { batchOf, configured, project, ROWS, signalAfterPublishing, statusesOf } from "./project.fixture.js";

const CHANGED = "id,note\n2,later\n";
const CHAIN = {
  "batch.ts": batchOf(
    `const first = b.jobflow("first", (io) => {
      const rows = io.read("in", notes, "in.csv");
      for (const name of ["a", "b"]) io.write(name, rows, notes, "out/" + name + ".csv");
    });
    const second = b.jobflow("second", { after: [first] }, copy("out/b.csv", "2.csv", refuse("second")));
    b.jobflow("third", { after: [second] }, copy("2.csv", "3.csv"));`,
    { args: "{ day: arg.date().optional(), least: arg.int().default(5) }" },
  ),
};

test("a resumption passes over what was committed, however its arguments are spelled, and warns of new code", async (t) => {
  const p = project(t, { ...CHAIN, "second.fail": "" });
  await p.run(1, ["-A", "day=2024-04-01"]);
  p.write("in.csv", CHANGED);
  assert.doesNotMatch((await p.run(1, ["-A", "day=20240401", "-A", "least=5", "--resume"])).stderr, /warn/);
  p.write("batch.ts", CHAIN["batch.ts"].replace(', refuse("second")', ""));
  const result = await p.run(0, ["-A", "day=2024/4/1", "--resume", "--json"]);
  assert.deepEqual(
    [statusesOf(result), p.read("3.csv")],
    [{ first: "passed", second: "succeeded", third: "succeeded" }, ROWS],
  );
  assert.match(
    result.stderr,
    /^Resuming the run \d.*, passing over "first"\.\nwarn: the code of the batch "test" has changed/,
  );
  assert.deepEqual(p.contents(".sumida/receipts"), {});

  assert.match((await p.run(2, ["-A", "day=2024-04-01", "--resume"])).stderr, /nothing to resume/);
  assert.match(
    (await p.run(0, ["-A", "day=2024-04-02", "--resume"])).stderr,
    /run in \S+\/\.sumida has .* starts afresh/,
  );
  assert.equal(p.read("3.csv"), CHANGED);
});

test("a jobflow that was mended alone counts, and so do those before it", async (t) => {
  const p = project(t, { ...CHAIN, "second.fail": "" });
  await p.run(1);
  p.remove("second.fail");
  await p.run(0, ["--flow", "second"]);
  assert.deepEqual(statusesOf(await p.run(0, ["--resume", "--json"])), {
    first: "passed",
    second: "passed",
    third: "succeeded",
  });
});

test("a resumption warns of a jobflow that committed ahead of its prerequisite", async (t) => {
  const p = project(t, { ...CHAIN, "second.fail": "", "2.csv": CHANGED });
  assert.match((await p.command(1, ["sumida", "run", "--", "batch.ts"])).stderr, /sumida run --resume -- batch\.ts\n$/);
  p.remove("second.fail");
  await p.run(0, ["--flow", "third"]);
  assert.match((await p.run(0, ["--resume"])).stderr, /^warn: "third" has committed ahead of "second", and is not/m);
});

test("a resumption and its dry run warn of an output that a run with other arguments has replaced", async (t) => {
  const p = project(t, { ...CHAIN, "second.fail": "" });
  const resume = ["-A", "day=2024-04-01", "--resume"];
  await p.run(1, ["-A", "day=2024-04-01"]);
  await p.run(1, resume);
  p.remove("second.fail");
  const { id } = JSON.parse((await p.run(0, ["-A", "day=2024-04-02", "--json"])).stdout);
  const warning = new RegExp(`^warn: the run ${id}, with other arguments, has replaced out/a.csv since "first"`, "m");
  assert.match((await p.run(0, [...resume, "-D", "dryRun"])).stderr, warning);
  assert.match((await p.run(0, resume)).stderr, warning);
});

test("a resumption does not warn of later runs that wrote other files, but does of another mount", async (t) => {
  const batch = batchOf(
    `const first = b.jobflow("first", copy("in.csv", "out/" + args.day + ".csv"));
    b.jobflow("second", { after: [first] }, copy("in.csv", "2.csv", refuse("second")));`,
    { args: "{ day: arg.date() }" },
  );
  const p = project(t, { "batch.ts": batch, "second.fail": "" });
  for (const day of ["2024-04-01", "2024-04-02"]) await p.run(1, ["-A", `day=${day}`, "--mount", "out=far"]);
  const resume = ["-A", "day=2024-04-01", "--resume"];
  assert.doesNotMatch((await p.run(1, [...resume, "--mount", "out=far"])).stderr, /warn/);
  assert.match((await p.run(1, resume)).stderr, /^warn: a mount has changed since that run/m);
});

test("a jobflow whose staged file was lost keeps its input, makes no trigger, and runs again", async (t) => {
  const batch = batchOf(`b.jobflow("j", (io) => {
    const rows = io.read("in", notes, "inbox/*.csv", { afterwards: "delete" });
    io.write("a", rows, notes, "a/a.csv", { trigger: "{stem}.ok" });
    io.write("b", rows, notes, "b/b.csv");
  });`);
  const p = project(t, { "batch.ts": batch, "inbox/1.csv": ROWS, "b/b.csv": "old" });
  await p.run("SIGKILL", [], signalAfterPublishing("a.csv", "SIGKILL"));
  const [, id] = /^\.sumida-(\w+)/.exec(Object.keys(p.contents("b")).sort()[0]);
  p.remove(`b/.sumida-${id}.work`);
  const [, words] = /run: (sumida transaction apply --force .*)/.exec((await p.run(1, ["--resume"])).stderr);
  assert.match((await p.command(0, words.split(" "))).stdout, /without 1 file:\n {2}b\/b\.csv\n/);
  assert.deepEqual(["inbox/1.csv", "a/a.ok", "b/b.csv"].map(p.read), [ROWS, undefined, "old"]);
  await p.run(0, ["--resume"]);
  assert.deepEqual(["inbox/1.csv", "a/a.ok", "b/b.csv"].map(p.read), [undefined, "", ROWS]);
});

test("a run whose record can no longer be written says that a resumption may repeat its work", async (t) => {
  const spoil = '{ phase: "import", name: "spoil", run: ["sh", "-c", "rm -r .sumida/receipts; : > .sumida/receipts"] }';
  const p = project(t, { "batch.ts": batchOf(`b.jobflow("j", { commands: [${spoil}] }, copy("in.csv", "out.csv"));`) });
  assert.match((await p.run(0)).stderr, /^warn: cannot write the run record .*\n.*a resumption may repeat/m);
});

test("a kill in the midst of a commit is repaired, and that jobflow does not run again", async (t) => {
  const p = project(t, CHAIN);
  await p.run("SIGKILL", [], signalAfterPublishing("a.csv", "SIGKILL"));
  assert.deepEqual([p.read("out/a.csv"), p.read("out/b.csv")], [ROWS, undefined]);
  assert.equal(p.scratch().length, 1);
  p.write("in.csv", CHANGED);
  assert.equal(statusesOf(await p.run(0, ["--resume", "--json"])).first, "passed");
  assert.deepEqual(p.scratch(), []);
  assert.deepEqual([p.contents("out"), p.read("3.csv")], [{ "a.csv": ROWS, "b.csv": ROWS }, ROWS]);
});

test("a commit that another run has finished is known by its receipt, though no record tells of it", async (t) => {
  const p = project(t, {
    ...CHAIN,
    "reader.ts": batchOf('b.jobflow("r", copy("out/b.csv", "seen.csv"));').replace('"test"', '"reader"'),
  });
  await p.run("SIGKILL", [], signalAfterPublishing("a.csv", "SIGKILL"));
  await p.command(0, ["sumida", "run", "reader.ts"]);
  assert.deepEqual(Object.keys(p.contents("out")), ["a.csv", "b.csv"]);
  assert.equal(JSON.parse(p.read(p.records()[0])).jobflows[0].committed, false);
  p.write("in.csv", CHANGED);
  await p.run(0, ["--resume"]);
  assert.equal(p.read("3.csv"), ROWS);
});

test("after a commit, only the phases that are left run again, under the same execution id", async (t) => {
  const commands = '["import", "epilogue", "export", "finalize", "cleanup"].map((phase) => step(phase))';
  const p = project(t, {
    "batch.ts": batchOf(`b.jobflow("j", { commands: ${commands} }, copy("in.csv", "out.csv"));`),
    "export.fail": "",
  });
  const { stdout, stderr } = await p.run(1);
  assert.match(stderr, /jobflow: "j", whose outputs have been published/);
  assert.match(stdout, /^Jobflow "j" was published, and then failed\n/);
  assert.deepEqual(p.steps(), ["import", "epilogue", "export", "finalize"]);
  p.write("in.csv", CHANGED);
  p.remove("export.fail");
  p.write("finalize.fail");
  await p.run(1, ["--resume"]);
  assert.deepEqual(p.steps(), ["export", "finalize"]);
  p.remove("finalize.fail");
  await p.run(0, ["--resume"]);
  assert.deepEqual([p.steps(), p.read("out.csv")], [["finalize", "cleanup"], ROWS]);
  assert.equal(new Set(p.read("ids").match(/(?<= ).*/g)).size, 1);
});

test("a damaged record is reported, cannot be resumed, and stops no other run", async (t) => {
  const p = project(t, { ...CHAIN, "second.fail": "" });
  await p.run(1);
  const [path] = p.records();
  p.write(path, p.read(path).slice(0, 200));
  p.remove("second.fail");
  assert.match((await p.run(2, ["--resume"])).stderr, /is damaged: it is not whole JSON.*-D skipFlows/);
  await p.run(0, ["--resume", "-A", "least=1"]);
  const { stdout, stderr } = await p.command(0, ["sumida", "runs", "test"]);
  assert.match(stdout, /^run .*\n\S+ +test +succeeded .* least=1\n$/);
  assert.equal(stderr, `warn: the run record ${path} is damaged: it is not whole JSON.\n`);
});

test("pruning keeps the latest records, and an older one for as long as it can be resumed", async (t) => {
  const p = project(t, { ...CHAIN, ...configured({ records: { keepRuns: 1 } }), "second.fail": "" });
  const kept = () =>
    p
      .records()
      .map((path) => JSON.parse(p.read(path)))
      .map((record) => `${record.arguments.least} ${record.status}`);
  await p.run(1, ["-A", "least=1"]);
  p.remove("second.fail");
  await p.run(0, ["-A", "least=1", "--flow", "second"]);
  await p.run(0, ["-A", "least=2"]);
  assert.deepEqual(kept(), ["1 failed", "1 succeeded", "2 succeeded"]);
  await p.run(0, ["-A", "least=1", "--resume"]);
  assert.deepEqual([kept(), Object.keys(p.contents(".sumida/runs/test")).length], [["1 succeeded"], 2]);
});
