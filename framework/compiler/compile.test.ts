import assert from "node:assert/strict";
import { test } from "node:test";
import { Id, ids, Sale, sales, stores } from "../dsl/flows.fixture.js";
import { batch, coGroup, confluent, empty, model, t } from "../index.js";
import { assertFaults } from "../support/faults.fixture.js";
import { compile } from "./compile.js";
import { planOf } from "./plans.fixture.js";

const on = ["store"];
const yes = () => true;
const stopAll = (flows = {}) => {
  for (const flow of flows.constructor === Object ? Object.values(flows) : [flows]) flow.stop();
};

test("the mistakes of all jobflows come together, each at its own line", () => {
  const definition = batch("b", {}, (b) => {
    b.jobflow("first", () => {
      sales().project(["prise"]).stop();
      sales().filter(yes, { name: "forgotten" });
    });
    b.jobflow("second", () => confluent(ids(1), empty(model("none", {}))).stop());
  });
  return assertFaults(
    () => compile(definition.describe({})),
    ["unknown-property", ".project(", /^project: the model "sale" has no property "prise". Did you mean "price"\?$/],
    ["unused-flow", ".filter(", /^filter "forgotten": its result is neither used nor stopped/],
    ["kind-mismatch", "confluent(", /^confluent: flow 2 lacks "id", which the first flow has/],
  );
});

test("a flow part that is used twice shows its mistake once", () => {
  const part = (flow) => flow.distinct(["nope"]).stop();
  const describe = () => [sales(), sales()].forEach(part);
  return assertFaults(() => planOf(describe), ["unknown-property", ".distinct(", /"nope"/]);
});

test("each port must be used, but the result of a check or a logging need not be", () => {
  const describe = () => {
    const { found } = sales().masterCheck(stores(), { on });
    found.check(yes);
    found.logging("info", String);
  };
  return assertFaults(() => planOf(describe), ["unused-flow", ".masterCheck(", /its flow "missed" is neither/]);
});

const grouped = (by) => sales().groupBy({ by });
const Strict = model("strict", { ...Sale.fields, store: t.text() });
const Narrow = model("narrow", { id: t.int({ bits: 8 }) });
const totalling = (choose) => sales().summarize(on, choose);

