import { textByName } from "../../framework/dsl/operators/arguments.js";
import type { Format } from "../../framework/formats/format.js";
import type { JoinedModel } from "../../framework/model/joined-model.js";
import type { SummarizedModel } from "../../framework/model/summarized-model.js";
import { refuse } from "../../framework/support/refuse.js";
import { show } from "../../framework/support/wording.js";
import { type Compiled, compile } from "./compile.js";

type AnyRow = Record<string, unknown>;

/** Which kind a model is shows only at run time, so every operator takes it, and checks it then. */
type LoadedModel = JoinedModel<AnyRow, AnyRow, AnyRow> & SummarizedModel<AnyRow, AnyRow>;

/** By model name. Property names stay as the script spells them. */
export interface Dmdl {
  models: Record<string, LoadedModel>;
  /** A model's first format. Where it has several, each is also under a name such as `sale@directio.json`. */
  formats: Record<string, Format<AnyRow>>;
  /** The names of the properties that each of a model's references lists, or maps its keys to. */
  references: Record<string, Record<string, readonly string[] | ReadonlyMap<string, string>>>;
  /** One names each attribute that Sumida lacks. */
  warnings: string[];
}

/** Reads the text of a script, or of several by file name. It throws one error that lists all their mistakes. */
export function loadDmdl(script: string | Readonly<Record<string, string>>): Dmdl {
  if (typeof script !== "string" && (script instanceof Uint8Array || script instanceof Map || textByName(script))) {
    const problem = `it takes the text of a script, or an object of texts by file name, but was given ${show(script)}`;
    refuse("loadDmdl", [{ code: "bad-argument", problem, remedy: 'Read a file with readFileSync(path, "utf8").' }]);
  }
  const { models, warnings } = compile(new Map(Object.entries(typeof script === "string" ? { script } : script)));
  return {
    models: Object.fromEntries(models.map(({ model }) => [model.name, model as LoadedModel])),
    formats: Object.fromEntries(models.flatMap(namedFormats)),
    references: Object.fromEntries(models.flatMap(namedReferences)),
    warnings,
  };
}

function namedFormats({ model, formats }: Compiled): [string, Format<AnyRow>][] {
  if (formats.length === 0) return [];
  const several = formats.length > 1 ? formats : [];
  return [
    [model.name, formats[0].format],
    ...several.map(({ call, format }): [string, Format<AnyRow>] => [
      `${model.name}@${call.attribute.name.text}`,
      format,
    ]),
  ];
}

function namedReferences({ model, schema }: Compiled): [string, Dmdl["references"][string]][] {
  const entries = [...(schema.references ?? [])].flatMap(([name, { targets }]) =>
    targets ? [[name, targets] as const] : [],
  );
  return entries.length > 0 ? [[model.name, Object.fromEntries(entries)]] : [];
}
