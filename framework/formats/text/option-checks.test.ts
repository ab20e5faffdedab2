import assert from "node:assert/strict";
import { test } from "node:test";
import { csv, lines, model, t, tabular } from "../../index.js";
import { codecOf } from "../format.js";
import { mistakesOf } from "./codec.fixture.js";

const Stock = model("stock", { sku: t.text(), qty: t.int() });

for (const [make, options, message] of [
  [csv, { null_format: "" }, /no option "null_format"\. Did you mean "nullFormat"\?/],
  [csv, { timezone: "UTC" }, /Did you mean "timeZone"\?/],
  [csv, { fields: { qty: { numberFromat: "0" } } }, /field "qty": .*Did you mean "numberFormat"\?/],
  [csv, { charset: "windows-31" }, /no charset "windows-31"\. Did you mean "Windows-31J"\?/],
  [csv, { header: true }, /header is true, but must be one of "match"/],
  [csv, { skipFirstLines: -1 }, /must be a whole number, 0 or more/],
  [csv, { onUnmappableOutput: "reject" }, /must be one of "error", "report", "ignore"$/],
  [csv, { fieldSeparator: '"' }, /is both the separator and the quote/],
  [csv, { fieldSeparator: "\n" }, /one character other than a line end/],
  [csv, { fieldSeparator: "¥", charset: "cp932" }, /Windows-31J cannot spell "¥"/],
  [csv, { byteOrderMark: true, charset: "cp932" }, /has no byte order mark/],
  [csv, { escapeCharacter: "\\" }, /csv has quotes instead\. Use tabular/],
  [csv, { nullFormat: "a,b" }, /needs quotes, and what is quoted is not null/],
  [csv, { numberFormat: "#.#.#" }, /field "qty": numberFormat/],
  [csv, { columns: ["sku", "qyt"] }, /columns lacks "qty"/],
  [csv, { fields: { sku: { from: "lineNumber" } } }, /cannot hold a lineNumber/],
  [csv, { fields: { sku: { ignore: true } } }, /"sku" is ignored, and so read as null/],
  [tabular, { escapeSequence: { t: "\t" } }, /escapeCharacter is not/],
  [tabular, { escapeCharacter: "\\", quoteStyle: "always" }, /this format has no quotes/],
  [csv, { commentPrefix: '"' }, /starts with the quote, so rows would be taken for comments/],
  [tabular, { commentPrefix: ["#", "'#"], quoteCharacter: "'" }, /"'#" starts with the quote/],
  [tabular, { commentPrefix: "a\\", escapeCharacter: "\\" }, /holds the escape/],
  [lines, {}, /one text property must hold the line, but the model has "sku", "qty"/],
]) {
  test(`${make.name} refuses ${JSON.stringify(options)}`, () => {
    const mistakes = mistakesOf(make(Stock, options));
    assert.equal(mistakes.length, 1, mistakes.join("\n"));
    assert.match(mistakes[0], message);
  });
}

test("an option's name in other tools leads to its name here, if the format has it", () => {
  for (const [name, meant] of Object.entries({
    encoding: "charset",
    delimiter: "fieldSeparator",
    separator: "fieldSeparator",
    quote: "quoteCharacter",
    skipRows: "skipFirstLines",
    skip_footer: "skipLastLines",
    na_values: "nullFormat",
    bom: "byteOrderMark",
  })) {
    assert.deepEqual(mistakesOf(csv(Stock, { [name]: 1 })), [`there is no option "${name}". Did you mean "${meant}"?`]);
  }
  assert.match(mistakesOf(lines(Stock, { delimiter: "," }))[0], /Choose from/);
});

test("only compression and a charset with states keep a file from being split", () => {
  const isSplittable = (options) => codecOf(csv(Stock, options)).isSplittable;
  const positions = { fields: { qty: { from: "lineNumber" } }, onMalformedInput: "reject", skipLastLines: 1 };
  assert.deepEqual([positions, { charset: "cp932" }].map(isSplittable), [true, true]);
  assert.deepEqual([{ compression: "gzip" }, { charset: "UTF-16" }].map(isSplittable), [false, false]);
});
