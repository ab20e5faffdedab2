import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import iconv from "iconv-lite";
import { RequestError } from "../../framework/support/errors.js";
import { loadDmdl } from "../index.js";
import { compile } from "./compile.js";
import { assertMistakes, faultsOf, shapeIn } from "./dmdl.fixture.js";

const descriptionIn = (script) => compile(new Map([["script", script]])).models[0].schema.description;

test("comments are of three kinds, do not nest, and are text inside a string", () => {
  const script = `-- a = { no : INT; };\n// "open\nm = /* /* \n */ { a : INT; /**/ b : TEXT; }; -- no line end`;
  assert.equal(shapeIn(script), "a:int32 b:text");
  assert.equal(descriptionIn('"-- // /* x" m={a:INT;};'), "-- // /* x");
});

test("keywords and functions are also names", () => {
  const { models } = loadDmdl(`
    joined = { projective : INT; sum : INT; any : TEXT; };
    projective projective = joined;
    summarized summarized = joined => { sum sum -> sum; any any => any; } % any;
    constructor = { constructor : TEXT; tax_8 : INT; tax8 : INT; line2 : INT; };`);
  assert.deepEqual(Object.keys(models), ["joined", "projective", "summarized", "constructor"]);
  assert.deepEqual(Object.keys(models.constructor.fields), ["constructor", "tax_8", "tax8", "line2"]);
});

test("a string holds any text, raw line breaks and escapes", () => {
  assert.equal(descriptionIn(`"売上 🍵\n2" m = { a : INT; };`), "売上 🍵\n2");
  const escapes = String.raw`\b\t\n\f\r\\\"\u3042\uFFFD\0\011\077\08`;
  assert.equal(descriptionIn(`"${escapes}" m = { a : INT; };`), '\b\t\n\f\r\\"あ\ufffd\0\t?\x008');
});

test("every form of value parses", () => {
  const { warnings } = loadDmdl(`
    @other.plug_in(a = 0, b = 12, c = 2., d = 0.5, e = .5, f = TRUE, g = FALSE, h = "s", i = x.y.z,
      j = {}, k = {:}, l = {1, {x}, "s",}, m = {"k": {1: x}, 2: y, TRUE: {:},},)
    @bare @empty()
    m = { a : INT; };`);
  assert.equal(warnings.length, 3);
});

for (const [marked, ...messages] of [
  ["m = { a : INT ‸};", /expected ";", but found "}"/],
  ["m = { a : INT; }‸", /expected ";" or "\+", but found the end of the script/],
  ["m = { ‸};", /expected the name of a property/],
  ["m ‸{ a : INT; };", /expected "="/],
  ["m = { a ‸INT; };", /expected ":" and a type/],
  ["m = { a : INT‸, b : INT; };", /expected ";"/],
  ["m = { ‸taxRate : INT; };", /"taxRate" is not a name.*Did you mean "tax_rate"/],
  ["m = { ‸_x : INT; ‸x_ : INT; ‸a__b : INT; ‸2nd : INT; };", /"_x"/, /"x_"/, /"a__b"/, /"2nd"/],
  ["m = { ‸__proto__ : INT; };", /is not a name/],
  ["m = { ‸単価 : INT; };", /"単価" is not a name/],
  ["m = { a‸-b : INT; };", /joined by "_"/],
  ["m = { a : ‸STRING; };", /no type "STRING". Choose from "BOOLEAN", .*"DATETIME"/],
  ["m = { a : ‸Text; };", /Did you mean "TEXT"/],
  ["m = { a : ‸int; };", /Did you mean "INT"/],
  ["m = { a : DECIMAL‸(10, 2); };", /expected ";"/],
  ["m = {‸　a : INT; };", /"\\u\{3000\}" has no meaning here. Write " " in its place/],
  ["m = { a ‸： INT; };", /Write ":" in its place/],
  ["‸“a‸” m = { a : INT; };", /plain double quotes/, /plain double quotes/],
  ["‸# note\nm = { a : INT; };", /A comment starts with/],
  ["‸summarised m = a => { any a -> a; };", /Did you mean "summarized"/],
  ['@a ‸"late" m = { a : INT; };', /description comes before the attributes/],
  ['m = { a : INT; };\n‸"open m', /string is never closed/],
  ["m = { a : INT; };\n‸/* open", /comment is never closed/],
  ['"a‸\\q ‸\\u12" m = { a : INT; };', /cannot come before "q"/, /cannot come before "u"/],
  ["@a(x = ‸-1) m = { a : INT; };", /numbers have no sign/],
  ['@a(‸"x") m = { a : INT; };', /expected the name of a setting/],
  ['@a(x = {"k": 1, ‸y}) m = { a : INT; };', /expected a key/],
  ["joined m = a -> { ‸} + b;", /expected the name of a property/],
  ["summarized m = a ‸% k;", /expected "=>"/],
  ["a = { x ‸};\nb = { y : INT; };\nc = ‸;", /expected ":"/, /expected "\{" or the name of a model/],
]) {
  test(`a syntax error has its line and column: ${JSON.stringify(marked)}`, () => assertMistakes(marked, ...messages));
}

