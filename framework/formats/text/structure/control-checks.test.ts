import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { csv, fixedWidth, model, recordKind, t } from "../../../index.js";
import { attempt, mistakesOf, read, write } from "../codec.fixture.js";

const Qty = model("qty", { qty: t.int() });

describe("a missing count or total fails the check", () => {
  const IGNORING = { onMalformedInput: "ignore", onLessInput: "ignore" };
  const controls = { tag: "T", counts: { count: "details" }, totals: { total: "qty" } };
  for (const [what, figure] of Object.entries({ nullable: t.int().nullable(), "not nullable": t.int() })) {
    const Foot = model("foot", { count: figure, total: figure });
    const structure = { body: recordKind(Qty, { tag: "D" }), trailer: recordKind(Foot, controls) };

    test(`in a trailer, where it is ${what}`, async () => {
      for (const [text, field, options] of [
        ["D,5\nT,,", "count"],
        ["D,5\nT,1,", "total"],
        ["D,5\nT,x,y", "count", IGNORING],
        ["D,5\nT", "count", IGNORING],
        ["D,5\nT,1,", "total", { onMalformedInput: "reject" }],
      ]) {
        const { fault } = await attempt(csv(Qty, { ...options, structure }), text);
        assert.deepEqual([fault.code, fault.at.line, fault.at.field], ["missing-control", 2, field]);
        assert.doesNotMatch(JSON.stringify(fault), /nullable/);
      }
    });

    test(`in a fixed-width header, where it is ${what}`, async () => {
      const layout = ["count", "total"].map((property) => ({ property, width: 1 }));
      const body = recordKind(Qty, { tag: "D", layout: [{ property: "qty", width: 2 }] });
      const header = recordKind(Foot, { ...controls, layout });
      const format = fixedWidth(Qty, { recordLength: 3, structure: { header, body } });
      assert.deepEqual(await read(format, "T15\nD05"), [{ qty: 5 }]);
      await assert.rejects(read(format, "T 5\nD05"), /in\.csv:1: field count: .*does not give the number of details/);
    });
  }

  test("and one property cannot be both", () => {
    const trailer = recordKind(Qty, { tag: "T", counts: { qty: "details" }, totals: { qty: "qty" } });
    assert.match(mistakesOf(csv(Qty, { structure: { body: recordKind(Qty), trailer } }))[0], /both counts and totals/);
  });
});

describe("records that share a property must agree", () => {
  const Shop = model("shop", { shop: t.text().nullable() });
  const Sale = model("sale", { ...Shop.fields, ...Qty.fields });
  const [header, trailer, end] = ["H", "T", "E"].map((tag) => recordKind(Shop, { tag }));
  const [plain, full] = [Qty, Sale].map((of) => recordKind(of, { tag: "D" }));

  for (const [what, rows, structure, sound, damaged, line] of [
    ["a header and a trailer", Sale, { header, body: plain, trailer }, "H,a D,1 T,a", "H,a D,1 T,b", 3],
    ["the same, if the rows lack it", Qty, { header, body: plain, trailer }, "H,a D,1 T,a", "H,a D,1 T,b", 3],
    ["a header and a detail", Sale, { header, body: full }, "H,a D,a,1 D,,1", "H,a D,a,1 D,b,1", 3],
    ["a detail and a trailer", Sale, { body: { body: full, trailer } }, "D,a,1 T,a D,b,1 T,b", "D,a,1 T,b", 2],
    ["a group and its file", Sale, { body: { header, body: plain }, trailer: end }, "H,a H,a E,a", "H,a H,a E,b", 3],
  ]) {
    test(what, async () => {
      const faultIn = async (text) => (await attempt(csv(rows, { structure }), text.replaceAll(" ", "\n"))).fault;
      assert.equal(await faultIn(sound), undefined);
      const { code, at, problem } = await faultIn(damaged);
      assert.deepEqual([code, at.line, at.field], ["conflicting-value", line, "shop"]);
      assert.match(problem, /as "b", but the record .* on line 1 as "a"/);
    });
  }

  test("also with a detail's when", async () => {
    const format = csv(Sale, { structure: { header, body: recordKind(Qty, { tag: "D", when: { shop: "a" } }) } });
    assert.deepEqual(await read(format, "H,a\nD,1"), [{ shop: "a", qty: 1 }]);
    await assert.rejects(read(format, "H,b\nD,1"), /gives it as "b", but .* is for "a"/);
  });

  test("a detail that differs can be rejected, but is never let through", async () => {
    const under = (onMalformedInput) =>
      attempt(csv(Sale, { structure: { header, body: full }, onMalformedInput }), "H,a\nD,b,1\nD,a,2");
    const { rows, rejects } = await under("reject");
    assert.deepEqual([rows, rejects.map(({ text }) => text)], [[{ shop: "a", qty: 2 }], ["D,b,1"]]);
    assert.equal((await under("ignore")).fault.code, "conflicting-value");
  });

  test("one may hold it rounded or cut, as it is written", async () => {
    const Rate = model("rate", { name: t.text(), rate: t.decimal() });
    const short = [
      { property: "name", width: 2, truncate: true },
      { property: "rate", width: 6, numberFormat: "0.0" },
    ];
    const long = ["name", "rate"].map((property) => ({ property, width: 4 }));
    const structure = {
      header: recordKind(Rate, { tag: "H", layout: short }),
      body: recordKind(Rate, { tag: "D", layout: long }),
    };
    const format = fixedWidth(Rate, { recordLength: 9, structure });
    const text = await write(format, [{ name: "east", rate: "1.26" }]);
    assert.equal(JSON.stringify(await read(format, text)), '[{"name":"east","rate":"1.26"}]');
    await assert.rejects(read(format, text.replace("1.26", "1.24")), /field rate/);
    await assert.rejects(read(format, text.replace("east", "west")), /field name/);
  });

  test("so their defaults cannot differ", () => {
    const [first, last] = ["H", "T"].map((tag) => recordKind(Shop, { tag, defaults: { shop: tag } }));
    const format = csv(Qty, { structure: { header: first, body: plain, trailer: last } });
    assert.match(mistakesOf(format, "write")[0], /share "shop", but their defaults differ/);
  });
});

test("a header beside a structure is refused, with the way to pass over headings", () => {
  const format = csv(Qty, { header: "match", structure: { body: recordKind(Qty) } });
  assert.match(String(mistakesOf(format)), /no line of headings.*skipFirstLines: 1/);
});
