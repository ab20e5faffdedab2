// Whether the kinds of record fit each other, and the rows.
import { kindOf } from "../../../model/field.js";
import { findColumn, namesOf } from "../../../model/model.js";
import { accept, type Column, expectedOf } from "../../../model/value-types.js";
import { repeated } from "../../../support/collections.js";
import type { Fault } from "../../../support/errors.js";
import { badOption } from "../../../support/options.js";
import { quote, show, suggest } from "../../../support/wording.js";
import { within } from "../../file-options.js";
import type { Codec } from "../../format.js";
import {
  type Control,
  headersOf,
  holderOf,
  isSame,
  type Kind,
  kindsOf,
  type Shared,
  type Structure,
  sharedIn,
} from "./levels.js";

/** `columns` are the rows' properties that come from the file. */
export function checkStructure(structure: Structure, columns: readonly Column[]): Codec["faults"] {
  const kinds = kindsOf(structure);
  const ofEach = (check: (kind: Kind) => Fault[]): Fault[] =>
    kinds.flatMap((kind) => within(`record ${quote(kind.name)}`, check(kind)));
  const shared = [
    ...checkTags(structure),
    ...checkDetails(structure),
    ...ofEach((kind) => [...checkValues(kind, structure, columns), ...checkTypes(kind, columns)]),
    ...structure.levels.flatMap(({ by }) => by.flatMap((name) => checkNamed("by", name, columns))),
    ...columns.flatMap((column) => checkSource(column, structure)),
  ];
  return {
    read: [...shared, ...columns.flatMap((column) => checkNulls(column, structure))],
    write: [
      ...shared,
      ...ofEach((kind) => checkWritable(kind, structure, columns)),
      ...structure.levels.flatMap((_, depth) => sharedIn(structure, depth).flatMap(checkSharedDefaults)),
    ],
  };
}

function checkNamed(option: string, name: string, columns: readonly Column[]): Fault[] {
  if (findColumn(columns, name)) return [];
  return [
    { code: "unknown-property", problem: `${option} names ${quote(name)}`, remedy: suggest(name, namesOf(columns)) },
  ];
}

function checkTags(structure: Structure): Fault[] {
  const { levels, details } = structure;
  const kinds = kindsOf(structure);
  const knownByPlace = [...levels[0].headers, details.find(({ tag }) => tag === undefined)];
  const untagged = kinds.filter((kind) => kind.tag === undefined && !knownByPlace.includes(kind));
  return [
    ...repeated(kinds.flatMap(({ tag }) => tag ?? [])).map((tag) =>
      badOption(`two kinds of record have the tag ${quote(tag)}`),
    ),
    ...untagged.map(({ name }) =>
      badOption(
        `the record ${quote(name)} has no tag`,
        "Give it one. Only the file's headers and one kind of detail need none.",
      ),
    ),
  ];
}

/** Two kinds of detail must differ in some value, or a row could be of either. */
function checkDetails({ details }: Structure): Fault[] {
  const differ = (a: Kind, b: Kind): boolean =>
    [...a.when].some(([name, value]) => (b.when.get(name) ?? value) !== value);
  return details.flatMap((a, index) =>
    details
      .slice(index + 1)
      .filter((b) => !differ(a, b))
      .map((b) =>
        badOption(
          `no value tells rows of ${quote(a.name)} from rows of ${quote(b.name)}`,
          'Give each a when, such as { type: "refund" }.',
        ),
      ),
  );
}

function checkValues(kind: Kind, structure: Structure, columns: readonly Column[]): Fault[] {
  const isDetail = structure.details.includes(kind);
  if (isDetail && kind.controls.size > 0)
    return [badOption("a detail has no counts or totals", "Give them to a trailer.")];
  if (!isDetail && kind.when.size > 0) return [badOption("only a detail has when", "Leave it out.")];
  return [
    ...[...kind.defaults].flatMap(([name, value]) => checkValue("defaults", name, value, kind.columns)),
    ...[...kind.when].flatMap(([name, value]) => checkValue("when", name, value, columns)),
    ...[...kind.controls].flatMap(([name, control]) => checkControl(name, control, kind, structure)),
  ];
}

