import pLimit, { type LimitFunction } from "p-limit";
import type { Application } from "../../runtime/application.js";
import type { Address } from "../../runtime/records/blocks.js";
import type { StageWork, Task, TaskResult } from "../../runtime/task.js";
import { MiB } from "../../support/bytes.js";
import { clamp } from "../../support/collections.js";
import type { Engine } from "../engine.js";
import { ScratchFolder } from "./scratch-folder.js";
import { WorkerThread } from "./worker-thread.js";

/** With less than this each, fewer workers are used. */
const LEAST_TASK_MEMORY = 4 * MiB;
/** Started at once, so that they boot while the batch is being built. More start only when there are tasks for them. */
const EAGER_WORKERS = 2;

export interface Resources {
  readonly workers: number;
  /** For the engine's buffers, over all workers. */
  readonly memory: number;
}

/** The local engine: worker threads, and a scratch folder for the shuffle. */
export class ThreadEngine implements Engine {
  readonly taskMemory: number;
  private readonly scratch = new ScratchFolder();
  private readonly limit: LimitFunction;
  private readonly threads = new Set<WorkerThread>();
  private readonly idle: WorkerThread[] = [];
  private application!: Application;
  /** Replaced by `cancel`, so that the tasks that were still queued never start. */
  private generation = Symbol();
  private stopping: Promise<unknown> = Promise.resolve();

  constructor({ workers, memory }: Resources) {
    this.limit = pLimit(clamp(Math.floor(memory / LEAST_TASK_MEMORY), 1, workers));
    this.taskMemory = Math.floor(memory / this.limit.concurrency);
    for (let i = 0; i < Math.min(EAGER_WORKERS, this.limit.concurrency); i++) this.idle.push(this.startThread());
  }

  /** Says what the workers are to load. Call it before the first task; until then nothing is on disk. */
  serve(application: Application): void {
    this.application = application;
    this.scratch.create();
  }

  /** Tasks start at once, but only a few ahead of the one that is awaited, so unaccepted results take bounded room. */
  run(work: StageWork, tasks: readonly Task[]): AsyncIterable<TaskResult> {
    const { generation } = this;
    const start = (task: Task): Promise<TaskResult> => {
      const result = this.limit(() => this.runOne(work, task, generation));
      result.catch(() => {}); // It is awaited in its turn, unless an earlier one fails.
      return result;
    };
    const ahead = tasks.slice(0, 3 * this.limit.concurrency + 1).map(start);
    const later = tasks.slice(ahead.length);
    return (async function* () {
      for (const task of later) {
        yield await (ahead.shift() as Promise<TaskResult>);
        ahead.push(start(task));
      }
      for (const result of ahead) yield await result;
    })();
  }

  release(addresses: readonly Address[]): void {
    this.scratch.release(addresses);
  }

  async cancel(): Promise<void> {
    this.generation = Symbol();
    this.stopping = Promise.all([this.stopping, ...[...this.threads].map((thread) => thread.stop())]);
    this.threads.clear();
    this.idle.length = 0;
    await this.stopping;
  }

  async close(): Promise<void> {
    await this.cancel();
    this.scratch.remove();
  }

  private async runOne(work: StageWork, task: Task, generation: symbol): Promise<TaskResult> {
    if (generation !== this.generation) throw new Error("The task was cancelled");
    const thread = this.idle.shift() ?? this.startThread();
    const result = await thread.run(this.application, work, task);
    if (this.threads.has(thread)) this.idle.push(thread);
    return result;
  }

  private startThread(): WorkerThread {
    const thread = new WorkerThread(this.scratch.path);
    this.threads.add(thread);
    return thread;
  }
}
