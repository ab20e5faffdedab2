import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { csv, Reject } from "sumida";
import { assertRows, decode } from "sumida/testkit";

// This file runs from its copy in dist/.
const root = fileURLToPath(new URL("../..", import.meta.url));

/** Runs the batch on a copy of the sample files, to which `more` are added. */
function receive(t, more = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "sumida-interchange-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  cpSync(join(root, "batches/data/partners"), join(cwd, "partners"), { recursive: true });
  for (const [path, text] of Object.entries(more)) writeFileSync(join(cwd, "partners", path), text);
  const args = ["run", join(root, "batches/interchange.ts"), "-A", "data=.", "-A", "out=out"];
  const result = spawnSync(process.execPath, [join(root, "bin/sumida.js"), ...args], { cwd, encoding: "utf8" });
  return { ...result, out: join(cwd, "out") };
}

test("the partners' files become one clean file, and a report of the records that were turned away", async (t) => {
  const { status, stdout, stderr, out } = receive(t);
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
  assert.match(stdout, /rejects +kototoi +3 rows +read 8 = accepted 5 \+ rejected 3\n/);
  assert.deepEqual(readFileSync(join(out, "orders.csv"), "utf8").split("\r\n"), [
    "ordered_on,item_code,item_name,quantity,amount,note,partner",
    "2024-04-01,P101,煎茶①,2,1728,,azuma",
    '2024-04-01,P203,人形焼,12,2592,"9～17時に配達\n裏口へ",azuma',
    "2024-04-01,P101,煎茶,1,864,,kototoi",
    "2024-04-01,P204,ｶﾐﾅﾘｵｺｼ,5,2700,贈答用,kototoi",
    "2024-04-02,P102,ほうじ茶,3,1620,髙橋様,azuma",
    "2024-04-02,P203,人形焼,10,2160,,kototoi",
    "2024-04-02,P102,ほうじ茶,2,1080,至急,kototoi",
    "2024-04-02,P305,手ぬぐい,2,2200,,kototoi",
    "2024-04-02,P101,煎茶,4,3456,,umaya",
    "2024-04-02,P306,扇子,1,2750,表書き「御礼」,umaya",
    "",
  ]);
  const { rows } = await decode(csv(Reject), readFileSync(join(out, "rejects.csv")));
  const expected = [
    { file: "partners/azuma/2024-04.csv", line: 7, field: "ordered_on", text: 'P305,手ぬぐい,2024/4/31,1,"1,100",' },
    { file: "partners/kototoi/2024-04-01.csv", line: 4, field: "quantity", reason: '"未定" is not an integer' },
    { file: "partners/kototoi/2024-04-02.csv", line: 2, field: null, reason: "a quote is never closed" },
    { file: "partners/kototoi/2024-04-02.csv", line: 4, text: "20240402,P101  ,煎茶" },
  ];
  assertRows(rows, expected, { ordered: true });
});

test("a wrong total, or a partner's records being mostly bad, stops the whole delivery", (t) => {
  for (const [more, message] of [
    [{ "umaya/2024-04-03.csv": "H,20240403\nD,P101,tea,1,864,\nT,1,846\n" }, /umaya\/2024-04-03\.csv:3: .*846.*864/],
    [{ "kototoi/2024-04-03.csv": "20240403,P101,tea,?,0\n".repeat(3) }, /"kototoi" rejected 6 of 11 records/],
  ]) {
    const { status, stderr, out } = receive(t, more);
    assert.match(stderr, message);
    assert.deepEqual([status, existsSync(out)], [1, false]);
  }
});
