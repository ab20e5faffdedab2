import assert from "node:assert/strict";
import { test } from "node:test";
import { loadDmdl } from "../index.js";
import { assertMistakes, shapeOf } from "./dmdl.fixture.js";

const PARTS = `
  projective open = { r : {INT}; };
  base = { x : INT; y : INT; s : TEXT; };
  forth = base + { r = {x, y}; };
  back = base + { r = {y, x}; };
`;

const referencesIn = (script) => loadDmdl(PARTS + script).references.m;

test("a reference names its targets in order, and is no column", () => {
  const { models, references } = loadDmdl(`
    projective by_half = { halves : {LONG}; };
    budget = by_half + { halves = {h1, h2}; named : {:LONG} = {"10": h2, "9": h1, "__proto__": h1}; h1 : LONG; h2 : LONG; };`);
  assert.equal(shapeOf(models.budget), "h1:long h2:long");
  assert.deepEqual(Object.keys(references), ["budget"]);
  assert.deepEqual(references.budget.halves, ["h1", "h2"]);
  assert.deepEqual([...references.budget.named].join(" "), "10,h2 9,h1 __proto__,h1");
});

test("an empty reference takes its type from its declaration or from a part", () => {
  assert.deepEqual(referencesIn("m = open + { r = {}; q : {:TEXT} = {:}; };"), { r: [], q: new Map() });
});

test("targets are inherited, win over a stub, and merge when they are the same", () => {
  for (const parts of ["forth", "open + forth", "forth + open", "forth + same", "forth + { r : {INT}; }"]) {
    assert.deepEqual(referencesIn(`same = base + { r = {x, y}; }; m = ${parts};`), { r: ["x", "y"] }, parts);
  }
});

test("differing targets are settled by choosing one, or by defining it again", () => {
  assert.deepEqual(referencesIn("m = forth + back + { r = back.r; q = forth.r; };"), { r: ["y", "x"], q: ["x", "y"] });
  assert.deepEqual(referencesIn("m = forth + back + { r = {x, x}; };"), { r: ["x", "x"] });
});

test("joined and summarized models drop references", () => {
  assert.equal(referencesIn("joined m = forth % x, y, s + back % x, y, s;"), undefined);
  assert.equal(referencesIn("summarized m = forth => { any x -> x; };"), undefined);
});

for (const [marked, ...messages] of [
  ["m = base + { ‸@directio.text.ignore r = {x}; };", /takes no attributes/],
  ['m = base + { r = {x, ‸base.y, ‸"y", ‸{y}}; };', /plain name/, /plain name/, /plain name/],
  ["m = base + { r = {‸1: x}; };", /the key 1 is not a string/],
  ['m = base + { r = {"a": x, ‸"a": y}; };', /the key "a" is repeated/],
  ["m = forth + { q = ‸r; };", /expected a list, a map, or model.member/],
  ["m = { a : ‸INT = 0; };", /no default value/],
  ["m = base + { r : ‸{{INT}} = {x}; q : ‸{base} = {x}; };", /list or a map of a scalar/, /list or a map of a scalar/],
  ["m = base + { ‸x = {y}; };", /both a property and a reference/],
  ["‸m = forth + { r : INT; };", /both a property and a reference/],
  ["m = base + { r = {x}; } + { ‸r = {y}; };", /already declared/],
  ["m = base + { ‸r_option = {x}; };", /reserves/],
  ["m = forth + { q = {‸z, ‸r}; };", /no property "z"/, /no property "r"/],
  ["m = base + { r = {x, ‸s}; };", /"s" is TEXT, but the reference is of INT/],
  ["m = base + { r : {TEXT} = {‸x}; };", /"x" is INT, but the reference is of TEXT/],
  ["m = base + { r : {:INT} = ‸{x}; };", /declared as \{:INT\}, but this is \{INT\}/],
  ["m = base + open + { ‸r : {TEXT} = {s}; };", /\{TEXT\} here, but \{INT\} in a part/],
  ["m = base + { r = ‸{}; };", /empty reference needs a type/],
  ["‸m = base + open;", /"r" has no targets/],
  ["m = base + { ‸r : {INT}; };", /"r" has no targets/],
  ["m = forth + ‸back;", /other targets in an earlier part.*r = back.r;/],
  ["texts = base + { r = {s}; }; m = forth + ‸texts;", /\{TEXT\} here, but \{INT\} in an earlier part/],
  ["m = forth + { q = ‸back.r; };", /"back" is not a part of this model/],
  ["m = forth + { q = ‸forth.z; };", /has no reference "z"/],
  ["m = forth + { q = ‸forth.x; };", /is a property, not a reference/],
  ["m = forth + open + { q = ‸open.r; };", /has no targets to choose/],
]) {
  test(`a mistake has its line and column: ${marked}`, () => assertMistakes(PARTS + marked, ...messages));
}
