// Models with every name looked up.
import type { Aggregator } from "../../framework/model/summarized-model.js";
import { quote, suggest } from "../../framework/support/wording.js";
import type { Diagnostics } from "./diagnostics.js";
import type { Declaration, ModelSyntax, Name, Scalar } from "./syntax.js";

export interface Property extends Declaration {
  readonly type: Scalar;
}

/** The names of the properties that a reference lists, or maps its keys to. */
export type Targets = readonly string[] | ReadonlyMap<string, string>;

export interface Reference extends Declaration {
  readonly kind: "list" | "map";
  readonly element: Scalar;
  /** A stub has none. */
  readonly targets: Targets | undefined;
}

/** One side of a join, as `joinedModel` takes it. */
export interface Side {
  readonly from: string;
  readonly by: readonly string[];
  readonly fields?: Readonly<Record<string, string>>;
}

/** A summary, as `summarizedModel` takes it. */
export interface Summary {
  readonly from: string;
  readonly by: readonly string[];
  readonly fields: Readonly<Record<string, readonly [aggregator: Aggregator, source: string]>>;
}

/** What a model's definition comes to. */
export interface Shape {
  readonly properties: ReadonlyMap<string, Property>;
  readonly references?: ReadonlyMap<string, Reference>;
  readonly sides?: readonly [Side, Side];
  readonly summary?: Summary;
}

export interface Schema extends Declaration, Shape {
  readonly kind: ModelSyntax["kind"];
}

/** What resolving a model needs. Every model that it names is among `schemas`. */
export interface Scope {
  readonly schemaOf: (name: Name) => Schema;
  readonly diagnostics: Diagnostics;
}

export function findProperty(
  owner: string,
  properties: Shape["properties"],
  { text, at }: Name,
  diagnostics: Diagnostics,
): Property | undefined {
  const problem = `${owner} has no property ${quote(text)}`;
  return (
    properties.get(text) ?? diagnostics.error(at, "unknown-property", problem, suggest(text, [...properties.keys()]))
  );
}

/** The first of each name among the entries of a block. Names that are repeated or not allowed are reported. */
export function distinctEntries<T extends Declaration>(entries: readonly T[], diagnostics: Diagnostics): T[] {
  const firsts = new Map<string, T>();
  for (const entry of entries) {
    const { text, at } = entry.name;
    if (text === "option" || text.endsWith("_option")) {
      diagnostics.error(at, "bad-name", `the name ${quote(text)} ends in "option", which DMDL reserves`, "Rename it.");
    }
    const first = firsts.get(text);
    if (!first) firsts.set(text, entry);
    else diagnostics.error(at, "name-in-use", `${quote(text)} is already declared, on line ${first.name.at.line}`);
  }
  return [...firsts.values()];
}
