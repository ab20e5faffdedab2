import assert from "node:assert/strict";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { folderWith } from "../../framework/filesystems/folder.fixture.js";
import {
  arg,
  batch,
  csv,
  executionIds,
  json,
  lines,
  model,
  PlainDate,
  parquet,
  recordKind,
  t,
  xlsx,
  zip,
} from "../../framework/index.js";
import { complaintOf } from "../data/books.fixture.js";
import { testBatch, testJobflow } from "../index.js";

const Note = model("note", { id: t.int(), note: t.text().nullable() });
const notes = csv(Note, { lineSeparator: "unix" });
const ROWS = [
  { id: 1, note: "一" },
  { id: 2, note: null },
];

const copying = (from, to, { format = notes, read, write, commands } = {}) =>
  batch("copy", {}, (b) =>
    b.jobflow("main", { commands }, (io) => io.write("out", io.read("in", format, from, read), format, to, write)),
  );
const textsOf = (files) => Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path, String(bytes)]));

test("an input becomes one file named from its pattern, and the commit replaces old outputs", async () => {
  const { files, outputs } = await testJobflow(
    copying("in/**/{a|b}-*.csv", { base: "out", pattern: "{id}.csv", delete: ["*.csv"] }),
    "main",
    {
      inputs: { in: ROWS },
      files: { "out/old.csv": "old", "out/kept.txt": "kept" },
      expect: { out: ROWS },
    },
  );
  assert.deepEqual(outputs, { out: ROWS });
  assert.deepEqual(textsOf(files), {
    "in/__testing__/a-__testing__.csv": "id,note\n1,一\n2,\n",
    "out/1.csv": "id,note\n1,一\n",
    "out/2.csv": "id,note\n2,\n",
    "out/kept.txt": "kept",
  });
});

test("rows pass through any format both ways, also when there are none", async () => {
  const formats = [json(Note), xlsx(Note), parquet(Note), csv(Note, { charset: "Windows-31J", compression: zip() })];
  for (const format of formats) {
    for (const rows of [ROWS, []]) {
      const { outputs } = await testJobflow(copying("in", "out", { format }), "main", { inputs: { in: rows } });
      assert.deepEqual(outputs.out, rows);
    }
  }
  const format = csv(Note, { compression: "gzip" });
  const { files } = await testJobflow(copying("in.gz", "out.gz", { format }), "main", { inputs: { in: ROWS } });
  assert.equal(String(gunzipSync(files["out.gz"])), "id,note\r\n1,一\r\n2,\r\n");
});

test("rows that an input's format would not all read back are refused", async () => {
  const Line = model("line", { text: t.text().nullable() });
  const structure = { body: recordKind(Note) };
  for (const [format, reason, rows = ROWS] of [
    [csv(Note, { skipLastLines: 1 }), /2 rows written, 1 read back/],
    [csv(Note, { skipFirstLines: 1, header: "nothing" }), /2 rows written, 1 read back/],
    [csv(Note, { skipFirstLines: 1 }), /found no header/],
    [csv(Note, { skipFirstLines: 1, structure }), /2 rows written, 1 read back/],
    [xlsx(Note, { skipLastLines: 1 }), /2 rows written, 1 read back/],
    [csv(Line, { header: "skip" }), /1 row written, 0 read back/, [{ text: "text" }]],
    [lines(Line), /1 row written, 0 read back/, [{ text: null }]],
  ]) {
    const run = testJobflow(copying("in", "out", { format }), "main", { inputs: { in: rows } });
    await assert.rejects(run, /the input "in" cannot be made from these rows.* Give its file in files/);
    await assert.rejects(run, reason);
  }
  const format = csv(Line, { commentPrefix: "#" });
  const rows = [{ text: "#1" }];
  await testJobflow(copying("in", "out", { format }), "main", { inputs: { in: rows }, expect: { out: rows } });
});

test("an output whose format would not read back all its rows is not verified on the rest", async () => {
  const job = copying("in", "out", { format: csv(Note, { skipLastLines: 1 }) });
  const run = testJobflow(job, "main", { files: { in: "id,note\n1,\n2,\nend\n" }, expect: { out: [{ id: 1 }] } });
  await assert.rejects(run, /cannot be read back.*2 rows written, 1 read back/s);
});

test("text in files is refused where an input reads another charset, unless its bytes are the same in that", async () => {
  const run = (format, content) =>
    testJobflow(copying("in/*", "out", { format }), "main", { files: { "in/a": content } });
  const japanese = csv(Note, { charset: "Windows-31J" });
  for (const [format, text] of [
    [japanese, "id,note\n1,東京\n"],
    [japanese, "id,note\n1,あ\n"],
    [csv(Note, { charset: "UTF-16" }), "id,note\n"],
    [json(Note, { charset: "EUC-JP" }), '{"id":1,"note":"あ"}'],
  ]) {
    await assert.rejects(run(format, text), { message: /^in\/a: text in files is written as UTF-8, .* as bytes/ });
  }
  assert.equal((await run(japanese, "id,note\n1,a\n")).outputs.out[0].note, "a");
  assert.equal((await run(japanese, Buffer.from("id,note\n1,\x82\xa0\n", "latin1"))).outputs.out[0].note, "あ");
  assert.equal((await run(csv(Note, { charset: "utf8" }), "id,note\n1,あ\n")).outputs.out[0].note, "あ");
});

