import type { StageEntry } from "../../compiler/codegen/stage.js";
import type { Node } from "../../dsl/node.js";
import type { Extent } from "../../formats/format.js";
import type { Shortcut } from "../../formats/text/shortcut.js";
import type { Storage } from "../records/merger.js";
import type { Portion, StageWork } from "../task.js";
import type { TaskHost } from "../task-host.js";
import type { TaskMeter } from "../task-meter.js";

/** Where a stage's rows come from. Like a sink, it is made once for each worker. */
export interface Source<P extends Portion = Portion> {
  feed(portion: P, storage: Storage, meter: TaskMeter): Promise<void>;
  readonly extent?: Extent;
}

/** What a source feeds. */
export interface Pipeline {
  readonly work: StageWork;
  readonly nodes: readonly Node[];
  readonly host: TaskHost;
  readonly entry: StageEntry;
  /** A way round `entry`, for a stage that only shuffles what it reads. */
  readonly shortcut: Shortcut | undefined;
  /** The bytes that the source may take. */
  readonly budget: number;
  /** Lets the outputs catch up. A source calls it between batches. */
  readonly drain: () => Promise<void>;
  /** For an output whose rows name their files. */
  readonly nextFile: (name: string) => Promise<void>;
}

/** Rows or groups between two chances for the outputs to catch up. */
const BATCH = 256;

/** Calls `step` until it gives false, a batch at a time. */
export async function pump({ host, drain }: Pipeline, step: () => boolean): Promise<void> {
  const runBatch = (): boolean => {
    for (let i = 0; i < BATCH; i++) if (!step()) return false;
    return true;
  };
  while (host.run(runBatch)) await drain();
}
