// The exact types that operators give, and misuses of them that must not compile. Nothing here is run.
import { coGroup, confluent, type Decimal, differences, type Flow, type Input, model, type Row, t } from "sumida";
import { assertRows, collect, given } from "sumida/testkit";

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
/** `typeOf(value).is<T>(true)` compiles only for exactly `T`. */
declare function typeOf<A>(value: A): { is<B>(same: Same<A, B>): void };
declare function rowsOf<A>(flow: Flow<A>): { are<B>(same: Same<A, Readonly<B>>): void };

const Sale = model("sale", { store: t.text(), qty: t.int(), price: t.decimal().nullable() });
const Store = model("store", { store: t.text().nullable(), code: t.text(), name: t.text() });
type Sale = Row<typeof Sale>;
type Price = Decimal | null;
declare const sales: Flow<Sale>;
declare const stores: Flow<Row<typeof Store>>;
const slim = sales.project(["store", "qty"]);

rowsOf(slim.rename({ qty: "count" })).are<{ store: string; count: number }>(true);
rowsOf(slim.rename({ qty: "store", store: "qty" })).are<{ store: number; qty: string }>(true);
// @ts-expect-error no such property
slim.rename({ qtty: "count" });
// @ts-expect-error no such property, beside one that exists
slim.rename({ qty: "count", stor: "shop" });

const on = ["store"] as const;
type Named<Name> = { store: string; qty: number; name: Name };
rowsOf(slim.masterJoin(stores, { on, take: ["name"] }).joined).are<Named<string>>(true);
rowsOf(slim.masterJoin(stores, { on: { store: "code" }, take: { code: "name" } }).joined).are<Named<string>>(true);
rowsOf(slim.innerJoin(stores, { on, take: ["name"] })).are<Named<string>>(true);
rowsOf(slim.innerJoin(stores, { on, take: [] })).are<{ store: string; qty: number }>(true);
rowsOf(slim.leftJoin(stores, { on, take: { code: "name" } })).are<Named<string | null>>(true);
type Full<Key> = { store: Key; qty: number | null; name: string | null };
rowsOf(slim.fullJoin(stores, { on: ["store"], take: ["name"] })).are<Full<string | null>>(true);
rowsOf(slim.fullJoin(stores, { on: { store: "code" }, take: ["name"] })).are<Full<string>>(true);
slim.masterJoin(stores, {
  on,
  take: { code: "name" },
  select: (candidates, sale) => candidates.find(({ code }) => code === sale.store),
});
// @ts-expect-error no such property to take
slim.innerJoin(stores, { on, take: ["nme"] });
// @ts-expect-error no such property to rename
slim.leftJoin(stores, { on, take: { name: "title", cod: "id" } });
// @ts-expect-error no such property to rename
slim.masterJoin(stores, { on, take: { name: "title", cod: "id" } });
// @ts-expect-error no such key of the other flow
slim.fullJoin(stores, { on: { store: "cod" }, take: [] });
// @ts-expect-error no such key of this flow, beside one that exists
slim.fullJoin(stores, { on: { store: "code", qtty: "name" }, take: [] });
// @ts-expect-error only master operators select
slim.innerJoin(stores, { on, take: [], select: () => undefined });
// @ts-expect-error what a left join takes may be null
slim.leftJoin(stores, { on, take: ["name"] }).filter((row) => row.name.length > 0);

rowsOf(sales.distinct(["store"]).check((sale) => sale.qty > 0 || "no quantity")).are<Sale>(true);
rowsOf(slim.numberRows("name", { by: on, order: ["-qty"] })).are<Named<number>>(true);
// @ts-expect-error no such key
sales.distinct(["stor"]);
// @ts-expect-error numbers need an order
sales.numberRows("n", { by: on });
// @ts-expect-error no such property to order by
sales.numberRows("n", { order: ["-qtty"] });
// @ts-expect-error a check must give a verdict
sales.check(() => {});
// @ts-expect-error a check must be synchronous
sales.check(async () => true); // oxlint-disable-line typescript/no-misused-promises -- the mistake under test

