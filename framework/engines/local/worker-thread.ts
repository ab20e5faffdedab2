import { setTimeout } from "node:timers/promises";
import type { Worker } from "node:worker_threads";
import type { Application } from "../../runtime/application.js";
import type { HeadwayListener, StageWork, Task, TaskResult } from "../../runtime/task.js";
import { SumidaError } from "../../support/errors.js";
import { authorLine } from "../../support/source-site.js";
import { showThrown } from "../../support/wording.js";
import { spawnWorker } from "./spawn-worker.js";
import type { Reply, Request } from "./worker.js";

export interface Assignment {
  readonly application: Application;
  readonly work: StageWork;
  readonly task: Task;
  readonly onHeadway: HeadwayListener;
}

/** A thread that waits in a call such as `execFileSync` ends only when that returns, but runs no more of its code. */
const STOP_MS = 3000;

/** Threads that the command started before it loaded this code. They are used first. */
export const earlyWorkers: Worker[] = [];

/** One worker thread, as the main thread sees it. Its death fails its task, or else the next that it is given. */
export class WorkerThread {
  private application: Application | undefined;
  /** The stage that it ran last, and still has loaded. */
  work: StageWork | undefined;
  /** False once it has been stopped, or its death has failed a task. */
  isUsable = true;
  private waiting:
    | { resolve(result: TaskResult): void; reject(error: unknown): void; onHeadway: HeadwayListener }
    | undefined;
  private death: SumidaError | undefined;
  private stopping: Promise<unknown> | undefined;

  constructor(
    private readonly scratchFolder: string,
    private readonly worker = earlyWorkers.pop() ?? spawnWorker(),
  ) {
    this.worker.on("message", (reply: Reply) =>
      "headway" in reply ? this.waiting?.onHeadway(reply.headway) : this.waiting?.resolve(reply.result),
    );
    this.worker.on("error", (error) => this.died(diedOf(error)));
    this.worker.on("exit", (code) => this.died(exited(code)));
    this.worker.unref(); // Until its first task, or a batch that never finishes loading would wait for ever.
  }

  async run(assignment: Assignment): Promise<TaskResult> {
    try {
      return await this.send(assignment);
    } catch (error) {
      await this.stop();
      throw error;
    }
  }

  async stop(): Promise<void> {
    this.isUsable = false;
    await (this.stopping ??= Promise.race([this.worker.terminate(), setTimeout(STOP_MS, 0, { ref: false })]));
    this.died(new SumidaError({ code: "worker-died", problem: "a worker was stopped" }));
  }

  private send({ application, work, task, onHeadway }: Assignment): Promise<TaskResult> {
    if (this.death) return Promise.reject(this.death);
    const request: Request = {
      application: this.application === application ? undefined : application,
      work: this.work === work ? undefined : work,
      task,
      scratchFolder: this.scratchFolder,
    };
    this.application = application;
    this.work = work;
    this.worker.ref();
    this.worker.postMessage(request);
    return new Promise((resolve, reject) => {
      this.waiting = { resolve, reject, onHeadway };
    });
  }

  private died(cause: SumidaError): void {
    this.death ??= cause;
    this.waiting?.reject(this.death);
  }
}

function diedOf(error: unknown): SumidaError {
  if ((error as NodeJS.ErrnoException | undefined)?.code === "ERR_WORKER_OUT_OF_MEMORY") {
    return new SumidaError({
      code: "worker-died",
      problem: "a worker ran out of memory",
      remedy:
        "Look for a function that keeps rows, or raise Node's limit with NODE_OPTIONS=--max-old-space-size=<MiB>.",
    });
  }
  return new SumidaError({
    code: "worker-died",
    source: authorLine(error),
    problem: `a worker died of an error outside any operator's call: ${showThrown(error)}`,
    remedy: "Look for a timer or a promise that a function leaves behind.",
  });
}

function exited(code: number): SumidaError {
  const remedy = "Look for a call of process.exit; to fail the run, throw instead.";
  return new SumidaError({
    code: "worker-died",
    problem: `a worker exited with status ${code} before its work was done`,
    remedy,
  });
}
