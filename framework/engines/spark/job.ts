import type { TaskResult } from "../../runtime/task.js";
import type { TaskListener } from "../engine.js";
import { blocksOf } from "./addresses.js";
import { deserialize, type Reply } from "./parcels.js";

/** A Spark job as the launcher sees it. Its results come in any order, and are given in that of the tasks. */
export class Job {
  /** Once this has resolved, no attempt of any of its tasks is running. */
  readonly ended: Promise<void>;
  /** How many of its blocks have been reported and not released. */
  blockCount = 0;
  hasEnded = false;
  private readonly replies = new Map<number, Reply>();
  private failure: Error | undefined;
  private announceEnd!: () => void;
  private wake = (): void => {};

  constructor(
    readonly id: number,
    private readonly taskCount: number,
    readonly onHeadway: TaskListener | undefined,
  ) {
    this.ended = new Promise((resolve) => (this.announceEnd = resolve));
  }

  add(partition: number, bytes: Buffer): void {
    const reply = deserialize<Reply>(bytes);
    this.blockCount += blocksOf(reply.result).length;
    this.replies.set(partition, reply);
    this.wake();
  }

  end(failure: Error | undefined): void {
    this.failure = failure;
    this.hasEnded = true;
    this.announceEnd();
    this.wake();
  }

  async *results(): AsyncGenerator<TaskResult> {
    for (let partition = 0; partition < this.taskCount; partition++) {
      while (!this.replies.has(partition) && !this.hasEnded) await new Promise<void>((wake) => (this.wake = wake));
      const reply = this.replies.get(partition);
      if (!reply) throw this.failure;
      this.replies.delete(partition);
      for (const [stream, bytes] of reply.printed) process[stream].write(bytes);
      yield reply.result;
    }
    await this.ended;
  }
}
