// A guess as a model and a format: as TypeScript to paste, and as the format that this would make.
import type { Format } from "../../framework/formats/format.js";
import { json } from "../../framework/formats/json/json.js";
import { parquet } from "../../framework/formats/parquet/parquet.js";
import { csv, tabular } from "../../framework/formats/text/delimited.js";
import { xlsx } from "../../framework/formats/xlsx/xlsx.js";
import { checkFieldName, modelOf } from "../../framework/model/model.js";
import type { AnyRow, ValueType } from "../../framework/model/value-types.js";
import { callOf, docComment, type Item, literalOf, objectOf, print, type Source } from "../dmdl/source.js";
import type { Guess } from "./guess.js";
import type { GuessedColumn, Options } from "./layout.js";
import { compressionFor } from "./packing.js";

const MAKERS = { csv, tabular, json, xlsx, parquet };

/** Names that the module imports, or that it would be unwise to hide. */
const TAKEN = /^(Row|Record|Map|Set|Object|Array|Promise|Reflect|Symbol|WeakMap|WeakSet|String|Number|Date|Error)$/;

/** Letters of any script that can make an identifier. One of a to z alone is no word. */
const WORD = /\p{ID_Start}[\p{ID_Start}\p{Mn}\p{Mc}]+|(?![a-z])\p{ID_Start}/gu;

interface Property extends GuessedColumn {
  readonly name: string;
}

/** A heading is its own property wherever it can be. */
export function propertiesOf({ columns }: Guess): Property[] {
  const taken = new Set(columns.map(({ heading }) => heading));
  return columns.map((column, index) => {
    const { heading, options } = column;
    if (heading !== undefined && checkFieldName(heading).length === 0) return { ...column, name: heading };
    let name = `column${index + 1}`;
    while (taken.has(name)) name += "_";
    return { ...column, name, options: heading === undefined ? options : { name: heading, ...options } };
  });
}

/** The words of the file's name, without its folders, extensions, numbers and dates. */
function nameWordsOf({ file }: Guess): string[] {
  const stem = file.replace(/^.*\//s, "").replace(/\..*/s, "");
  return (
    stem
      .normalize("NFKC")
      .replace(/\d+(年度?|月[分度]?|日分?)/g, " ")
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(WORD) ?? ["item"]
  );
}

const hasOptions = ({ options }: Property): boolean => Object.keys(options).length > 0;

export function formatOf(guess: Guess): Format<AnyRow> {
  const properties = propertiesOf(guess);
  const fields = Object.fromEntries(properties.filter(hasOptions).map(({ name, options }) => [name, options]));
  const options = { compression: compressionFor(guess.packing), ...guess.options, fields };
  return MAKERS[guess.maker](modelOf(nameWordsOf(guess).join("_"), properties), options);
}

export function toTypeScript(guess: Guess): string {
  const { maker, packing, doubts } = guess;
  const words = nameWordsOf(guess);
  const pascal = words.map(capitalized).join("");
  const constant = TAKEN.test(pascal) ? `${pascal}Row` : pascal;
  const properties = propertiesOf(guess);
  const fields = properties.map(({ name, type, nullable, doubt }) => ({
    key: keyOf(name),
    description: doubt && `Unsure: ${doubt}`,
    value: `${fieldOf(type)}${nullable ? ".nullable()" : ""}`,
  }));
  const own = properties
    .filter(hasOptions)
    .map(({ name, options }) => ({ key: keyOf(name), value: objectOf(itemsOf(options)) }));
  const options: Item[] = [
    ...(packing.compression ? [{ key: "compression", value: compressionSource(guess) }] : []),
    ...itemsOf(guess.options),
    ...(own.length > 0 ? [{ key: "fields", value: objectOf(own) }] : []),
  ];
  const imported = [maker, "model", "t", ...(isCalled(guess) ? [packing.compression as string] : [])].sort();
  const format = callOf(maker, [constant, ...(options.length > 0 ? [objectOf(options)] : [])]);
  return [
    `import { ${imported.join(", ")} } from "sumida";\n`,
    print(`export const ${constant} = `, callOf("model", [literalOf(words.join("_")), objectOf(fields, true)]), ";"),
    docComment(doubts.map((doubt) => `Unsure: ${doubt}`).join("\n")) +
      print(`export const ${words[0]}${[...words.slice(1), maker].map(capitalized).join("")} = `, format, ";"),
  ].join("\n");
}

const capitalized = (word: string): string => word[0].toUpperCase() + word.slice(1);

/** Only scripts in which every version of JavaScript takes every letter are left without quotes. */
const keyOf = (name: string): string =>
  /^(?!\d)[\w\u3041-\u3096\u30a1-\u30faー\u4e00-\u9fa5]+$/.test(name) ? name : (literalOf(name) as string);

const fieldOf = (type: ValueType): string =>
  /^int\d/.test(type) ? `t.int({ bits: ${type.slice(3)} })` : `t.${type}()`;

const itemsOf = (options: Options): Item[] =>
  Object.entries(options).map(([key, value]) => ({
    key,
    value: typeof value === "number" ? String(value) : literalOf(value),
  }));

/** In Parquet, the name of a compression is that of its pages. */
const isCalled = ({ maker, packing }: Guess): boolean =>
  packing.compression !== undefined && (packing.members !== undefined || maker === "parquet");

function compressionSource(guess: Guess): Source {
  const { compression, members } = guess.packing;
  if (!isCalled(guess)) return literalOf(compression ?? null);
  return callOf(compression as string, members === undefined ? [] : [literalOf({ members })]);
}
