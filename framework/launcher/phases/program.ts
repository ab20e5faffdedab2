import type { ChildProcess } from "node:child_process";
import { delimiter, resolve as resolvePath } from "node:path";
import type { Readable } from "node:stream";
import { hasCode } from "../../filesystems/local-errors.js";
import { isExecutable } from "../../support/file-kinds.js";
import { quote } from "../../support/wording.js";
import { onAbort } from "../interruption.js";

/** From SIGTERM to SIGKILL. */
const GRACE_MS = 5000;
/** How long the output is read after the end, since a daemon that the program started can keep it open for ever. */
const LINGER_MS = 1000;
const LONGEST_LINE = 8192;

export interface Invocation {
  readonly words: readonly string[];
  readonly env: NodeJS.ProcessEnv;
  readonly cwd?: string;
  readonly timeoutSeconds: number | undefined;
  readonly signal: AbortSignal;
  readonly onLine: (line: string) => void;
}

/**
 * Runs a program with empty input, and says what went wrong, if anything. It gets a process group of its own, so that
 * it is stopped together with its children, and so that Ctrl-C reaches it only by way of the launcher.
 */
export async function runProgram({
  words,
  env,
  cwd,
  timeoutSeconds,
  signal,
  onLine,
}: Invocation): Promise<string | undefined> {
  const child = await start(words, { env, cwd });
  if (typeof child === "string") return child;
  const group = child.pid as number;
  const dismissGuard = guard(group);
  const closed = new Promise((resolve) => child.on("close", resolve));
  const finishers = [child.stdout, child.stderr].map((stream) => readLines(stream as Readable, onLine));

  let stoppedBecause: string | undefined;
  const timers: NodeJS.Timeout[] = [];
  const later = (ms: number): Promise<void> => new Promise((resolve) => timers.push(setTimeout(resolve, ms)));
  const stop = (reason: string): void => {
    stoppedBecause ??= reason;
    signalGroup(group, "SIGTERM");
    void later(GRACE_MS).then(() => signalGroup(group, "SIGKILL"));
  };
  if (timeoutSeconds) void later(timeoutSeconds * 1000).then(() => stop(`ran over its limit of ${timeoutSeconds} s`));
  const stopListening = onAbort(signal, () => stop("was stopped"));

  const ending = await new Promise<string | undefined>((resolve) => {
    child.on("exit", (code, by) =>
      resolve(by ? `was ended by ${by}` : code ? `exited with status ${code}` : undefined),
    );
  });
  stopListening();
  for (const timer of timers) clearTimeout(timer);
  const trouble = stoppedBecause ?? ending;
  // What a failed program has started must not work on beside its next try.
  if (trouble && !stoppedBecause) signalGroup(group, "SIGTERM");
  await Promise.race([closed, later(trouble ? GRACE_MS : LINGER_MS)]);
  for (const timer of timers) clearTimeout(timer);
  if (trouble) signalGroup(group, "SIGKILL");
  for (const finish of finishers) finish();
  dismissGuard();
  return trouble;
}

async function start(
  [program, ...args]: readonly string[],
  place: Pick<Invocation, "env" | "cwd">,
): Promise<ChildProcess | string> {
  const { spawn } = process.getBuiltinModule("node:child_process");
  try {
    const child = spawn(program, args, { ...place, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    await new Promise((resolve, reject) => child.on("spawn", resolve).on("error", reject));
    return child;
  } catch (error) {
    if (hasCode(error, "ENOENT") && isProgram(program, place))
      return `could not start: the #! line of ${quote(program)} names no program, or ends in CRLF`;
    if (hasCode(error, "ENOENT")) return `could not start: there is no program ${quote(program)}`;
    if (hasCode(error, "EACCES")) return `could not start: ${quote(program)} is not executable`;
    if (hasCode(error, "E2BIG")) return "could not start: its arguments are too long";
    return `could not start: ${(error as Error).message}`;
  }
}

/** Whether the name leads to an executable file, as it would when the program is started. */
export function isProgram(name: string, { env, cwd = "." }: Pick<Invocation, "env" | "cwd">): boolean {
  const folders = name.includes("/") ? ["."] : (env.PATH ?? "/usr/bin:/bin").split(delimiter);
  return folders.some((folder) => isExecutable(resolvePath(cwd, folder, name)));
}

/**
 * A killed launcher's locks are free at once, so its commands must not live on beside the next run's. The guard kills
 * the group if its input ends with no word from the launcher. Where there is no shell, there is no guard.
 */
function guard(group: number): () => void {
  const script = 'read word || kill -s KILL -- "-$0"';
  const { spawn } = process.getBuiltinModule("node:child_process");
  const watcher = spawn("/bin/sh", ["-c", script, String(group)], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watcher.on("error", () => {}).unref();
  watcher.stdin?.on("error", () => {});
  return () => void watcher.stdin?.end("\n");
}

function signalGroup(group: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-group, signal);
  } catch (error) {
    if (!hasCode(error, "ESRCH", "EPERM")) throw error;
  }
}

/** Gives a function that passes on what is left, such as a last line with no end, and stops reading. */
function readLines(stream: Readable, onLine: (line: string) => void): () => void {
  let rest = "";
  const flush = (): void => {
    if (rest !== "") onLine(rest);
    rest = "";
  };
  stream.setEncoding("utf8").on("data", (text: string) => {
    const lines = (rest + text).split(/\r?\n/);
    rest = lines.pop() as string;
    for (const line of lines) onLine(line);
    if (rest.length > LONGEST_LINE) flush();
    // A flood of lines would otherwise hold off the timeout and the signals.
    stream.pause();
    setImmediate(() => stream.resume());
  });
  return () => {
    stream.read();
    stream.destroy();
    flush();
  };
}
