import assert from "node:assert/strict";
import { test } from "node:test";
import { batchOf, configured, project, ROWS, statusesOf } from "./project.fixture.js";

/** `left` and `right` are independent, and `last` follows `left`. */
const FORK = {
  "batch.ts": batchOf(`
    const left = b.jobflow("left", copy("in.csv", "left.csv", hold("left")));
    b.jobflow("right", copy("in.csv", "right.csv", hold("right")));
    b.jobflow("last", { after: [left] }, copy("in.csv", "last.csv"));`),
};

test("independent jobflows run side by side, and a failure stops the one that is running", async (t) => {
  const p = project(t, { ...FORK, "left.hold": "", "right.hold": "", "left.fail": "" });
  const run = p.start(["--json"]);
  await Promise.all([run.until("at left"), run.until("at right")]);
  p.remove("left.hold");
  const result = await run.ended;
  assert.deepEqual([result.status, statusesOf(result)], [1, { left: "failed", right: "interrupted", last: "pending" }]);
  assert.match(
    result.stderr,
    /error: batch\.ts:5: filter threw Error: refused\.\n {2}row: \{ id: 1, note: 'a' \}\n {2}read from: in\.csv:2\n {2}jobflow: "left"\n {2}not run: "last"\nTo resume: sumida run batch\.ts --workers 2 --json --resume\n$/,
  );
  assert.deepEqual([p.read("right.csv"), p.scratch()], [undefined, []]);
});

test("--keep-going finishes what does not depend on the failure, and still fails", async (t) => {
  const p = project(t, { ...FORK, "right.hold": "", "left.hold": "", "left.fail": "" });
  const run = p.start(["--json", "--keep-going"]);
  await run.until("at right");
  p.remove("left.hold");
  await run.until("error: ");
  p.remove("right.hold");
  const result = await run.ended;
  assert.deepEqual([result.status, statusesOf(result)], [1, { left: "failed", right: "succeeded", last: "pending" }]);
  assert.equal(p.read("right.csv"), ROWS);
});

test("jobflows that shuffle side by side keep their rows apart, and are summarized in their own order", async (t) => {
  const rows = (note) => `id,note\n${Array.from({ length: 3000 }, (_, id) => `${id},${note}\n`).join("")}`;
  const sort = `for (const name of ["a", "b", "c"])
    b.jobflow(name, (io) => io.write("out", io.read("in", notes, name + ".csv").distinct(["id"]), notes, "out/" + name + ".csv"));`;
  const files = { "a.csv": rows("a"), "b.csv": rows("b"), "c.csv": rows("c") };
  const p = project(t, { ...files, "batch.ts": batchOf(sort) });
  const { stdout } = await p.run(0);
  assert.deepEqual(p.contents("out"), files);
  assert.deepEqual(stdout.match(/(?<=Jobflow ")\w+/g), ["a", "b", "c"]);
});

test("a jobflow that reads what an earlier one writes follows it, with no after", async (t) => {
  const body = 'b.jobflow("make", copy("in.csv", "mid/{id}.csv")); b.jobflow("use", copy("mid/*.csv", "out.csv"));';
  const p = project(t, { "batch.ts": batchOf(body), "mid/1.csv": "id,note\n1,stale\n" });
  const { jobflows } = JSON.parse((await p.run(0, ["--json"])).stdout);
  assert.deepEqual([p.read("out.csv"), jobflows[1].after], [ROWS, ["make"]]);
  const { stdout } = await p.command(0, ["sumida", "explain", "batch.ts"]);
  assert.match(stdout, /^jobflow "use" \(after "make" for the files that they share\)$/m);
});

test("serializeFlows starts one jobflow at a time, skipFlows counts as success, and --flow ignores after", async (t) => {
  const p = project(t, { ...FORK, "left.fail": "" });
  const serial = await p.run(1, ["--json", "-D", "serializeFlows"]);
  assert.deepEqual(statusesOf(serial), { left: "failed", right: "pending", last: "pending" });
  const skipping = await p.run(0, ["--json", "-D", "skipFlows= left , right"]);
  assert.deepEqual(statusesOf(skipping), { left: "skipped", right: "skipped", last: "succeeded" });
  assert.deepEqual(statusesOf(await p.run(0, ["--json", "--flow", "last"])), { last: "succeeded" });
});

test("all that is wrong with a request is listed together, also as JSON, and nothing is written", async (t) => {
  const p = project(t, {
    "batch.ts": batchOf('b.jobflow("load", copy("in.csv", "a.csv"));', { args: "{ count: arg.int() }" }),
  });
  const before = p.contents();
  const words = ["-D", "dryrun", "-D", "serializeFlows=yes", "-D", "skipFlows=laod", "--flow", "lod", "-A", "count=x"];
  const { stdout, stderr } = await p.run(2, [...words, "--memory", "lots", "--json"]);
  assert.deepEqual(stderr.trimEnd().split("\n  "), [
    "error: 6 problems:",
    '--memory is "lots", but must be a size such as 128m or 2g, and at least 1m.',
    '-D has no setting "dryrun". Did you mean "dryRun"?',
    '-D serializeFlows is "yes", but must be true or false.',
    'the argument "count" is "x", but must be an integer.',
    'the batch has no jobflow "lod" to run. Did you mean "load"?',
    'the batch has no jobflow "laod" to skip. Did you mean "load"?',
  ]);
  const { status, exitStatus, faults } = JSON.parse(stdout);
  assert.deepEqual([status, exitStatus, faults.length, p.contents()], ["refused", 2, 6, before]);
});

test("a dry run looks for the inputs and programs that nothing would supply, and writes nothing", async (t) => {
  const body = `
    b.jobflow("make", copy("raw.csv", "mid.csv"));
    b.jobflow("use", { commands: [{ phase: "export", name: "send", run: ["./send"] }] }, copy("mid.csv", "out.csv"));
    b.jobflow("fetch", { commands: [step("import")] }, copy("fetched.csv", "other.csv"));`;
  const p = project(t, { "batch.ts": batchOf(body) });
  const before = p.contents();
  const { stdout, stderr } = await p.run(1, ["-D", "dryRun"]);
  assert.match(
    stderr,
    /^error: 2 problems:\n {2}jobflow "make": .*raw\.csv.*\n {2}jobflow "use": the export command "send" needs "\.\/send"/,
  );
  assert.match(stdout, /"fetch" would run import, main\n {4}left to a command: .*fetched\.csv/);
  const skipping = await p.run(1, ["-D", "dryRun", "-D", "skipFlows=make"]);
  assert.match(skipping.stderr, /jobflow "use": .*mid\.csv/);
  await p.run(0, ["-D", "dryRun=TRUE", "--flow", "fetch"]);
  assert.deepEqual([p.contents(), p.scratch()], [before, []]);
});

test("a dry run finds a state folder that cannot be made", async (t) => {
  const p = project(t, { ...FORK, ...configured({ state: "in.csv" }) });
  assert.match((await p.run(1, ["-D", "dryRun"])).stderr, /in\.csv is not a folder/);
});
