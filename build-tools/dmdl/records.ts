import { quote, suggest } from "../../framework/support/wording.js";
import type { Diagnostics, Position } from "./diagnostics.js";
import { resolveReferences } from "./references.js";
import { distinctEntries, type Property, type Scope, type Shape } from "./schema.js";
import { isScalar, type Member, type RecordSyntax, SCALARS } from "./syntax.js";

/** A record or projective model: its parts' properties from left to right, each name once. */
export function resolveRecord(syntax: RecordSyntax, scope: Scope): Shape | undefined {
  const { diagnostics, schemaOf } = scope;
  const properties = new Map<string, Property>();
  const referring: Member[] = [];

  const add = (property: Property, at: Position): void => {
    const { text } = property.name;
    const first = properties.get(text);
    if (!first) properties.set(text, property);
    else if (first.type !== property.type) {
      const problem = `${quote(text)} is ${property.type} here, but ${first.type} in an earlier part`;
      diagnostics.error(at, "type-conflict", problem, "Give both one type, or rename one.");
    }
  };
  const declare = (member: Member): void => {
    const { text, at } = member.name;
    const property = propertyOf(member, diagnostics);
    if (property && properties.get(text)?.type === property.type && member.attributes.length > 0) {
      const problem = `${quote(text)} comes from an earlier part, so its attributes here would have no effect`;
      diagnostics.error(at, "name-in-use", problem, "Put this block first, or move the attributes there.");
    }
    if (property) add(property, at);
  };

  const isSound = diagnostics.unlessFaulty(() => {
    for (const part of syntax.parts) {
      if ("model" in part) {
        for (const property of schemaOf(part.model).properties.values()) add(property, part.model.at);
        continue;
      }
      for (const member of distinctEntries(part.members, diagnostics)) {
        if (member.target || member.type?.kind !== "named") referring.push(member);
        else declare(member);
      }
    }
    return true;
  });
  return isSound ? { properties, references: resolveReferences(syntax, referring, properties, scope) } : undefined;
}

function propertyOf(member: Member, diagnostics: Diagnostics): Property | undefined {
  if (member.type?.kind !== "named") return undefined;
  const { text, at } = member.type;
  if (isScalar(text)) return { ...member, type: text };
  return diagnostics.error(at, "unknown-type", `there is no type ${quote(text)}`, suggest(text, Object.keys(SCALARS)));
}
