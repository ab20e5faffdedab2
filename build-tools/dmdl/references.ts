import { quote, suggest } from "../../framework/support/wording.js";
import type { Diagnostics } from "./diagnostics.js";
import {
  distinctEntries,
  findProperty,
  type Property,
  type Reference,
  type Schema,
  type Scope,
  type Shape,
  type Targets,
} from "./schema.js";
import { isScalar, type Member, type Name, type RecordSyntax, sourcesOf, type Type, type Value } from "./syntax.js";

type Form = Pick<Reference, "kind" | "element">;
type Collection = Extract<Value, { kind: "list" | "map" }>;

interface Context {
  /** The model, as messages name it. */
  readonly owner: string;
  readonly properties: Shape["properties"];
  readonly parts: ReadonlyMap<string, Schema>;
  readonly diagnostics: Diagnostics;
}

const spell = ({ kind, element }: Form): string => (kind === "map" ? `{:${element}}` : `{${element}}`);
const spellTargets = (targets: Targets | undefined): string => JSON.stringify([...(targets ?? [])]);

/** The lists and maps over a model's properties: those of its parts, and then its own `members`. */
export function resolveReferences(
  syntax: RecordSyntax,
  members: readonly Member[],
  properties: Shape["properties"],
  { diagnostics, schemaOf }: Scope,
): Map<string, Reference> {
  const parts = new Map(sourcesOf(syntax).map((name) => [name.text, schemaOf(name)]));
  const context = { owner: `the model ${quote(syntax.name.text)}`, properties, parts, diagnostics };
  const own = new Map(distinctEntries(members, diagnostics).map((member) => [member.name.text, member]));
  const references = new Map<string, Reference>();
  for (const part of sourcesOf(syntax)) {
    for (const [name, reference] of schemaOf(part).references ?? []) {
      references.set(name, merged(references.get(name), reference, part, own.get(name), diagnostics));
    }
  }
  for (const [name, member] of own) {
    const reference = diagnostics.unlessFaulty(() => declared(member, references.get(name), context));
    if (reference) references.set(name, reference);
    else references.delete(name);
  }
  for (const [name, reference] of references) {
    const { at } = (own.get(name) ?? syntax).name;
    if (properties.has(name)) {
      diagnostics.error(at, "name-in-use", `${quote(name)} is both a property and a reference`, "Rename one.");
    } else if (!reference.targets && syntax.kind === "record") {
      const remedy = `Only a projective model may leave it open: add ${name} = {...};`;
      diagnostics.error(at, "open-reference", `the reference ${quote(name)} has no targets`, remedy);
    }
  }
  return references;
}

/** Of two inherited references of one name, the one that stands. */
function merged(
  first: Reference | undefined,
  next: Reference,
  part: Name,
  own: Member | undefined,
  diagnostics: Diagnostics,
): Reference {
  if (!first || first === next) return next;
  const name = next.name.text;
  if (spell(first) !== spell(next)) {
    const problem = `${quote(name)} is ${spell(next)} here, but ${spell(first)} in an earlier part`;
    diagnostics.error(part.at, "type-conflict", problem, "Give both one type, or rename one.");
  } else if (!first.targets) {
    return next;
  } else if (next.targets && !own?.target && spellTargets(first.targets) !== spellTargets(next.targets)) {
    const remedy = `Define it again, or choose one with ${name} = ${part.text}.${name};`;
    diagnostics.error(part.at, "ambiguous-reference", `${quote(name)} has other targets in an earlier part`, remedy);
  }
  return first;
}

