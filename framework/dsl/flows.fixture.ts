import { collectWith } from "../../testkit/collect.js";
import { given } from "../../testkit/index.js";
import { model, t } from "../index.js";
import { MiB } from "../support/bytes.js";

export const Sale = model("sale", { id: t.int(), store: t.text().nullable(), price: t.decimal() });
export const Store = model("store", { store: t.text().nullable(), name: t.text() });
export const Id = model("id", { id: t.int() });

export const sales = () =>
  given(Sale, [
    { id: 1, store: "b", price: "1.50" },
    { id: 2, store: "x", price: "2" },
    { id: 3, store: "a", price: "1.5" },
    { id: 4, store: null, price: "0.25" },
    { id: 5, store: "b", price: "10" },
  ]);

/** Has "b" twice, lacks "x", and has a "c" that no sale has. */
export const stores = () =>
  given(Store, [
    { store: "c", name: "Chiba" },
    { store: "b", name: "Bunkyo" },
    { store: "a", name: "Asakusa" },
    { store: "b", name: "Beppu" },
    { store: null, name: "Online" },
  ]);

export const ids = (count) =>
  given(
    Id,
    Array.from({ length: count }, (_, id) => ({ id })),
  );

export const ROOMY = { memory: 64 * MiB, splitSize: 8 * MiB, broadcastLimit: 16 * MiB };

/** Each flow's rows as lines of text, which show the order of rows and of properties, and the scale of decimals. */
export async function linesOf(flows, settings = {}) {
  if (flows.constructor !== Object) return (await linesOf({ flows }, settings)).flows;
  const collected = Object.entries(await collectWith(flows, { ...ROOMY, ...settings }));
  const line = (row) => Object.values(row).map(String).join(" ");
  return Object.fromEntries(collected.map(([name, rows]) => [name, rows.map(line)]));
}
