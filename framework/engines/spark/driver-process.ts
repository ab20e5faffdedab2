import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { appendFileSync } from "node:fs";
import type { SumidaError } from "../../support/errors.js";
import { driverBroke, driverEnded } from "./failures.js";
import type { SparkOptions } from "./options.js";
import { secretSettings, submitArguments, submitEnvironment } from "./submit.js";

const PREFIX = "sumida: ";
/** From asking it to end to killing it. */
const GRACE_MS = 20_000;
/** How long its output is read after its end, since a program that a function started can keep that open. */
const LINGER_MS = 3000;
const SHOWN_LINES = 5;
/** Lines of its log that would not explain its end. */
const CHATTER =
  /^(\s|$|Picked up |Usage: |Options:|WARNING: Using incubator|Using Spark's default log4j)|^\S+ \S+ (INFO|WARN) /;

/** Bytes go as Base64. */
export type Word = string | number | Buffer;

export const textOf = (word: string): string => Buffer.from(word, "base64").toString();

/** The process of spark-submit, and the lines of words that pass to and from it. It ends when its input does. */
export class DriverProcess {
  /** Gives the error for whoever still needed it. */
  readonly ended: Promise<SumidaError>;
  /** Why it is ending, if that is known. */
  cause: SumidaError | undefined;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly lastLines: string[] = [];

  constructor(
    program: string,
    private readonly options: SparkOptions,
    private readonly onWords: (words: string[]) => void,
  ) {
    const { spawn } = process.getBuiltinModule("node:child_process");
    const { createInterface } = process.getBuiltinModule("node:readline");
    // In a process group of its own, Ctrl-C reaches it only by way of the launcher.
    this.child = spawn(program, submitArguments(options), { detached: true, env: submitEnvironment(process.env) });
    this.child.stdin.on("error", () => {});
    createInterface(this.child.stdout).on("line", (line) => this.hear(line));
    createInterface(this.child.stderr).on("line", (line) => this.note(line));
    this.child.on("exit", () => setTimeout(() => this.stopListening(), LINGER_MS).unref());
    this.ended = new Promise<string>((resolve) => {
      this.child.on("error", (error) => resolve(`could not start: ${error.message}`));
      this.child.on("close", (code, by) => resolve(by ? `was ended by ${by}` : `exited with status ${code}`));
    }).then((how) => this.cause ?? driverEnded(how, this.child.exitCode, this.lastLines));
    this.say(["settings", ...secretSettings(options).flatMap((pair) => pair.map((text) => Buffer.from(text)))]);
  }

  say(words: readonly Word[]): void {
    this.child.stdin.write(
      `${words.map((word) => (Buffer.isBuffer(word) ? word.toString("base64") : word)).join(" ")}\n`,
    );
  }

  /** One that is not yet `listening` is sent a signal too. */
  async stop(isListening: boolean, cause?: SumidaError): Promise<void> {
    this.cause ??= cause;
    this.child.stdin.end();
    if (!isListening) this.signal("SIGTERM");
    const timer = setTimeout(() => this.signal("SIGKILL"), GRACE_MS);
    await this.ended;
    clearTimeout(timer);
  }

  private stopListening(): void {
    this.child.stdout.destroy();
    this.child.stderr.destroy();
  }

  private signal(signal: NodeJS.Signals): void {
    const { pid, exitCode, signalCode } = this.child;
    if (pid !== undefined && exitCode === null && signalCode === null) process.kill(-pid, signal);
  }

  private hear(line: string): void {
    if (!line.startsWith(PREFIX)) return this.note(line);
    const words = line.slice(PREFIX.length).split(" ");
    if (words[0] === "broken") this.cause ??= driverBroke(textOf(words[1]));
    else this.onWords(words);
  }

  private note(line: string): void {
    if (!CHATTER.test(line) && this.lastLines.push(line) > SHOWN_LINES) this.lastLines.shift();
    if (this.options.log === undefined || line === "") return;
    try {
      appendFileSync(this.options.log, `${line}\n`);
    } catch {
      // It could be written at the start, and a log that has since filled its disk must not fail the batch.
    }
  }
}