test("what is verified is what the files hold, not what the flow gave", async () => {
  const lossy = batch("lossy", {}, (b) =>
    b.jobflow("main", (io) =>
      io.write("out", io.read("in", notes, "in"), csv(Note, { fields: { note: { ignore: true } } }), "out"),
    ),
  );
  const run = testJobflow(lossy, "main", { inputs: { in: ROWS }, expect: { out: ROWS } });
  const [headline, , property] = await complaintOf(run);
  assert.equal(headline, 'The rows of the output "out" of "main" differ: expected 2 rows, got 2.');
  assert.equal(property, 'note: expected "一", got null');
});

test("an output that cannot be read back fails only a test that asks for its rows", async () => {
  const format = csv(Note, {
    header: "force",
    dialect: "asakusa",
    nullFormat: "",
    allowLinefeed: false,
    onUnmappableOutput: "ignore",
  });
  const job = batch("b", {}, (b) =>
    b.jobflow("main", (io) => io.write("out", io.read("in", notes, "in"), format, "out")),
  );
  const inputs = { in: [{ id: 1, note: "a\nb" }] };
  const { traces, outputs } = await testJobflow(job, "main", { inputs, trace: ["out"] });
  assert.deepEqual(traces.out, { inputs, outputs: {} });
  assert.throws(() => outputs.out, /the output "out" cannot be read back in its format/);
  await assert.rejects(testJobflow(job, "main", { inputs, expect: { out: [] } }), /cannot be read back/);
});

test("a prepared file has its trigger and passes the path filter, while other files face both", async () => {
  const read = { trigger: "{stem}.ok", pathFilter: ({ name }) => name === "yes.csv", afterwards: { archive: "done" } };
  const file = (id) => `id,note\n${id},\n`;
  const { files, outputs } = await testJobflow(
    copying("in/*.csv", "out/a.csv", { read, write: { trigger: "_SUCCESS" } }),
    "main",
    {
      inputs: { in: [{ id: 1 }] },
      files: { "in/yes.csv": file(2), "in/yes.ok": "", "in/no.csv": file(3), "in/no.ok": "" },
    },
  );
  assert.deepEqual(
    outputs.out.map(({ id }) => id),
    [1, 2],
  );
  assert.deepEqual(
    Object.keys(files).filter((path) => !path.startsWith("done/")),
    ["in/no.csv", "in/no.ok", "out/_SUCCESS", "out/a.csv"],
  );
});

test("rejects and warnings are captured, with the file's name as the batch knows it", async () => {
  const job = batch("b", {}, (b) =>
    b.jobflow("main", (io) => {
      const input = io.read(
        "in",
        csv(Note, { onMalformedInput: "reject", onMoreInput: "report" }),
        "s3://bucket/in.csv",
      );
      input.rejects.stop();
      io.write("out", input, notes, "out.csv");
    }),
  );
  const { rejects, reports } = await testJobflow(job, "main", {
    files: { "s3://bucket/in.csv": "id,note\nx,a\n2,b,c\n" },
  });
  assert.deepEqual(
    rejects.in.map(({ file, line, field }) => [file, line, field]),
    [["s3://bucket/in.csv", 2, "id"]],
  );
  assert.match(reports.map(({ message }) => message).join(), /^s3:\/\/bucket\/in\.csv:3: /);
});

const twoSteps = batch(
  "nightly",
  { day: arg.date(), step: arg.int().default(1), label: arg.file().default("label.txt") },
  (b, { day, step, label }) => {
    const first = b.jobflow("first", (io) => {
      const rows = io.read("in", notes, `in/${day.toString()}.csv`).update(({ id }) => ({ id: id + step }));
      io.write("middle", rows, notes, "gs://work/middle.csv");
    });
    b.jobflow("second", { after: [first] }, (io) => {
      const named = () => ({ note: `${label} ${executionIds().batchId}/${executionIds().flowId}` });
      io.write("out", io.read("middle", notes, "gs://work/middle.csv").update(named), notes, "out.csv");
    });
  },
);
const launching = { args: { day: PlainDate.from("2024-04-01"), step: 10 }, files: { "label.txt": "夜間" } };

