import type { Exchange } from "../../compiler/plan.js";
import type { AnyRow } from "../../model/value-types.js";
import { RunWriter } from "../records/blocks.js";
import type { Storage } from "../records/merger.js";
import { recordEncoder } from "../records/row-codec.js";
import { Sorter } from "../records/sorter.js";
import type { Task, TaskResult } from "../task.js";
import type { Sink } from "./sink.js";

/** Fills a sorter, with rows or with what is made of them. */
export interface SorterFeed {
  readonly write: (row: AnyRow) => void;
  /** Hands over whatever it still holds. */
  flush?(): void;
}

/** Writes one lane of an exchange as sorted runs. */
export class ExchangeSink implements Sink {
  readonly write: (row: AnyRow) => void;
  private readonly sorter: Sorter;
  private readonly feed: SorterFeed;

  constructor(
    private readonly exchange: string,
    private readonly lane: number,
    budget: number,
    feedFor: (sorter: Sorter) => SorterFeed,
  ) {
    this.sorter = new Sorter(budget);
    this.feed = feedFor(this.sorter);
    this.write = this.feed.write;
  }

  begin(_task: Task, { shared, blockSize }: Storage): void {
    this.sorter.begin(new RunWriter(shared, `${this.exchange}-${this.lane}`, blockSize));
  }

  async finish(): Promise<Pick<TaskResult, "runs">> {
    this.feed.flush?.();
    return { runs: [{ exchange: this.exchange, lane: this.lane, runs: this.sorter.finish() }] };
  }
}

/** Each row as one record. */
export function rowFeed(exchange: Exchange, sorter: Sorter): SorterFeed {
  const encode = recordEncoder(exchange);
  const { out } = sorter;
  return {
    write(row) {
      const record = out.length;
      encode(out, row);
      sorter.added(record);
    },
  };
}
