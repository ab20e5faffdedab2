import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const SALES = "sales/2024-04-01.csv";
const STORES = 1000;
const ITEMS = 50_000;
const CATEGORIES = 200;

/** Text is encoded once, up front, into strings that hold one byte to a character. */
const words = (text: string): string[] => text.split(" ").map((word) => Buffer.from(word).toString("latin1"));

const SUBJECTS = words(
  "ギフト包装 店頭受取 配送希望 予約商品 表示価格 ソフト同梱 領収書 会員割引 ﾎﾟｲﾝﾄ利用 ㈱髙橋商店 特典① 在庫取寄せ",
);
const REMARKS = words(
  "あり なし 確認済み を変更 は後日対応 の追加可能 について連絡 を午前中に手配 （至急） は担当者へ引継ぎ",
);
const PLACES = words("浅草 両国 錦糸町 押上 向島 本所 蔵前 月島 勝どき 千住 清澄 日本橋");
const KINDS = words("特選 徳用 国産 有機 減塩 限定 業務用 ﾐﾆ");
const GOODS = words("緑茶 ソース 煎餅 味噌 ノート 乾電池 洗剤 タオル 珈琲 海苔 石鹸 予定表");
const [SHOP, SLIP] = words("号店 伝票");

/** From 2024-03-02 to 2024-04-01. */
export const DAYS = Array.from({ length: 31 }, (_, i) => new Date(Date.UTC(2024, 2, 2 + i)).toISOString().slice(0, 10));

export const pad = (value: number, width: number): string => String(value).padStart(width, "0");
const storeCode = (index: number): string => `S${pad(index + 1, 4)}`;
const itemCode = (index: number): string => `P${pad(1_000_003 + index * 131, 7)}`;

/** xorshift32, so that every platform draws the same numbers. Any change in the order of draws changes the data. */
export class Random {
  private state = 20240401;

  below(limit: number): number {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return Math.floor(((this.state >>> 0) / 2 ** 32) * limit);
  }

  pick(choices: readonly string[]): string {
    return choices[this.below(choices.length)];
  }
}

/** Writes the benchmark's input in UTF-8. The same number of sales always gives the same bytes. */
export function generate(folder: string, rows: number): void {
  const random = new Random();
  const cents: number[] = [];
  mkdirSync(join(folder, "sales"), { recursive: true });
  writeLines(join(folder, "stores.csv"), stores(random));
  writeLines(join(folder, "items.csv"), items(random, cents));
  writeLines(join(folder, SALES), sales(random, cents, rows));
}

function* stores(random: Random): Generator<string> {
  yield "store_code,store_name";
  for (let i = 0; i < STORES; i++) yield `${storeCode(i)},${random.pick(PLACES)}${i + 1}${SHOP}`;
}

/** Also adds each item's list price to `cents`. */
function* items(random: Random, cents: number[]): Generator<string> {
  yield "item_code,item_name,category_code,valid_from,valid_to";
  for (let i = 0; i < ITEMS; i++) {
    cents.push(100 + random.below(random.below(10) === 0 ? 2_000_000 : 100_000));
    const name = `${random.pick(KINDS)}${random.pick(GOODS)} ${1 + random.below(999)}`;
    const period = (from: string, to: string): string =>
      `${itemCode(i)},${name},C${pad(1 + random.below(CATEGORIES), 3)},${from},${to}`;
    const kind = random.below(1000);
    const day = random.below(30);
    // During the month a tenth move to another category, and a few are withdrawn, so their later sales match nothing.
    yield period("2023-04-01", kind < 102 ? DAYS[day] : "2099-12-31");
    if (kind < 100) yield period(DAYS[day + 1], "2099-12-31");
  }
}

function* sales(random: Random, cents: readonly number[], rows: number): Generator<string> {
  yield "sold_at,store_code,item_code,customer_id,quantity,unit_price,note";
  const customers = Math.max(1, Math.round(rows / 10));
  let [soldAt, store, customer] = ["", "", 0];
  for (let i = 0; i < rows; i++) {
    // One row in five continues the receipt before it, so (customer_id, sold_at) has ties.
    if (i === 0 || random.below(5) !== 0) {
      soldAt = `${random.pick(DAYS)} ${pad(8 + random.below(15), 2)}:${pad(random.below(60), 2)}:${pad(random.below(60), 2)}`;
      store = storeCode(random.below(200) === 0 ? STORES + random.below(50) : random.below(STORES));
      customer = 4_000_000_000 + random.below(customers) * 7919;
    }
    // The nested draw makes some items far more popular than others.
    const item = random.below(250) === 0 ? ITEMS + random.below(500) : random.below(1 + random.below(ITEMS));
    const price = cents[item % ITEMS] - random.below(4) * 10;
    const isReturn = random.below(100) === 0;
    const quantity = isReturn ? -1 - random.below(3) : 1 + random.below(1 + random.below(12));
    const unitPrice = `${Math.floor(price / 100)}.${pad(price % 100, 2)}`;
    yield `${soldAt},${store},${itemCode(item)},${customer},${quantity},${unitPrice},${note(random)}`;
  }
}

function note(random: Random): string {
  const kind = random.below(1000);
  if (kind < 300) return "";
  const text = random.pick(SUBJECTS) + random.pick(REMARKS);
  if (kind < 312) return `"${text},${random.pick(SUBJECTS)}"`;
  if (kind < 318) return `"""${random.pick(SUBJECTS)}""${random.pick(REMARKS)}"`;
  if (kind < 320) return `"${text}\n${random.pick(SUBJECTS)}"`;
  // Slip numbers keep the column from being a small dictionary.
  return kind < 660 ? `${text} ${SLIP}${random.below(1_000_000)}` : text;
}

/** Each character of a line is one byte. */
export function writeLines(path: string, lines: Iterable<string>, end = "\r\n"): void {
  const fd = openSync(path, "w");
  try {
    let pending = "";
    for (const line of lines) {
      pending += line + end;
      if (pending.length < 1 << 16) continue;
      writeFileSync(fd, pending, "latin1");
      pending = "";
    }
    writeFileSync(fd, pending, "latin1");
  } finally {
    closeSync(fd);
  }
}
