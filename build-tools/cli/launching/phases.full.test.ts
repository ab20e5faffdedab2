import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { batchOf, configured, project, ROWS } from "./project.fixture.js";

const PHASES = ["initialize", "import", "prologue", "epilogue", "export", "finalize", "cleanup"];
const withCommands = (commands, graph = 'copy("in.csv", "out.csv", refuse("main"))', options = {}) => ({
  "batch.ts": batchOf(`b.jobflow("j", { commands: ${commands} }, ${graph});`, options),
});
const EVERY_PHASE = withCommands(`${JSON.stringify(PHASES.toReversed())}.map((phase) => step(phase))`);

for (const [failing, status, isPublished, steps] of [
  ["import", 1, false, ["initialize", "import", "finalize"]],
  ["main", 1, false, ["initialize", "import", "prologue", "finalize"]],
  ["epilogue", 1, true, ["initialize", "import", "prologue", "epilogue", "finalize"]],
  ["finalize", 1, true, PHASES.slice(0, -1)],
  ["cleanup", 0, true, PHASES],
]) {
  test(`a failure in ${failing} exits ${status}, after ${steps.at(-1)}`, async (t) => {
    const p = project(t, { ...EVERY_PHASE, [`${failing}.fail`]: "" });
    const { stderr } = await p.run(status);
    assert.deepEqual([p.steps(), p.read("out.csv") === ROWS], [steps, isPublished]);
    if (failing !== "main")
      assert.match(
        stderr,
        new RegExp(`^${status ? "error" : "warn"}: the ${failing} command "${failing}" exited with status 1`, "m"),
      );
  });
}

test("the first failure ends a phase, but in finalize only what follows it; and then that is only a warning", async (t) => {
  const commands = `[step("import", "a"), step("import", "b"),
    step("finalize", "c"), step("finalize", "d", { after: ["c"] }), step("finalize", "e")]`;
  const p = project(t, { ...withCommands(commands), "a.fail": "", "c.fail": "" });
  const { stderr } = await p.run(1);
  assert.deepEqual(p.steps(), ["a", "c", "e"]);
  assert.deepEqual(stderr.match(/^(warn|error): .*?"\w"/gm), [
    'warn: the finalize command "c"',
    'error: the import command "a"',
  ]);
});

test("a pool lets commands overlap, and a failure stops the others of its phase", async (t) => {
  const commands = '["a", "b", "c"].map((name) => step("import", name, { pool: "db" }))';
  const p = project(t, {
    ...withCommands(commands),
    ...configured({ pools: { db: 2 } }),
    "a.hold": "",
    "b.hold": "",
    "a.fail": "",
  });
  const run = p.start(["--json"]);
  await Promise.all([run.until("at a"), run.until("at b")]);
  p.remove("a.hold");
  const [{ commands: ran }] = JSON.parse((await run.ended).stdout).jobflows[0].phases;
  assert.deepEqual(
    ran.map(({ name, status }) => `${name} ${status}`),
    ["a failed", "b interrupted"],
  );
});

test("a command is tried again after a failure or a timeout, and one that cannot start says so", async (t) => {
  const commands = `[
    { phase: "import", name: "flaky", run: ["sh", "-c", "[ -e tried ] || { touch tried; exit 3; }"], retries: 5, retryDelaySeconds: 0 },
    { phase: "export", name: "slow", run: ["sleep", "1000"], timeoutSeconds: 0.05, retries: 1, retryDelaySeconds: 0 },
    { phase: "finalize", name: "absent", run: ["./none"] }]`;
  const { stderr } = await project(t, withCommands(commands)).run(1);
  assert.deepEqual(stderr.match(/^(warn|error): .*/gm), [
    'warn: the import command "flaky" exited with status 3 (try 1 of 6). It is tried again in 0 s.',
    'warn: the export command "slow" ran over its limit of 0.05 s (try 1 of 2). It is tried again in 0 s.',
    'warn: the finalize command "absent" could not start: there is no program "./none".',
    'error: the export command "slow" ran over its limit of 0.05 s (try 2 of 2).',
  ]);
});

