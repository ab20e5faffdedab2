import { distance } from "fastest-levenshtein";
import { plural, quote, suggest } from "../../framework/support/wording.js";
import type { Diagnostics } from "./diagnostics.js";
import { MODEL_ATTRIBUTES, PROPERTY_ATTRIBUTES } from "./known-attributes.js";
import { type Options, readSettings, type Settings } from "./settings.js";
import type { Attribute, Declaration, ModelSyntax } from "./syntax.js";

const KNOWN = [...MODEL_ATTRIBUTES.keys(), ...PROPERTY_ATTRIBUTES.keys()];
const FAMILIES = [...new Set([...PROPERTY_ATTRIBUTES.values()].map(({ family }) => family))];

/** The options of each attribute that Sumida has, and that is well formed. */
export type Meanings = ReadonlyMap<Attribute, Options>;

/** Checks every attribute once, where it is written, whether or not its model is sound. */
export function readAttributes(models: readonly ModelSyntax[], diagnostics: Diagnostics): Meanings {
  const meanings = new Map<Attribute, Options>();
  const lacking = new Map<string, Attribute[]>();
  const read = ({ attributes }: Declaration, isModel: boolean): void => {
    const taken = new Map<string, Attribute>();
    for (const attribute of attributes) {
      const { text } = attribute.name;
      if (isForeign(text)) {
        if (!lacking.get(text)?.push(attribute)) lacking.set(text, [attribute]);
        continue;
      }
      const options = diagnostics.unlessFaulty(() => meaningOf(attribute, isModel, taken, diagnostics));
      if (options) meanings.set(attribute, options);
    }
  };
  for (const model of models) {
    read(model, true);
    for (const entry of entriesOf(model)) read(entry, false);
  }
  for (const [text, uses] of lacking) {
    const count = uses.length > 1 ? ` in ${plural(uses.length, "place")}` : "";
    diagnostics.warn(uses[0].name.at, `Sumida lacks the attribute @${text}, and passes over it${count}`);
  }
  return meanings;
}

const entriesOf = ({ parts }: ModelSyntax): Declaration[] =>
  parts.flatMap((part): readonly Declaration[] =>
    "members" in part ? part.members : "entries" in part ? (part.entries ?? []) : [],
  );

/** Another plug-in's attribute. To pass over a misspelling of one of ours would silently change how files are read. */
function isForeign(name: string): boolean {
  if (FAMILIES.some((family) => `${name}.`.startsWith(`${family}.`))) return false;
  return !KNOWN.some((known) => Math.abs(known.length - name.length) <= 2 && distance(known, name) <= 2);
}

/** `taken` holds the declaration's earlier attributes: a property has one of each family, a model one of each name. */
function meaningOf(
  attribute: Attribute,
  isModel: boolean,
  taken: Map<string, Attribute>,
  diagnostics: Diagnostics,
): Options | undefined {
  const { text, at } = attribute.name;
  const refuse = (problem: string, remedy?: string) => diagnostics.error(at, "bad-attribute", problem, remedy);
  const known: { settings: Settings; family?: string; requires?: string; implies?: Options } | undefined = isModel
    ? MODEL_ATTRIBUTES.get(text)
    : PROPERTY_ATTRIBUTES.get(text);
  if (!known) {
    if (KNOWN.includes(text)) return refuse(`@${text} belongs before a ${isModel ? "property" : "model"}`);
    const remedy = suggest(text, [...(isModel ? MODEL_ATTRIBUTES : PROPERTY_ATTRIBUTES).keys()]);
    return diagnostics.error(at, "unknown-attribute", `there is no attribute ${quote(text)}`, remedy);
  }
  const slot = isModel ? text : (known.family ?? text);
  const earlier = taken.get(slot);
  if (earlier) refuse(`@${text} cannot follow @${earlier.name.text}`, "Keep one of them.");
  taken.set(slot, attribute);
  if (known.requires && !attribute.settings.some(({ name }) => name.text === known.requires)) {
    refuse(`@${text} needs the setting ${quote(known.requires)}`);
  }
  const options = { ...known.implies, ...readSettings(attribute, known.settings, diagnostics) };
  const words = [options.trueFormat, options.falseFormat, options.nullFormat].filter(
    (word) => typeof word === "string",
  );
  const twice = words.find((word, index) => words.indexOf(word) < index);
  if (twice !== undefined) refuse(`${quote(twice)} stands for more than one of true, false and null`);
  return options;
}
