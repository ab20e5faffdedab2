import { type AnyModel, type brand, isModel, type Key, type Model } from "../../../model/model.js";
import { refuse } from "../../../support/refuse.js";
import { show } from "../../../support/wording.js";
import type { LayoutPart, TextFieldOptions } from "../options.js";

declare const named: unique symbol;

/** One of the kinds of record in a file that has a structure. `Named` are the rows' properties in its `totals` and `when`. */
export interface RecordKind<Named extends string> {
  readonly [brand]: "RecordKind";
  readonly [named]?: Named;
}

/** What a header or a trailer can count in its section. `records` counts every kind, the section's own too. */
export type Counted = "details" | "groups" | "records";

/** `K` is the record, and `Total` its properties that are totals. `Summed` and `Marked` are properties of the rows. */
export interface RecordKindOptions<
  K,
  Summed extends string = never,
  Marked extends string = never,
  Total extends string = Key<K>,
> {
  /** What its records start with: the first field, or in fixed width the first bytes. The model's properties follow. */
  tag?: string;
  /** In fixed width, the parts after the tag. */
  layout?: readonly LayoutPart<K>[];
  /** In fixed width with line ends, its length where that is not the file's. */
  recordLength?: number;
  /** In delimited text, the options of its fields. */
  fields?: { [P in keyof K]?: TextFieldOptions };
  /** Properties that count something. They are checked on reading, and computed on writing. */
  counts?: { [P in Key<K>]?: Counted };
  /** Likewise, properties that sum a property of the details. */
  totals?: { [P in Total]?: P extends keyof K ? Summed : never };
  /** What is written for a property that the rows lack, or when there are no rows. */
  defaults?: Partial<K>;
  /** Where there are several kinds of detail: the values that a row has if, and only if, it is of this kind. */
  when?: Readonly<Record<Marked, string | number | boolean>>;
}

type Kinds<R> = RecordKind<Key<R>> | readonly RecordKind<Key<R>>[];

/** A file, or a group that a file repeats. Several headers or trailers come in the order given, and details in any. */
export interface Section<R> {
  header?: Kinds<R>;
  body: Kinds<R> | Section<R>;
  trailer?: Kinds<R>;
  /** On writing, a group starts when a value of its header changes, or one of these properties. */
  by?: readonly Key<R>[];
}

export class DeclaredKind implements RecordKind<never> {
  declare readonly [brand]: "RecordKind";

  constructor(
    readonly model: AnyModel,
    readonly options: RecordKindOptions<Record<string, unknown>, string, string>,
  ) {}
}

/** Declares a header, a detail or a trailer. Its options are checked with those of the format that has it. */
export function recordKind<
  K,
  Summed extends string = never,
  Marked extends string = never,
  Total extends string = Key<K>,
>(
  model: Model<K>,
  options?: RecordKindOptions<NoInfer<K>, Summed, Marked, Total>,
): RecordKind<NoInfer<Summed | Marked>> {
  if (!isModel(model)) refuse("recordKind", [{ code: "bad-model", problem: `${show(model)} is not a model` }]);
  return new DeclaredKind(model, (options ?? {}) as DeclaredKind["options"]);
}
