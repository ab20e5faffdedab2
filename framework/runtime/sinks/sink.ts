import type { AnyRow } from "../../model/value-types.js";
import type { Storage } from "../records/merger.js";
import type { Task, TaskResult } from "../task.js";

/** Where rows leave a stage. A sink is made once for each worker, and serves one task after another. */
export interface Sink {
  begin(task: Task, storage: Storage): void;
  /** It cannot wait, because it may be called from inside the author's function. */
  readonly write: (row: AnyRow) => void;
  finish(): Promise<Partial<Pick<TaskResult, "runs" | "written">>>;
  abort?(): Promise<void>;
}
