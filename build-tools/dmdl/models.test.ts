import assert from "node:assert/strict";
import { test } from "node:test";
import { loadDmdl } from "../index.js";
import { assertMistakes, faultsOf, shapeIn, shapeOf } from "./dmdl.fixture.js";

const TYPES = ["BOOLEAN", "BYTE", "SHORT", "INT", "LONG", "FLOAT", "DOUBLE", "DECIMAL", "TEXT", "DATE", "DATETIME"];
const ALL = `all = { ${TYPES.map((type, index) => `p${index} : ${type};`).join(" ")} };`;
const SHOP = `
  product = { sku : TEXT; price : DECIMAL; };
  line = { product_sku : TEXT; qty : INT; };
`;

const typesIn = (script, name) => shapeIn(script, name).replace(/\w+:/g, "");
const chain = (length, link) => Array.from({ length }, (_, index) => link(index)).join("\n");

test("each type has its field, and every property is nullable", () => {
  assert.equal(typesIn(ALL, "all"), "boolean int8 int16 int32 long float double decimal text date datetime");
  assert.ok(Object.values(loadDmdl(ALL).models.all.fields).every((field) => field.isNullable));
});

test("parts are concatenated, in any order of declaration and across files", () => {
  const { models } = loadDmdl({
    "a.dmdl": "product = { sku : TEXT; } + priced + audit; copy = product;",
    "b.dmdl": "projective priced = { price : DECIMAL; }; audit = { changed_at : DATETIME; };",
  });
  assert.equal(shapeOf(models.product), "sku:text price:decimal changed_at:datetime");
  assert.deepEqual([models.copy.name, shapeOf(models.copy)], ["copy", shapeOf(models.product)]);
});

test("a property that comes again with its type keeps its first place", () => {
  const script = "a = { x : INT; y : TEXT; }; b = { z : DATE; x : INT; }; m = a + b + a + { y : TEXT; w : LONG; };";
  assert.equal(shapeIn(script), "x:int32 y:text z:date w:long");
});

test("a joined model has the first side's properties, and then the second's new ones", () => {
  const joined = (sides) => shapeIn(`${SHOP} joined m = ${sides};`);
  assert.equal(
    joined("product -> { sku -> sku; price -> list; } % sku + line -> { qty -> qty; product_sku -> sku; } % sku"),
    "sku:text list:decimal qty:int32",
  );
  assert.equal(joined("product % sku + line % product_sku"), "sku:text price:decimal product_sku:text qty:int32");
  assert.equal(joined("product -> { price -> a; price -> b; } + line -> { qty -> c; }"), "a:decimal b:decimal c:int32");
});

test("a join of one side loads, with a warning", () => {
  const { models, warnings } = loadDmdl("a = { x : INT; };\njoined m = a -> { x -> y; } % y;");
  assert.equal(shapeOf(models.m), "y:int32");
  assert.match(warnings.join(), /^script:2:8: "m" has only one side/);
});

test("each function gives its type", () => {
  const summary = (name, indexes = [...TYPES.keys()]) =>
    typesIn(`${ALL} summarized m = all => { ${indexes.map((i) => `${name} p${i} -> r${i};`).join(" ")} };`);
  for (const name of ["any", "min", "max"]) assert.equal(summary(name), typesIn(ALL, "all"));
  assert.equal(summary("count"), TYPES.map(() => "long").join(" "));
  assert.equal(summary("sum", [1, 2, 3, 4, 5, 6, 7]), "long long long long double double decimal");
});

test("a model of any kind can be a part, a side or a source", () => {
  const script = `${SHOP}
    m = twice + { note : TEXT; };
    joined twice = total % sku + product % sku;
    summarized total = priced => { any sku -> sku; sum qty => units; } % sku;
    joined priced = product % sku + line % product_sku;`;
  assert.equal(shapeIn(script), "sku:text units:long price:decimal note:text");
});

