import { openSource } from "../../directio/inputs.js";
import type { Codec, RowReader } from "../../formats/format.js";
import { namesOf } from "../../model/model.js";
import type { Place } from "../../support/errors.js";
import type { Portion } from "../task.js";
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

/** The rows of an input's splits. */
export function fileSource(
  { work, nodes, host, entry, drain }: Pipeline,
  operator: number,
): Source<Portion & { kind: "splits" }> {
  const codec = nodes[operator].parts.codec as Codec;
  const reader = codec.reader(namesOf(work.plan.operators[operator].outputs[0].live), {
    timeZone: "UTC",
    warn() {},
    reject() {},
  });
  return {
    async feed({ splits }) {
      for (const split of splits) {
        const bytes = openSource(split);
        host.origin = new ReaderPlace(bytes.name, reader);
        for await (const batch of reader.read(bytes, split)) {
          host.run(() => batch.forEach(entry));
          await drain();
        }
        host.origin = undefined;
      }
    },
    get extent() {
      return reader.extent;
    },
  };
}
