// Where the parts of a fixed-width record are, in bytes.

import { kindOf } from "../../../model/field.js";
import { type AnyModel, namesOf } from "../../../model/model.js";
import { repeated, sum } from "../../../support/collections.js";
import type { Fault } from "../../../support/errors.js";
import { badOption, checkOptions, isObject } from "../../../support/options.js";
import { plural, quote, show, suggest } from "../../../support/wording.js";
import { type OptionRules, within } from "../../file-options.js";
import { checkOptionKinds } from "../../values/option-kinds.js";
import { aMark, aPrefix, aSize, checkEncodable, checkFieldSettings, PROPERTY_PART_RULES } from "../option-checks.js";
import type { LayoutPart, PropertyPart } from "../options.js";
import { overridden, type TextColumn, type TextSettings } from "../settings.js";

type AnyPart = LayoutPart<Record<string, unknown>>;

export interface FixedColumn extends TextColumn {
  readonly offset: number;
  readonly width: number;
  readonly align: "left" | "right";
  readonly pad: string;
  readonly truncate: boolean;
}

export interface Constant {
  readonly offset: number;
  readonly text: string;
  readonly bytes: Uint8Array;
}

export interface FixedLayout {
  readonly columns: readonly FixedColumn[];
  readonly constants: readonly Constant[];
  /** A record with its constants and fillers, and spaces for its properties. */
  readonly template: Buffer;
  readonly faults: readonly Fault[];
}

const PART_RULES: Readonly<Record<string, OptionRules>> = {
  property: PROPERTY_PART_RULES,
  constant: { constant: aPrefix },
  filler: { filler: aSize, pad: aMark },
};

export const isNumber = ({ type }: TextColumn): boolean =>
  ["int", "long", "float", "double", "decimal"].includes(kindOf(type));

/** `properties` are those that the layout must place, each once. */
export function layoutOf(
  parts: readonly AnyPart[],
  tag: string | undefined,
  model: AnyModel,
  properties: readonly TextColumn[],
  settings: TextSettings,
): FixedLayout {
  const { charset, recordLength = 0 } = settings;
  const { encode } = charset.encoding;
  const template = Buffer.alloc(recordLength, " ");
  const mistakes = parts.flatMap((part, index) =>
    within(`layout part ${index + 1}`, checkPart(part, properties, settings)),
  );
  if (mistakes.length > 0) return { columns: [], constants: [], template, faults: mistakes };

  const columns: FixedColumn[] = [];
  const constants: Constant[] = [];
  const widths: number[] = [];
  let offset = 0;
  for (const part of tag === undefined ? parts : [{ constant: tag }, ...parts]) {
    const bytes =
      "constant" in part
        ? encode(part.constant)
        : "filler" in part
          ? padding(part.pad ?? " ", part.filler, settings)
          : undefined;
    if ("property" in part) columns.push(columnOf(part, offset, properties));
    if ("constant" in part) constants.push({ offset, text: part.constant, bytes: encode(part.constant) });
    if (bytes && offset + bytes.length <= recordLength) template.set(bytes, offset);
    widths.push("property" in part ? part.width : (bytes?.length ?? 0));
    offset += widths[widths.length - 1];
  }
  const placed = namesOf(columns);
  const unplaced = namesOf(properties).filter((name) => !placed.includes(name));
  const faults = [
    ...(offset === recordLength ? [] : [wrongLength(widths, recordLength)]),
    ...repeated(placed).map((name) => badOption(`the layout has ${quote(name)} more than once`)),
    ...unplaced.map((name) =>
      badOption(`the layout lacks ${quote(name)}, which the model ${quote(model.name)} has`, "Give it a part."),
    ),
    ...columns.flatMap((column) => within(`field ${quote(column.name)}`, checkPadding(column))),
    ...checkFieldSettings(columns, settings),
  ];
  return { columns, constants, template, faults };
}

/** As many pad characters as fit, and a space for an odd byte that a wide one leaves. */
export function padding(pad: string, width: number, { charset }: TextSettings): Buffer {
  const unit = charset.encoding.encode(pad);
  return Buffer.alloc(width, " ").fill(unit, 0, width - (width % unit.length));
}

function columnOf(
  part: PropertyPart<Record<string, unknown>>,
  offset: number,
  properties: readonly TextColumn[],
): FixedColumn {
  const column = overridden(properties.find(({ name }) => name === part.property) as TextColumn, part);
  const { width, align = isNumber(column) ? "right" : "left", truncate = false } = part;
  const isDigits =
    isNumber(column) && column.type !== "float" && column.type !== "double" && !column.values.numberFormat;
  return { ...column, offset, width, align, truncate, pad: part.pad ?? (isDigits && align === "right" ? "0" : " ") };
}

function checkPart(part: unknown, properties: readonly TextColumn[], { charset }: TextSettings): Fault[] {
  const kind = isObject(part) ? Object.keys(PART_RULES).find((name) => part[name] !== undefined) : undefined;
  if (isObject(part) && part.column !== undefined) {
    return [badOption(`it has the column ${show(part.column)}`, "That takes a name, and a model with a t.dynamic().")];
  }
  if (!isObject(part) || kind === undefined) {
    return [badOption(`it is ${show(part)}, but must have a property, a constant or a filler`)];
  }
  const mistakes = checkOptions(part, PART_RULES[kind]);
  if (mistakes.length > 0) return mistakes;
  const { property, width, constant, pad } = part;
  const names = namesOf(properties);
  if (typeof property === "string" && !names.includes(property)) {
    return [{ code: "unknown-property", problem: `it names ${quote(property)}`, remedy: suggest(property, names) }];
  }
  if (kind === "property" && width === undefined) return [badOption("it has no width", "Give its width in bytes.")];
  const column = properties.find(({ name }) => name === property);
  const texts = [constant, pad].filter((text) => typeof text === "string");
  return [...(column ? checkOptionKinds(column.type, part) : []), ...checkEncodable(texts, charset)];
}

function checkPadding(column: FixedColumn): Fault[] {
  const { type, pad, align, truncate, values } = column;
  if (type === "text") return [];
  if (truncate) return [badOption(`it is ${type}, and only text is ever cut to fit`, "Leave out truncate.")];
  if (pad === "0" && isNumber(column) && values.numberFormat) {
    return [
      badOption("it has both a numberFormat and zeros for padding", 'Put the zeros in the pattern, as in "0000.00".'),
    ];
  }
  const isLeadingZero = pad === "0" && align === "right" && isNumber(column);
  const couldBeValue = /[\p{L}\p{N}.,+-]/u.test(pad) && !isLeadingZero;
  return couldBeValue
    ? [badOption(`the pad ${quote(pad)} could not be told from the value`, "Pad it with spaces.")]
    : [];
}

const wrongLength = (widths: readonly number[], recordLength: number): Fault =>
  badOption(
    `the layout takes ${plural(sum(widths), "byte")} (${widths.join(" + ")}), but recordLength is ${recordLength}`,
    sum(widths) < recordLength
      ? `Correct a width, or add { filler: ${recordLength - sum(widths)} }.`
      : "Correct a width.",
  );
