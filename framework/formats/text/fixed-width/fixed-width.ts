import { type AnyModel, type Model, namesOf } from "../../../model/model.js";
import type { Fault } from "../../../support/errors.js";
import { aList, badOption, oneOf } from "../../../support/options.js";
import { hasDynamicField, withDynamicColumns } from "../../dynamic/dynamic-format.js";
import type { Format } from "../../format.js";
import { aSize, IN_LAYOUT, needless } from "../option-checks.js";
import type { FixedWidthOptions } from "../options.js";
import type { RecordType } from "../record-type.js";
import { plainLoop } from "../row-loop.js";
import { type AnyOptions, isInFile, type TextColumn, type TextSettings, textColumnsOf } from "../settings.js";
import { arrangeStructure } from "../structure/arrangement.js";
import { type Arrangement, bothWays, type Definition, textFormat } from "../text-format.js";
import { columnsOfLayout, withPropertyParts } from "./dynamic-parts.js";
import { layoutOf } from "./layout.js";
import { FixedReader } from "./reader.js";
import { fixedWriter } from "./writer.js";

/** Records of one length, whose fields are found by their widths in bytes. */
export function fixedWidth<R>(model: Model<R>, options: FixedWidthOptions<NoInfer<R>>): Format<R> {
  const given = options as AnyOptions | undefined;
  if (!hasDynamicField(model) || !Array.isArray(given?.layout))
    return textFormat("fixedWidth", model, options, arrangeFixedWidth);
  const declared = Object.keys(model.fields).filter((name) => (model as AnyModel).fields[name].kind !== "dynamic");
  const listed: AnyOptions = { ...given, columns: columnsOfLayout(model, given) };
  return withDynamicColumns(model, listed, {
    flat: (flat, own) => textFormat("fixedWidth", flat, withPropertyParts(own, declared), arrangeFixedWidth),
    foldsHeadings: false,
  });
}

function arrangeFixedWidth(definition: Definition): Arrangement | Fault[] {
  const { model, options, settings, columns } = definition;
  const faults = checkFile(options, settings);
  if (faults.length > 0) return faults;
  if (options.structure) {
    return arrangeStructure(definition, options.structure, {
      rules: {
        fields: IN_LAYOUT,
        layout: aList,
        recordLength: settings.lineEnd === "" ? oneOf(settings.recordLength) : aSize,
      },
      fieldRules: {},
      typeOf(kind) {
        const { recordLength = settings.recordLength } = kind.options;
        return typeOf(kind.options, kind.model, textColumnsOf(kind.model, settings), { ...settings, recordLength });
      },
      hasTag: (record, tag) => record.startsWith(tag),
    });
  }
  const type = typeOf(options, model, columns.filter(isInFile), settings);
  return {
    faults: bothWays(type.faults),
    isNeverEmpty: false,
    opener(records, wanted) {
      const batch = plainLoop(records, type.reader(records), namesOf(type.columns), wanted);
      return () => ({ batch });
    },
    writer: (out, context) => ({ write: type.writer(out, context) }),
  };
}

function typeOf(
  { layout: parts = [], tag }: Pick<AnyOptions, "layout"> & { tag?: string },
  model: AnyModel,
  properties: readonly TextColumn[],
  settings: TextSettings,
): RecordType {
  const layout = layoutOf(parts, tag, model, properties, settings);
  return {
    columns: layout.columns,
    faults: layout.faults,
    reader: (records) => new FixedReader(records, layout),
    writer: (out, context) => fixedWriter(layout, settings, out, context),
  };
}

function checkFile(options: AnyOptions, { charset, lineEnd, recordLength, maxRecordSize }: TextSettings): Fault[] {
  const faults: Fault[] = [];
  if (recordLength === undefined) faults.push(badOption("recordLength is missing", "Give it in bytes."));
  else if (recordLength > maxRecordSize) faults.push(badOption("recordLength is over maxRecordSize", "Raise that."));
  if (!options.layout === !options.structure) faults.push(badOption("it needs either a layout or a structure"));
  if (charset.transcoding)
    faults.push(badOption(`widths cannot be measured in ${charset.name}`, "Choose another charset."));
  const byLines = ["skipFirstLines", "skipLastLines", "commentPrefix"] as const;
  return [...faults, ...(lineEnd === "" ? needless(options, byLines, "the file has no lines") : [])];
}
