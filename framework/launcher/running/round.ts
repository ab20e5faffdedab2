import { faultOf, formatFault } from "../../support/errors.js";
import { quote } from "../../support/wording.js";
import { argumentsKey, shownArguments } from "../argument-values.js";
import { EXIT, exitStatusOf } from "../exit-status.js";
import { Interruption, onAbort } from "../interruption.js";
import type { Launcher } from "../locks/presence.js";
import { CODES, type Outcome } from "../logs/codes.js";
import { LOG_FORMS } from "../logs/forms.js";
import type { Log } from "../logs/log.js";
import { LogFile } from "../logs/log-file.js";
import { RECORD_VERSION, type RunRecord } from "../records/record.js";
import { Recorder } from "../records/recorder.js";
import { describeArguments } from "../records/show.js";
import { type Mask, maskFor } from "../secrets.js";
import { sumidaVersion } from "../version.js";
import { runJobflows } from "./batch-run.js";
import { digestsOf, warnOfChanges } from "./changes.js";
import type { RunContext } from "./context.js";
import type { Resumed } from "./plan.js";
import { describeFreshStart, describeResumption, startingPoints } from "./resumption.js";

const LONGEST_RECORDED_COMMAND = 4096;

export interface RoundContext extends Omit<RunContext, "recorder"> {
  readonly launcher: Launcher;
  readonly runId: string;
  readonly history: Resumed | undefined;
  readonly backfill: string | undefined;
  /** In a backfill, which round this is. */
  readonly place: string | undefined;
}

/** One run of a batch, with its record and its log. It gives the exit status. */
export async function runRound(round: RoundContext): Promise<number> {
  const { batch, store, request, caller, history, runId, place } = round;
  const mask = maskFor(batch.definition, batch.given);
  const name = { batch: batch.id, id: runId, key: argumentsKey(batch) };
  const file = new LogFile(store.pathOf(name, "log"), round.log);
  const log = round.log.about({ batchId: batch.id, runId }, mask).alsoTo((entry) => file.append(LOG_FORMS.json(entry)));
  const record = newRecord(round, mask);
  const recorder = new Recorder(record, name, store, log);
  await recorder.create();
  const { stop } = round.signals;
  const stopListening = onAbort(stop, () => logStop(stop.reason, log));
  try {
    const args = describeArguments(record.arguments);
    if (place) caller.onSummary(`${place}: ${args}`);
    const span = log.begin("batch", `the batch ${quote(batch.id)}`, ` as run ${runId}${args && `, with ${args}`}`);
    if (history) {
      log.write(CODES.resuming, describeResumption(history, record.jobflows));
      warnOfChanges(batch, request, history, record.jobflows, log);
    } else if (request.resume && !request.table) {
      log.write(CODES.resuming, describeFreshStart(store));
    }
    const [outcome, status] = verdict(await runJobflows({ ...round, log, recorder }), stop);
    Object.assign(record, { status: outcome, exitStatus: status, seconds: span.end(outcome) });
    await recorder.close();
    caller.onRecord(record);
    return status;
  } finally {
    stopListening();
    file.close();
  }
}

function logStop(reason: unknown, log: Log): void {
  if (reason instanceof Interruption) log.write(CODES.interruption, reason.message);
  else log.write(CODES.launchError, formatFault(faultOf(reason)), { faults: [faultOf(reason)] });
}

function verdict(status: number, { aborted, reason }: AbortSignal): [Outcome, number] {
  if (!aborted) return [status === EXIT.done ? "succeeded" : "failed", status];
  return [reason instanceof Interruption ? "interrupted" : "failed", exitStatusOf(reason)];
}

function newRecord(
  { batch, request, history, store, caller, runId, launcher, backfill }: RoundContext,
  mask: Mask,
): RunRecord {
  const resumeCommand = caller.resumeCommand(batch, mask);
  return {
    version: RECORD_VERSION,
    id: runId,
    batch: batch.id,
    arguments: shownArguments(batch),
    status: "running",
    startedAt: new Date().toISOString(),
    launcher,
    sumida: sumidaVersion(),
    digests: digestsOf(batch),
    profile: request.profile,
    resumes: history?.latest.id,
    backfill,
    table: request.table,
    phase: request.phase,
    resumeCommand: resumeCommand && resumeCommand.length <= LONGEST_RECORDED_COMMAND ? resumeCommand : undefined,
    jobflows: startingPoints(batch, request, history, store),
  };
}
