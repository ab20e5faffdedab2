import { ByteWriter, KiB, MiB, SLACK, viewOf } from "../../support/bytes.js";
import type { Run, RunWriter } from "./blocks.js";
import { sizeOf } from "./record.js";
import { Workspace } from "./workspace.js";

/** Larger runs sort no faster, since they no longer fit the processor's caches. */
const MAX_RUN_BYTES = 32 * MiB;
/** What the kernel's sort takes for each record. */
const ENTRY_BYTES = 32;

/** Sorts records by key, ties in the order of arrival, into runs that each fit `budget`. */
export class Sorter {
  /** Records are encoded straight into this, and then announced to `added`. */
  readonly out = new ByteWriter();
  private readonly limit: number;
  private readonly runs: Run[] = [];
  private count = 0;
  private longest = 0;
  private writer!: RunWriter;

  /** The records are sorted in a copy, which takes the other half. */
  constructor(budget: number) {
    this.limit = Math.floor(Math.min(budget / 2, MAX_RUN_BYTES));
  }

  begin(writer: RunWriter): void {
    this.writer = writer;
  }

  added(record: number): void {
    const { length } = this.out;
    this.longest = Math.max(this.longest, length - record);
    if (length + ENTRY_BYTES * ++this.count >= this.limit) this.spill();
  }

  /** For records that were encoded elsewhere. Runs end as they do for `added`, however the records came in batches. */
  addAll(records: Uint8Array, count: number, longest: number): void {
    const { out } = this;
    if (out.length + records.length + ENTRY_BYTES * (this.count + count) < this.limit) {
      out.append(records);
      this.count += count;
      this.longest = Math.max(this.longest, longest);
      return;
    }
    const view = viewOf(records);
    for (let at = 0; at < records.length; at += sizeOf(view, at)) {
      const record = out.length;
      out.append(records.subarray(at, at + sizeOf(view, at)));
      this.added(record);
    }
  }

  finish(): Run[] {
    if (this.count > 0) this.spill();
    return this.runs.splice(0);
  }

  private spill(): void {
    const { out, writer } = this;
    const room = SLACK * Math.ceil(out.length / SLACK + 1);
    const block = room + ENTRY_BYTES * this.count + KiB;
    const workspace = Workspace.take(block + writer.blockSize + this.longest + SLACK);
    const { bytes, kernels } = workspace;
    bytes.set(out.contents());
    kernels.sort(out.length, room);
    for (let left = this.count; left > 0; ) {
      const rows = kernels.gather(block, block + writer.blockSize);
      writer.addBlock(bytes.subarray(block, kernels.gatheredEnd.value), rows, kernels.lastGathered.value - block);
      left -= rows;
    }
    workspace.release();
    this.runs.push(writer.endRun());
    out.length = this.count = this.longest = 0;
  }
}
