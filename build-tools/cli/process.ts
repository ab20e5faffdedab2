// What every command does around its work.

import type { Readable } from "node:stream";
import { type Command, CommanderError } from "commander";
import { diskError, hasCode } from "../../framework/filesystems/local-errors.js";
import { EXIT, exitStatusOf } from "../../framework/launcher/exit-status.js";
import { Interruption } from "../../framework/launcher/interruption.js";
import { CODES } from "../../framework/launcher/logs/codes.js";
import { consoleSink, type LogForm } from "../../framework/launcher/logs/forms.js";
import { Log } from "../../framework/launcher/logs/log.js";
import { type Fault, faultOf, formatFault, RequestError } from "../../framework/support/errors.js";

/** Ends a command that has already said what went wrong. */
export class Exit extends Error {
  constructor(readonly status: number) {
    super(`exit status ${status}`);
  }
}

export const consoleLog = (form: LogForm = "plain"): Log => new Log([consoleSink(form)]);

interface ProcessOptions {
  /** Its status is then the batch's, even if what it prints is lost: a scheduler must not repeat what has succeeded. */
  readonly runsBatch: boolean;
  /** Has the last word if the batch ends the process first. */
  readonly onEarlyExit?: () => void;
}

/** Runs `work` as the whole work of this process. */
export async function asProcess(
  work: () => Promise<number>,
  { runsBatch, onEarlyExit }: ProcessOptions,
): Promise<number> {
  const streams = [process.stdout, process.stderr];
  let lostOutput: unknown;
  process.stdout.on("error", (error) => hasCode(error, "EPIPE") || (lostOutput ??= error));
  // A reader that has gone, as in `| head`, does not stop a batch. Workers whose output went there must not wait for it.
  for (const stream of streams) stream.on("error", () => {}).on("unpipe", (source: Readable) => source.resume());
  const onExit = (): void => {
    refuseEarlyExit();
    onEarlyExit?.();
  };
  process.on("exit", onExit);
  let status = await work();
  process.off("exit", onExit);
  await Promise.all(streams.map((stream) => new Promise((resolve) => stream.write("", resolve))));
  if (lostOutput) {
    logError(diskError("write", "standard output", lostOutput), consoleLog());
    if (!runsBatch && status === EXIT.done) status = EXIT.failed;
  }
  // It fires only if something that the batch left open, such as a timer, would keep the process alive.
  setTimeout(() => process.exit(status)).unref();
  return status;
}

/** Whoever schedules the batch must not take it for a success. */
function refuseEarlyExit(): void {
  const problem = "the batch ended the process before the work was done";
  const remedy = "Look for a call of process.exit, or an await that never ends; to fail the run, throw instead.";
  console.error(`error: ${formatFault({ code: "early-exit", problem, remedy })}`);
  process.exitCode = EXIT.failed;
}

export async function statusOf(command: Command, args: readonly string[]): Promise<number> {
  try {
    await command.parseAsync(args, { from: "user" });
    return EXIT.done;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.unparsable;
    if (error instanceof Exit) return error.status;
    logError(error, consoleLog());
    return exitStatusOf(error);
  }
}

export function logError(error: unknown, log: Log): void {
  if (error instanceof Interruption) return log.write(CODES.interruption, error.message);
  const message = error instanceof RequestError ? error.message : formatFault(faultOf(error));
  log.write(CODES.launchError, message, { faults: faultsOf(error) });
}

export const faultsOf = (error: unknown): readonly Fault[] =>
  error instanceof Interruption ? [] : error instanceof RequestError ? error.faults : [faultOf(error)];
