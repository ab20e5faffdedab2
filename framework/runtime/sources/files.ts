import type { OperatorOf } from "../../compiler/graph.js";
import { plainFiles } from "../../directio/plain-files.js";
import { readingAhead } from "../../directio/read-ahead.js";
import type { Codec, RowReader } from "../../formats/format.js";
import { rejectOf } from "../../formats/reject.js";
import { namesOf } from "../../model/model.js";
import type { Place } from "../../support/errors.js";
import { quote } from "../../support/wording.js";
import { checkRejectCount } from "../reject-limit.js";
import type { SplitsPortion } from "../task.js";
import type { Pipeline, Source } from "./source.js";

class ReaderPlace implements Place {
  constructor(
    readonly file: string,
    private readonly reader: RowReader,
  ) {}

  get line(): number | undefined {
    return this.reader.line;
  }
}

/** The rows of an input's splits, and its rejects. */
export function fileSource(
  { work, nodes, host, entry, shortcut, drain }: Pipeline,
  operator: number,
): Source<SplitsPortion> {
  const { spec, outputs } = work.plan.operators[operator] as OperatorOf<"input">;
  const codec = nodes[operator].parts.codec as Codec;
  let file = "";
  const reader = codec.reader(namesOf(outputs[0].live), {
    timeZone: work.timeZone,
    layout: work.layout,
    originals: host.originals,
    warn: (describe) => host.warnings.add(operator, describe),
    reject(fault, text) {
      if (!spec.canReject)
        throw new Error(`A format rejected a record, but said that it never does: ${codec.description}`);
      const rejected = host.rejects.add(operator, () => ({ ...fault, details: [`record: ${quote(text)}`] }));
      entry(null, rejectOf(file, fault, text));
      // This only stops the task early. The coordinator adds up all the tasks, and reports it in their order.
      checkRejectCount(spec, rejected, []);
    },
  });
  return {
    async feed({ splits, isSurvey }, _, meter) {
      for (const [split, stored] of readingAhead(host.sources, splits)) {
        for await (const { source, span } of plainFiles(meter.counting(stored), split, codec)) {
          file = source.name;
          host.origin = new ReaderPlace(file, reader);
          for await (const batch of reader.read(source, span)) {
            if (isSurvey) continue;
            host.run(() => batch.forEach(entry, shortcut));
            await drain();
          }
          host.origin = undefined;
        }
      }
    },
    get extent() {
      return reader.extent;
    },
  };
}
