// A format on its own: bytes to rows and back, with no files and no engine.
import { readWholeFile } from "../framework/directio/whole-file.js";
import { demand } from "../framework/dsl/operators/arguments.js";
import type { Compression } from "../framework/formats/compression/compression.js";
import {
  aFormat,
  type ByteSource,
  type Codec,
  type CodecContext,
  codecOf,
  type Format,
  type RowWriter,
} from "../framework/formats/format.js";
import { type Reject, rejectOf } from "../framework/formats/reject.js";
import { aRunZone } from "../framework/formats/run-zone.js";
import { columnsOf, namesOf, type Row } from "../framework/model/model.js";
import type { Column } from "../framework/model/value-types.js";
import { ByteWriter, KiB } from "../framework/support/bytes.js";
import { formatFault, SumidaError } from "../framework/support/errors.js";
import { aText, checkOptions, expecting } from "../framework/support/options.js";
import { refuse } from "../framework/support/refuse.js";
import { type Literal, rowFrom, rowList } from "./given.js";

type Rejected = Row<typeof Reject>;

interface RunOptions {
  /** As `--time-zone` of a run. The default is the process's. */
  timeZone?: string;
  /** What messages call the file, and what a member of an archive is named after. */
  fileName?: string;
}

/** What `decode` found in a file. */
export interface Decoded<R> {
  rows: R[];
  warnings: string[];
  /** Only where some policy is "reject". */
  rejects?: Rejected[];
}

const CHUNK = 256 * KiB;
const RULES = { fileName: aText, timeZone: aRunZone };

export const someBytes = expecting("a Uint8Array", (value) => value instanceof Uint8Array);

/** Reads the bytes as a file of this format. An error has `line` where there is one to name. */
export async function decode<R>(format: Format<R>, bytes: Uint8Array, options?: RunOptions): Promise<Decoded<R>> {
  demand("decode", { format: [format, aFormat], bytes: [bytes, someBytes] });
  const codec = codecOf(format) as Codec;
  refuse("decode", [...checkOptions(options, RULES), ...codec.faults.read]);
  const rows: R[] = [];
  const warnings: string[] = [];
  const rejects: Rejected[] = [];
  await readWholeFile(sourceOf(bytes, options?.fileName ?? "input"), codec, {
    ...contextFor(warnings, options),
    wanted: namesOf(columnsOf(format.model)),
    visit: (row) => rows.push(Object.freeze(row) as R),
    reject: (file, fault, text) => rejects.push(rejectOf(file, fault, text)),
  });
  return codec.canReject ? { rows, warnings, rejects } : { rows, warnings };
}

/** The file that these rows make. */
export async function encode<R>(
  format: Format<R>,
  rows: readonly Literal<NoInfer<R>>[],
  options?: RunOptions,
): Promise<{ bytes: Uint8Array; warnings: string[] }> {
  demand("encode", { format: [format, aFormat], rows: [rows, rowList] });
  const codec = codecOf(format) as Codec;
  refuse("encode", [...checkOptions(options, RULES), ...codec.faults.write]);
  const columns = columnsOf(format.model);
  const warnings: string[] = [];
  const out = new ByteWriter();
  const file = options?.fileName ?? "output";
  if (rows.length > 0 || !codec.isEmptyWithoutRows) {
    const writer = codec.writer(out, { ...contextFor(warnings, options), file: () => file, drain: async () => {} });
    try {
      writer.begin();
      for (const [index, literal] of rows.entries()) writeRow(writer, literal, columns, `encode row ${index + 1}`);
      await writer.end();
    } catch (error) {
      await writer.close?.().catch(() => {});
      throw error;
    }
    await writer.close?.();
  }
  return { bytes: await compressed(out.contents(), codec.compression, file), warnings };
}

function writeRow(writer: RowWriter, literal: object, columns: readonly Column[], what: string): void {
  try {
    writer.write(rowFrom(literal, columns, what));
  } catch (error) {
    if (!(error instanceof SumidaError)) throw error;
    throw new SumidaError({ ...error.fault, problem: `${what}: ${error.fault.problem}` });
  }
}

const contextFor = (warnings: string[], options: RunOptions | undefined): CodecContext => ({
  timeZone: options?.timeZone ?? "local",
  warn: (describe) => void warnings.push(formatFault(describe())),
});

export function sourceOf(bytes: Uint8Array, name: string): ByteSource {
  async function* read(start: number, end: number): AsyncGenerator<Uint8Array> {
    for (let at = start; at < end; at += CHUNK) yield bytes.subarray(at, Math.min(end, at + CHUNK));
  }
  return { name, size: bytes.length, read };
}

export async function compressed(
  bytes: Uint8Array,
  compression: Compression | undefined,
  file: string,
): Promise<Uint8Array> {
  if (!compression) return Buffer.from(bytes);
  const out = new ByteWriter();
  const compressor = await compression.compressTo(async (chunk) => out.append(chunk), file);
  try {
    await compressor.write(bytes);
    await compressor.finish();
  } finally {
    compressor.close();
  }
  return Buffer.from(out.contents());
}
