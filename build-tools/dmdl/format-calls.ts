import { quote } from "../../framework/support/wording.js";
import type { Meanings } from "./attributes.js";
import type { Diagnostics } from "./diagnostics.js";
import { FORMAT_ATTRIBUTES, type FormatAttribute, PROPERTY_ATTRIBUTES } from "./known-attributes.js";
import type { Property, Schema } from "./schema.js";
import type { Options } from "./settings.js";
import type { Attribute } from "./syntax.js";

/** A call of a format function, as plain data. `loadDmdl` makes the call, and `sumida dmdl` prints it. */
export interface FormatCall {
  readonly attribute: Attribute;
  readonly kind: FormatAttribute;
  /** Without those of the fields. */
  readonly options: Options;
  readonly fields: ReadonlyMap<string, FieldOptions>;
}

export interface FieldOptions {
  readonly attribute: Attribute;
  readonly options: Options;
}

export function argumentOf({ options, fields }: FormatCall): Options {
  const entries = [...fields].flatMap(([name, field]) =>
    Object.keys(field.options).length > 0 ? [[name, field.options] as const] : [],
  );
  return entries.length > 0 ? { ...options, fields: Object.fromEntries(entries) } : options;
}

/** One for each of the model's format attributes, but for those with mistakes. */
export function formatCallsOf(schema: Schema, meanings: Meanings, diagnostics: Diagnostics): FormatCall[] {
  for (const property of schema.properties.values()) checkTypes(property, diagnostics);
  return schema.attributes.flatMap((attribute) => {
    const kind = FORMAT_ATTRIBUTES.get(attribute.name.text);
    const own = meanings.get(attribute);
    const fields = kind && own && fieldsOf(schema, kind, meanings);
    if (!fields) return [];
    const options = { dialect: kind.dialect, ...(kind.adapt?.(own) ?? own) };
    return completed({ attribute, kind, options, fields }, schema, diagnostics) ?? [];
  });
}

/** `@directio.csv.ignore` under `@directio.text.csv` is an easy slip, and changes how files are read. */
export function warnOfIdleAttributes(schemas: readonly Schema[], diagnostics: Diagnostics): void {
  const used = new Set<Attribute>();
  const idle = new Map<Attribute, Schema>();
  for (const schema of schemas) {
    const families = schema.attributes.flatMap(({ name }) => FORMAT_ATTRIBUTES.get(name.text)?.family ?? []);
    if (families.length === 0) continue;
    for (const attribute of [...schema.properties.values()].flatMap(({ attributes }) => attributes)) {
      const family = PROPERTY_ATTRIBUTES.get(attribute.name.text)?.family;
      if (family && families.includes(family)) used.add(attribute);
      else if (family && !idle.has(attribute)) idle.set(attribute, schema);
    }
  }
  for (const [attribute, { name }] of idle) {
    if (used.has(attribute)) continue;
    const problem = `@${attribute.name.text} has no effect, since ${quote(name.text)} has no format of that family`;
    diagnostics.warn(attribute.name.at, problem);
  }
}

const suits = ({ name }: Attribute, { type }: Property): boolean =>
  PROPERTY_ATTRIBUTES.get(name.text)?.types?.includes(type) ?? true;

function checkTypes(property: Property, diagnostics: Diagnostics): void {
  for (const { name } of property.attributes.filter((attribute) => !suits(attribute, property))) {
    const types = PROPERTY_ATTRIBUTES.get(name.text)?.types?.join(" or ");
    const problem = `@${name.text} is for ${types}, but ${quote(property.name.text)} is ${property.type}`;
    diagnostics.error(name.at, "bad-attribute", problem);
  }
}

function fieldsOf(schema: Schema, kind: FormatAttribute, meanings: Meanings): FormatCall["fields"] | undefined {
  const fields = new Map<string, FieldOptions>();
  for (const [name, property] of schema.properties) {
    const attribute = property.attributes.find(
      (each) => PROPERTY_ATTRIBUTES.get(each.name.text)?.family === kind.family,
    );
    if (!attribute) continue;
    const options = meanings.get(attribute);
    if (!options || !suits(attribute, property)) return undefined;
    // One attribute serves both csv and tabular, and only csv quotes.
    const { quoteStyle: _, ...unquoted } = options;
    fields.set(name, { attribute, options: kind.function === "csv" ? options : unquoted });
  }
  return fields;
}

function completed(call: FormatCall, schema: Schema, diagnostics: Diagnostics): FormatCall | undefined {
  const { attribute, fields } = call;
  const refuse = (problem: string, remedy: string) =>
    diagnostics.error(attribute.name.at, "bad-attribute", `@${attribute.name.text} ${problem}`, remedy);
  if (schema.kind === "projective") return refuse("cannot be on a projective model", "Put it on a record.");
  const inFile = [...schema.properties].filter(([name]) => {
    const options = fields.get(name)?.options;
    return !options?.from && !options?.ignore;
  });
  if (call.kind.function !== "lines") {
    return inFile.length > 0 ? call : refuse("has no field", "At least one property must be in the file.");
  }
  const marked = inFile.filter(([name]) => fields.has(name));
  const bodies = marked.length > 0 ? marked : inFile.filter(([, { type }]) => type === "TEXT");
  if (bodies.length !== 1) {
    return refuse(`has ${bodies.length} properties for the line`, "Mark one TEXT property with @directio.line.body.");
  }
  const ignored = inFile.filter((entry) => entry !== bodies[0]);
  const added = ignored.map(([name]) => [name, { attribute, options: { ignore: true } }] as const);
  return { ...call, fields: new Map([...fields, ...added]) };
}
