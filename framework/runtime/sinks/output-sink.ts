import { posix } from "node:path";
import type { OperatorOf } from "../../compiler/graph.js";
import type { Step } from "../../compiler/plan.js";
import { FragmentWriter, giveBack } from "../../directio/fragments.js";
import type { Written } from "../../directio/output.js";
import { OutputFile } from "../../directio/output-file.js";
import { fileNameOf, type OutputPattern, outputPatternOf, partName } from "../../directio/output-pattern.js";
import { workFolderOf } from "../../directio/own-names.js";
import { isDeeperThan, noteSlashes } from "../../directio/slashes.js";
import type { FileSystem, StagedFile } from "../../filesystems/filesystem.js";
import { localFileSystem } from "../../filesystems/local.js";
import { isLocal, showPath } from "../../filesystems/store.js";
import type { Codec, RowWriter } from "../../formats/format.js";
import type { AnyRow } from "../../model/value-types.js";
import { mapAtOnce } from "../../support/at-once.js";
import { Backlog } from "../../support/backlog.js";
import { ByteWriter, KiB, MiB } from "../../support/bytes.js";
import type { Address } from "../records/blocks.js";
import type { Storage } from "../records/merger.js";
import type { StageWork, Task, TaskResult } from "../task.js";
import type { TaskHost } from "../task-host.js";
import { HeldRows } from "./held-rows.js";
import type { Sink } from "./sink.js";

/** How many small files may still be on their way to the store while the next is formatted. */
const CLOSING_FILES = 8;

type OpenFile = OutputFile<StagedFile> | FragmentWriter;

/** Formats one lane of an output into the attempt's own files: a fragment of a fixed-name file, or whole files. */
export class OutputSink implements Sink {
  private readonly out = new ByteWriter();
  private readonly format: RowWriter;
  private readonly fileSystem: FileSystem;
  private readonly pattern: OutputPattern;
  private readonly isFragment: boolean;
  /** Where a fragment goes if not to the store, which would have to take it in and then copy it. */
  private readonly relayFolder: string | undefined;
  /** The bytes of fragments that may wait for the coordinator in memory. */
  private readonly lendable: number;
  /** Between batches the buffer is emptied once it holds `drainAt`. Within one, it overflows to scratch at `limit`. */
  private readonly drainAt: number;
  private readonly limit: number;

  private task!: Task;
  private storage!: Storage;
  private readonly done: Promise<Written>[] = [];
  private readonly closing = new Backlog(CLOSING_FILES);
  private name = "";
  private file: OpenFile | undefined;
  private readonly overflow: Address[] = [];
  private rows = 0;
  private slashNote: Promise<void> | undefined;

  constructor(
    private readonly operator: OperatorOf<"output">,
    private readonly step: Step & { kind: "output" },
    private readonly codec: Codec,
    private readonly work: StageWork,
    budget: number,
    private readonly host: TaskHost,
  ) {
    const { location } = operator.spec.target;
    const writer = codec.writer(this.out, {
      timeZone: work.timeZone,
      warn: (describe) => host.warnings.add(operator.id, () => ({ at: host.place(), ...describe() })),
      originals: host.originals,
      header: host.headerOf(operator.id),
      file: () => showPath(location.store, this.target),
      drain: () => this.drainBytes(),
    });
    const stream = `rows-${operator.id}-${step.lane}`;
    this.format = writer.drain ? new HeldRows(writer, operator.spec.columns, stream, () => this.storage) : writer;
    this.fileSystem = host.sources.open(location.store).fileSystem;
    this.pattern = outputPatternOf(location);
    this.isFragment = this.pattern.naming === "fixed" && codec.isJoinable;
    // The later lanes wait for the first to end, and could fill the disk meanwhile.
    const isTakenAtOnce = this.isFragment && step.lane === 0;
    this.relayFolder = isTakenAtOnce && !isLocal(location.store) ? work.relayFolder : undefined;
    const passesCoordinator = this.relayFolder !== undefined || (isTakenAtOnce && isLocal(location.store));
    this.lendable = work.sharesMemory && passesCoordinator ? budget / 2 : 0;
    this.limit = Math.min(budget, 8 * MiB);
    this.drainAt = Math.min(this.limit / 2, 256 * KiB);
  }

  begin(task: Task, storage: Storage): void {
    this.task = task;
    this.storage = storage;
    this.name = fileNameOf(
      this.pattern,
      partName(this.step.lane, this.step.laneCount, task.index, this.work.taskCount),
    );
  }

