import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { decode } from "../../../testkit/index.js";
import { csv, model, t } from "../../index.js";
import { attempt, read, readerOf, readSpan, sourceOf } from "./codec.fixture.js";

const Part = model("part", { id: t.int(), name: t.text(), qty: t.int() });
const REJECTING = { header: "nothing", onMalformedInput: "reject", onMoreInput: "reject", onLessInput: "reject" };
const parts = csv(Part, REJECTING);

/** The ids that were accepted, and the lines that were rejected. */
async function outcome(format, text) {
  const { rows, rejects, fault } = await attempt(format, text);
  assert.equal(fault, undefined);
  return [rows.map(({ id }) => id), rejects.map(({ line }) => line)];
}

test("a record is rejected once, for its first fault, with its text as it was", async () => {
  const text = 'x,"a ""b""\r\nc",y\r\n2,b\n3,c,1,1\n4,\xff,1\n5,e,\n6,f,1\n';
  const { rows, rejects } = await attempt(parts, Buffer.from(text, "latin1"));
  assert.deepEqual(rows, [{ id: 6, name: "f", qty: 1 }]);
  assert.deepEqual(rejects, [
    { code: "malformed-value", line: 1, field: "id", text: 'x,"a ""b""\r\nc",y' },
    { code: "less-input", line: 3, field: undefined, text: "2,b" },
    { code: "more-input", line: 4, field: undefined, text: "3,c,1,1" },
    { code: "bad-encoding", line: 5, field: "name", text: "4,\\xFF,1" },
    { code: "null-value", line: 6, field: "qty", text: "5,e," },
  ]);
});

test("a reason names the option that would settle it, where one is known", async () => {
  for (const [text, reason] of [
    ["1,\x93\x8c\x8b\x9e,1", /^the bytes 93 8C 8B 9E are not UTF-8\. Perhaps set charset: "Windows-31J"\.$/],
    ["1;a;1", /^found 1 field.* set fieldSeparator: ";"\.$/],
    ["1;a,b;1", /^found 2 fields.* set fieldSeparator: ";"\.$/],
    ['"1";"a";"1"', /set fieldSeparator: ";"\.$/],
    ['1, "a,b",1', /set trimInput: true/],
    ["1,a,(17)", /set numberFormat/],
    ["1,a,x", /^"x" is not an integer$/],
    ["1,a;b", /^found 2 fields, but the model "part" has 3$/],
  ]) {
    assert.match((await decode(parts, Buffer.from(text, "latin1"))).rejects[0].reason, reason);
  }
});

test("a record of too many fields costs its own line", async () => {
  for (const count of [32_768, 40_000, 100_000]) {
    assert.deepEqual(await outcome(parts, `1,a,1\n${",".repeat(count)}\n3,c,1\n4,d,1`), [[1, 3, 4], [2]]);
  }
});

test("a reject's text keeps the characters around a broken one", async () => {
  const { rejects } = await attempt(
    csv(Part, { ...REJECTING, charset: "cp932" }),
    Buffer.from("1,\x83\x5c\xb6\x83,1\x83", "latin1"),
  );
  assert.equal(rejects[0].text, "1,ソｶ\\x83,1\\x83");
});

test("a column that nobody wants still rejects its record", async () => {
  const { rows, rejects } = await readSpan(readerOf(parts, ["id"]), sourceOf("1,a,x\n2,b,1"));
  assert.deepEqual([rows, rejects.length], [[{ id: 2 }], 1]);
});

test("each fault follows its own policy", async () => {
  const format = csv(Part, { header: "nothing", fields: { qty: { onMalformedInput: "reject" } } });
  assert.deepEqual(await outcome(format, "1,a,x\n2,b,1"), [[2], [1]]);
  await assert.rejects(read(format, "x,a,1"), { code: "malformed-value" });
  await assert.rejects(read(format, "1,a"), { code: "less-input" });
});

test("a record that a lenient policy cannot fill is rejected, where there are rejects", async () => {
  assert.deepEqual(await outcome(csv(Part, { ...REJECTING, onLessInput: "ignore" }), "1,a\n2,b,1"), [[2], [1]]);
});

test("a wrong header is never rejected", async () => {
  await assert.rejects(read(csv(Part, { ...REJECTING, header: "match" }), "id,name,qty,site\n"), {
    code: "unknown-column",
  });
});

describe("a broken quote costs one line", () => {
  for (const [what, later] of Object.entries({
    "when no quote follows": "3,c,1",
    "when the next quote opens a field": '3,"c",1',
    "when the next quotes are an empty text": '3,"",1',
    "when the next quote seems to close it": '3,",c",1',
    "when a field with a line break follows": '3,"c\nd",1',
  })) {
    for (const dialect of ["sumida", "asakusa", "legacy"]) {
      test(`${what}, in the dialect ${dialect}`, async () => {
        const format = csv(Part, { ...REJECTING, dialect, allowLinefeed: true, nullFormat: null });
        assert.deepEqual(await outcome(format, `1,"12 inch,1\n2,b,1\n${later}\n4,d,1\n`), [[2, 3, 4], [1]]);
      });
    }
  }

  test("when more follows it than a record may hold", async () => {
    const [ids, lines] = await outcome(
      csv(Part, { ...REJECTING, maxRecordSize: 100 }),
      `1,"a,1\n${"2,b,1\n".repeat(500)}`,
    );
    assert.deepEqual([ids.length, lines], [500, [1]]);
  });

  test("on every line of a long file", async () => {
    const [ids, lines] = await outcome(parts, '1,a","b\n'.repeat(3000));
    assert.deepEqual([ids, lines.length], [[], 3000]);
  });

  test("and under a policy that cannot set a line aside, the error says so", async () => {
    const format = csv(Part, { header: "nothing", onMalformedInput: "report" });
    await assert.rejects(read(format, '1,"a,1\n'), /a quote is never closed.*only "reject"/s);
  });
});

test("a file that reads without reject reads the same with it", async () => {
  for (const [options, text] of [
    [{ header: "match" }, 'id,name,qty,\n1,"a\n2,b",3,\n'],
    [{ onMoreInput: "ignore" }, '1,"a\n2,b,3\nc",3,4,5,6,7,8,"d\ne"\n'],
  ]) {
    const rows = await read(csv(Part, { header: "nothing", ...options }), text);
    assert.equal(rows.length, 1);
    assert.deepEqual(await read(csv(Part, { ...REJECTING, ...options }), text), rows);
  }
});
