import { type AnyModel, flatColumnsOf, type Model, namesOf } from "../../model/model.js";
import { repeated } from "../../support/collections.js";
import type { Fault } from "../../support/errors.js";
import { foldName } from "../../support/names.js";
import { anObject, badOption } from "../../support/options.js";
import { list, quote, suggest } from "../../support/wording.js";
import { hasDynamicField, withDynamicColumns } from "../dynamic/dynamic-format.js";
import type { Format, RowBatch } from "../format.js";
import { DROPPED, locate, slotsOf, UNNAMED } from "../headings.js";
import { DelimitedReader, type Layout, leastWidthOf } from "./delimited-reader.js";
import { delimitedWriter } from "./delimited-writer.js";
import { headingsFinder } from "./file-headings.js";
import { unguardFormula } from "./formulas.js";
import { HeaderReader } from "./header.js";
import { checkFieldSettings, DELIMITED_FIELD_RULES, needless } from "./option-checks.js";
import type { LinesOptions, TextOptions } from "./options.js";
import type { Body } from "./reader.js";
import { delimitedLoop } from "./row-loop.js";
import { watchingForHeaders } from "./second-header.js";
import { type AnyOptions, type FormatName, isInFile, type TextColumn, textColumnsOf } from "./settings.js";
import { arrangeStructure, type Layouts } from "./structure/arrangement.js";
import { type Arrangement, bothWays, type Definition, definitionOf, textFormat } from "./text-format.js";

/** Comma-separated text, with defaults for files as people save them. Whatever is ambiguous is an error. */
export function csv<R>(model: Model<R>, options?: TextOptions<NoInfer<R>>): Format<R> {
  return delimited("csv", model, options);
}

/** As `csv`, but with tabs and LF. With an `escapeCharacter`, escapes take the place of quotes. */
export function tabular<R>(model: Model<R>, options?: TextOptions<NoInfer<R>>): Format<R> {
  return delimited("tabular", model, options);
}

const UNDECIDABLE = badOption(
  "the model declares no column, so the format could not tell a header from a row",
  'Set header to "match" or "nothing", or list the names under columns.',
);

const declaresColumn = (model: AnyModel, fields: AnyOptions["fields"]): boolean =>
  flatColumnsOf(model).some(({ name }) => !fields?.[name]?.from && !fields?.[name]?.ignore);

function delimited<R>(name: FormatName, model: Model<R>, given: object | undefined): Format<R> {
  const { columns, header = columns && "auto", structure, fields } = (given ?? {}) as AnyOptions;
  if (structure || !hasDynamicField(model)) return textFormat(name, model, given, arrangeDelimited);
  const isUndecidable = !columns && (header === "auto" || header === "skip") && !declaresColumn(model, fields);
  let find: ReturnType<typeof headingsFinder> | undefined;
  return withDynamicColumns(model, given as AnyOptions, {
    flat: (flat, options) =>
      textFormat(name, flat, { ...options, header }, isUndecidable ? () => [UNDECIDABLE] : arrangeDelimited),
    headerOf: columns
      ? undefined
      : (source, { model: declared, options, position }) =>
          (find ??= headingsFinder(definitionOf(name, declared, options), position))(source),
    foldsHeadings: true,
  });
}

/** Each line is one text, as it is. A row whose text is null is not written. */
export function lines<R>(model: Model<R>, options?: LinesOptions<NoInfer<R>>): Format<R> {
  return textFormat("lines", model, options, (definition) => {
    const inFile = definition.columns.filter(isInFile);
    if (inFile.length !== 1 || inFile[0].type !== "text") {
      const problem = `one text property must hold the line, but the model has ${list(namesOf(inFile)) || "none"}`;
      return [badOption(problem, "Under fields, give each of the others from or ignore.")];
    }
    const table = arrangeTable(definition);
    const [{ name }] = inFile;
    return {
      ...table,
      writer(out, context) {
        const { write } = table.writer(out, context);
        return { write: (row) => (row[name] === null ? undefined : write(row)) };
      },
    };
  });
}

function arrangeDelimited(definition: Definition): Arrangement | Fault[] {
  const { options } = definition;
  if (!options.structure) return arrangeTable(definition);
  const faults = needless(
    options,
    ["header", "columns", "headerQuoteStyle"],
    "a file with a structure has no line of headings",
    "Leave it out. If the file has one, pass over it with skipFirstLines: 1.",
  );
  return faults.length > 0 ? faults : arrangeStructure(definition, options.structure, delimitedLayouts(definition));
}

