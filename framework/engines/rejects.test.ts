import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { describe, test } from "node:test";
import { assertPrinted } from "../compiler/plans.fixture.js";
import { bare, compileJobflow, Note, notes, numbered, runFiles } from "../directio/jobflow.fixture.js";
import { contentsOf, folderWith } from "../filesystems/folder.fixture.js";
import { confluent, csv, json, model, Reject, t as types } from "../index.js";

const lenient = csv(Note, { header: "nothing", onMalformedInput: "reject", onMoreInput: "reject" });
const places = (rejects) => rejects.project(["line", "text"]);
const write = (io, root, name, flow) => io.write(name, flow, bare(flow.model), `${root}/${name}`);

/** `count` records, of which those on the `bad` lines have no number for an id. */
const dirty = (count, ...bad) =>
  Array.from({ length: count }, (_, index) => `${bad.includes(index + 1) ? "x" : index},a\n`).join("");

test("a bad row fails the run by default, and is data under reject; once corrected it can be read", async (t) => {
  const Order = model("order", { id: types.int(), qty: types.int() });
  const root = folderWith(t, { "in.csv": "id,qty\n1,5\n2,five\n3,7\n" });
  const strict = (io) => write(io, root, "good", io.read("in", csv(Order), `${root}/in.csv`));
  await assert.rejects(runFiles(strict), /in\.csv:3: field qty: "five"/);

  const { counts } = await runFiles((io) => {
    const orders = io.read("in", csv(Order, { onMalformedInput: "reject" }), `${root}/in.csv`);
    write(io, root, "good", orders);
    io.write("bad", orders.rejects, json(Reject), `${root}/bad`);
  });
  const { good, bad } = contentsOf(root);
  const { reason, ...reject } = JSON.parse(bad);
  assert.equal(good, "1,5\n3,7\n");
  assert.deepEqual(reject, { file: `${root}/in.csv`, line: 3, field: "qty", text: "2,five" });
  assert.match(reason, /^"five" is not/);
  assert.deepEqual([counts.inputs[0].rows, counts.inputs[0].rejected, counts.outputs[0].rows], [3, 1, 2]);

  writeFileSync(`${root}/again`, reject.text.replace("five", "5"));
  await runFiles((io) => write(io, root, "good", io.read("in", bare(Order), `${root}/again`)));
  assert.equal(contentsOf(root).good, "2,5\n");
});

test("rejects that are neither used nor stopped are a mistake in the graph, and so are rows", () => {
  const compiling = (use) => () => compileJobflow((io) => void use(io.read("in", lenient, "/in")));
  assert.throws(
    compiling((input) => input.stop()),
    /read "in": its flow "rejects" is neither used nor stopped/,
  );
  assert.throws(
    compiling((input) => input.rejects.stop()),
    /read "in": its result is neither used nor stopped/,
  );
});

test("stopped rejects are still counted", async (t) => {
  const root = folderWith(t, { in: dirty(9, 2, 7) });
  const { counts } = await runFiles((io) => {
    const input = io.read("in", lenient, `${root}/in`);
    input.stop();
    input.rejects.stop();
  });
  assert.deepEqual([counts.inputs[0].rows, counts.inputs[0].rejected], [9, 2]);
});

test("an input whose every record is rejected gets one warning, with the first reason", async (t) => {
  const root = folderWith(t, { all: dirty(3, 1, 2, 3), most: dirty(3, 1, 2), none: "" });
  const run = (name) =>
    runFiles(
      (io) => {
        const input = io.read("in", lenient, `${root}/${name}`);
        input.stop();
        input.rejects.stop();
      },
      { splitSize: 5 },
    );
  const { reports, counts } = await run("all");
  assert.deepEqual([reports.length, counts.inputs[0].warnings], [1, 1]);
  assert.match(reports[0], /^every record was rejected \(3 records\)\. Set rejectLimit .*all:1: field id: "x" is not/);
  for (const name of ["most", "none"]) assert.deepEqual((await run(name)).reports, []);
});

test("a format that never rejects has no rejects, so one graph serves a strict and a lenient run", async (t) => {
  const root = folderWith(t, { in: numbered(2) });
  const { counts } = await runFiles((io) => {
    const input = io.read("in", notes, `${root}/in`, { rejectLimit: { count: 0 } });
    input.stop();
    io.write("bad", input.rejects, csv(Reject), `${root}/bad`);
  });
  assert.equal(contentsOf(root).bad, "file,line,field,reason,text\r\n");
  assert.equal(counts.inputs[0].rejected, undefined);
});

