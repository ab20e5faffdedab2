import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { batchOf, configured, project } from "./project.fixture.js";

const PARTNERS = {
  "batch.ts": batchOf(
    'b.jobflow("j", copy("in.csv", args.partner + ".csv", hold(args.partner))); b.jobflow("k", () => {});',
    { args: '{ partner: arg.text().default("a"), day: arg.date().optional() }', options: '{ lockBy: ["partner"] }' },
  ),
  "a.hold": "",
};

test("of two launches that race, one runs and the other names it; another partner's is not held up", async (t) => {
  const p = project(t, PARTNERS);
  const runs = [p.start(), p.start(["-A", "partner=a", "-A", "day=2024-04-01"])];
  const loser = await Promise.race(runs.map((run) => run.ended.then(() => run)));
  const winner = runs.find((run) => run !== loser);
  const { status, stderr } = await loser.ended;
  assert.equal(status, 4);
  assert.match(
    stderr,
    new RegExp(`^error: the batch "test" for partner="a" is locked by process ${winner.child.pid} on .* since 20`),
  );
  await p.run(0, ["-A", "partner=b"]);
  p.remove("a.hold");
  assert.equal((await winner.ended).status, 0);
  assert.deepEqual([p.contents(".sumida/locks"), p.contents(".sumida/live")], [{}, {}]);
});

test("the scope flow excludes only the same jobflow, and execution leaves it to the outputs", async (t) => {
  const profiles = { flow: { lockScope: "flow" }, execution: { lockScope: "execution" } };
  const p = project(t, { ...PARTNERS, ...configured({ profiles }) });
  await p.start(["--flow", "j", "--profile", "flow"]).until("at a");
  assert.match((await p.run(4, ["--resume", "-D", "profile=execution"])).stderr, /is still going on/);
  await p.run(0, ["--flow", "k", "-D", "profile=flow"]);
  assert.match(
    (await p.run(4, ["--flow", "j", "-D", "profile=flow"])).stderr,
    /the jobflow "j" of the batch "test" .* is locked/,
  );
  assert.match((await p.run(4, ["--flow", "j", "-D", "profile=execution"])).stderr, /are being changed by/);
});

test("a resumption after a busy launch goes on from what the holder did", async (t) => {
  const body = `const j = b.jobflow("j", { commands: [step("import"), step("export")] }, copy("in.csv", "j.csv"));
    b.jobflow("k", { after: [j], commands: [step("import", "k")] }, () => {});`;
  const settings = configured({ lockScope: "flow", records: { keepRuns: 1, keepDays: 0 } });
  const p = project(t, { "batch.ts": batchOf(body), ...settings, "export.hold": "", "export.fail": "" });
  const holder = p.start();
  await holder.until("at export");
  await p.run(4);
  p.remove("export.hold");
  assert.equal((await holder.ended).status, 1);
  p.remove("export.fail");
  await p.run(0, ["--resume"]);
  assert.deepEqual(p.steps(), ["import", "export", "export", "k"]);
});

test("the scope world excludes any other launch", async (t) => {
  const p = project(t, { ...PARTNERS, ...configured({ lockScope: "world" }) });
  await p.start().until("at a");
  await p.run(4, ["-A", "partner=b"]);
});

function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

test("a killed holder's lock is free at once, its command dies with it, and its finalize is made up for", async (t) => {
  const script = "[ -e pid ] || { echo $$ > pid; echo waiting; exec sleep 1000; }";
  const commands = `[{ phase: "import", name: "wait", run: ["sh", "-c", ${JSON.stringify(script)}] }, step("finalize")]`;
  const p = project(t, {
    "batch.ts": batchOf(`b.jobflow("j", { commands: ${commands} }, copy("in.csv", "out.csv"));`),
  });
  const holder = p.start();
  await holder.until("waiting");
  assert.match((await p.command(0, ["sumida", "runs"])).stdout, / test +running /);
  holder.child.kill("SIGKILL");
  await holder.ended;
  const killed = JSON.parse((await p.command(0, ["sumida", "runs", "latest", "--json"])).stdout);
  assert.equal(killed.status, "killed");
  const resumed = JSON.parse((await p.run(0, ["--resume", "--json"])).stdout);
  const ids = [killed, resumed].map(({ jobflows }) => jobflows[0].executionId);
  assert.notEqual(ids[0], ids[1]);
  assert.equal(p.read("ids"), ids.map((id) => `finalize ${id}\n`).join(""));
  for (let looks = 0; isRunning(Number(p.read("pid"))); looks++) {
    assert.ok(looks < 3000, "the command outlived its launcher");
    await setTimeout(20);
  }
});
