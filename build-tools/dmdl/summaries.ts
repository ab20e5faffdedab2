import { AGGREGATORS, type Aggregator, aggregatedType } from "../../framework/model/summarized-model.js";
import { quote, suggest } from "../../framework/support/wording.js";
import { distinctEntries, findProperty, type Property, type Scope, type Shape } from "./schema.js";
import { type Aggregate, SCALARS, type Scalar, type SummarizedSyntax } from "./syntax.js";

/** A summarized model: just the listed results. */
export function resolveSummary({ name, parts }: SummarizedSyntax, scope: Scope): Shape | undefined {
  const { diagnostics } = scope;
  if (parts.length > 1) {
    const remedy = "Make a summarized model of each.";
    return diagnostics.error(parts[1].model.at, "bad-summary", "a summarized model has only one source", remedy);
  }
  const [{ model, entries = [], key }] = parts;
  const aggregates = new Map(distinctEntries(entries, diagnostics).map((entry) => [entry.name.text, entry]));
  const properties = new Map<string, Property>();
  const sources = scope.schemaOf(model).properties;
  for (const [result, aggregate] of aggregates) {
    const source = findProperty(`the model ${quote(model.text)}`, sources, aggregate.source, diagnostics);
    const type = resultType(aggregate, source, scope);
    if (type) properties.set(result, { ...aggregate, type });
  }
  for (const by of key) {
    const aggregate = aggregates.get(by.text);
    if (!aggregate) findProperty(`the summary ${quote(name.text)}`, properties, by, diagnostics);
    else if (aggregate.aggregator.text !== "any") {
      const remedy = `Write it as any ${aggregate.source.text} -> ${by.text};`;
      diagnostics.error(by.at, "bad-summary", `the key ${quote(by.text)} is not made by "any"`, remedy);
    }
  }
  const fields = Object.fromEntries(
    [...aggregates].map(([result, { aggregator, source }]) => [
      result,
      [aggregator.text as Aggregator, source.text] as const,
    ]),
  );
  return { properties, summary: { from: model.text, by: key.map(({ text }) => text), fields } };
}

function resultType(aggregate: Aggregate, source: Property | undefined, { diagnostics }: Scope): Scalar | undefined {
  const { text, at } = aggregate.aggregator;
  const aggregator = AGGREGATORS.find((name) => name === text);
  if (!aggregator) {
    const remedy = suggest(text, AGGREGATORS);
    return diagnostics.error(at, "unknown-function", `there is no function ${quote(text)}`, remedy);
  }
  if (!source) return undefined;
  const type = aggregatedType(aggregator, SCALARS[source.type]);
  const scalar = (Object.keys(SCALARS) as Scalar[]).find((name) => SCALARS[name] === type);
  const problem = `${text} cannot take ${quote(source.name.text)}, which is ${source.type}`;
  return scalar ?? diagnostics.error(at, "bad-aggregate", problem, "Only numbers can be added.");
}