const totals = sales.summarize(on, (of) => ({
  kinds: of.countDistinct("price"),
  sum: of.sum("price"),
  mean: of.average("qty"),
  exact: of.average("qty", 2, "halfUp"),
  price: of.average("price", 2, "halfUp"),
}));
rowsOf(totals).are<{ store: string; kinds: number; sum: Price; mean: number; exact: Decimal; price: Price }>(true);
sales.checkTotals(
  (of) => ({ n: of.count(), sum: of.sum("qty"), most: of.max("qty"), mean: of.average("qty") }),
  (all) => {
    typeOf(all).is<Readonly<{ n: number; sum: number; most: number | null; mean: number | null }>>(true);
    return true;
  },
);
// @ts-expect-error the average of decimals needs a scale and a rounding
sales.summarize(on, (of) => ({ mean: of.average("price") }));
// @ts-expect-error text has no average
sales.summarize(on, (of) => ({ mean: of.average("store", 2, "up") }));

/** A flow part for any rows that have a store and a quantity. The rest of each row goes through it. */
function largestOfKnown<R extends { store: string; qty: number }>(rows: Flow<R>) {
  const { found, missed } = rows.masterCheck(stores, { on: ["store"] });
  const sums = found.summarize(["store"], (of) => ({
    total: of.sum("qty"),
    mean: of.average("qty"),
    exact: of.average("qty", 2, "up"),
  }));
  const ranked = confluent(found, missed)
    .filter((row) => row.qty > 0)
    .update((row) => ({ qty: row.qty }))
    .distinct(["store"])
    .numberRows("rank", { order: ["-qty"] });
  const named = rows.leftJoin(stores, { on: ["store"], take: ["name"] });
  const { firsts } = coGroup({ all: rows.groupBy({ by: ["store"] }) }, { firsts: rows.model }, ({ all }, emit) => {
    for (const row of all) emit.firsts(row);
  });
  const renamed = rows.rename({ qty: "count" });
  const full = rows.fullJoin(stores, { on: { store: "code" }, take: ["name"] });
  // @ts-expect-error the bound does not promise a price
  rows.distinct(["price"]);
  return { sums, ranked, named, firsts, renamed, full };
}
const part = largestOfKnown(sales);
rowsOf(part.sums).are<{ store: string; total: number; mean: number; exact: Decimal }>(true);
rowsOf(part.ranked).are<{ store: string; qty: number; price: Price; rank: number }>(true);
rowsOf(part.named).are<{ store: string; qty: number; price: Price; name: string | null }>(true);
rowsOf(part.renamed).are<{ store: string; price: Price; count: number }>(true);
rowsOf(part.full).are<Full<string> & { price: Price }>(true);
rowsOf(part.firsts).are<Sale>(true);
// @ts-expect-error these rows have no quantity
largestOfKnown(stores);

declare const input: Input<Sale>;
rowsOf(input).are<Sale>(true);
rowsOf(confluent(input, sales)).are<Sale>(true);
rowsOf(largestOfKnown(input).firsts).are<Sale>(true);
rowsOf(stores.innerJoin(input, { on, take: ["qty"] }).project(["qty"])).are<{ qty: number }>(true);
rowsOf(input.rejects.project(["line", "field"])).are<{ line: number; field: string | null }>(true);

const collected = await collect({ sold: given(Sale, [{ store: "a", qty: 1, price: "1.5" }]) });
typeOf(collected).is<{ sold: Sale[] }>(true);
typeOf(differences(collected.sold[0], collected.sold[1])).is<("store" | "qty" | "price")[]>(true);
assertRows(collected.sold, [{ price: "1.5" }, { price: null }]);
// @ts-expect-error no such property to expect
assertRows(collected.sold, [{ prise: "1.5" }]);
