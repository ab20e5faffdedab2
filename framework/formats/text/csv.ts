import { isModel, type Model } from "../../model/model.js";
import { refuse } from "../../support/refuse.js";
import { show } from "../../support/wording.js";
import { defineFormat, type Format } from "../format.js";
import type { LinesOptions, TextOptions } from "./options.js";
import { TextReader } from "./reader.js";
import { resolveSettings } from "./settings.js";
import { textWriter } from "./writer.js";

/** Comma-separated text, with defaults for files as people save them. Whatever is ambiguous is an error. */
export function csv<R>(model: Model<R>, options?: TextOptions<NoInfer<R>>): Format<R> {
  if (!isModel(model)) refuse("csv", [{ code: "bad-model", problem: `${show(model)} is not a model` }]);
  const { settings, faults } = resolveSettings(model, options as never);
  return defineFormat(model, {
    description: `csv ${JSON.stringify(settings)}`,
    faults: { read: faults, write: faults },
    canReject: false,
    needsPositions: false,
    isSplittable: true,
    isJoinable: true,
    reader: (wanted) => new TextReader(settings, wanted),
    writer: (out) => textWriter(settings, out),
  });
}

/** As `csv`, with tabs and LF. */
export function tabular<R>(model: Model<R>, options?: TextOptions<NoInfer<R>>): Format<R> {
  return csv(model, { fieldSeparator: "\t", lineSeparator: "unix", ...options });
}

/** Each line is one text. */
export function lines<R>(model: Model<R>, options?: LinesOptions<NoInfer<R>>): Format<R> {
  return tabular(model, { header: "nothing", ...options });
}