  readonly write = (row: AnyRow): void => {
    try {
      if (!this.isFragment && this.rows === 0) this.format.begin();
      this.rows++;
      this.format.write(row);
    } catch (error) {
      throw this.host.inOutput(this.operator.id, error);
    }
    if (this.out.length < this.limit) return;
    this.overflow.push(this.storage.scratch.put(`output-${this.operator.id}-${this.step.lane}`, this.out.contents()));
    this.out.length = 0;
  };

  async drain(): Promise<void> {
    if (this.format.drain) await this.formatting(() => this.format.drain?.());
    await this.drainBytes();
  }

  private async drainBytes(): Promise<void> {
    if (this.out.length >= this.drainAt || this.overflow.length > 0) await this.flush();
  }

  /** For an output whose rows name their files: the rows from here on go to this one. */
  async nextFile(name: string): Promise<void> {
    await this.endFile();
    this.name = name;
  }

  async finish(): Promise<Pick<TaskResult, "written">> {
    await this.endFile();
    await this.closing.finish();
    const done = await Promise.all(this.done.splice(0));
    return {
      written: done.map((written) => ({ operator: this.operator.id, lane: this.step.lane, written })),
    };
  }

  async abort(): Promise<void> {
    await this.format.close?.().catch(() => {});
    await this.closing.settle();
    await this.file?.abort().catch(() => {});
    await mapAtOnce(this.done, async (closed) => {
      const written = await closed.catch(() => undefined);
      if (written?.kind === "file") await this.fileSystem.discard(written.file);
      else if (written) giveBack(written.lent);
    });
  }

  private get target(): string {
    return posix.join(this.operator.spec.target.location.base, this.name);
  }

  private async formatting(step: () => void | Promise<void>): Promise<void> {
    try {
      await step();
    } catch (error) {
      throw this.host.inOutput(this.operator.id, error);
    }
  }

  private get workPath(): string {
    const folder = this.relayFolder ?? workFolderOf(this.operator.spec.target.location.base, this.work.transactionId);
    return posix.join(folder, [this.task.attempt, this.operator.id, this.step.lane, this.done.length].join("-"));
  }

  private async endFile(): Promise<void> {
    if (this.rows === 0) return;
    await this.formatting(async () => {
      await (this.isFragment ? this.format.drain?.() : this.format.end());
      await this.format.close?.();
    });
    await this.drainBytes();
    const closed = this.close(this.file ?? this.open(), Buffer.from(this.out.contents()));
    // A file that is open already is a large one, and its store may hold much of it in memory.
    this.closing.add(closed, this.file ? CLOSING_FILES / 2 : 1);
    this.done.push(closed);
    this.file = undefined;
    this.out.length = 0;
    this.rows = 0;
    await this.closing.room();
  }

  private async open(): Promise<OpenFile> {
    const { fileSystem, workPath, target } = this;
    if (this.isFragment) {
      const isRelayed = this.relayFolder !== undefined;
      return new FragmentWriter(this.lendable, { path: workPath, isRelayed }, () =>
        isRelayed ? localFileSystem.create(workPath) : fileSystem.create(workPath, target),
      );
    }
    if (isDeeperThan(this.pattern, this.name))
      await (this.slashNote ??= noteSlashes(fileSystem, posix.dirname(workPath)));
    const name = showPath(this.operator.spec.target.location.store, target);
    return new OutputFile(await fileSystem.stage(target, workPath), this.codec.compression, name);
  }

  /** The sink moves on to the next file as soon as this first waits. */
  private async close(opening: OpenFile | Promise<OpenFile>, rest: Uint8Array): Promise<Written> {
    const { rows } = this;
    const file = await opening;
    try {
      await file.write(rest);
      const done = await file.finish();
      const counts = { rows, bytes: file.size };
      return "lent" in done ? { ...done, ...counts } : { kind: "file", file: done, ...counts };
    } catch (error) {
      await file.abort().catch(() => {});
      throw error;
    }
  }

  private async flush(): Promise<void> {
    const { out } = this;
    this.file ??= await this.open();
    for (const address of this.overflow) {
      const bytes = Buffer.allocUnsafe(address.length);
      this.storage.scratch.get(address, bytes);
      await this.file.write(bytes);
    }
    this.storage.scratch.release(this.overflow.splice(0));
    await this.file.write(out.contents());
    out.length = 0;
  }
}
