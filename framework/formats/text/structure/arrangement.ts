// From the option `structure` to its levels.
import { flatColumnsOf, modelOf } from "../../../model/model.js";
import type { Value } from "../../../model/value-types.js";
import { repeated } from "../../../support/collections.js";
import type { Fault } from "../../../support/errors.js";
import { anObject, aTextList, badOption, checkOptions, expecting, isObject } from "../../../support/options.js";
import { quote } from "../../../support/wording.js";
import { hasDynamicField } from "../../dynamic/dynamic-format.js";
import { checkFieldOptions, type OptionRules, within } from "../../file-options.js";
import { aPrefix, checkEncodable } from "../option-checks.js";
import type { RecordType } from "../record-type.js";
import { isInFile } from "../settings.js";
import type { Arrangement, Definition } from "../text-format.js";
import { checkStructure } from "./checks.js";
import { type Control, type Kind, kindsOf, type Structure, type TagTest } from "./levels.js";
import { StructureReader } from "./reader.js";
import { DeclaredKind, type Section } from "./record-kind.js";
import { StructureWriter } from "./writer.js";

type AnySection = Section<Record<string, unknown>>;

/** How a format lays out one kind of record. */
export interface Layouts {
  /** The options of a kind that only this format has, and those of a kind's fields. */
  readonly rules: OptionRules;
  readonly fieldRules: OptionRules;
  /** `widest` is the most properties that any kind has. */
  readonly typeOf: (kind: DeclaredKind, widest: number) => RecordType;
  readonly hasTag: TagTest;
}

const isKinds = (value: unknown): boolean => [value].flat().every((kind) => kind instanceof DeclaredKind);
const someKinds = expecting("what recordKind gives, or a list of that", isKinds);
const aMapTo = (expected: string, holds: (value: unknown) => boolean): OptionRules[string] =>
  expecting(`a map from properties to ${expected}`, (map) => isObject(map) && Object.values(map).every(holds));

const SECTION_RULES = {
  header: someKinds,
  body: expecting("what recordKind gives, a list of that, or a section", (body) => isKinds(body) || isObject(body)),
  trailer: someKinds,
  by: aTextList,
};

const KIND_RULES = {
  tag: aPrefix,
  counts: aMapTo(
    '"details", "groups" or "records"',
    (what) => what === "details" || what === "groups" || what === "records",
  ),
  totals: aMapTo("properties of the details", (name) => typeof name === "string"),
  defaults: anObject,
  when: aMapTo("text, numbers or booleans", (value) => ["string", "number", "boolean"].includes(typeof value)),
};

export function arrangeStructure(definition: Definition, file: AnySection, layouts: Layouts): Arrangement | Fault[] {
  const { settings } = definition;
  const misshapen = within("structure", checkSection(file));
  if (misshapen.length > 0) return misshapen;
  const declared = levelsOf(file);
  const mistakes = kindsOf(declared).flatMap((kind) => inKind(kind.model, checkKind(kind, layouts, definition)));
  if (mistakes.length > 0) return mistakes;

  const widest = Math.max(...kindsOf(declared).map(({ model }) => flatColumnsOf(model).length));
  const resolve = (kinds: readonly DeclaredKind[]): Kind[] =>
    kinds.map((kind) => kindOf(kind, layouts.typeOf(withNullableControls(kind), widest)));
  const structure: Structure = {
    levels: declared.levels.map(({ headers, trailers, by }) => ({
      headers: resolve(headers),
      trailers: resolve(trailers),
      by,
    })),
    details: resolve(declared.details),
  };
  const badLayouts = kindsOf(structure).flatMap((kind) => inKind(kind, kind.faults));
  if (badLayouts.length > 0) return badLayouts;

  const columns = definition.columns.filter(isInFile);
  return {
    faults: checkStructure(structure, columns),
    isNeverEmpty: true,
    opener(records, wanted) {
      const reader = new StructureReader(records, structure, wanted, layouts.hasTag);
      return () => ({ ...reader.open(), widths: { least: 1, most: widest + 2 } });
    },
    writer: (out, context) => new StructureWriter(structure, columns, layouts.hasTag, settings, out, context),
  };
}

const inKind = ({ name }: { name: string }, faults: readonly Fault[]): Fault[] =>
  within(`record ${quote(name)}`, faults);

const listOf = (kinds: AnySection["body"] | undefined): DeclaredKind[] => [kinds ?? []].flat() as DeclaredKind[];

const innerSection = ({ body }: AnySection): AnySection | undefined =>
  isKinds(body) ? undefined : (body as AnySection);

function checkSection(section: AnySection): Fault[] {
  if (section instanceof DeclaredKind)
    return [badOption("it is a kind of record, not a section", "Write { body: kind }.")];
  const faults = checkOptions(section, SECTION_RULES);
  if (faults.length > 0) return faults;
  if ([section.body ?? []].flat().length === 0)
    return [badOption("a section has no body", "Give it a kind of detail.")];
  const inner = innerSection(section);
  return inner ? checkSection(inner) : [];
}

function levelsOf(section: AnySection): Structure<DeclaredKind> {
  const inner = innerSection(section);
  const { levels, details } = inner ? levelsOf(inner) : { levels: [], details: listOf(section.body) };
  const level = { headers: listOf(section.header), trailers: listOf(section.trailer), by: section.by ?? [] };
  return { levels: [level, ...levels], details };
}

function checkKind({ model, options }: DeclaredKind, layouts: Layouts, { settings }: Definition): Fault[] {
  const mistakes = checkOptions(options, { ...KIND_RULES, ...layouts.rules });
  const faults =
    mistakes.length > 0
      ? mistakes
      : checkFieldOptions(options.fields, flatColumnsOf(model), layouts.fieldRules, settings.dialect);
  if (faults.length > 0) return faults;
  if (hasDynamicField(model)) return [badOption("it has a t.dynamic(), but no headings", "Declare its fields.")];
  const { tag, counts = {}, totals = {} } = options;
  const [both] = repeated([...Object.keys(counts), ...Object.keys(totals)]);
  if (both !== undefined) return [badOption(`${quote(both)} is in both counts and totals`, "Keep one.")];
  if (tag === undefined) return [];
  const isComment = settings.commentPrefixes.some((prefix) => tag.startsWith(prefix));
  return isComment ? [badOption(`the tag ${quote(tag)} starts a comment`)] : checkEncodable([tag], settings.charset);
}

/** So that a missing figure reaches the check that refuses it, and is not met with the advice to make it nullable. */
function withNullableControls({ model, options }: DeclaredKind): DeclaredKind {
  const controls = Object.keys({ ...options.counts, ...options.totals });
  const columns = flatColumnsOf(model).map((column) =>
    controls.includes(column.name) ? { ...column, nullable: true } : column,
  );
  return new DeclaredKind(modelOf(model.name, columns), options);
}

function kindOf({ model, options }: DeclaredKind, type: RecordType): Kind {
  const { tag, counts = {}, totals = {}, defaults = {}, when = {} } = options;
  const controls = [
    ...Object.entries(counts).map(([name, count]) => [name, { count }]),
    ...Object.entries(totals).map(([name, total]) => [name, { total }]),
  ] as [string, Control][];
  return {
    ...type,
    name: model.name,
    tag,
    controls: new Map(controls),
    defaults: new Map(Object.entries(defaults) as [string, Value | null][]),
    when: new Map(Object.entries(when)),
  };
}
