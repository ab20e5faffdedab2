import { plural, quote } from "../../framework/support/wording.js";
import type { Diagnostics } from "./diagnostics.js";
import { distinctEntries, findProperty, type Property, type Scope, type Shape, type Side } from "./schema.js";
import type { JoinedSyntax, Rename, Term } from "./syntax.js";

interface ResolvedSide {
  readonly term: Term<Rename>;
  readonly properties: ReadonlyMap<string, Property>;
  readonly side: Side;
}

/** A joined model: the first side's properties, and then the second's new ones. */
export function resolveJoin({ name, parts }: JoinedSyntax, scope: Scope): Shape | undefined {
  const { diagnostics } = scope;
  if (parts.length > 2) {
    const remedy = "Join two, and then join that model to the third.";
    return diagnostics.error(parts[2].model.at, "bad-join", `a join has two sides, not ${parts.length}`, remedy);
  }
  const [left, right] = diagnostics.unlessFaulty(() => parts.map((term) => sideOf(term, scope))) ?? [];
  if (!left) return undefined;
  if (!right) {
    diagnostics.warn(name.at, `${quote(name.text)} has only one side, so it is an ordinary model and joins nothing`);
    return { properties: left.properties };
  }
  if (diagnostics.unlessFaulty(() => checkKeys(left, right, diagnostics))) checkShared(left, right, diagnostics);
  const added = [...right.properties].filter(([result]) => !left.properties.has(result));
  return { properties: new Map([...left.properties, ...added]), sides: [left.side, right.side] };
}

function sideOf(term: Term<Rename>, { schemaOf, diagnostics }: Scope): ResolvedSide {
  const from = term.model.text;
  const sources = schemaOf(term.model).properties;
  const properties = new Map(term.entries ? [] : sources);
  const fields = new Map([...properties.keys()].map((name) => [name, name]));
  for (const rename of distinctEntries(term.entries ?? [], diagnostics)) {
    const source = findProperty(`the model ${quote(from)}`, sources, rename.source, diagnostics);
    if (source) properties.set(rename.name.text, { ...rename, type: source.type });
    fields.set(rename.name.text, rename.source.text);
  }
  const owner = term.entries ? `after renaming, the side ${quote(from)}` : `the model ${quote(from)}`;
  for (const key of term.key) if (!fields.has(key.text)) findProperty(owner, properties, key, diagnostics);
  const side = { from, by: term.key.map(({ text }) => text) };
  return { term, properties, side: term.entries ? { ...side, fields: Object.fromEntries(fields) } : side };
}

function checkKeys(left: ResolvedSide, right: ResolvedSide, diagnostics: Diagnostics): boolean {
  const { key, model } = right.term;
  if (key.length !== left.term.key.length) {
    const problem = `this side has ${plural(key.length, "key")}, but the first has ${left.term.key.length}`;
    diagnostics.error((key[0] ?? model).at, "bad-join", problem, 'List them after "%" on each side.');
    return false;
  }
  for (const [index, { text, at }] of key.entries()) {
    const match = left.side.by[index];
    const [type, matchType] = [right.properties.get(text)?.type, left.properties.get(match)?.type];
    if (type === matchType) continue;
    const problem = `the key ${quote(text)} is ${type}, but its match ${quote(match)} is ${matchType}`;
    diagnostics.error(at, "type-conflict", problem);
  }
  return true;
}

/** A name can come from both sides only where the join makes the two values equal. */
function checkShared(left: ResolvedSide, right: ResolvedSide, diagnostics: Diagnostics): void {
  const equal = new Set(right.side.by.filter((name, index) => name === left.side.by[index]));
  for (const [name, property] of right.properties) {
    if (!left.properties.has(name) || equal.has(name)) continue;
    const { at } = right.term.entries ? property.name : right.term.model;
    const problem = `${quote(name)} comes from both sides, but is not the same key of both`;
    diagnostics.error(at, "name-in-use", problem, 'Rename one with "->", or leave one out.');
  }
}
