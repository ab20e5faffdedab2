import { isModel, type Model } from "../../model/model.js";
import { refuse } from "../../support/refuse.js";
import { show } from "../../support/wording.js";
import { withDynamicColumns } from "../dynamic/dynamic-format.js";
import { defineFormat, type Format } from "../format.js";
import { keysOf } from "./file-keys.js";
import type { JsonOptions } from "./options.js";
import { JsonReader } from "./reader.js";
import { Records } from "./records.js";
import { rowLoop } from "./row-loop.js";
import { type JsonSettings, resolveSettings } from "./settings.js";
import { endsEveryLine, jsonWriter } from "./writer.js";

/** An object for each row: one a line, or in an array. Numbers are read from their own digits, so none is rounded. */
export function json<R>(model: Model<R>, options?: JsonOptions<NoInfer<R>>): Format<R> {
  return withDynamicColumns(model, options, {
    flat: flatJson,
    headerOf: (source, declared) => keysOf(source, resolveSettings(declared.model, declared.options as never).settings),
    foldsHeadings: false,
    jsonOptions: { asJson: true },
  });
}

function flatJson<R>(model: Model<R>, options?: JsonOptions<NoInfer<R>>): Format<R> {
  if (!isModel(model)) refuse("json", [{ code: "bad-model", problem: `${show(model)} is not a model` }]);
  const { settings, faults } = resolveSettings(model, options as never);
  const { charset, compression, columns, fields } = settings;
  const canReject = [
    settings.onUnknownInput,
    settings.onBrokenLine,
    ...fields.flatMap((field) => [field.onMalformedInput, field.onMissingInput]),
  ].includes("reject");
  return defineFormat(model, {
    description: describe(settings),
    faults,
    isSplittable: settings.format === "jsonl" && !charset.transcoding && !compression,
    isJoinable: endsEveryLine(settings) && !compression,
    canReject,
    needsPositions: canReject || columns.some(({ from }) => from === "lineNumber" || from === "recordNumber"),
    charset,
    compression,
    isEmptyWithoutRows: settings.format !== "array" && !options?.byteOrderMark,
    reader: (wanted, context) =>
      new JsonReader(settings, (scanner) =>
        rowLoop(scanner, new Records(scanner, settings, context), settings, wanted),
      ),
    writer: (out, context) => jsonWriter(settings, out, context),
  });
}

const describe = ({ charset, compression, ...rest }: JsonSettings): string =>
  `json ${JSON.stringify({ ...rest, fields: undefined, charset: charset.name, compression: compression?.name })}`;