function checkValue(option: string, name: string, value: unknown, columns: readonly Column[]): Fault[] {
  const column = findColumn(columns, name);
  if (!column) return checkNamed(option, name, columns);
  const fits = value === null ? column.nullable : accept[column.type](value) !== undefined;
  return fits
    ? []
    : [badOption(`${option} gives ${quote(name)} as ${show(value)}, but it must be ${expectedOf(column)}`)];
}

function checkControl(name: string, control: Control, kind: Kind, { details }: Structure): Fault[] {
  const column = findColumn(kind.columns, name);
  if (!column) return checkNamed("count" in control ? "counts" : "totals", name, kind.columns);
  const inDetails = details.flatMap((detail) => detail.columns);
  const summed = "total" in control ? inDetails.filter((candidate) => candidate.name === control.total) : [];
  if ("total" in control && summed.length === 0) return checkNamed("totals", control.total, inDetails);
  const inexact = [column, ...summed].find(({ type }) => !["int", "long", "decimal"].includes(kindOf(type)));
  if (inexact)
    return [
      badOption(
        `${quote(inexact.name)} is ${inexact.type}, which cannot be counted or summed exactly`,
        "Make it t.int(), t.long() or t.decimal().",
      ),
    ];
  const losesFraction = column.type !== "decimal" && summed.some(({ type }) => type === "decimal");
  return losesFraction ? [badOption(`${quote(name)} is a total of decimals`, "Make it t.decimal().")] : [];
}

function checkTypes(kind: Kind, columns: readonly Column[]): Fault[] {
  return kind.columns.flatMap(({ name, type }) => {
    const inRow = kind.controls.has(name) ? undefined : findColumn(columns, name);
    return !inRow || inRow.type === type
      ? []
      : [badOption(`${quote(name)} is ${type} here, but ${inRow.type} in the rows`)];
  });
}

const isHeld = (name: string, structure: Structure): boolean =>
  structure.details.some((detail) => detail.when.has(name) || holderOf(name, detail, structure));

function checkSource({ name }: Column, structure: Structure): Fault[] {
  if (isHeld(name, structure)) return [];
  return [
    badOption(
      `the rows have ${quote(name)}, but no detail or header does`,
      "Add it to one, or give it from or ignore under fields.",
    ),
  ];
}

function checkNulls({ name, nullable }: Column, structure: Structure): Fault[] {
  const holders = structure.details
    .filter(({ when }) => !when.has(name))
    .map((detail) => holderOf(name, detail, structure));
  if (
    nullable ||
    !isHeld(name, structure) ||
    holders.every((kind) => kind && !findColumn(kind.columns, name)?.nullable)
  )
    return [];
  return [badOption(`some records give null for ${quote(name)}`, "Make it nullable() in the rows.")];
}

function checkWritable(kind: Kind, structure: Structure, columns: readonly Column[]): Fault[] {
  if (headersOf(structure).includes(kind) && kind.controls.size > 0) {
    return [
      badOption(
        "a header is written before its counts and totals are known",
        "Give them to a trailer, or only read this format.",
      ),
    ];
  }
  const isKnown = (name: string): boolean =>
    kind.defaults.has(name) || findColumn(columns, name) !== undefined || kind.controls.has(name);
  return kind.columns
    .filter(({ name, nullable }) => !nullable && !isKnown(name))
    .map(({ name }) => badOption(`nothing gives ${quote(name)} a value`, "Add it to the rows' model, or to defaults."));
}

/** Records that share a property are read only if they agree on it. */
function checkSharedDefaults(fields: Shared): Fault[] {
  const [first, ...others] = fields.flatMap(({ kind, column }) => {
    const value = accept[column.type](kind.defaults.get(column.name));
    return value === undefined ? [] : [{ kind, column, value }];
  });
  return others
    .filter(({ column, value }) => !isSame(column, value, first.value))
    .map(({ kind, column }) =>
      badOption(
        `the records ${quote(first.kind.name)} and ${quote(kind.name)} share ${quote(column.name)}, but their defaults differ`,
        "Give both the same value, or rename one.",
      ),
    );
}
