import { combinedSource } from "./combined.js";
import { fileSource } from "./files.js";
import { coGroupSource, joinSource } from "./groups.js";
import { givenSource, handOverSource, namedFilesSource, sortedSource } from "./rows.js";
import type { Pipeline, Source } from "./source.js";

export function sourceFor(pipeline: Pipeline): Source {
  const { plan, stage } = pipeline.work;
  const { source } = stage;
  if (source.kind === "handOver") return handOverSource(pipeline, plan.exchanges[source.exchanges[0]]);
  if (source.kind !== "shuffle") return (source.kind === "input" ? fileSource : givenSource)(pipeline, source.operator);

  const operator = plan.operators[source.operator];
  const { spec } = operator;
  const exchanges = source.exchanges.map((id) => plan.exchanges[id]);
  const [first] = exchanges;
  switch (spec.kind) {
    case "coGroup":
      return coGroupSource(pipeline, exchanges);
    case "join":
      return joinSource(pipeline, operator.id, spec, exchanges);
    case "summarize":
    case "fold":
      return combinedSource(pipeline, operator, first);
    case "number":
      return sortedSource(pipeline, first, spec.keys.by.length > 0);
    default:
      return first.preparation === "nameFile"
        ? namedFilesSource(pipeline, first)
        : sortedSource(pipeline, first, false);
  }
}
