import assert from "node:assert/strict";
import { renameSync, symlinkSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { contentsOf, folderWith } from "../../filesystems/folder.fixture.js";
import { copy, notes, numbered, runFiles } from "../jobflow.fixture.js";

const OLD = { "in/a.csv": numbered(20), "out/first.csv": "old", "out/stale.txt": "old", "out/folder/x": "old" };

/** Beside a sound output, `more` adds something that must fail the jobflow and leave every file as it was. */
function leavesAllAsItWas(what, expected, more, prepare = () => {}) {
  test(`${what} leaves the old outputs whole, and nothing else`, async (t) => {
    const root = folderWith(t, OLD);
    prepare(root);
    const before = contentsOf(root);
    const controller = new AbortController();
    const describe = (io) => {
      const rows = io.read("in", notes, `${root}/in/*.csv`);
      io.write("first", rows, notes, { base: `${root}/out`, pattern: "first.csv", delete: ["*.txt"] });
      let count = 0;
      const write = (path, flow = rows) => {
        const located = typeof path === "string" ? `${root}/${path}` : { ...path, base: `${root}/${path.base}` };
        io.write(`more${++count}`, flow, notes, located);
      };
      more({ rows, write, controller });
    };
    await assert.rejects(runFiles(describe, { splitSize: 30, signal: controller.signal }), expected);
    assert.deepEqual(contentsOf(root), before);
  });
}

leavesAllAsItWas("an exception in the last task", { code: "function-threw", line: 20 }, ({ rows, write }) => {
  write(
    "new/deep/part-*",
    rows.filter(({ id }) => id < 19 || assert.fail("no")),
  );
  write("new/{note}");
});
leavesAllAsItWas("a check that fails after all is written", { code: "check-failed" }, ({ rows }) => {
  rows.checkTotals(
    (of) => ({ count: of.count() }),
    ({ count }) => count === 21,
  );
});
leavesAllAsItWas("an abort during the last row", { message: "stop" }, ({ rows, controller }) => {
  rows.filter(({ id }) => id < 19 || !controller.abort(new Error("stop"))).stop();
});
leavesAllAsItWas("text that cannot be written", /write "more1" failed: "note" is/, ({ rows, write }) => {
  write(
    "out/b",
    rows.update(({ id }) => ({ note: id === 19 ? "\ud800" : "" })),
  );
});
leavesAllAsItWas("a folder in the way", /folder: it is a folder/, ({ write }) => write("out/folder"));
leavesAllAsItWas("a file in the way", /x is not a folder/, ({ write }) => write("out/folder/x/{note}"));
leavesAllAsItWas("a name too long for the disk", /name too long/, ({ rows, write }) => {
  write(
    "out/{id}/{note}",
    rows.update(({ id }) => ({ note: "x".repeat(id === 19 ? 300 : 1) })),
  );
});

const overlap = { code: "outputs-overlap" };
leavesAllAsItWas("a row that names another output's file", overlap, ({ write }) => {
  write("out/{note}");
  write("out/n1");
});
leavesAllAsItWas("a file where another needs a folder", overlap, ({ write }) => {
  write("out/{note}/a");
  write("out/n1");
});
leavesAllAsItWas(
  "a file where its own output needs a folder",
  /the output "more1" needs .*n both as a file and as a folder/,
  ({ rows, write }) => {
    write(
      "out/{note}",
      rows.update(({ id }) => ({ note: id === 19 ? "n/a" : "n" })),
    );
  },
);
leavesAllAsItWas(
  "one file under two paths",
  overlap,
  ({ write }) => write("alias/first.csv"),
  (root) => symlinkSync("out", `${root}/alias`),
);

const replacing = {
  code: "replaces-input",
  message: /"more1" would replace or delete .*a\.csv, which the input "in" reads/,
};
leavesAllAsItWas("writing over an input", replacing, ({ write }) => write("in/a.csv"));
leavesAllAsItWas("a row that names an input", replacing, ({ rows, write }) =>
  write(
    "in/{note}.csv",
    rows.update(() => ({ note: "a" })),
  ),
);
leavesAllAsItWas("deleting an input's folder", replacing, ({ write }) =>
  write({ base: ".", pattern: "b", delete: ["in"] }),
);
leavesAllAsItWas(
  "writing over an input through a link",
  replacing,
  ({ write }) => write("alias/a.csv"),
  (root) => symlinkSync("in", `${root}/alias`),
);

test("with replacesInput a file is read whole before it is replaced", async (t) => {
  const root = folderWith(t, { a: "1,a\n2,b\n3,c\n" });
  await runFiles(copy(`${root}/a`, `${root}/a`, { replacesInput: true, order: ["-id"] }), { splitSize: 4 });
  assert.deepEqual(contentsOf(root), { a: "3,c\n2,b\n1,a\n" });
});

for (const [how, correct] of Object.entries({
  rewritten: (root) => writeFileSync(`${root}/a`, "1,right\n"),
  "renamed over": (root) => {
    writeFileSync(`${root}/b`, "1,right\n");
    renameSync(`${root}/b`, `${root}/a`);
  },
})) {
  test(`with replacesInput a file that was ${how} after it was read is not replaced`, async (t) => {
    const root = folderWith(t, { a: "1,a\n" });
    const run = runFiles((io) => {
      const afterReading = io.read("in", notes, `${root}/a`).distinct(["id"]);
      io.write(
        "out",
        afterReading.filter(() => !correct(root)),
        notes,
        `${root}/a`,
        { replacesInput: true },
      );
    });
    await assert.rejects(run, /which the input "in" reads, and it has changed since/);
    assert.deepEqual(contentsOf(root), { a: "1,right\n" });
  });
}

test("inputs and outputs may share a folder, and one output's delete spares another's files", async (t) => {
  const root = folderWith(t, { in: "1,a\n", "b.csv": "old", "c.csv": "old", "sub/d.csv": "old" });
  await runFiles((io) => {
    const rows = io.read("in", notes, `${root}/in`);
    io.write("a", rows, notes, { base: root, pattern: "a.csv", delete: ["*.csv", "sub"] });
    io.write("b", rows, notes, `${root}/b.csv`);
    io.write("e", rows, notes, `${root}/sub/e.csv`);
  });
  assert.deepEqual(contentsOf(root), { in: "1,a\n", "a.csv": "1,a\n", "b.csv": "1,a\n", "sub/e.csv": "1,a\n" });
});

test("an output with no file makes no folder", async (t) => {
  const root = folderWith(t, { in: "" });
  await runFiles(copy(`${root}/in`, `${root}/new/deep/{note}`));
  assert.deepEqual(contentsOf(root), { in: "" });
});
