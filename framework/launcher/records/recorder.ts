import { rmSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { faultOf, formatFault } from "../../support/errors.js";
import { CODES } from "../logs/codes.js";
import type { Log } from "../logs/log.js";
import type { RunRecord } from "./record.js";
import type { RecordName, RecordStore } from "./store.js";

const UNRECORDED = "The run goes on, but a resumption may repeat what it does from here, commits and exports too.";

/** Keeps the stored record in step with `record`, which the run changes as it goes. */
export class Recorder {
  private latest: Promise<void> = Promise.resolve();
  private isQueued = false;
  private hasFailed = false;

  constructor(
    readonly record: RunRecord,
    private readonly name: RecordName,
    private readonly store: RecordStore,
    private readonly log: Log,
  ) {}

  /** A run that could not be resumed must not start, so here a failure is an error. */
  async create(): Promise<void> {
    await this.store.write(this.name, this.record);
  }

  /** Resolves once all changes so far are on disk. Calls that come during a write share the next. */
  save(): Promise<void> {
    if (!this.isQueued) this.latest = this.latest.then(() => this.write());
    this.isQueued = true;
    return this.latest;
  }

  /** The last save, after which the record tells all that the receipts did. */
  async close(): Promise<void> {
    await this.save();
    if (this.hasFailed) return;
    for (const { receipt, committed } of this.record.jobflows)
      if (committed) rmSync(this.store.receiptPath(receipt), { force: true });
  }

  private async write(): Promise<void> {
    await setImmediate(); // Changes come in bursts, and each write waits for the disk twice.
    this.isQueued = false;
    try {
      await this.store.write(this.name, this.record);
    } catch (error) {
      if (!this.hasFailed) this.log.write(CODES.cannotWrite, formatFault({ ...faultOf(error), details: [UNRECORDED] }));
      this.hasFailed = true;
    }
  }
}
