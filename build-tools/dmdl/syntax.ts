// A script as it is written, before any name is looked up.
import type { ValueType } from "../../framework/model/value-types.js";
import type { Position } from "./diagnostics.js";

export const SCALARS = {
  BOOLEAN: "boolean",
  BYTE: "int8",
  SHORT: "int16",
  INT: "int32",
  LONG: "long",
  FLOAT: "float",
  DOUBLE: "double",
  DECIMAL: "decimal",
  TEXT: "text",
  DATE: "date",
  DATETIME: "datetime",
} as const satisfies Record<string, ValueType>;

export type Scalar = keyof typeof SCALARS;

export const isScalar = (word: string): word is Scalar => Object.hasOwn(SCALARS, word);

/** A name, or several with dots between them. */
export interface Name {
  readonly text: string;
  readonly at: Position;
}

export interface Literal extends Name {
  readonly kind: "string" | "number" | "boolean";
}

export type Value =
  | Literal
  | (Name & { readonly kind: "path" })
  | { readonly kind: "list"; readonly items: readonly Value[]; readonly at: Position }
  | { readonly kind: "map"; readonly entries: readonly (readonly [Literal, Value])[]; readonly at: Position };

export interface Attribute {
  readonly name: Name;
  readonly settings: readonly { readonly name: Name; readonly value: Value }[];
}

/** What a model, a member, a rename and an aggregate all have. */
export interface Declaration {
  readonly name: Name;
  readonly description: string | undefined;
  readonly attributes: readonly Attribute[];
}

export type Type =
  | (Name & { readonly kind: "named" })
  | { readonly kind: "list" | "map"; readonly element: Type; readonly at: Position };

export interface Member extends Declaration {
  readonly type: Type | undefined;
  readonly target: Value | undefined;
}

export interface Rename extends Declaration {
  readonly source: Name;
}

export interface Aggregate extends Rename {
  readonly aggregator: Name;
}

/** A side of a join, or a summary. */
export interface Term<Entry> {
  readonly model: Name;
  readonly entries: readonly Entry[] | undefined;
  readonly key: readonly Name[];
}

export type Part = { readonly model: Name } | { readonly members: readonly Member[] };

export interface RecordSyntax extends Declaration {
  readonly kind: "record" | "projective";
  readonly parts: readonly Part[];
}

export interface JoinedSyntax extends Declaration {
  readonly kind: "joined";
  readonly parts: readonly Term<Rename>[];
}

export interface SummarizedSyntax extends Declaration {
  readonly kind: "summarized";
  readonly parts: readonly Term<Aggregate>[];
}

export type ModelSyntax = RecordSyntax | JoinedSyntax | SummarizedSyntax;

/** The models that this one is made of. */
export const sourcesOf = ({ parts }: ModelSyntax): Name[] =>
  parts.flatMap((part) => ("model" in part ? part.model : []));
