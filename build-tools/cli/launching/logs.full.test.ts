import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { batchOf, project, ROOT, statusesOf } from "./project.fixture.js";

const HOSTILE = "x\nerror: forged \u001b[2J'$(touch made)";
const ECHOING = {
  "batch.ts": batchOf(
    `b.jobflow("j", { commands: [{ phase: "import", name: "say", run: ["printf", "%s", args.text] }] },
      copy("in.csv", "out.csv", () => { console.log("printed"); report.warn(args.text); throw new Error(args.text); }));`,
    { args: "{ text: arg.text() }" },
  ),
};

test("text from outside stays text in the log, in the record's view and in the command that resumes", async (t) => {
  const p = project(t, ECHOING);
  const { stderr } = await p.run(1, ["-A", `text=${HOSTILE}`]);
  const { stdout: view } = await p.command(0, ["sumida", "runs", "latest"]);
  assert.equal(stderr.match(/^error: /gm).length, 1);
  assert.doesNotMatch(view, /^error: /m);
  assert.ok(!(stderr + view).includes("\u001b"));
  const [, command] = /^To resume: (.*)$/m.exec(stderr);
  const words = execFileSync("bash", ["-c", `printf '%s\\0' ${command}`], { cwd: p.cwd, encoding: "utf8" }).split("\0");
  assert.deepEqual(words, ["sumida", "run", "batch.ts", "--workers", "2", "-A", `text=${HOSTILE}`, "--resume", ""]);
});

test("the JSON log has a code on every line and is stored, and --json keeps standard output to the record", async (t) => {
  const p = project(t, ECHOING);
  const result = await p.run(1, ["-A", "text=hello", "--log-format", "json", "--json"]);
  assert.deepEqual(statusesOf(result), { j: "failed" });
  const lines = result.stderr.split("\n").filter((line) => line !== "" && line !== "printed");
  const entries = lines.map((line) => JSON.parse(line));
  assert.deepEqual(
    entries
      .filter(({ level }) => level !== "info")
      .map(({ code, flowId, phase }) => [code, flowId, phase].join(" ").trim()),
    ["SM-REPORT-W00001 j main", "YS-CORE-E04001 j main", "YS-CORE-E03001 j main", "YS-CORE-E02001 j", "YS-CORE-E01001"],
  );
  assert.equal(entries[0].message, `the batch "test" started as run ${entries[0].runId}, with text=hello`);
  assert.deepEqual(entries.find(({ faults }) => faults).faults[0].at, { file: "in.csv", line: 2 });
  assert.equal(p.read(p.records()[0].replace(/json$/, "log")), `${lines.slice(0, -1).join("\n")}\n`);
});

test("secrets and the text of files reach no log and no record, and a new secret does not prevent a resumption", async (t) => {
  const args = "{ pin: arg.text({ secret: true }), dbPassword: arg.text(), url: arg.text(), rules: arg.file() }";
  const body = `b.jobflow("first", copy("in.csv", "1.csv"));
    b.jobflow("j", { commands: [{ phase: "import", name: "say", run: ["echo", args.pin, args.dbPassword, args.url] }] },
      copy("1.csv", "2.csv", () => { if (args.pin !== "right") throw new Error(args.pin); return true; }));`;
  const p = project(t, { "batch.ts": batchOf(body, { args }), "rules.txt": "hush-file" });
  const rest = ["-AdbPassword=hush-db", "-A", "url=ftp://me:hush-url@example.invalid/", "-A", "rules=rules.txt"];
  const { stdout, stderr } = await p.run(1, ["-A", "pin=hush-pin", ...rest, "--json"]);
  assert.doesNotMatch(stdout + stderr + JSON.stringify(p.contents(".sumida")), /hush/);
  assert.match(stderr, /^say\| \*\*\* \*\*\* ftp:\/\/me:\*\*\*@example\.invalid\/$/m);
  assert.ok(
    stderr.includes(
      '-A pin="${SECRET_PIN:?}" -AdbPassword="${SECRET_DBPASSWORD:?}" -A url="${SECRET_URL:?}" -A rules=rules.txt',
    ),
    stderr,
  );
  p.write("rules.txt", "other");
  assert.match(
    (await p.run(0, ["-A", "pin=right", "-AdbPassword=other", ...rest.slice(1), "--resume"])).stderr,
    /passing over "first"\.\nwarn: the text of a file argument has changed/,
  );
});

test("a secret stays hidden inside another argument, in a message that cuts it short, and in a plan", async (t) => {
  const args = "{ token: arg.text(), jdbc: arg.text(), secretary: arg.text() }";
  const body = `b.jobflow("j", copy("in.csv", "out.csv", () => { throw "denied for " + args.token; }));
    b.jobflow("k", copy("in.csv", args.token.slice(0, 99) + ".csv"));`;
  const p = project(t, { "batch.ts": batchOf(body, { args }) });
  const given = (token) => ["-A", `token=${token}`, "-A", `jdbc=db?key=${token}`, "-A", "secretary=Sato"];
  const { stdout, stderr } = await p.run(1, [...given("hush".repeat(99)), "--flow", "j", "--json"]);
  assert.deepEqual(JSON.parse(stdout).arguments, { token: "***", jdbc: "db?key=***", secretary: "Sato" });
  assert.match(stderr, /threw "denied for \*\*\*"\.\.\. /);
  assert.doesNotMatch(stderr + JSON.stringify(p.contents(".sumida")), /hush/);
  for (const format of ["text", "json"]) {
    const plan = await p.command(0, ["sumida", "explain", "batch.ts", ...given("hush"), "--format", format]);
    assert.deepEqual([plan.stdout.includes("***.csv"), plan.stdout.includes("hush")], [true, false]);
  }
});

test("a secret that looks like a part of the record leaves that whole", async (t) => {
  const batch = batchOf('b.jobflow("j", copy("in.csv", "out.csv", refuse("j")));', { args: "{ token: arg.text() }" });
  const p = project(t, { "batch.ts": batch, "j.fail": "" });
  const year = ["-A", `token=${new Date().getUTCFullYear()}`];
  await p.run(1, year);
  p.remove("j.fail");
  assert.match((await p.run(0, [...year, "--resume"])).stderr, /^Resuming the run/);
});

test("a full standard output fails a command that prints, but not a batch", { skip: !existsSync("/dev/full") }, (t) => {
  const { cwd } = project(t, { "batch.ts": batchOf('b.jobflow("j", copy("in.csv", "out.csv"));') });
  const script =
    '"$0" "$1" explain batch.ts 2>&1 > /dev/full; echo $?; "$0" "$1" run batch.ts 2>&1 > /dev/full; echo $?';
  const printed = execFileSync("sh", ["-c", script, process.execPath, join(ROOT, "bin/sumida.js")], {
    cwd,
    encoding: "utf8",
  });
  assert.match(printed, /^error: cannot write standard output.*\n1\nerror: cannot write standard output.*\n0\n$/);
});

test("the command that resumes names the program by its path, if the PATH does not lead to it", (t) => {
  const { cwd } = project(t, { "batch.ts": batchOf('b.jobflow("j", copy("none.csv", "out.csv"));') });
  symlinkSync(join(ROOT, "bin/sumida.js"), join(cwd, "sumida"));
  const env = { ...process.env, PATH: join(cwd, "none"), npm_command: "" };
  const { stderr } = spawnSync(process.execPath, ["./sumida", "run", "batch.ts"], { cwd, env, encoding: "utf8" });
  assert.match(stderr, /^To resume: \/.*\/sumida run batch\.ts --resume$/m);
});
