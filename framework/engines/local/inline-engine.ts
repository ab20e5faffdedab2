import type { JobflowGraph } from "../../dsl/batch.js";
import type { Address } from "../../runtime/records/blocks.js";
import type { Headway, StageWork, Task, TaskResult } from "../../runtime/task.js";
import { TaskRunner } from "../../runtime/task-runner.js";
import type { Engine, TaskListener } from "../engine.js";
import { ScratchFolder, withBlocks } from "./scratch-folder.js";

/** Runs the same tasks in the calling thread, with rows frozen, so that tests have breakpoints and coverage. */
export class InlineEngine implements Engine {
  readonly scratch = new ScratchFolder();
  readonly sharesMemory = true;
  readonly relayFolder = this.scratch.path;
  private runner!: TaskRunner;

  constructor(
    jobflows: readonly JobflowGraph[],
    readonly taskMemory: number,
  ) {
    this.scratch.create();
    this.load(jobflows);
  }

  /** The tasks that follow run as in a new worker, which has described these. */
  protected load(jobflows: readonly JobflowGraph[]): void {
    this.runner = new TaskRunner(jobflows, this.scratch.path, { freezesRows: true });
  }

  async *run(work: StageWork, tasks: readonly Task[], onHeadway?: TaskListener): AsyncGenerator<TaskResult> {
    for (const task of tasks) {
      const hear = (headway: Headway): void => onHeadway?.(task.index, headway);
      yield await withBlocks(this.scratch.path, task.attempt, (blocks) => this.runner.run(work, task, blocks, hear));
    }
  }

  release(addresses: readonly Address[]): void {
    this.scratch.release(addresses);
  }

  /** A task runs only while its result is awaited, so there is never one to stop. */
  async cancel(): Promise<void> {}

  async close(): Promise<void> {
    this.scratch.remove();
  }
}