function declared(member: Member, inherited: Reference | undefined, context: Context): Reference | undefined {
  const { diagnostics } = context;
  const { name, type, target, attributes } = member;
  for (const attribute of attributes) {
    diagnostics.error(attribute.name.at, "bad-reference", "a reference takes no attributes");
  }
  const stated = type && formOf(type, diagnostics);
  if (type && !stated) return undefined;
  if (stated && inherited && spell(stated) !== spell(inherited)) {
    const problem = `${quote(name.text)} is ${spell(stated)} here, but ${spell(inherited)} in a part`;
    return diagnostics.error(name.at, "type-conflict", problem);
  }
  const expected = stated ?? inherited;
  if (!target) return stated && { ...member, ...stated, targets: inherited?.targets };
  const isCollection = target.kind === "list" || target.kind === "map";
  const found = isCollection ? collected(target, expected, context) : selected(target, context);
  if (found && expected && spell(found) !== spell(expected)) {
    const problem = `${quote(name.text)} is declared as ${spell(expected)}, but this is ${spell(found)}`;
    return diagnostics.error(target.at, "type-conflict", problem);
  }
  return found && { ...found, name, attributes, description: member.description ?? inherited?.description };
}

function formOf(type: Type, diagnostics: Diagnostics): Form | undefined {
  if (type.kind !== "named" && type.element.kind === "named" && isScalar(type.element.text)) {
    return { kind: type.kind, element: type.element.text };
  }
  const remedy = "Write it as {INT} for a list, or {:INT} for a map. A property has no default value.";
  return diagnostics.error(type.at, "bad-reference", "a reference is a list or a map of a scalar type", remedy);
}

function collected(
  target: Collection,
  expected: Form | undefined,
  context: Context,
): (Form & { targets: Targets }) | undefined {
  const { diagnostics } = context;
  const values = target.kind === "list" ? target.items : target.entries.map(([, value]) => value);
  if (values.length === 0 && !expected) {
    const remedy = "Declare it, as in amounts : {INT} = {};";
    return diagnostics.error(target.at, "bad-reference", "an empty reference needs a type", remedy);
  }
  const found = values.map((value) => targetOf(value, context));
  const element = expected?.element ?? found.find(Boolean)?.type;
  const names = found.map((property, index) => {
    if (property && property.type !== element) {
      const problem = `${quote(property.name.text)} is ${property.type}, but the reference is of ${element}`;
      diagnostics.error(values[index].at, "type-conflict", problem);
    }
    return property?.name.text ?? "";
  });
  const targets = target.kind === "list" ? names : keyed(target, names, diagnostics);
  return element && { kind: target.kind, element, targets };
}

function targetOf(value: Value, { owner, properties, diagnostics }: Context): Property | undefined {
  if (value.kind === "path" && !value.text.includes(".")) return findProperty(owner, properties, value, diagnostics);
  return diagnostics.error(value.at, "bad-reference", "a target must be the plain name of a property");
}

function keyed({ entries }: Collection & { kind: "map" }, names: string[], diagnostics: Diagnostics): Targets {
  const targets = new Map<string, string>();
  for (const [index, [{ kind, text, at }]] of entries.entries()) {
    if (kind !== "string") diagnostics.error(at, "bad-reference", `the key ${text} is not a string`, "Quote it.");
    else if (targets.has(text)) diagnostics.error(at, "bad-reference", `the key ${quote(text)} is repeated`);
    targets.set(text, names[index]);
  }
  return targets;
}

/** The reference that `part.member` names. */
function selected(target: Exclude<Value, Collection>, { parts, diagnostics }: Context): Reference | undefined {
  const refuse = (problem: string, remedy?: string) => diagnostics.error(target.at, "bad-reference", problem, remedy);
  const path = target.kind === "path" ? target.text.split(".") : [];
  if (path.length !== 2) {
    return refuse("expected a list, a map, or model.member", "A property has no default value.");
  }
  const [model, name] = path;
  const part = parts.get(model);
  if (!part) return refuse(`${quote(model)} is not a part of this model`, suggest(model, [...parts.keys()]));
  if (part.properties.has(name)) return refuse(`${quote(target.text)} is a property, not a reference`);
  const reference = part.references?.get(name);
  if (!reference) {
    const remedy = suggest(name, [...(part.references?.keys() ?? [])]);
    return refuse(`the model ${quote(model)} has no reference ${quote(name)}`, remedy);
  }
  return reference.targets ? reference : refuse(`${quote(target.text)} has no targets to choose`);
}
