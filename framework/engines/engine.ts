import type { ExecutionIds } from "../dsl/scope.js";
import type { Application } from "../runtime/application.js";
import type { Address } from "../runtime/records/blocks.js";
import type { Headway, StageWork, Task, TaskResult } from "../runtime/task.js";
import { MiB } from "../support/bytes.js";

/** One budget of workers and memory, for all the jobflows of a launch. Their applications differ only in `args`. */
export interface Engines {
  /** An engine for one jobflow. Cancelling or closing it does not disturb the others. */
  open(application: Application): Engine;
  close(): Promise<void>;
}

/** Hears of a task, by its index, while it runs. */
export type TaskListener = (index: number, headway: Headway) => void;

/** Who runs a jobflow's tasks, and carries blocks from those that write them to those that read them. It decides nothing. */
export interface Engine {
  /** The bytes that one task's buffers may take. */
  readonly taskMemory: number;
  /** Whether a result can hold memory that its task shares with the coordinator. */
  readonly sharesMemory?: boolean;
  /**
   * A private local folder, if tasks can leave bytes there for the coordinator to send on. The engine removes the files
   * whose names start with an attempt's.
   */
  readonly relayFolder?: string;
  /** Results come in the order of the tasks. Before they have, it may be called again, for a rerun or another stage. */
  run(work: StageWork, tasks: readonly Task[], onHeadway?: TaskListener): AsyncIterable<TaskResult>;
  /** No task will ask for these blocks again. */
  release(addresses: readonly Address[]): void;
  /** Stops all tasks, even one that is stuck in the author's loop. None is running once this has resolved. */
  cancel(): Promise<void>;
  close(): Promise<void>;
}

/** How a jobflow is divided and planned. Unlike workers and memory, `broadcastLimit` can change the order of rows. */
export interface RunSettings {
  /** About how many bytes of input one task takes. */
  readonly splitSize: number;
  /** The largest master, in bytes as it is shuffled, that is broadcast. */
  readonly broadcastLimit: number;
  /** The zone of the run's datetimes, which a format converts to and from where it has a `timeZone` of its own. */
  readonly timeZone: string;
  /** Lets a test divide even a small shuffle, at any of the keys that begin its blocks. They are given in order. */
  readonly chooseBoundaries?: (keys: readonly string[]) => string[];
  /** What the author's functions are told. Without a launcher, as in a test, they are told stand-ins. */
  readonly ids?: ExecutionIds;
}

export const DEFAULT_SETTINGS: RunSettings = { splitSize: 8 * MiB, broadcastLimit: 16 * MiB, timeZone: "UTC" };
