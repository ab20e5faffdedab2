import type { Fault } from "../support/errors.js";
import { aTextList, expecting, isObject } from "../support/options.js";
import { refuse } from "../support/refuse.js";
import { quote } from "../support/wording.js";
import { checkDefinition, checkResults, faultyModel, unknownProperties } from "./derivation.js";
import type { Fields } from "./field.js";
import { type AnyModel, type Key, type Model, model, type RowOf } from "./model.js";

/** A model that says how its rows are made from those of two others. It drives `masterJoin` and `split`. */
export interface JoinedModel<R, A, B> extends Model<R> {
  /** For the type checker only. */
  readonly "~sides": readonly [Model<A>, Model<B>];
}

export interface JoinSide<R, S> {
  from: Model<S>;
  /** The key, by the names in the joined model. The two sides' keys are matched by position. */
  by: readonly Key<R>[];
  /** From each property that this side gives to its name in `from`. Without it, all are given, under their own names. */
  fields?: { readonly [K in keyof R]?: Key<S> };
}

export interface Side {
  readonly from: AnyModel;
  readonly by: readonly string[];
  /** From result to source. */
  readonly sources: ReadonlyMap<string, string>;
}

type LooseSide = JoinSide<Record<string, unknown>, Record<string, unknown>>;

const joins = new WeakMap<object, readonly [Side, Side]>();

export const sidesOf = (joined: unknown): readonly [Side, Side] | undefined => joins.get(joined as object);

/** As `model`, with the two sides that give its properties. Only a key may come from both. */
export function joinedModel<F extends Fields, A, B>(
  name: string,
  fields: F,
  first: JoinSide<NoInfer<RowOf<F>>, A>,
  second: JoinSide<NoInfer<RowOf<F>>, B>,
): JoinedModel<RowOf<F>, A, B> {
  const joined = model(name, fields);
  const what = `joinedModel ${quote(name)}`;
  const given = [first, second] as unknown as LooseSide[];
  refuse(
    what,
    given.flatMap((side) => checkDefinition(side, namesByName)),
  );
  const [left, right] = given.map(sideOf);
  refuse(what, checkSides(joined, left, right));
  joins.set(joined, [left, right]);
  return joined as JoinedModel<RowOf<F>, A, B>;
}

const namesByName = expecting(
  "an object of names",
  (value) => value === undefined || (isObject(value) && aTextList(Object.values(value)) === undefined),
);

function sideOf({ from, by, fields }: LooseSide): Side {
  const pairs = fields ? Object.entries(fields) : Object.keys(from.fields).map((name) => [name, name]);
  return { from, by: [...by], sources: new Map(pairs as [string, string][]) };
}

function checkSides(joined: AnyModel, left: Side, right: Side): Fault[] {
  const results = [left, right].flatMap(({ from, sources }) =>
    [...sources].map(([name, source]) => ({ name, from, source })),
  );
  const equal = new Set(left.by.filter((name, index) => name === right.by[index]));
  const shared = [...left.sources.keys()].filter((name) => right.sources.has(name) && !equal.has(name));
  return [
    ...checkResults(joined, results),
    ...[left, right].flatMap(({ from, by, sources }) =>
      unknownProperties(`the side ${quote(from.name)}`, by, new Set(sources.keys())),
    ),
    ...(left.by.length === right.by.length ? [] : [faultyModel("the two sides' keys differ in length")]),
    ...shared.map((name) => faultyModel(`${quote(name)} comes from both sides, but is not the same key of both`)),
  ];
}
