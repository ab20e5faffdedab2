// Runs the real command as a user does: in a folder with no node_modules, and with a TMPDIR that can be looked into.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { contentsOf, folderWith } from "../../framework/filesystems/folder.fixture.js";

const BIN = fileURLToPath(new URL("../../../bin/sumida.js", import.meta.url));
/** Only so that a hang fails its test instead of the whole suite. */
const GIVE_UP_MS = 60_000;

/** A batch module whose `body` starts on line 6. `top` is on line 4. */
export const batchOf = (body, { args = "{}", top = "" } = {}) => `import { isMainThread } from "node:worker_threads";
import { arg, batch, counter, csv, model, report, t } from "sumida";
const notes = csv(model("note", { id: t.int(), note: t.text() }), { lineSeparator: "unix" });
${top}
export default batch("test", ${args}, (b, args) => {
${body}
});`;

/** A project that copies in.csv over out/a.csv through `steps`, which start on line 6 of batch.ts. */
export const copying = (steps = "", options = {}) => ({
  "batch.ts": batchOf(
    `b.jobflow("copy", (io) => io.write("out", io.read("in", notes, "in.csv")${steps}, notes, "out/a.csv"));`,
    options,
  ),
  "in.csv": "id,note\n1,a\n2,b\n",
  "out/a.csv": "old",
});

/** `shell` is run first, by the shell that then becomes the command. `started` is given the child process. */
export async function sumida(t, files, args, { env, shell = ":", started } = {}) {
  const [cwd, TMPDIR] = [folderWith(t, files), folderWith(t)];
  const before = contentsOf(cwd);
  const child = spawn("sh", ["-c", `${shell}; exec "$@"`, "sh", process.execPath, BIN, ...args], {
    cwd,
    env: { ...process.env, TMPDIR, npm_command: "", ...env },
    stdio: ["ignore", "pipe", "pipe"],
    timeout: GIVE_UP_MS,
    killSignal: "SIGKILL",
  });
  const result = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (result[name] += text));
  started?.(child);
  const status = await new Promise((resolve) => child.on("close", (code, signal) => resolve(code ?? signal)));
  assert.deepEqual(Object.keys(contentsOf(TMPDIR)), [], `scratch files were left: ${result.stderr}`);
  assert.doesNotMatch(result.stderr, /^\s+at /m);
  return { ...result, status, before, after: withoutState(contentsOf(cwd)) };
}

/** Without the launcher's own records and locks. */
const withoutState = (files) =>
  Object.fromEntries(Object.entries(files).filter(([path]) => !path.startsWith(".sumida/")));

export const run = (t, files, args = [], options = {}) =>
  sumida(t, files, ["run", "batch.ts", "--workers", "2", ...args], options);

/** One message, the right status, and every file as it was. */
export function assertRefused({ status, stderr, stdout, before, after }, expectedStatus, message) {
  assert.match(stderr, message);
  assert.equal(stderr.match(/^error: /gm)?.length, 1, stderr);
  assert.deepEqual({ status, stdout }, { status: expectedStatus, stdout: "" });
  assert.deepEqual(after, before);
}
