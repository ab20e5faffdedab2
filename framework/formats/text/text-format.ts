// What all the formats of this codec share, from their options to the `Codec` contract.
import { type AnyModel, flatColumnsOf, isModel, type Model, namedAmong } from "../../model/model.js";
import type { AnyRow } from "../../model/value-types.js";
import type { ByteWriter } from "../../support/bytes.js";
import type { Fault } from "../../support/errors.js";
import { checkOptions } from "../../support/options.js";
import { refuse } from "../../support/refuse.js";
import { show } from "../../support/wording.js";
import { checkCharset, checkFieldOptions, checkIgnored } from "../file-options.js";
import { type Codec, type CodecContext, defineFormat, type Format, type RowWriter } from "../format.js";
import { transcodeFrom } from "../transcoded.js";
import { checkMarks, RULES } from "./option-checks.js";
import { type BodyOpener, TextReader } from "./reader.js";
import type { Records } from "./records.js";
import {
  type AnyOptions,
  type FormatName,
  settingsOf,
  type TextColumn,
  type TextSettings,
  textColumnsOf,
} from "./settings.js";

/** A format whose options are each of the right kind. */
export interface Definition {
  readonly model: AnyModel;
  readonly options: AnyOptions;
  readonly settings: TextSettings;
  /** All the model's properties, also those that are not in the file. */
  readonly columns: readonly TextColumn[];
}

/** How a file's records are arranged. One that has faults is never opened. */
export interface Arrangement {
  readonly faults: Codec["faults"];
  /** Whether a file of no rows still has records. */
  readonly isNeverEmpty: boolean;
  opener(records: Records, wanted: readonly TextColumn[]): BodyOpener;
  /** It writes in `charset.encoding`, with no byte order mark. */
  writer(out: ByteWriter, context: CodecContext): RecordsWriter;
}

export interface RecordsWriter {
  readonly begin?: () => void;
  readonly write: (row: AnyRow) => void;
  readonly end?: () => void;
}

export const bothWays = (faults: readonly Fault[]): Codec["faults"] => ({ read: faults, write: faults });

/** `arrange` gives faults alone for options that nothing can be built on. */
export function textFormat<R>(
  name: FormatName,
  model: Model<R>,
  given: object | undefined,
  arrange: (definition: Definition) => Arrangement | Fault[],
): Format<R> {
  if (!isModel(model)) refuse(name, [{ code: "bad-model", problem: `${show(model)} is not a model` }]);
  const options: AnyOptions = given ?? {};
  const { description, canReject } = survey(name, options);
  const broken = (faults: Fault[]): Format<R> => defineFormat(model, unusableCodec(description, canReject, faults));
  const mistakes = [
    ...checkOptions(given, RULES[name].file),
    ...checkFieldOptions(options.fields, flatColumnsOf(model), RULES[name].field, options.dialect),
  ];
  if (mistakes.length > 0) return broken(mistakes);

  const definition = definitionOf(name, model, options);
  const { settings, columns } = definition;
  const shared = [...checkCharset(options), ...checkMarks(name, options, settings)];
  const arrangement = arrange(definition);
  if (Array.isArray(arrangement)) return broken([...shared, ...arrangement]);

  const { charset, compression } = settings;
  const { read, write } = arrangement.faults;
  const isOneWhole = compression !== undefined || options.structure !== undefined;
  return defineFormat(model, {
    description,
    canReject,
    charset,
    compression,
    faults: { read: [...shared, ...read, ...checkIgnored(columns)], write: [...shared, ...write] },
    isSplittable: !isOneWhole && !charset.transcoding,
    isJoinable: !isOneWhole,
    isEmptyWithoutRows: !arrangement.isNeverEmpty && !options.byteOrderMark,
    needsPositions: canReject || columns.some(({ from }) => from === "lineNumber" || from === "recordNumber"),
    reader: (wanted, context) =>
      new TextReader(settings, context, (records) => arrangement.opener(records, namedAmong(columns, wanted))),
    writer: (out, context) => fileWriter(arrangement.writer(out, context), out, settings),
  });
}

/** For options that are each of the right kind. */
export function definitionOf(name: FormatName, model: AnyModel, options: AnyOptions): Definition {
  const settings = settingsOf(name, options, survey(name, options).canReject);
  return { model, options, settings, columns: textColumnsOf(model, settings, options.fields) };
}

const READ_POLICIES = ["onMalformedInput", "onMoreInput", "onLessInput"];

/** A policy can be at any depth of the options: the file's, a field's, or in a layout or a kind of record. */
function survey(name: FormatName, options: AnyOptions): Pick<Codec, "description" | "canReject"> {
  let canReject = false;
  const text = JSON.stringify(options, (key, value: unknown) => {
    canReject ||= value === "reject" && READ_POLICIES.includes(key);
    return typeof value === "bigint" ? String(value) : value;
  });
  return { description: `${name} ${text}`, canReject };
}

function unusableCodec(description: string, canReject: boolean, faults: readonly Fault[]): Codec {
  const open = (): never => {
    throw new Error(`Opened a format that has faults: ${description}`);
  };
  const abilities = { isSplittable: false, isJoinable: false, needsPositions: false };
  return { description, canReject, faults: bothWays(faults), ...abilities, reader: open, writer: open };
}

/** Adds the byte order mark, and transcodes. */
function fileWriter(
  { begin, write, end }: RecordsWriter,
  out: ByteWriter,
  { charset, byteOrderMark }: TextSettings,
): RowWriter {
  const transcoding =
    <T>(write: (argument: T) => void) =>
    (argument: T): void => {
      const start = out.length;
      write(argument);
      transcodeFrom(start, out, charset);
    };
  return {
    begin: transcoding<void>(() => {
      if (byteOrderMark) out.append(charset.encoding.encode("\ufeff"));
      begin?.();
    }),
    write: charset.transcoding ? transcoding(write) : write,
    end: transcoding<void>(() => end?.()),
  };
}
