import { type Exchange, FILE_NAME } from "../../compiler/plan.js";
import { recordDecoder } from "../records/row-codec.js";
import { RunCursor } from "../records/run-cursor.js";
import type { Portion, RangePortion } from "../task.js";
import { CurrentKey, openInputs } from "./shuffle.js";
import { type Pipeline, pump, type Source } from "./source.js";

/** The rows that a test gave. */
export function givenSource(pipeline: Pipeline, operator: number): Source<Portion & { kind: "given" }> {
  const rows = pipeline.nodes[operator].parts.rows ?? [];
  return {
    feed({ start, end }) {
      let next = start;
      return pump(pipeline, () => {
        if (next === end) return false;
        pipeline.entry(rows[next++]);
        return true;
      });
    },
  };
}

/** Rows that were handed over with no sorting: one run after another. */
export function handOverSource(pipeline: Pipeline, exchange: Exchange): Source<RangePortion> {
  const decode = recordDecoder(exchange, false);
  return {
    feed({ runs }, { shared }) {
      const cursor = new RunCursor(shared, runs[0].flat());
      return pump(pipeline, () => {
        if (cursor.isDone) return false;
        pipeline.entry(decode(cursor.bytes, cursor.view, cursor.record));
        cursor.advance();
        return true;
      });
    },
  };
}

/** Sorted rows, each with its number: for `numberRows`, and for an ordered output, which has no use for the number. */
export function sortedSource(pipeline: Pipeline, exchange: Exchange, restartsInGroups: boolean): Source<RangePortion> {
  const decode = recordDecoder(exchange, false);
  return {
    feed(portion, storage) {
      const [merger] = openInputs(pipeline, portion, storage);
      const key = new CurrentKey();
      let number = portion.rowsBefore + merger.skipped;
      return pump(pipeline, () => {
        const { top } = merger;
        if (top.isDone) return false;
        if (restartsInGroups && !key.isKeyOf(top)) {
          key.takeFrom(top);
          number = 0;
        }
        pipeline.entry(decode(top.bytes, top.view, top.record), ++number);
        merger.advance();
        return true;
      });
    },
  };
}

/** Rows that are grouped by the name of their file, so that only one file is open at a time. */
export function namedFilesSource(pipeline: Pipeline, exchange: Exchange): Source<RangePortion> {
  const decode = recordDecoder(exchange, false);
  return {
    async feed(portion, storage) {
      const [merger] = openInputs(pipeline, portion, storage);
      const key = new CurrentKey();
      const nextRow = () => decode(merger.top.bytes, merger.top.view, merger.top.record);
      while (!merger.top.isDone) {
        key.takeFrom(merger.top);
        await pipeline.nextFile(nextRow()[FILE_NAME] as string);
        await pump(pipeline, () => {
          pipeline.entry(nextRow());
          merger.advance();
          return key.isKeyOf(merger.top);
        });
      }
    },
  };
}
