import { posix } from "node:path";
import type { Entry, FileSystem, FileWriter, StagedFile } from "../filesystems/filesystem.js";
import { fileSystemFor } from "../filesystems/registry.js";
import type { RowWriter } from "../formats/format.js";
import { ByteWriter } from "../support/bytes.js";
import { find } from "./find.js";
import { parseInputPattern } from "./input-pattern.js";
import type { Output, Written } from "./output.js";
import { fileNameOf, type OutputPattern, outputPatternOf, ownPartsOf } from "./output-pattern.js";
import { workFolderOf } from "./paths.js";

type Fragment = Written & { kind: "fragment" };

/** One output of a running jobflow: the files staged for it so far, and the old ones that they make stale. */
export class StagedOutput {
  readonly fileSystem: FileSystem;
  readonly workFolder: string;
  readonly files: StagedFile[] = [];
  rows = 0;
  bytes = 0;

  private readonly pattern: OutputPattern;
  private readonly edges = new ByteWriter();
  private assembly: { file: FileWriter<StagedFile>; format: RowWriter } | undefined;
  private readonly waiting: { lane: number; fragment: Fragment }[] = [];

  constructor(
    readonly output: Output,
    private readonly id: number,
    executionId: string,
  ) {
    this.fileSystem = fileSystemFor(output.location.scheme);
    this.workFolder = workFolderOf(output.location.base, executionId);
    this.pattern = outputPatternOf(output.location);
  }

  /** The path of the output's one file, if its name is fixed. */
  get fixedPath(): string | undefined {
    return this.pattern.naming === "fixed"
      ? posix.join(this.output.location.base, fileNameOf(this.pattern))
      : undefined;
  }

  /** Takes what an accepted task wrote. Each lane's tasks come in order, and the first lane's fragments need not wait. */
  async add(lane: number, written: Written): Promise<void> {
    this.rows += written.rows;
    this.bytes += written.bytes;
    if (written.kind === "file") this.files.push(written.file);
    else if (lane === 0) await this.append(written);
    else this.waiting.push({ lane, fragment: written });
  }

  /** Removes what an attempt wrote that was not accepted. */
  drop(written: Written): Promise<void> {
    return written.kind === "file" ? this.fileSystem.discard(written.file) : this.fileSystem.delete(written.path);
  }

  /** Call once every task has been added. */
  async finish(): Promise<void> {
    for (const { fragment } of this.waiting.sort((a, b) => a.lane - b.lane)) await this.append(fragment);
    if (this.rows === 0 && this.fixedPath && this.output.ifEmpty !== "noFile") await this.openAssembly();
    if (!this.assembly) return;
    const { file, format } = this.assembly;
    await format.end();
    await this.writeEdge(file);
    this.files.push(await file.finish());
    this.assembly = undefined;
  }

  /** What this output replaces beside its new files: its earlier parts or file, and the matches of `delete`. */
  async findStale(): Promise<Entry[]> {
    const { fileSystem, pattern } = this;
    const { base, deletes } = this.output.location;
    const own = pattern.naming === "byRow" ? [] : await find(fileSystem, base, [ownPartsOf(pattern)]);
    const matched = await find(fileSystem, base, deletes.flatMap(parseInputPattern), { entersLinks: false });
    const stale = [...own.filter((entry) => entry.kind === "file"), ...matched];
    const folders = matched.filter((entry) => entry.kind === "folder" && !entry.isLink);
    const inside = await Promise.all(folders.map(({ path }) => find(fileSystem, path, [[{ kind: "anyDepth" }]])));
    return [...stale, ...inside.flat()];
  }

  async discard(): Promise<void> {
    await this.assembly?.file.abort();
    for (const file of this.files) await this.fileSystem.discard(file);
  }

  private async append({ path, bytes }: Fragment): Promise<void> {
    const file = this.assembly?.file ?? (await this.openAssembly());
    await file.append(path, bytes);
    await this.fileSystem.delete(path);
  }

  private async openAssembly(): Promise<FileWriter<StagedFile>> {
    const file = await this.fileSystem.stage(
      this.fixedPath as string,
      posix.join(this.workFolder, `output-${this.id}`),
    );
    this.assembly = { file, format: this.output.codec.writer(this.edges) };
    this.assembly.format.begin();
    await this.writeEdge(file);
    return file;
  }

  /** Writes what the format puts before or after the rows. */
  private async writeEdge(file: FileWriter<StagedFile>): Promise<void> {
    if (this.rows > 0 || this.output.ifEmpty === "header") {
      await file.write(this.edges.contents());
      this.bytes += this.edges.length;
    }
    this.edges.length = 0;
  }
}
