import assert from "node:assert/strict";
import { test } from "node:test";
import { batchOf, project, ROWS, signalAfterPublishing, statusesOf } from "./project.fixture.js";

const FILES = {
  "batch.ts": batchOf(`
    b.jobflow("j", { commands: ["import", "export", "finalize", "cleanup"].map((phase) => step(phase)) }, (io) => {
      const rows = io.read("in", notes, "in.csv").filter(hold("main"));
      for (const name of ["a", "b"]) io.write(name, rows, notes, "out/" + name + ".csv");
    });`),
  "out/a.csv": "old",
  "out/b.csv": "old",
};
const [OLD, NEW] = ["old", ROWS].map((text) => ({ "a.csv": text, "b.csv": text }));

for (const [signal, status] of [
  ["SIGINT", 130],
  ["SIGTERM", 143],
]) {
  test(`${signal} in mid-stage leaves the old outputs, and runs finalize`, async (t) => {
    const p = project(t, { ...FILES, "main.hold": "" });
    const run = p.start(["--json"]);
    await run.until("at main");
    run.child.kill(signal);
    const result = await run.ended;
    assert.deepEqual([result.status, statusesOf(result)], [status, { j: "interrupted" }]);
    assert.deepEqual([p.contents("out"), p.steps(), p.scratch()], [OLD, ["import", "finalize"], []]);
  });

  test(`${signal} in mid-commit finishes it, runs finalize, and leaves the export to a resumption`, async (t) => {
    const p = project(t, FILES);
    await p.run(status, [], signalAfterPublishing("a.csv", signal));
    assert.deepEqual([p.contents("out"), p.steps()], [NEW, ["import", "finalize"]]);
    p.write("main.fail");
    await p.run(0, ["--resume"]);
    assert.deepEqual(p.steps(), ["export", "finalize", "cleanup"]);
  });
}

test("a signal during the last commit is still an interruption, which leaves its resumption nothing to do", async (t) => {
  const p = project(t, { "batch.ts": batchOf('b.jobflow("j", copy("in.csv", "a.csv"));') });
  await p.run(143, [], signalAfterPublishing("a.csv", "SIGTERM"));
  assert.deepEqual([p.read("a.csv"), statusesOf(await p.run(0, ["--resume", "--json"]))], [ROWS, { j: "passed" }]);
});

test("a signal stops a command, and only a further one stops finalize", async (t) => {
  const p = project(t, { ...FILES, "import.hold": "", "finalize.hold": "" });
  const run = p.start(["--json"]);
  await run.until("at import");
  run.child.kill("SIGTERM");
  await run.until("at finalize");
  const insisting = setInterval(() => run.child.kill("SIGTERM"), 200);
  t.after(() => clearInterval(insisting));
  await run.until("finalize was stopped");
  clearInterval(insisting);
  const [{ phases, needsFinalize }] = JSON.parse((await run.ended).stdout).jobflows;
  assert.deepEqual(
    [phases.map((one) => `${one.phase} ${one.status}`), needsFinalize],
    [["import interrupted", "finalize interrupted"], true],
  );
});

test("a worker that waits for a program keeps neither the word of a signal nor finalize waiting", async (t) => {
  const waiting = `() => process.getBuiltinModule("node:child_process").execFileSync("sh", ["-c", SCRIPT, "call"], { stdio: [0, 2, 2] })`;
  const body = `b.jobflow("j", { commands: [step("finalize")] }, copy("in.csv", "out.csv", ${waiting}));`;
  const p = project(t, { "batch.ts": batchOf(body), "call.hold": "" });
  const run = p.start();
  await run.until("at call");
  run.child.kill("SIGTERM");
  await run.until("at finalize");
  p.remove("call.hold");
  const { status, stderr } = await run.ended;
  assert.deepEqual([status, p.read("out.csv")], [143, undefined]);
  assert.match(stderr, /Interrupted by SIGTERM.*\nfinalize\| at finalize/);
});
