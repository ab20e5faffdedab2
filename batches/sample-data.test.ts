import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

// This file runs from its copy in dist/.
const root = new URL("../..", import.meta.url);

test("npm start totals the sample sales, and sets aside those with no store or no valid item", (t) => {
  const out = mkdtempSync(join(tmpdir(), "sumida-sample-"));
  t.after(() => rmSync(out, { recursive: true }));
  const { start } = JSON.parse(readFileSync(new URL("package.json", root), "utf8")).scripts;
  const [, ...args] = start.split(" ").map((word) => (word === "out=out" ? `out=${out}` : word));
  const shown = execFileSync(process.execPath, args, { cwd: root, encoding: "utf8" });

  assert.match(shown, /input +sales +24 rows .* 2 files in batches\/data\/sales\n/);
  assert.match(shown, /output +totals +4 rows .*summary\.csv\n/);
  assert.deepEqual(readdirSync(out).sort(), ["summary.csv", "unmatched.csv"]);
  assert.equal(
    readFileSync(join(out, "summary.csv"), "utf8"),
    `category_code,quantity,amount
drinks,10,7776.00
goods,4,6050.00
seasonal,20,11727.60
sweets,15,9126.00
`,
  );
  assert.equal(
    readFileSync(join(out, "unmatched.csv"), "utf8"),
    `sold_at,store_code,item_code,customer_id,quantity,unit_price,note,missing
2024-04-01 09:48:30,S01,P203,1006,2,216.00,販売期間の終了後,item
2024-04-01 11:14:08,S04,P101,1007,1,864.00,"新店舗,マスタ未登録",store
`,
  );
});
