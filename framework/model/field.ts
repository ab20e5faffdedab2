import { checkOptions, oneOf } from "../support/options.js";
import { refuse } from "../support/refuse.js";
import { show } from "../support/wording.js";
import type { Decimal } from "./decimal.js";
import type { Dynamic } from "./dynamic.js";
import type { Instant } from "./instant.js";
import type { PlainDate } from "./plain-date.js";
import type { PlainDateTime } from "./plain-date-time.js";
import type { FieldType } from "./value-types.js";

export type FieldKind = keyof typeof t;

/** The type of one property of a model. */
export interface Field<T> {
  /** For the type checker only. */
  readonly "~type": T;
  /** The name of the `t` function that made it. More kinds may be added. */
  readonly kind: FieldKind;
  readonly isNullable: boolean;
  nullable(): Field<T | null>;
}
/** A model's fields, by property name. */
export type Fields = Record<string, Field<unknown>>;

export class TypedField<T> implements Field<T> {
  declare readonly "~type": T;
  readonly kind: FieldKind;

  constructor(
    readonly type: FieldType,
    readonly isNullable = false,
  ) {
    this.kind = kindOf(type);
    Object.freeze(this);
  }

  nullable(): Field<T | null> {
    return new TypedField(this.type, true);
  }
}

export const kindOf = (type: FieldType): FieldKind =>
  type === "int8" || type === "int16" || type === "int32" ? "int" : type;

/** `sumida run` does not type-check, and `t.decimal({ scale: 2 })` must not seem to have done something. */
const plainKind =
  <T>(type: FieldType) =>
  (...args: unknown[]): Field<T> => {
    const problem = `it takes no arguments, but was given ${args.map(show).join(", ")}`;
    if (args.length > 0) refuse(`t.${type}`, [{ code: "bad-argument", problem }]);
    return new TypedField(type);
  };

/** The kinds of field. None holds null until it is made `nullable()`. */
export const t: {
  boolean(): Field<boolean>;
  /** A safe integer; `bits` narrows the range. */
  int(options?: { bits?: 8 | 16 | 32 }): Field<number>;
  /** A signed integer of 64 bits. */
  long(): Field<bigint>;
  /** Single precision: a value is rounded to it when it is stored. */
  float(): Field<number>;
  double(): Field<number>;
  decimal(): Field<Decimal>;
  text(): Field<string>;
  date(): Field<PlainDate>;
  datetime(): Field<PlainDateTime>;
  timestamp(): Field<Instant>;
  /** All the columns of a file that the model does not name. */
  dynamic(): Field<Dynamic>;
} = {
  boolean: plainKind("boolean"),
  int(options) {
    refuse("t.int", checkOptions(options, { bits: oneOf(8, 16, 32) }));
    return new TypedField(options?.bits ? `int${options.bits}` : "int");
  },
  long: plainKind("long"),
  float: plainKind("float"),
  double: plainKind("double"),
  decimal: plainKind("decimal"),
  text: plainKind("text"),
  date: plainKind("date"),
  datetime: plainKind("datetime"),
  timestamp: plainKind("timestamp"),
  dynamic: plainKind("dynamic"),
};

/** Makes calls by the names that other libraries have say what to write. Nothing that lists `owner` sees them. */
function refuseFamiliarNames(owner: object, prefix: string, namesByAdvice: Record<string, readonly string[]>): void {
  for (const [advice, names] of Object.entries(namesByAdvice)) {
    for (const name of names) {
      const fault = { code: "bad-field", problem: "there is no such function", remedy: `Write ${advice}.` };
      Object.defineProperty(owner, name, { value: () => refuse(prefix + name, [fault]) });
    }
  }
}

refuseFamiliarNames(t, "t.", {
  "t.text()": ["string", "str", "varchar"],
  "t.int(), t.decimal() or t.double()": ["number", "numeric"],
  "t.int()": ["integer"],
  "t.long()": ["bigint"],
  "t.boolean()": ["bool"],
  "t.datetime()": ["dateTime"],
});
refuseFamiliarNames(TypedField.prototype, ".", { ".nullable()": ["optional", "nullish"] });
