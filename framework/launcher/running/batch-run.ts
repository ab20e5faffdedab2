import type { CompiledJobflow } from "../../compiler/compile.js";
import { faultOf, formatFault } from "../../support/errors.js";
import { list, quote } from "../../support/wording.js";
import { exitStatusOf, worstStatus } from "../exit-status.js";
import { withChildController } from "../interruption.js";
import { LockBusy } from "../locks/locks.js";
import { CODES } from "../logs/codes.js";
import { JobflowRun } from "../phases/jobflow-run.js";
import { outcomeOf } from "../phases/tracked.js";
import { isFinished, type JobflowRecord } from "../records/record.js";
import { maskAll } from "../secrets.js";
import { summarize } from "../summary.js";
import type { RunContext } from "./context.js";
import { type Prerequisites, prerequisitesOf } from "./order.js";

/** Runs the pending jobflows of a run's record, each as soon as its prerequisites have succeeded. It gives the exit status. */
export const runJobflows = (context: RunContext): Promise<number> =>
  withChildController(context.signals.stop, (controller) => new BatchRun(context, controller).run());

class BatchRun {
  private readonly records: readonly JobflowRecord[];
  private readonly prerequisites: Prerequisites;
  private readonly endings = new Map<string, Promise<string | undefined>>();
  private readonly statuses: number[] = [];

  constructor(
    private readonly context: RunContext,
    private readonly controller: AbortController,
  ) {
    this.records = context.recorder.record.jobflows;
    this.prerequisites = prerequisitesOf(context.batch.jobflows);
  }

  async run(): Promise<number> {
    for (const record of this.records) this.endings.set(record.id, this.runInTurn(record, [...this.endings.values()]));
    // Summaries come in the order of declaration, so that the output does not depend on which jobflow was the faster.
    for (const ending of this.endings.values()) {
      const summary = await ending;
      if (summary !== undefined) this.context.caller.onSummary(summary);
    }
    return worstStatus(this.statuses);
  }

  private async runInTurn(record: JobflowRecord, earlier: readonly Promise<unknown>[]): Promise<string | undefined> {
    if (record.status !== "pending") return this.passOver(record);
    if (this.context.request.serializeFlows) await Promise.all(earlier);
    const needed = this.neededBy(record);
    for (const { id } of needed) await this.endings.get(id);
    return this.controller.signal.aborted || !needed.every(isFinished) ? undefined : this.runJobflow(record);
  }

  private passOver({ id, status }: JobflowRecord): undefined {
    const log = this.context.log.about({ flowId: id });
    const reason = status === "skipped" ? "is skipped" : "was finished by an earlier run";
    log.write(CODES.skipped, `the jobflow ${quote(id)} ${reason}`, { life: { unit: "flow", step: "skipped" } });
  }

  private async runJobflow(record: JobflowRecord): Promise<string | undefined> {
    const { context, controller } = this;
    const jobflow = context.batch.jobflows.find(({ graph }) => graph.id === record.id) as CompiledJobflow;
    const run = new JobflowRun(jobflow, record, context, controller.signal, () => this.stopOthers());
    const log = context.log.about({ flowId: record.id, executionId: run.executionId });
    const span = log.begin("flow", `the jobflow ${quote(record.id)}`);
    record.status = "running";
    record.startedAt = new Date().toISOString();
    try {
      await run.run();
      record.status = "succeeded";
      record.seconds = span.end("succeeded");
    } catch (error) {
      const isStopped = [controller.signal, context.signals.force].some((by) => outcomeOf(error, by) === "interrupted");
      record.status = isStopped ? "interrupted" : "failed";
      if (isStopped) record.seconds = span.end("interrupted");
      else {
        this.stopOthers();
        this.statuses.push(exitStatusOf(error));
        const fault = faultOf(error);
        record.failure = maskAll(fault, log.mask);
        if (error instanceof LockBusy) record.heldBy = error.holder.token;
        const message = [formatFault(fault), ...this.aftermathOf(record)].join("\n  ");
        record.seconds = span.end("failed", message, [fault]);
      }
    }
    void context.recorder.save();
    return summarize(record);
  }

  private stopOthers(): void {
    if (!this.context.request.keepGoing) this.controller.abort(new Error("Another jobflow has failed"));
  }

  private aftermathOf(failed: JobflowRecord): string[] {
    const isLost = (other: JobflowRecord): boolean =>
      other.status === "pending" && (!this.context.request.keepGoing || this.neededBy(other).includes(failed));
    const lost = this.records.filter(isLost).map(({ id }) => id);
    return [
      `jobflow: ${quote(failed.id)}${failed.committed ? ", whose outputs have been published" : ""}`,
      ...(lost.length > 0 ? [`not run: ${list(lost)}`] : []),
    ];
  }

  private neededBy({ id }: JobflowRecord): JobflowRecord[] {
    return this.records.filter((other) => this.prerequisites.get(id)?.has(other.id));
  }
}
