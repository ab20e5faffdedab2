import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { describe, test } from "node:test";
import { memoryFileSystem } from "../../../testkit/index.js";
import { contentsOf, folderWith } from "../../filesystems/folder.fixture.js";
import { registerFileSystem } from "../../filesystems/registry.js";
import { DataSources } from "../data-sources.js";
import { notes } from "../jobflow.fixture.js";
import { HookedSources } from "./drills/crashes.fixture.js";
import {
  copying,
  deadAt,
  editRecords,
  heldAt,
  isCall,
  moveElsewhere,
  recordsUnder,
  runAt,
} from "./neighbours.fixture.js";
import { readRecord } from "./records.js";
import { repair } from "./repair.js";
import { StoredTransaction } from "./stored-transaction.js";

const FILES = { one: "1,a\n", two: "2,b\n" };
const deciding = isCall("createIfAbsent", ".decision");
const deleting = (base, pattern, ...deletes) => ({ base, pattern, delete: deletes });

describe("beside a live run", () => {
  for (const [first, second, isBusy] of [
    ["out/a.csv", "out/a.csv", true],
    ["out/{note}.csv", "out/total.csv", true],
    ["out/part-*.csv", "out/part-*.csv", true],
    ["out/{note}/x.csv", "out/a/x.csv", true],
    ["out/b/x.csv", "out/{note}/x.csv", true],
    [deleting("out", "a.csv", "*"), "out/sub/deep/b.csv", true],
    ["out/sub/b.csv", deleting("out", "a.csv", "*"), true],
    ["out/a.csv", deleting("out", "b.csv", "*.csv"), true],
    ["out/a.csv", "out/b.csv", false],
    ["out/a-*.csv", "out/b-*.csv", false],
    ["out/part-*.csv", "out/part-total.csv", false],
    ["out/sales-{id:000}.csv", "out/sales-total.csv", false],
    ["out/{note}.csv", "out/errors/e.csv", false],
    [deleting("out", "a.csv", "*.csv"), "out/sub/b.csv", false],
    ["out/sub/b.csv", deleting("out", "a.csv", "**/*.txt"), false],
  ]) {
    const [one, other] = [first, second].map((path) => JSON.stringify(path));
    test(`that writes ${one}, ${other} ${isBusy ? "is refused" : "goes ahead"}`, async (t) => {
      const [root, alone] = [folderWith(t, FILES), folderWith(t, FILES)];
      const live = await heldAt(root, copying("one", first), deciding);
      const run = runAt(root, copying("two", second));
      await (isBusy ? assert.rejects(run, { code: "busy", message: new RegExp(`by process ${process.pid} on`) }) : run);
      await live.resume();
      if (!isBusy) await runAt(alone, copying("two", second));
      await runAt(alone, copying("one", first));
      assert.deepEqual(contentsOf(root), contentsOf(alone));
    });
  }

  test("a second taker of the same inbox is refused", async (t) => {
    const root = folderWith(t, { "in/a": "1,a\n" });
    const taking = (to) => (io) => io.write("out", io.read("in", notes, "in/*", { afterwards: "delete" }), notes, to);
    const live = await heldAt(root, taking("x"), deciding);
    await assert.rejects(runAt(root, taking("y")), { code: "busy" });
    await live.resume();
    assert.deepEqual(contentsOf(root), { "in/": "(empty)", x: "1,a\n" });
  });

  test("of two that start together, one goes ahead", async (t) => {
    const root = folderWith(t, FILES);
    const patience = { brief: 60_000 };
    const runs = await Promise.allSettled(
      ["one", "two"].map((from) => runAt(root, copying(from, "out/a"), { patience })),
    );
    assert.deepEqual(runs.map(({ reason }) => reason?.code).filter(Boolean), ["busy"]);
    assert.deepEqual(Object.keys(contentsOf(root)), ["one", "out/a", "two"]);
  });

  test("a reader gets the old files until the decision", async (t) => {
    const root = folderWith(t, { ...FILES, "out/a": "0,old\n" });
    const live = await heldAt(root, copying("one", "out/a", "out/b"), deciding);
    await runAt(root, copying("out/*", "seen"));
    await live.resume();
    assert.equal(contentsOf(root).seen, "0,old\n");
  });

  test("a reader waits for a commit that is half published", async (t) => {
    const root = folderWith(t, { ...FILES, "out/a": "0,old\n" });
    const live = await heldAt(root, copying("one", "out/a", "out/b"), isCall("publish", "b"));
    let looks = 0;
    function after(call) {
      if (isCall("read", ".decision")(call) && ++looks === 2) void live.resume();
    }
    await runAt(root, copying("out/*", "seen"), {
      sources: new HookedSources({ folder: root, sources: [] }, { after }),
    });
    await live.resume();
    assert.equal(contentsOf(root).seen, "1,a\n1,a\n");
  });

  test("a run that is aborted from outside publishes nothing", async (t) => {
    const root = folderWith(t, { ...FILES, "out/a": "old" });
    const live = await heldAt(root, copying("one", "out/a"), deciding);
    await repair(await transactionIn(root), "undecided", 0);
    await assert.rejects(live.resume(), { code: "transaction-settled" });
    assert.deepEqual(contentsOf(root), { ...FILES, "out/a": "old" });
  });

  test("a run whose commit another has finished meanwhile does not say that it was aborted", async (t) => {
    const root = folderWith(t, { ...FILES, "out/a": "old" });
    const live = await heldAt(root, copying("one", "out/a"), isCall("read", "decision"));
    await repair(await transactionIn(root), "committed", 0);
    await assert.rejects(live.resume(), { code: "transaction-settled" });
    assert.deepEqual(contentsOf(root), { ...FILES, "out/a": "1,a\n" });
  });
});

