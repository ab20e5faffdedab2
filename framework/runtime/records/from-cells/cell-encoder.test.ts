import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Note, notes, runFiles } from "../../../directio/jobflow.fixture.js";
import { contentsOf, folderWith } from "../../../filesystems/folder.fixture.js";
import { readerOf, readSpan, sourceOf } from "../../../formats/text/codec.fixture.js";
import { BATCH_RECORDS } from "../../../formats/text/window.js";
import { csv, model, t } from "../../../index.js";
import { columnsOf, namesOf } from "../../../model/model.js";
import { ByteWriter } from "../../../support/bytes.js";
import { recordEncoder } from "../row-codec.js";
import { cellEncoder } from "./cell-encoder.js";

const BROKEN_UTF8 = ["e381", "c0af", "eda080", "e08080", "80", "41c3"].map((hex) => Buffer.from(hex, "hex"));
const TEXTS = ["A1", "\0\x01\x7f", "é\u07ff\u0800\u2fff", "\u3000墨田\u9fff", "\ua000\ud7ff\ue000（至急）\uffff"];

/** Each with usual cells, and with odd ones. */
const COLUMNS = {
  count: [
    t.int(),
    ["0", "7", "-1", "255", "256", "-256", "-257", "-9007199254740991", "-0"],
    ["9007199254740992", " 3", "x"],
  ],
  small: [t.int({ bits: 32 }), ["65535", "-2147483648", '"45"'], ["2147483648", "-2147483649"]],
  id: [t.long(), ["4294967296", "-4294967297", "9999999999999999", "05"], ["9223372036854775807", "-"]],
  price: [t.decimal(), ["1.50", "1.5", "-0.25", "-0.00", ".5", "100", "-123456.78", "0.0000001"], ["1e3", "1.2.3"]],
  code: [t.text(), [...TEXTS, "a code of over sixteen bytes 伝票1"], ["🍣", '12" pipe', ...BROKEN_UTF8]],
  note: [t.text(), ['"a,""b"""', '"two\nlines"', " y "], [" ", "x".repeat(200_000)]],
  day: [t.date(), ["2024-02-29", "0001/01/01", "9999-12-31"], ["2024-4-1", "2023-02-29"]],
  at: [t.datetime(), ["2024-04-01 09:30:00", "1969/12/31T23:59:59"], ["2024-04-01 24:00:00"]],
};

const cellOf = (name) =>
  fc.oneof(
    { arbitrary: fc.constantFrom(...COLUMNS[name][1]), weight: 40 },
    { arbitrary: fc.constantFrom(...COLUMNS[name][2], '""'), weight: 1 },
    { arbitrary: fc.constant(""), weight: 3 },
  );

const cases = fc.shuffledSubarray(Object.keys(COLUMNS), { minLength: 1 }).chain((names) =>
  fc.record({
    names: fc.constant(names),
    nullable: fc.subarray(names),
    kept: fc.shuffledSubarray(names, { minLength: 1 }),
    descending: fc.subarray(names),
    keys: fc.tuple(fc.nat(2), fc.nat(4)),
    records: fc.array(fc.oneof({ arbitrary: fc.tuple(...names.map(cellOf)), weight: 20 }, fc.constant([""])), {
      size: "medium",
    }),
    options: fc.constantFrom(
      {},
      { onMalformedInput: "reject", onLessInput: "reject" },
      { onMalformedInput: "reject", header: "nothing" },
      { dialect: "asakusa", nullFormat: "", allowLinefeed: true },
      { nullFormat: "7", onMalformedInput: "reject" },
      { charset: "ISO-8859-1", onMalformedInput: "reject" },
    ),
  }),
);

/** The records, and what the reader reported. With `taken`, the kernel is given its chance. */
async function encoded(format, layout, content, taken) {
  const out = new ByteWriter();
  const encode = recordEncoder(layout);
  const shortcut =
    taken &&
    cellEncoder(layout, (records, count) => {
      out.append(records);
      taken.push(count);
    });
  const reader = readerOf(format, namesOf(layout.columns));
  const read = reader.read.bind(reader);
  reader.read = async function* (source, span) {
    for await (const batch of read(source, span))
      yield { forEach: () => batch.forEach((row) => encode(out, row), shortcut) };
  };
  return { ...(await readSpan(reader, sourceOf(content))), records: out.contents() };
}

