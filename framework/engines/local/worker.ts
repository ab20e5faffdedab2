// The entry point of a worker thread.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { type Application, describeBatch, loadBatch } from "../../runtime/application.js";
import { failedResult, type StageWork, type Task, type TaskResult } from "../../runtime/task.js";
import { TaskRunner } from "../../runtime/task-runner.js";
import { faultOf } from "../../support/errors.js";
import { withBlocks } from "./scratch-folder.js";

/** What a worker has been sent before is left out. */
export interface Request {
  readonly application?: Application;
  readonly work?: StageWork;
  readonly task: Task;
}

const port = parentPort as MessagePort;
const scratchFolder = workerData as string;
let runner: Promise<TaskRunner>;
let work: StageWork;

async function load({ module, args }: Application): Promise<TaskRunner> {
  return new TaskRunner(describeBatch(await loadBatch(module), args), scratchFolder, { freezesRows: false });
}

async function serve(request: Request): Promise<TaskResult> {
  if (request.application) runner = load(request.application);
  work = request.work ?? work;
  const { task } = request;
  try {
    return await withBlocks(scratchFolder, task.attempt, async (blocks) => (await runner).run(work, task, blocks));
  } catch (error) {
    return failedResult(faultOf(error));
  }
}

/** What the author's code printed goes by way of the main thread, and would be lost if this one were stopped first. */
async function flushConsole(): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) {
    if (stream.writableLength > 0) await new Promise((resolve) => stream.write("", resolve));
  }
}

port.on("message", (request: Request) => {
  void serve(request).then(async (result) => {
    await flushConsole();
    port.postMessage(result);
  });
});