/** One kind of record, perhaps under a header. */
function arrangeTable(definition: Definition): Arrangement {
  const { model, options, settings } = definition;
  const { header, dialect } = settings;
  const columns = definition.columns.filter(isInFile);
  const headings = options.columns ?? columns.map((column) => column.heading);
  const layout: Layout = options.columns
    ? { slots: slotsOf(headings, locate(columns, headings)), owner: "the option columns" }
    : { slots: [...columns.keys()], owner: `the model ${quote(model.name)}` };
  const writesHeader = header !== "nothing" && header !== "skip";
  const couldMistakeHeader =
    dialect === "sumida" && header !== "nothing" && columns.every(({ type }) => type === "text");
  return {
    faults: bothWays([...checkHeadings(columns, definition), ...checkFieldSettings(columns, settings)]),
    isNeverEmpty: writesHeader && dialect !== "asakusa",
    opener(records, wanted) {
      const headerReader = new HeaderReader(
        records,
        model.name,
        new DelimitedReader(records, columns, layout),
        headings,
      );
      const batchFor = (found: Layout): RowBatch => {
        const batch = delimitedLoop(records, new DelimitedReader(records, columns, found), wanted);
        return couldMistakeHeader ? watchingForHeaders(batch, records, columns) : batch;
      };
      const bodies = new Map<string, Body>();
      return async (stream, isFirstSpan) => {
        const found = await headerReader.read(stream, isFirstSpan);
        const key = JSON.stringify(found);
        const body = bodies.get(key) ?? {
          batch: batchFor(found),
          widths: { least: leastWidthOf(found), most: found.slots.length },
        };
        bodies.set(key, body);
        return body;
      };
    },
    writer: (out, context) => ({
      begin() {
        if (writesHeader) delimitedWriter(headings, settings, out, context, settings.headerQuoteStyle)({});
      },
      write: delimitedWriter(
        layout.slots.map((slot) => columns[slot] ?? null),
        settings,
        out,
        context,
      ),
    }),
  };
}

function checkHeadings(columns: readonly TextColumn[], { options, settings }: Definition): Fault[] {
  const { header, dialect } = settings;
  if (columns.length === 0) return [{ code: "no-columns", problem: "the model has no fields" }];
  const isByName =
    options.columns || header === "match" || (dialect === "sumida" && (header === "auto" || header === "skip"));
  const headings = isByName ? columns.map((column) => column.heading) : [];
  const unusable = [...repeated(headings), ...headings.filter((heading) => foldName(heading) === "")].map(
    (heading) => ({
      code: "bad-heading",
      problem: `the heading ${quote(heading)} is blank or used twice`,
      remedy: "Give each property a name of its own under fields.",
    }),
  );
  const listed = options.columns;
  if (!listed || unusable.length > 0) return unusable;
  return locate(columns, listed).flatMap(({ length }, index) => {
    if (length > 1) return [badOption(`columns has ${quote(headings[index])} more than once`)];
    return length === 1 ? [] : [badOption(`columns lacks ${quote(headings[index])}`, suggest(headings[index], listed))];
  });
}

/** A tag is a record's first field. */
function delimitedLayouts({ settings, options }: Definition): Layouts {
  return {
    rules: { fields: anObject },
    fieldRules: DELIMITED_FIELD_RULES,
    typeOf({ model, options: { tag, fields } }, widest) {
      const columns = textColumnsOf(model, settings, options.fields, fields);
      const used = [...(tag === undefined ? [] : [DROPPED]), ...columns.keys()];
      // A spreadsheet saves every record with as many fields as the widest has, and a separator may end it.
      const slots = [...used, ...Array.from({ length: widest + 2 - used.length }, () => UNNAMED)];
      return {
        columns,
        faults: [
          ...checkFieldSettings(columns, settings),
          ...(tag?.includes(settings.separator ?? "") ? [badOption(`the tag ${quote(tag)} holds the separator`)] : []),
        ],
        reader: (records) => new DelimitedReader(records, columns, { slots, owner: `the record ${quote(model.name)}` }),
        writer: (out, context) =>
          delimitedWriter(tag === undefined ? columns : [tag, ...columns], settings, out, context),
      };
    },
    hasTag(record, tag) {
      const { separator = "", quote: mark = "" } = settings;
      const end = record.indexOf(separator);
      const cell = (end < 0 ? record : record.slice(0, end)).trim();
      const isQuoted = mark !== "" && cell.startsWith(mark) && cell.endsWith(mark);
      const text = isQuoted
        ? cell
            .slice(1, -1)
            .split(mark + mark)
            .join(mark)
        : cell;
      return (settings.field.escapeFormulas ? unguardFormula(text) : text).trim() === tag.trim();
    },
  };
}
