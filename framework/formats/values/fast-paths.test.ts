import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Decimal } from "../../index.js";
import { viewOf } from "../../support/bytes.js";
import { VALUES } from "../text/arbitraries.fixture.js";
import { DECLINED, FAST_ALPHABET, ROOM_FOR_VALUE } from "./fast-writers.js";
import { spellingFor } from "./spelling-for.js";
import { DIALECTS } from "./values.fixture.js";

const NUMBER_OPTIONS = [
  {},
  ...["0", "0000000", "0.00", "000.0000", `${"0".repeat(44)}.00`].map((numberFormat) => ({ numberFormat })),
];
const READ_FAST = {
  boolean: [{}, { trueFormat: "Y", falseFormat: "NO" }],
  double: [{}, { numberFormat: "0.00" }],
};
const READ_AND_WRITTEN_FAST = {
  int8: NUMBER_OPTIONS,
  int16: [{}],
  int32: [{ decimalSeparator: "," }],
  int: NUMBER_OPTIONS,
  long: NUMBER_OPTIONS,
  decimal: [
    ...NUMBER_OPTIONS,
    ...["plain", "scientific", "engineering"].map((decimalOutputStyle) => ({ decimalOutputStyle })),
    { impliedDecimals: 0 },
    { impliedDecimals: 3, numberFormat: "00000" },
  ],
  date: [{}, ...["yyyyMMdd", "yyyy/MM/dd", "dd.MM.yyyy"].map((dateFormat) => ({ dateFormat }))],
  datetime: [{}, ...["yyyyMMddHHmmss", "MM/dd/yyyy HH:mm", "yyyy-MM-dd"].map((datetimeFormat) => ({ datetimeFormat }))],
};

const smallDecimal = fc
  .tuple(fc.oneof(fc.integer({ min: -999, max: 999 }), fc.integer()), fc.integer({ min: -2, max: 8 }))
  .map(([units, scale]) => Decimal.from(`${units}e${-scale}`));
const COMMON = { ...VALUES, int: fc.oneof(fc.integer(), VALUES.int), decimal: fc.oneof(smallDecimal, VALUES.decimal) };

const edits = fc.sample(fc.tuple(fc.nat(30), fc.nat(1), fc.constantFrom("", ...Array.from("0139-+.,/: TeE\0é"))), {
  seed: 2,
  numRuns: 300,
});

function* casesOf(type, optionSets) {
  const values = fc.sample(COMMON[type], { seed: 1, numRuns: edits.length });
  for (const options of optionSets) {
    for (const dialect of DIALECTS) {
      const label = `${dialect} ${JSON.stringify(options)}`;
      yield { ...spellingFor(type, options, dialect, "UTC"), values, label };
    }
  }
}

function spelledOrRefused(spell, value) {
  try {
    return spell(value);
  } catch (error) {
    assert.equal(error.code, "unwritable-value");
    return "refused";
  }
}

for (const [type, optionSets] of Object.entries({ ...READ_FAST, ...READ_AND_WRITTEN_FAST })) {
  test(`${type}: what is read straight from bytes is what the text means, also with a character changed`, () => {
    for (const { read, parse, spell, values, label } of casesOf(type, optionSets)) {
      let taken = 0;
      for (const [index, value] of values.entries()) {
        const sound = spelledOrRefused(spell, value);
        const [place, cut, added] = edits[index];
        const at = place % (sound.length + 1);
        for (const text of ["", sound, sound.slice(0, at) + added + sound.slice(at + cut), "12"]) {
          const bytes = Buffer.from(`7${text}-1234567`);
          const fast = read(viewOf(bytes), 1, bytes.length - 8);
          if (fast === undefined) continue;
          assert.deepEqual(fast, parse(text), `${label} ${text}`);
          taken++;
        }
      }
      assert.ok(taken > 0 || (label.includes("0.00") && /int|long/.test(type)), label);
    }
  });
}

for (const [type, optionSets] of Object.entries(READ_AND_WRITTEN_FAST)) {
  test(`${type}: what is written straight to bytes is its spelling, within its room and its alphabet`, () => {
    for (const { write, spell, values, label } of casesOf(type, optionSets)) {
      if (!write) continue;
      const texts = values.flatMap((value) => {
        const bytes = Buffer.alloc(1 + ROOM_FOR_VALUE, "<");
        const end = write(viewOf(bytes), 1, value);
        if (end === DECLINED) return [];
        assert.equal(bytes.toString("latin1", 0, end), `<${spell(value)}`, label);
        return [spell(value)];
      });
      assert.ok(texts.length > 0, label);
      assert.deepEqual(
        Array.from(texts.join("")).filter((character) => !FAST_ALPHABET.includes(character)),
        [],
      );
    }
  });
}
