import { hostname } from "node:os";
import type { Worker } from "node:worker_threads";
import { MiB } from "../../../support/bytes.js";
import type { Printed } from "../parcels.js";

/** In bytes, for one task. The launcher holds a result until its turn comes. */
const MOST_KEPT = MiB;

/** What the author's code prints. It goes back with the task's result, so a task that ran twice prints once. */
export class Printout {
  private readonly printed: Printed[] = [];
  private length = 0;

  listenTo(worker: Worker): void {
    for (const stream of ["stdout", "stderr"] as const) {
      worker[stream].on("data", (bytes: Buffer) => this.add(stream, bytes));
    }
  }

  take(): Printed[] {
    if (this.length > MOST_KEPT) {
      const note = `\nA task printed more than 1 MiB. The rest is in the executor's log on ${hostname()}; with a local master, in spark.log.\n`;
      this.printed.push(["stderr", Buffer.from(note)]);
    }
    this.length = 0;
    return this.printed.splice(0);
  }

  private add(stream: Printed[0], bytes: Buffer): void {
    const room = Math.max(0, MOST_KEPT - this.length);
    this.length += bytes.length;
    if (room > 0) this.printed.push([stream, bytes.subarray(0, room)]);
    if (room < bytes.length) process.stderr.write(bytes.subarray(room));
  }
}