for (const [marked, ...messages] of [
  ["‸product = { a : INT; };", /"product" is already declared, at script:2:3/],
  ["m = ‸produce;", /no model "produce". Did you mean "product"/],
  ["‸m = m;", /"m" is made of itself/],
  ["‸a = b; ‸b = line + c; joined ‸c = a + line; d = a;", /"a" is made of itself, by way of "b", "c"/, /"b"/, /"c"/],
  ["m = { a : INT; ‸a : INT; };", /"a" is already declared, on line 4/],
  ["m = { qty : LONG; } + ‸line;", /"qty" is INT here, but LONG in an earlier part/],
  ["m = line + { ‸qty : LONG; };", /"qty" is LONG here, but INT/],
  ["m = line + { @directio.text.ignore ‸qty : INT; };", /attributes here would have no effect/],
  ["m = { a : ‸line; };", /no type "line"/],
  ["m = { ‸option : INT; ‸call_option : INT; options : INT; adoption : INT; };", /reserves/, /reserves/],
  ["joined m = line + product + ‸line;", /two sides, not 3/],
  ["joined m = line -> { ‸qt -> a; } + product;", /"line" has no property "qt". Did you mean "qty"/],
  ["joined m = line -> { qty -> a; qty -> ‸a; } + product;", /"a" is already declared/],
  ["joined m = line -> { qty -> ‸a_option; } + product;", /reserves/],
  ["joined m = product + line -> { qty -> ‸price; };", /"price" comes from both sides/],
  ["joined m = product % sku + ‸product % sku;", /"price" comes from both sides/],
  ["joined m = product % sku + line -> { product_sku -> k; qty -> ‸sku; } % k;", /"sku" comes from both sides/],
  ["joined m = product -> { sku -> k; } % ‸sku + line % product_sku;", /after renaming.* no property "sku"/],
  ["joined m = product % sku + ‸line;", /this side has 0 keys, but the first has 1/],
  ["joined m = product % sku + line % ‸qty;", /the key "qty" is INT, but its match "sku" is TEXT/],
  ["summarized m = line => { sum ‸qt -> a; };", /no property "qt"/],
  ["summarized m = line => { ‸avg qty -> a; };", /no function "avg"/],
  ["summarized m = line => { ‸sum product_sku -> a; };", /sum cannot take "product_sku", which is TEXT/],
  ["summarized m = line => { min qty -> a; max qty -> ‸a; };", /"a" is already declared/],
  ["summarized m = line => { any qty -> a; } % ‸qty;", /the summary "m" has no property "qty"/],
  ["summarized m = line => { max qty -> a; } % ‸a;", /the key "a" is not made by "any"/],
  ["summarized m = line => { any qty -> a; } + ‸line => { any qty -> b; };", /only one source/],
  ["a = { x : ‸y; }; b = a + a; summarized c = b => { sum z -> z; }; d = ‸e;", /no type "y"/, /no model "e"/],
]) {
  test(`a mistake has its line and column: ${marked}`, () => assertMistakes(SHOP + marked, ...messages));
}

test("errors name their files, in order", () => {
  const faults = faultsOf({ "b.dmdl": "m = { a : INT; };\nn = x;", "a.dmdl": "\n\no = y;", "c.dmdl": "m = n;" });
  assert.deepEqual(
    faults.map(({ source }) => source),
    ["a.dmdl:3:5", "b.dmdl:2:5", "c.dmdl:1:1"],
  );
});

test("a chain of models can be far longer than the stack is deep", () => {
  const links = chain(20_000, (index) => `m${index} = m${index + 1};`);
  assert.equal(shapeIn(`${links} m20000 = { a : INT; };`, "m0"), "a:int32");
  assert.equal(faultsOf(`${links} m20000 = m0;`)[0].code, "cycle");
});

test("a short script cannot stand for more than 1,000,000 members, attributes and targets", () => {
  const properties = chain(1000, (index) => `p${index} : INT;`);
  for (const members of [properties, `${"@a ".repeat(1000)} p : INT;`, `p : INT; r = {${"p,".repeat(1000)}};`]) {
    assert.equal(faultsOf(`wide = { ${members} }; m = wide${" + wide".repeat(1000)};`)[0].code, "too-large");
  }
});
