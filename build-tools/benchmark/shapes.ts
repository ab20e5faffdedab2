// Inputs of other shapes, each made from the usual sales with no help from Sumida. A character is a byte throughout.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { cachedFolder } from "./data.js";
import { DAYS, pad, Random, SALES, writeLines } from "./generator.js";

/** Makes a folder beside that of the usual data. */
const shaped =
  (name: string, write: (data: string, folder: string) => void) =>
  (data: string): string =>
    cachedFolder(`${data}-${name}`, (folder) => {
      mkdirSync(join(folder, "sales"), { recursive: true });
      write(data, folder);
    });

/** Spells each record anew from its fields as they stand, quotes and all. The header has the number 0. */
function* respelled(data: string, spell: (fields: string[], number: number) => string | undefined): Generator<string> {
  const sales = readFileSync(join(data, SALES));
  for (let start = 0, number = 0; start < sales.length; number++) {
    // A line break inside a note is a bare LF, and only the note can hold a comma.
    const end = sales.indexOf("\r\n", start);
    const fields = sales.toString("latin1", start, end).split(",");
    const line = spell([...fields.slice(0, 6), fields.slice(6).join()], number);
    if (line !== undefined) yield line;
    start = end + 2;
  }
}

function countOf(data: string): number {
  let count = -1;
  for (const _ of respelled(data, () => "")) count++;
  return count;
}

export const quoted = shaped("quoted", (data, folder) =>
  writeLines(
    join(folder, SALES),
    respelled(data, (fields) => fields.map((field) => (field.startsWith('"') ? field : `"${field}"`)).join()),
  ),
);

/** Every other sale is to one customer, as when those without a card share a number. */
export const skewed = shaped("skewed", (data, folder) =>
  writeLines(
    join(folder, SALES),
    respelled(data, (fields, number) => (number % 2 === 1 ? fields.with(3, "5000000000") : fields).join()),
  ),
);

export const gzipped = shaped("gzip", (data, folder) =>
  writeFileSync(join(folder, `${SALES}.gz`), gzipSync(readFileSync(join(data, SALES)))),
);

export const inJsonLines = shaped("json-lines", (data, folder) => {
  const objects = respelled(data, ([soldAt, store, item, customer, quantity, price, note], number) => {
    if (number === 0) return undefined;
    const text = note.startsWith('"') ? note.slice(1, -1).replaceAll('""', '"') : note;
    const codes = `"sold_at":"${soldAt}","store_code":"${store}","item_code":"${item}"`;
    const numbers = `"customer_id":${customer},"quantity":${quantity},"unit_price":${price}`;
    return `{${codes},${numbers},"note":${JSON.stringify(text || null)}}`;
  });
  writeLines(join(folder, "sales/2024-04-01.jsonl"), objects, "\n");
});

/** The sales with an order number each, and a payment for four in five. Neither file is in order. */
export const ordersAndPayments = shaped("orders", (data, folder) => {
  const random = new Random();
  const count = countOf(data);
  const orderNo = (number: number): string => `N${pad(number, 9)}`;
  const numbers = shuffled(count, random);
  writeLines(
    join(folder, "orders.csv"),
    respelled(data, (fields, number) => `${number === 0 ? "order_no" : orderNo(numbers[number - 1])},${fields.join()}`),
  );
  function* payments(): Generator<string> {
    yield "order_no,paid_on,paid";
    for (const number of shuffled(count, random).subarray(0, 0.8 * count))
      yield `${orderNo(number)},${random.pick(DAYS)},${amount(random)}`;
  }
  writeLines(join(folder, "payments.csv"), payments());
});

function shuffled(count: number, random: Random): Int32Array {
  const numbers = new Int32Array(count);
  for (let next = 0; next < count; next++) {
    const place = random.below(next + 1);
    numbers[next] = numbers[place];
    numbers[place] = next;
  }
  return numbers;
}

const amount = (random: Random): string => `${random.below(100_000)}.${pad(random.below(100), 2)}`;

const SERIES: Record<string, (random: Random) => string> = {
  count: (random) => `${random.below(1000)}`,
  amount,
  code: (random) => `K${pad(random.below(10_000), 4)}`,
  day: (random) => random.pick(DAYS),
};

/** A contract of 200 columns for every ten sales. Seven in ten of the fields that can be null are. */
export const wide = shaped("wide", (data, folder) => {
  const random = new Random();
  const series = Object.entries(SERIES).flatMap(([prefix, draw]) =>
    Array.from({ length: 49 }, (_, index) => ({ name: `${prefix}${index + 1}`, draw })),
  );
  const columns = [{ name: "discount", draw: amount }, ...series];
  function* contracts(count: number): Generator<string> {
    yield `id,holder,premium,${columns.map(({ name }) => name).join()}`;
    for (let id = 1; id <= count; id++) {
      const rest = columns.map(({ draw }) => (random.below(10) < 7 ? "" : draw(random)));
      yield `${id},H${pad(random.below(1_000_000), 6)},${amount(random)},${rest.join()}`;
    }
  }
  writeLines(join(folder, "contracts.csv"), contracts(Math.ceil(countOf(data) / 10)));
});
