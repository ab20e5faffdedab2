import type { Compiled } from "./compile.js";
import { argumentOf, type FormatCall } from "./format-calls.js";
import type { Schema, Side, Summary, Targets } from "./schema.js";
import { camelCase } from "./settings.js";
import { callOf, docComment, listOf, literalOf, objectOf, print, type Source } from "./source.js";
import type { Scalar } from "./syntax.js";

export const HEADER = "// Written by `sumida dmdl`. Change the scripts, not this file.\n";

const FIELDS: Readonly<Record<Scalar, string>> = {
  BOOLEAN: "t.boolean()",
  BYTE: "t.int({ bits: 8 })",
  SHORT: "t.int({ bits: 16 })",
  INT: "t.int({ bits: 32 })",
  LONG: "t.long()",
  FLOAT: "t.float()",
  DOUBLE: "t.double()",
  DECIMAL: "t.decimal()",
  TEXT: "t.text()",
  DATE: "t.date()",
  DATETIME: "t.datetime()",
};

/** Names that the module uses itself, or that TypeScript keeps for the code that it emits. */
const RESERVED = ["Row", "Map", "Object", "Promise", "Reflect", "Symbol", "WeakMap", "WeakSet"];

/** One module that declares the models, their row types, their references and their formats. */
export function toTypeScript(models: readonly Compiled[]): string {
  const module = new Module();
  const blocks = models.flatMap(({ schema, formats }) => [
    module.model(schema),
    ...module.references(schema),
    ...formats.map(({ call }) => module.format(schema, call)),
  ]);
  return [HEADER + module.imports(), ...blocks].join("\n");
}

class Module {
  private readonly imported = new Set(["t"]);
  private readonly declared = new Set(RESERVED);
  private readonly modelNames = new Map<string, string>();

  imports(): string {
    const names = [...this.imported, "Row"].sort((a, b) => a.localeCompare(b, "en"));
    return `import { ${names.join(", ").replace("Row", "type Row")} } from "sumida";\n`;
  }

  model({ name, description, properties, sides, summary }: Schema): string {
    const camel = camelCase(name.text);
    const constant = this.declare(camel[0].toUpperCase() + camel.slice(1));
    this.modelNames.set(name.text, constant);
    const fields = [...properties].map(([key, property]) => ({
      key,
      description: property.description,
      value: `${FIELDS[property.type]}.nullable()`,
    }));
    const terms = (sides ?? (summary ? [summary] : [])).map((term) => this.term(term));
    const maker = sides ? "joinedModel" : summary ? "summarizedModel" : "model";
    const call = this.call(maker, [literalOf(name.text), objectOf(fields, fields.length > 0), ...terms]);
    const type = `export type ${constant} = Row<typeof ${constant}>;\n`;
    return docComment(description) + print(`export const ${constant} = `, call, ";") + type;
  }

  references({ name, references }: Schema): string[] {
    const items = [...(references ?? [])].flatMap(([key, { description, targets }]) =>
      targets ? [{ key, description, value: targetsOf(targets) }] : [],
    );
    if (items.length === 0) return [];
    const constant = this.declare(`${camelCase(name.text)}References`);
    return [print(`export const ${constant} = `, objectOf(items, true), " as const;")];
  }

  format({ name }: Schema, call: FormatCall): string {
    const args = [this.nameOf(name.text), literalOf(argumentOf(call))];
    const constant = this.declare(camelCase(name.text) + call.kind.suffix);
    return print(`export const ${constant} = `, this.call(call.kind.function, args), ";");
  }

  private term({ from, by, fields }: Side | Summary): Source {
    return objectOf([
      { key: "from", value: this.nameOf(from) },
      { key: "by", value: literalOf(by) },
      ...(fields ? [{ key: "fields", value: literalOf(fields) }] : []),
    ]);
  }

  private call(name: string, args: readonly Source[]): Source {
    this.imported.add(name);
    return callOf(name, args);
  }

  private nameOf(model: string): string {
    return this.modelNames.get(model) as string;
  }

  /** No name from a script ends in `_`, so adding one cannot take another's. */
  private declare(wanted: string): string {
    if (this.declared.has(wanted)) return this.declare(`${wanted}_`);
    this.declared.add(wanted);
    return wanted;
  }
}

/** A `Map`, since an object would not keep the order of keys such as "10" and "9". */
function targetsOf(targets: Targets): Source {
  if (Array.isArray(targets)) return literalOf(targets);
  const entries = [...targets].map(literalOf);
  return entries.length > 0 ? listOf(entries, "new Map([", "] as const)") : "new Map<string, never>()";
}