test("syntax errors hold back the others, which would follow from them", () => {
  assertMistakes("a = { x : INT ‸};\nb = a + c;", /expected ";"/);
});

test("a byte order mark and any line ends change neither the models nor the positions", () => {
  for (const lineEnd of ["\n", "\r\n", "\r"]) {
    const script = ["\ufeff-- note", '"one', 'two"', "m = {", "\ta : INT; // note", "};"].join(lineEnd);
    assert.equal(shapeIn(script), "a:int32");
    assert.equal(descriptionIn(script), "one\ntwo");
    assert.equal(faultsOf(script.replace("INT", "INF"))[0].source, "script:5:6");
  }
  assert.equal(faultsOf("\ufeffm = x;")[0].source, "script:1:5");
});

test("a script in another charset is refused, and not read with garbled headings", () => {
  const script = '@directio.text.csv\nm = { @directio.text.field(name = "数量") a : INT; };';
  for (const [charset, source] of [
    ["cp932", "script:2:36"],
    ["euc-jp", "script:2:36"],
    ["utf16", "script:1:1"],
    ["utf16le", "script:1:2"],
  ]) {
    const faults = faultsOf(iconv.encode(script, charset).toString());
    assert.deepEqual(
      faults.map((fault) => [fault.code, fault.source]),
      [["bad-charset", source]],
    );
    assert.match(faults[0].remedy, /save it as UTF-8/);
  }
});

test("no model at all is an error", () => {
  for (const script of ["", " -- nothing\n", {}]) assert.equal(faultsOf(script)[0].code, "no-models");
});

test("what is not text is refused", () => {
  for (const script of [undefined, 1, Buffer.from("m = { a : INT; };"), ["m"], new Map(), { a: 1 }]) {
    assert.throws(() => loadDmdl(script), /loadDmdl: it takes the text of a script/);
  }
});

test("braces nest 64 deep, and no deeper", () => {
  const nested = (depth) => `@a(x = ${"{".repeat(depth)}${"}".repeat(depth)}) m = { a : INT; };`;
  assert.equal(shapeIn(nested(64)), "a:int32");
  for (const script of [nested(65), nested(100_000), `m = { a : ${"{".repeat(100_000)}`]) {
    assert.deepEqual(
      faultsOf(script).map(({ problem }) => problem),
      ["braces are nested more than 64 deep"],
    );
  }
});

test("a script past 16 MiB is refused, and errors stop at 100", () => {
  assert.equal(faultsOf(" ".repeat(2 ** 24 + 1))[0].code, "too-large");
  const faults = faultsOf("?".repeat(100_000));
  assert.deepEqual([faults.length, faults[100].code], [101, "too-many-errors"]);
});

test("a damaged script loads or gives diagnostics, and never crashes", () => {
  const tokens =
    `"d" @directio.text.tabular ( escape_character = "^" , escape_sequence = { "N" : null } ) @directio.json
    a = p + { @directio.text.field ( name = "x" ) k : TEXT ; n : INT ; r = { n } ; s : { : INT } = { "x" : n } ; } ;
    projective p = { r : { INT } ; } ; b = a + { r = a . r ; } ;
    joined j = a -> { k -> k ; n -> o ; } % k + b % k ;
    @directio.line summarized s = j => { any k -> k ; sum n -> n ; } % k ;`.split(/\s+/);
  assert.equal(shapeIn(tokens.join(" "), "s"), "k:text n:long");
  const edit = fc.tuple(fc.nat(tokens.length - 1), fc.nat(2), fc.constantFrom("", "constructor", ...tokens));
  const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
    const damaged = [...tokens];
    for (const [index, count, token] of edits) damaged.splice(index, count, token);
    try {
      loadDmdl(damaged.join(" "));
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      for (const { source } of error.faults) assert.match(source, /^script:1:\d+$/);
    }
  });
  fc.assert(property, { seed: 3, numRuns: 3000 });
});