test("rejects are a flow like any other: united, totalled, and the master of their own input", async (t) => {
  const root = folderWith(t, { a: "3,a\nx,b\n2,c\n4,d,e\n", b: "y,a\n" });
  for (const broadcastLimit of [0, 1e6]) {
    await runFiles(
      (io) => {
        const [a, b] = ["a", "b"].map((name) => io.read(name, lenient, `${root}/${name}`));
        const all = confluent(b.rejects, a.rejects);
        const { found, missed } = a.masterCheck(a.rejects, { on: { id: "line" } });
        for (const flow of [b, missed]) flow.stop();
        write(io, root, "united", places(all));
        write(
          io,
          root,
          "totals",
          all.summarize(["field"], (of) => ({ count: of.count() })),
        );
        write(io, root, "found", found);
      },
      { splitSize: 5, broadcastLimit },
    );
    const { united, totals, found } = contentsOf(root);
    assert.deepEqual([united, totals, found], ['1,"y,a"\n2,"x,b"\n4,"4,d,e"\n', ",1\nid,2\n", "2,c\n"]);
  }
});

test("a function that fails on a reject names the record's line", async (t) => {
  const root = folderWith(t, { in: dirty(30, 25) });
  const running = runFiles(
    (io) => {
      const input = io.read("in", lenient, `${root}/in`);
      input.stop();
      input.rejects.check(() => false);
    },
    { splitSize: 20 },
  );
  await assert.rejects(running, { code: "check-failed", line: 25 });
});

test("the plan shows both of an input's flows", () => {
  const { plan } = compileJobflow((io) => {
    const input = io.read("in", lenient, "/in");
    input.stop();
    io.write("bad", input.rejects, csv(Reject), "/bad");
  });
  assertPrinted(
    plan,
    `
    stage 1
      read "in" /in []
        out: discarded
        rejects:
          write "bad" /bad`,
  );
});

describe("a limit on rejects", () => {
  async function outcome(t, files, rejectLimit, splitSize) {
    const root = folderWith(t, { ...files, out: "old" });
    const before = contentsOf(root);
    const copy = (io) => {
      const input = io.read("in", lenient, `${root}/in/*`, { rejectLimit });
      write(io, root, "out", input);
      write(io, root, "bad", input.rejects);
    };
    try {
      return (await runFiles(copy, { splitSize })).counts.inputs[0].rejected;
    } catch (error) {
      assert.deepEqual(contentsOf(root), before);
      return error.message.replaceAll(`${root}/`, "").replace(/(?<=: field id).*/g, "");
    }
  }
  const files = { "in/a": dirty(30, 4, 29), "in/b": dirty(10, 1, 10) };
  const named = ["a:4", "a:29", "b:1"].map((place) => `\n  rejected: in/${place}: field id`);
  const over = (what, shown) =>
    `the input "in" rejected ${what}. Correct the data, or raise rejectLimit.${named.slice(0, shown).join("")}`;

  for (const [limit, expected] of [
    [{ count: 4 }, 4],
    [{ share: 0.1 }, 4],
    [{ count: 3 }, over("more than its limit of 3 records", 3)],
    [{ count: 0, share: 1 }, over("more than its limit of 0 records", 1)],
    [{ count: 9, share: 0.099 }, over("4 of 40 records, more than its limit of 9.9%", 3)],
    [{ share: 0 }, over("4 of 40 records, more than its limit of 0%", 3)],
  ]) {
    test(`${JSON.stringify(limit)} holds over all files, however they are split`, async (t) => {
      for (const splitSize of [7, 50, 1e6]) assert.equal(await outcome(t, files, limit, splitSize), expected);
    });
  }

  test("is not exceeded by no records", async (t) => {
    assert.equal(await outcome(t, { "in/a": "" }, { share: 0 }, 1e6), 0);
  });

  test("or another error is reported, whichever comes first in the file", async (t) => {
    for (const splitSize of [7, 1e6]) {
      const withShortRow = (...bad) => ({ "in/a": `${dirty(20, ...bad)}5\nx,a\nx,a\n` });
      assert.match(await outcome(t, withShortRow(2, 20), { count: 1 }, splitSize), /more than its limit/);
      assert.match(await outcome(t, withShortRow(2), { count: 1 }, splitSize), /^in\/a:21: /);
    }
  });

  test("by count stops the reading at once", async (t) => {
    const root = folderWith(t, { in: "x,a\n".repeat(1000) });
    let seen = 0;
    const running = runFiles((io) => {
      const input = io.read("in", lenient, `${root}/in`, { rejectLimit: { count: 5 } });
      input.stop();
      input.rejects.check(() => ++seen > 0);
    });
    await assert.rejects(running, { code: "too-many-rejects" });
    assert.equal(seen, 6);
  });

  test("that makes no sense is refused", () => {
    for (const [rejectLimit, message] of [
      [10, /rejectLimit is 10, but must be an object with count or share/],
      [{}, /must be an object with count or share/],
      [{ share: 5 }, /rejectLimit: share is 5, but must be from 0 to 1/],
      [{ count: -1 }, /count is -1, but must be a whole number/],
      [{ cuont: 1 }, /Did you mean "count"/],
    ]) {
      assert.throws(() => compileJobflow((io) => io.read("in", notes, "/in", { rejectLimit }).stop()), message);
    }
  });
});