test("a batch's jobflows run in turn on each other's files, with its arguments", async () => {
  const first = { inputs: { in: [{ id: 1 }] }, expect: { middle: [{ id: 11 }] } };
  const { jobflows, files } = await testBatch(twoSteps, { ...launching, jobflows: { first } });
  assert.deepEqual(jobflows.second.outputs.out, [{ id: 11, note: "夜間 nightly/second" }]);
  assert.deepEqual(Object.keys(files), ["gs://work/middle.csv", "in/2024-04-01.csv", "label.txt", "out.csv"]);

  const second = { inputs: { middle: [{ id: 5 }] }, expect: { out: [{ id: 5 }] } };
  assert.deepEqual(
    Object.keys((await testBatch(twoSteps, { ...launching, skip: ["first"], jobflows: { second } })).jobflows),
    ["second"],
  );
  assert.equal((await testJobflow(twoSteps, "second", { ...launching, ...second })).outputs.out.length, 1);
});

test("a batch stops at the first jobflow that differs", async () => {
  const jobflows = { first: { inputs: { in: [] }, expect: { middle: [{}] } }, second: { expect: { out: [{}] } } };
  const lines = await complaintOf(testBatch(twoSteps, { ...launching, jobflows }));
  assert.deepEqual(
    lines.filter((line) => line.startsWith("The rows")),
    ['The rows of the output "middle" of "first" differ: expected 1 row, got 0.'],
  );
});

test("the mistakes of all jobflows' test data are listed before any runs", async (context) => {
  const base = folderWith(context, { "a.json": '{"id": 1, "nte": ""}' });
  const jobflows = {
    first: { inputs: { inn: [], in: "a.json" } },
    second: { inputs: { middle: 7 }, expect: { out: [{ id: "x" }] } },
  };
  const lines = await complaintOf(testBatch(twoSteps, { ...launching, base, jobflows }));
  const patterns = [
    /^4 problems/,
    /there is no input "inn". Did you mean "in"/,
    /^a\.json:1: .* "nte"/,
    /"middle" is 7, but must be a list of rows/,
    /"out" of "second" row 1: "id" is "x"/,
  ];
  for (const [at, pattern] of patterns.entries()) assert.match(lines[at], pattern);
});

test("a wrong id, argument or option is refused, and an input that is not given is not found", async () => {
  await assert.rejects(testJobflow(twoSteps, "frist", launching), /there is no jobflow "frist". Did you mean "first"/);
  await assert.rejects(testBatch(twoSteps, { ...launching, skip: ["third"] }), /there is no jobflow "third"/);
  await assert.rejects(
    testBatch(twoSteps, { ...launching, jobflows: { first: { input: {} } } }),
    /Did you mean "inputs"/,
  );
  await assert.rejects(testBatch(twoSteps, { files: launching.files }), /"day" is missing. Give it in args/);
  await assert.rejects(
    testBatch(twoSteps, { ...launching, args: { day: "April" } }),
    /"day" is "April", but must be a date/,
  );
  await assert.rejects(testBatch(twoSteps, launching), /none matches in\/2024-04-01\.csv. A test sees no real files/);
});

test("one file cannot be given different rows by two inputs, or by an input and files", async () => {
  const job = batch("b", {}, (b) =>
    b.jobflow("main", (io) =>
      ["a", "b"].forEach((name) => io.write(`${name}2`, io.read(name, notes, "in.csv"), notes, name)),
    ),
  );
  await testJobflow(job, "main", { inputs: { a: ROWS, b: ROWS }, expect: { b2: ROWS } });
  await assert.rejects(
    testJobflow(job, "main", { inputs: { a: ROWS, b: [] } }),
    /the input "b" reads in\.csv, as does another/,
  );
  await assert.rejects(
    testJobflow(job, "main", { inputs: { a: ROWS }, files: { "./in.csv": "id,note\n" } }),
    /the input "a" reads in\.csv, which files gives other content\. Give only one/,
  );
});

const node = (phase, script) => ({
  phase,
  name: phase,
  run: [process.execPath, "-e", `const fs = require("fs"); ${script}`],
});

test("commands are run only on request, in their phases, and start in the sandbox", async () => {
  const commands = [
    node("export", 'fs.renameSync("out.csv", "sent.csv")'),
    node("import", 'fs.writeFileSync("in.csv", "id,note\\n7,\\n")'),
  ];
  const job = copying("in.csv", "out.csv", { commands });
  const idle = await testJobflow(job, "main", { inputs: { in: [] } });
  assert.deepEqual(idle.commands, commands.toReversed());
  assert.deepEqual(Object.keys(idle.files), ["in.csv", "out.csv"]);
  const { files } = await testJobflow(job, "main", { runCommands: true, expect: { out: [{ id: 7 }] } });
  assert.deepEqual(Object.keys(files), ["in.csv", "sent.csv"]);
  const failing = copying("in.csv", "out.csv", { commands: [node("import", "process.exit(3)")] });
  await assert.rejects(
    testJobflow(failing, "main", { runCommands: true }),
    /the import command "import" exited with status 3/,
  );
});