async function transactionIn(root, sources = new DataSources()) {
  const manifest = await readRecord(sources.open(sources.resolve(root).store), recordsUnder(root)[0]);
  return new StoredTransaction(manifest, sources);
}

describe("after a dead run", () => {
  const OLD = { ...FILES, "out/x/a": "0,old\n", "out/x/stale": "0,old\n" };
  const night = copying("one", deleting("out", "x/a", "x/*"), "out/y/b");
  const halfPublished = async (t, options) => {
    const root = folderWith(t, OLD);
    await deadAt(root, night, isCall("publish", "b"), options?.(root));
    return root;
  };

  for (const pattern of ["out/y/b", "out/y/*", "*/y/*", "**/b"]) {
    test(`a reader of ${pattern} finishes its commit, and says so`, async (t) => {
      const root = await halfPublished(t);
      const { reports } = await runAt(root, copying(pattern, "seen"));
      assert.deepEqual(contentsOf(root), { ...FILES, "out/x/a": "1,a\n", "out/y/b": "1,a\n", seen: "1,a\n" });
      assert.match(reports.join(), /^finished the interrupted transaction \w+ \(the jobflow "test", begun at/);
    });
  }

  test("whoever finishes the commit leaves its receipt, and an abort leaves none", async (t) => {
    const root = await halfPublished(t, (folder) => ({ receipt: `${folder}/a.committed` }));
    assert.equal(existsSync(`${root}/a.committed`), false);
    await deadAt(root, night, deciding, { receipt: `${root}/b.committed` });
    await runAt(root, night, { receipt: `${root}/c.committed` });
    assert.deepEqual(readdirSync(root), ["a.committed", "c.committed", "one", "out", "two"]);
  });

  test("a neighbour clears it away, so that a dated name leaves nothing for ever", async (t) => {
    const root = folderWith(t, FILES);
    await deadAt(root, copying("one", "out/monday"), deciding);
    await runAt(root, copying("two", "out/tuesday"));
    assert.deepEqual(contentsOf(root), { ...FILES, "out/tuesday": "2,b\n" });
  });

  for (const [step, matches] of [
    ["publish", isCall("publish", "b")],
    ["delete", isCall("delete", "stale")],
  ]) {
    test(`a repair that sleeps before its ${step} does not touch a newer run's output`, async (t) => {
      const root = await halfPublished(t);
      const sleeper = await heldAt(root, copying("out/y/*", "seen"), matches);
      await runAt(root, copying("two", "out/x/stale", "out/y/b"));
      await sleeper.resume();
      const files = { "out/x/a": "1,a\n", "out/x/stale": "2,b\n", "out/y/b": "2,b\n", seen: "2,b\n" };
      assert.deepEqual(contentsOf(root), { ...FILES, ...files });
    });
  }

  test("another machine's commit is finished, but its undecided work is left to a command", async (t) => {
    const root = await halfPublished(t);
    moveElsewhere(root);
    await deadAt(root, night, deciding);
    assert.equal(contentsOf(root)["out/y/b"], "1,a\n");
    moveElsewhere(root);
    const before = contentsOf(root);
    await assert.rejects(runAt(root, night), {
      code: "busy",
      message: /on "far".*run: sumida transaction abort \w+ \/\S+out$/,
    });
    assert.deepEqual(contentsOf(root), before);
  });

  test("another machine's transaction is not touched where its home cannot be seen", async (t) => {
    const root = folderWith(t, FILES);
    await deadAt(root, copying("one", "home/a", "out/b"), isCall("publish", "a"));
    moveElsewhere(root);
    rmSync(`${root}/home`, { recursive: true });
    const before = contentsOf(root);
    await assert.rejects(runAt(root, copying("two", "out/b")), {
      code: "out-of-sight",
      message: /abort --force \w+ \S+out\n/,
    });
    assert.deepEqual(contentsOf(root), before);
  });

  test("a lost staged file stops the commit before anything old is deleted", async (t) => {
    const root = await halfPublished(t);
    for (const name of readdirSync(`${root}/out/y`))
      if (name.endsWith(".work")) rmSync(`${root}/out/y/${name}`, { recursive: true });
    writeFileSync(`${root}/out/y/b`, "0,old\n");
    await assert.rejects(runAt(root, copying("out/y/*", "seen")), {
      code: "lost-file",
      message: /y\/b.*apply --force/,
    });
    assert.equal(contentsOf(root)["out/x/stale"], "0,old\n");
  });

  test("a copy of a half-published folder is not read as if it were whole", async (t) => {
    const root = await halfPublished(t);
    cpSync(`${root}/out`, `${root}/copy`, { recursive: true });
    await assert.rejects(runAt(root, copying("copy/x/*", "seen")), { code: "misplaced-record" });
  });

  for (const [what, code, edit] of [
    ["a later version", "newer-record", (record) => ({ ...record, version: 2 })],
    ["no sites", "damaged-record", (record) => ({ ...record, sites: [] })],
    [
      "a step outside its base",
      "damaged-record",
      (record) => ({ ...record, remove: [{ site: 0, path: `${record.sites[0].base}/../one` }] }),
    ],
  ]) {
    test(`a record with ${what} is named, and not acted on`, async (t) => {
      const root = await halfPublished(t);
      editRecords(root, edit);
      const before = contentsOf(root);
      await assert.rejects(runAt(root, night), { code, message: /out\/\.sumida-/ });
      assert.deepEqual(contentsOf(root), before);
    });
  }
});

test("a decision that was written, though its answer was lost, is carried out", async (t) => {
  const root = folderWith(t, FILES);
  let failures = 1;
  const after = (call) => deciding(call) && failures-- > 0 && Promise.reject(new Error("reset"));
  await runAt(root, copying("one", "out/a"), { sources: new HookedSources({ folder: root, sources: [] }, { after }) });
  assert.deepEqual(contentsOf(root), { ...FILES, "out/a": "1,a\n" });
});

test("once a trigger is out, its data may be taken away before the repair", async (t) => {
  const root = folderWith(t, FILES);
  const night = (io) => io.write("out", io.read("in", notes, "one"), notes, "out/a", { trigger: "{file}.ok" });
  await deadAt(root, night, isCall("delete", ".marker"));
  for (const name of ["a", "a.ok"]) rmSync(`${root}/out/${name}`);
  await runAt(root, copying("two", "out/b"));
  assert.deepEqual(contentsOf(root), { ...FILES, "out/b": "2,b\n" });
});

test("a run that reaches a bucket by another data source reads, waits and repairs as any other", async (t) => {
  const buckets = { lake: memoryFileSystem({ "/out/x": "0,old\n" }), far: memoryFileSystem() };
  registerFileSystem("shared", { open: ({ authority }) => buckets[authority] });
  const root = folderWith(t, FILES);
  const sources = Object.keys(buckets).map((id) => ({ id, location: `shared://${id}`, options: {} }));
  const theirs = (before) => ({ sources: new HookedSources({ folder: root, sources }, { before }) });
  const read = async () => {
    await runAt(root, copying("shared://lake/out/x", "seen"));
    return contentsOf(root).seen;
  };
  const write = () => runAt(root, copying("two", "shared://lake/out/x"));
  const whileDeciding = (look) => theirs((call) => deciding(call) && look());

  const withHomeHere = async () => {
    assert.equal(await read(), "0,old\n");
    await assert.rejects(write, { code: "busy" });
  };
  await runAt(root, copying("one", "shared://lake/out/x"), whileDeciding(withHomeHere));
  const withHomeFar = () => assert.rejects(read, { code: "busy" });
  await runAt(root, copying("one", "shared://far/y", "shared://lake/out/x"), whileDeciding(withHomeFar));

  let isDead = false;
  const dying = theirs((call) => (isDead ||= call.method === "publish") && Promise.reject(new Error("dead")));
  await assert.rejects(runAt(root, copying("two", "shared://lake/out/x"), dying));
  assert.equal(await read(), FILES.two);
});