test("records made of cells are those made of rows, with the same errors and rejects", async () => {
  const taken = [];
  const property = fc.asyncProperty(cases, async ({ names, nullable, kept, descending, keys, records, options }) => {
    const fieldOf = (name) => (nullable.includes(name) ? COLUMNS[name][0].nullable() : COLUMNS[name][0]);
    const format = csv(model("m", Object.fromEntries(names.map((name) => [name, fieldOf(name)]))), options);
    const terms = kept.map((name) => ({ name, descending: descending.includes(name) }));
    const layout = {
      columns: columnsOf(format.model).filter(({ name }) => kept.includes(name)),
      group: terms.slice(0, keys[0]),
      order: terms.slice(keys[0], keys[0] + keys[1]),
    };
    const lines = options.header || options.dialect ? records : [names, ...records];
    const parts = lines.flatMap((cells) => cells.flatMap((cell, at) => [cell, at < cells.length - 1 ? "," : "\r\n"]));
    const content = Buffer.concat(parts.map((part) => Buffer.from(part)));
    assert.deepEqual(await encoded(format, layout, content, taken), await encoded(format, layout, content));
  });
  await fc.assert(property, { seed: 9, numRuns: 400 });
  assert.ok(taken.length > 400, `the kernel took only ${taken.length} stretches`);
});

test("the kernel goes on when records outgrow its room, and when the reader's window grows", async () => {
  const format = csv(model("m", { id: t.int(), note: t.text() }));
  const layout = { columns: columnsOf(format.model), group: [{ name: "id", descending: false }], order: [] };
  const notes = Array.from({ length: 900 }, (_, id) => "墨".repeat(id === 450 ? 1_000_000 : 1000));
  const content = `id,note\n${notes.map((note, id) => `${id},${note}\n`).join("")}`;
  const taken = [];
  const expected = await encoded(format, layout, content);
  assert.equal(expected.fault, undefined);
  assert.deepEqual(await encoded(format, layout, content, taken), expected);
  assert.ok(taken.reduce((sum, count) => sum + count) > 850);
});

test("a character that is cut short is not completed by what an earlier batch left behind", async () => {
  const format = csv(model("m", { id: t.int(), note: t.text() }), { header: "nothing" });
  const layout = { columns: columnsOf(format.model), group: [], order: [] };
  const cutShort = Buffer.concat([Buffer.from('1,"""'), Buffer.from("あ").subarray(0, 2), Buffer.from('"\n')]);
  const content = Buffer.concat([Buffer.from('1,"""あ"\n'.repeat(BATCH_RECORDS)), cutShort, Buffer.from("2,b\n")]);
  const { fault } = await encoded(format, layout, content, []);
  assert.deepEqual(fault?.at, { file: "in.csv", line: BATCH_RECORDS + 1, field: "note" });
});

test("a sorted copy keeps ties in their order, and counts rows and rejects, whichever way each record goes", async (t) => {
  const noteOf = (at) => `${at % 20 === 0 ? "🍣" : "墨"}${at}`;
  const lines = Array.from({ length: 2000 }, (_, at) => `${at % 500 === 7 ? "x" : at % 3},${noteOf(at)}\n`);
  const root = folderWith(t, { in: lines.join("") });
  const dirty = csv(Note, { header: "nothing", onMalformedInput: "reject" });
  const { counts } = await runFiles((io) => {
    const rows = io.read("in", dirty, `${root}/in`);
    io.write("out", rows, notes, `${root}/out`, { order: ["id"] });
    rows.rejects.stop();
  });
  const sorted = ["0", "1", "2"].flatMap((id) => lines.filter((line) => line.startsWith(id)));
  assert.equal(contentsOf(root).out, sorted.join(""));
  assert.deepEqual([counts.inputs[0].rows, counts.inputs[0].rejected], [2000, 4]);
});
