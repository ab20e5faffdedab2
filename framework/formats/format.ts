import { type brand, columnsOf, type Model } from "../model/model.js";
import type { AnyRow } from "../model/value-types.js";
import type { ByteWriter } from "../support/bytes.js";
import type { Fault } from "../support/errors.js";
import { expecting, isObject } from "../support/options.js";
import { quote } from "../support/wording.js";
import type { Charset } from "./charsets/charset.js";
import type { Compression } from "./compression/compression.js";
import type { DynamicCodec, InputLayout, OutputHeader } from "./dynamic/contract.js";
import type { Originals } from "./text/originals.js";
import type { Shortcut } from "./text/shortcut.js";

/** How the rows of a model are spelled in a file. */
export interface Format<R> {
  readonly [brand]: "Format";
  readonly model: Model<R>;
}

/** What becomes of a fault: the run fails, it goes on with a warning or in silence, or the record is set aside. */
export type Policy = "error" | "report" | "ignore" | "reject";

/**
 * A format as the engine drives it: bytes to rows and back, with no paths, stores or threads. `formatPlugin` makes one
 * from the public contract. Text and JSON make their own, whose batches are code for the stage's loop.
 */
export interface Codec {
  /** The format and its settings in one line, for plans and for comparing graphs. */
  readonly description: string;
  /** Mistakes in the options, reported with the graph's other errors. A codec that has any is never opened that way. */
  readonly faults: Readonly<Record<"read" | "write", readonly Fault[]>>;
  /** Whether several tasks can each read a span of one file. */
  readonly isSplittable: boolean;
  /** Whether a file is `begin`, then rows from any number of writers end to end, then `end`. */
  readonly isJoinable: boolean;
  /** Whether some policy is `reject`. */
  readonly canReject: boolean;
  /** Whether rows or rejects hold line or record numbers. A file that is split is then surveyed first. */
  readonly needsPositions: boolean;
  /** Whoever opens a file for the codec applies it, so the codec sees plain bytes, and a file is not split or joined. */
  readonly compression?: Compression;
  /** Of a built-in format of text. */
  readonly charset?: Charset;
  /** Whether a compressed file has to be unpacked to scratch, so that it has a size and can be read in any order. */
  readonly needsRandomAccess?: boolean;
  /** Whether a file of no rows has no bytes either, so that neither `begin` nor `end` is called for it. */
  readonly isEmptyWithoutRows?: boolean;
  /** Only `withDynamicColumns` sets it, which is how a format comes to hold a model with a dynamic field. */
  readonly dynamic?: DynamicCodec;
  /** Rows need hold only the `wanted` properties, but every field is checked. One reader reads many files in turn. */
  reader(wanted: readonly string[], context: ReadContext): RowReader;
  writer(out: ByteWriter, context: WriteContext): RowWriter;
}

/** What a codec is told of the run. */
export interface CodecContext {
  /** The zone of the run's datetimes. */
  readonly timeZone: string;
  /** Counts a warning. Only the first few are shown, so only those are put into words. */
  readonly warn: (describe: () => Fault) => void;
  /** Shared by the reader and the writers of a stage that has both. */
  readonly originals?: Originals;
}

export interface ReadContext extends CodecContext {
  /** For a reader of dynamic columns. */
  readonly layout?: InputLayout;
  /** Sets a record aside, from within `forEach`. The fault has its place, and `text` is the record as it was. */
  readonly reject: (fault: Fault, text: string) => void;
}

export interface WriteContext extends CodecContext {
  /** For a writer of dynamic columns that shares its output with others. */
  readonly header?: OutputHeader;
  /** The file at hand, for messages. */
  readonly file: () => string;
  /** Moves what has been written to the store, if it is much. Only for a writer that is being awaited. */
  readonly drain: () => Promise<void>;
}

/** One version of one file. */
export interface ByteSource {
  /** For messages. */
  readonly name: string;
  /** Infinite for a stream, such as a file that is being decompressed. That can be read only once, and whole. */
  readonly size: number;
  /** Exactly the bytes from `start` up to `end`. A chunk is valid until the next one is asked for. */
  read(start: number, end: number): AsyncIterable<Uint8Array>;
}

/** The records that start at or after `start`, and before `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
  /** Whether a record is known to start at `start`. If not, the reader guesses where the first one does. */
  readonly isAligned: boolean;
  /** How much of the file came before, where a survey has told. Otherwise it is taken to be nothing. */
  readonly before?: Counts;
}

/** A header is a record too. */
export interface Counts {
  readonly lines: number;
  readonly records: number;
}

export const NO_COUNTS: Counts = { lines: 0, records: 0 };

/** What a reader took a span to be. A guess was right if its `start` is the `end` of the span before. */
export interface Extent extends Counts {
  readonly start: number;
  readonly end: number;
}

/** An array is one. The text codec's parses each row just before it hands it on, in a loop made for the model. */
export interface RowBatch {
  /** It may give any of the records to `shortcut` instead, in their order. */
  forEach(visit: (row: AnyRow) => void, shortcut?: Shortcut): void;
}

/** Lines, here and in its faults, count on from `span.before`: only the coordinator knows what came before a span. */
export interface RowReader {
  /** A batch is visited once, before the next is asked for. A survey visits none, and `extent` must be the same for that. */
  read(source: ByteSource, span: Span): AsyncIterable<RowBatch>;
  /** How far `read` has come; `undefined` until it has found its first record. */
  readonly extent: Extent | undefined;
  /** The line of the row that is being visited. */
  readonly line: number | undefined;
}

export interface RowWriter {
  begin(): void;
  /** Called from inside users' functions, so it cannot wait. */
  write(row: AnyRow): void;
  /** A writer that has this holds its rows, and what `begin` asks for, until it is called between batches. */
  drain?(): Promise<void>;
  end(): void | Promise<void>;
  /** Called after each file or fragment, finished or not. */
  close?(): Promise<void>;
}

const codecs = new WeakMap<object, Codec>();

export function defineFormat<R>(model: Model<R>, codec: Codec): Format<R> {
  const format = Object.freeze({ model }) as Format<R>;
  codecs.set(
    format,
    codec.dynamic ? codec : refusingDynamic(model, codec.compression ? compressed(codec, codec.compression) : codec),
  );
  return format;
}

function refusingDynamic<R>(model: Model<R>, codec: Codec): Codec {
  const dynamic = columnsOf(model).find(({ type }) => type === "dynamic");
  if (!dynamic) return codec;
  const problem = `${quote(dynamic.name)} is t.dynamic(), but this format has no names for its columns`;
  const fault = { code: "bad-model", problem, remedy: "Declare the columns, or choose another format." };
  return { ...codec, faults: { read: [fault, ...codec.faults.read], write: [fault, ...codec.faults.write] } };
}

function compressed(codec: Codec, { description = "", faults }: Compression): Codec {
  const { read = [], write = [] } = faults ?? {};
  return {
    ...codec,
    description: `${codec.description} ${description}`,
    faults: { read: [...codec.faults.read, ...read], write: [...codec.faults.write, ...write] },
    isSplittable: false,
    isJoinable: false,
  };
}

export const codecOf = (format: object): Codec | undefined => codecs.get(format);

export const aFormat = expecting(
  "a format, such as csv(Sale)",
  (value) => isObject(value) && codecOf(value) !== undefined,
);