/** By code: a use of an operator, and what is said of it. */
const MISTAKES = {
  "unknown-property": [
    [() => sales().rename({ nope: "x" }), /^rename: .*"nope"/],
    [() => sales().fold(["nope"], yes), /^fold: .*"nope"/],
    [() => sales().numberRows("n", { order: ["-nope"] }), /^numberRows: .*"nope"/],
    [() => sales().groupSort({ by: on, order: ["nope"] }, {}, yes), /^groupSort: .*"nope"/],
    [() => void sales().view({ by: ["nope"] }), /^view: .*"nope"/],
    [() => totalling((of) => ({ n: of.max("nope") })), /^summarize: .*"nope"/],
    [() => sales().masterCheck(stores(), { on: ["id"] }), /^masterCheck: the model "store" has no property "id"/],
    [() => sales().leftJoin(stores(), { on, take: ["nme"] }), /^leftJoin: .*Did you mean "name"/],
  ],
  "name-in-use": [
    [() => sales().extend({ id: t.int() }, yes), /^extend: the name "id"/],
    [() => sales().rename({ id: "price" }), /^rename: the name "price"/],
    [() => sales().project(["id", "id"]), /^project: the name "id"/],
    [() => sales().numberRows("id", { order: [] }), /^numberRows: the name "id"/],
    [() => totalling((of) => ({ store: of.count() })), /^summarize: the name "store"/],
    [() => sales().innerJoin(stores(), { on, take: on }), /^innerJoin: .*Rename it as it is taken/],
  ],
  "bad-field-name": [
    [() => sales().rename({ id: "__proto__" }), /^rename: "__proto__"/],
    [() => sales().extend({ "": t.int() }, yes), /^extend: ""/],
    [() => totalling((of) => ({ __proto__: of.count() })), /^summarize: "__proto__"/],
  ],
  "kind-mismatch": [
    [() => sales().masterCheck(stores(), { on: { id: "name" } }), /^masterCheck: the key "id" is int, .* is text/],
    [() => coGroup({ a: grouped(on), b: grouped([]) }, {}, yes), /^coGroup: one input has 1 key and another 0/],
    [() => coGroup({ a: grouped(on), b: grouped(["price"]) }, {}, yes), /^coGroup: .* "price" is decimal/],
    [() => confluent(empty(Strict), sales()), /^confluent: "store" is nullable text in flow 2, but text in/],
    [() => confluent(empty(model("none", {})), ids(1)), /^confluent: flow 2 has "id", which the first flow lacks/],
    [() => sales().restructure(Narrow), /^restructure: "id" is int in "sale", but int8 in the target/],
    [() => stores().restructure(Id), /^restructure: "store" has no "id", and the target's is not nullable/],
  ],
  "bad-aggregate": [
    [() => totalling((of) => ({ n: of.sum("store") })), /^summarize: it takes the sum of "store", which is text/],
    [() => totalling((of) => ({ n: of.average("price") })), /^summarize: .*Give a scale and a rounding/],
    [() => totalling((of) => ({ n: of.average("id", 2, "half") })), /^summarize: .*Give a scale and a rounding/],
  ],
  "bad-ports": [
    [() => sales().branch([], yes), /^branch: its ports are \[\]/],
    [() => sales().masterBranch(stores(), { on, ports: [], choose: yes }), /^masterBranch: its ports are \[\]/],
  ],
  "repeated-key": [[() => sales().numberRows("n", { order: ["id", "-id"] }), /^numberRows: it lists "id" twice/]],
  "unknown-option": [
    [() => sales().fold(on, yes, { partal: true }), /^fold: .*Did you mean "partial"/],
    [() => sales().groupSort({ by: on, orderBy: ["id"] }, {}, yes), /^groupSort: .*Did you mean "order"/],
    [() => sales().innerJoin(stores(), { on, take: [], select: yes }), /^innerJoin: there is no option "select"/],
  ],
  "bad-option": [[() => sales().filter(yes, { views: [empty(Id).stop()] }), /^filter: views is .* a list of views/]],
  "bad-argument": [
    [() => sales().filter("id > 1"), /^filter: the function is "id > 1", but must be a function/],
    [() => sales().project("id"), /^project: keys is "id", but must be a list of text/],
    [() => sales().convert(Id.fields, yes), /^convert: target is .* must be a model/],
    [() => sales().logging("debug", yes), /^logging: level is "debug"/],
    [() => sales().masterJoin(stores(), { on }), /^masterJoin: take is undefined/],
    [() => sales().masterCheck(Sale, { on }), /^masterCheck: the flow is .* must be a flow/],
    [() => totalling(() => ({ n: t.int() })), /^summarize: .* must be an object of aggregates/],
    [() => coGroup({ a: sales() }, {}, yes), /^coGroup: .* must be an object of grouped flows/],
    [() => sales().groupSort(on, {}, yes), /^groupSort: the grouping is \[ 'store' \], but must be .*\{ by:/],
    [() => sales().groupSort(null, {}, yes), /^groupSort: the grouping is null/],
    [() => sales().view(null), /^view: the grouping is null/],
  ],
};

for (const [code, mistakes] of Object.entries(MISTAKES)) {
  for (const [use, message] of mistakes) {
    const [operator] = /\w+/.exec(message.source);
    test(`${code}: ${message.source}`, () =>
      assertFaults(() => planOf(() => stopAll(use())), [code, `${operator}(`, message]));
  }
}

test("a flow of one jobflow cannot be used in another", () => {
  const definition = batch("b", {}, (b) => {
    let kept;
    b.jobflow("first", () => void (kept = sales()));
    b.jobflow("second", () => kept.stop());
  });
  return assertFaults(() => compile(definition.describe({})), ["foreign-flow", "kept.stop()", /another jobflow/]);
});

test("a plan is plain data", () => {
  const plan = planOf(() =>
    sales()
      .distinct()
      .leftJoin(stores(), { on, take: ["name"] })
      .check(yes),
  );
  assert.deepEqual(structuredClone(plan), plan);
});