test("no shell sees a command's arguments, and commands and operators are told the same ids", async (t) => {
  const commands = `[
    { phase: "import", name: "echo", run: (ids) => ["printf", "%s\\\\n", args.text, ids.executionId] },
    { phase: "export", name: "env", run: ["printenv", "SUMIDA_BATCH_ID", "SUMIDA_FLOW_ID", "SUMIDA_EXECUTION_ID", "OWN"], env: { OWN: "own" } }]`;
  const graph = 'copy("in.csv", "out.csv", () => (report.info(Object.values(executionIds()).join(" ")), true))';
  const text = "$(touch made); * 東京 '\"";
  const p = project(t, withCommands(commands, graph, { args: "{ text: arg.text() }" }));
  const { stdout, stderr } = await p.run(0, ["--json", "-A", `text=${text}`]);
  const { executionId: id } = JSON.parse(stdout).jobflows[0];
  assert.deepEqual(stderr.trimEnd().split("\n"), [
    `echo| ${text}`,
    `echo| ${id}`,
    `info: filter: test j ${id}`,
    "env| test",
    "env| j",
    `env| ${id}`,
    "env| own",
  ]);
});

test("a jobflow may be nothing but commands, and a daemon that one leaves does not hold it up", async (t) => {
  const daemon =
    '[{ phase: "export", name: "d", run: ["sh", "-c", "(while [ -e d.hold ]; do sleep 0.1; done) & printf begun"] }]';
  const { stderr } = await project(t, { ...withCommands(daemon, "() => {}"), "d.hold": "" }).run(0);
  assert.equal(stderr, "d| begun\n");
});

test("mistakes in commands are listed before anything runs", async (t) => {
  const commands = `[step("exprot"), step("import", "a", { run: "cp a b", retrys: 1 }), step("import", "a"),
    step("export", "b", { after: ["a"] }), { phase: "import", run: ["true"] }]`;
  const { stderr } = await project(t, withCommands(commands)).run(2);
  assert.deepEqual(stderr.match(/(?<=batch\.ts:11: jobflow "j": ).*/g), [
    'command "exprot": there is no phase "exprot" for commands. Did you mean "export"?',
    'command "a": run is "cp a b", but must be a list of text, such as ["gzip", "-k", "out/a.csv"], or a function that returns one.',
    'command "a": there is no option "retrys". Did you mean "retries"?',
    'command "b": no command "a" is listed before it in its phase. There is none to choose from.',
    "command 5: it has no name.",
    'two commands are named "a".',
  ]);
});

test("what a failed command has started is stopped before finalize", async (t) => {
  const script =
    "(trap 'echo stopped >> steps; exit' TERM; touch up; while :; do sleep 0.02; done) & until [ -e up ]; do :; done; exit 1";
  const commands = `[{ phase: "import", name: "a", run: ["sh", "-c", ${JSON.stringify(script)}] }, step("finalize")]`;
  const p = project(t, withCommands(commands));
  await p.run(1);
  assert.deepEqual(p.steps(), ["stopped", "finalize"]);
});

test("all of a long output is logged, and an endless one meets its timeout", async (t) => {
  const commands = `[{ phase: "import", name: "n", run: ["seq", "30000"] },
    { phase: "export", name: "y", run: ["yes", "y".repeat(99)], timeoutSeconds: 0.05 }]`;
  const { stderr } = await project(t, withCommands(commands)).run(1);
  assert.equal(stderr.match(/^n\| \d+$/gm).length, 30_000);
  assert.match(stderr, /^error: the export command "y" ran over its limit/m);
});

test("a script that was saved with CRLF is not said to be missing", async (t) => {
  const commands = '[{ phase: "import", name: "a", run: ["./a.sh"] }]';
  const p = project(t, { ...withCommands(commands), "a.sh": "#!/bin/sh\r\necho\r\n" });
  chmodSync(join(p.cwd, "a.sh"), 0o755);
  assert.match((await p.run(1)).stderr, /the #! line of "\.\/a\.sh" names no program, or ends in CRLF/);
});
