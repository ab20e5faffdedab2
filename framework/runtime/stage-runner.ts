import { compileCombiner } from "../compiler/codegen/combiner.js";
import { compileStage } from "../compiler/codegen/stage.js";
import type { OperatorOf } from "../compiler/graph.js";
import { allSteps, type Exchange, masterOf, type SinkStep, soleStepOf } from "../compiler/plan.js";
import type { Node } from "../dsl/node.js";
import type { JoinSpec } from "../dsl/spec.js";
import type { Codec } from "../formats/format.js";
import { Originals } from "../formats/text/originals.js";
import type { Shortcut } from "../formats/text/shortcut.js";
import { sum } from "../support/collections.js";
import { broadcastJoin } from "./broadcasts/join.js";
import { SHELF_OF_NOTHING, shelfOfRecords, shelfOfValues } from "./broadcasts/shelves.js";
import { BroadcastTable } from "./broadcasts/table.js";
import { viewContents } from "./broadcasts/view.js";
import { cellEncoder } from "./records/from-cells/cell-encoder.js";
import { merge, type Storage } from "./records/merger.js";
import { heapSizeOf } from "./records/row-codec.js";
import type { Sorter } from "./records/sorter.js";
import { CombiningFeed } from "./sinks/combining-feed.js";
import { ExchangeSink, rowFeed } from "./sinks/exchange-sink.js";
import { namingFeed } from "./sinks/naming-feed.js";
import { OutputSink } from "./sinks/output-sink.js";
import type { Sink } from "./sinks/sink.js";
import type { Source } from "./sources/source.js";
import { sourceFor } from "./sources/source-for.js";
import type { StageWork, Task, TaskResult } from "./task.js";
import type { TaskHost } from "./task-host.js";
import type { TaskMeter } from "./task-meter.js";

/** How a task's memory is divided. */
const SHARES = { source: 1 / 4, sinks: 1 / 2, masters: 1 / 4 };

/** One stage, ready to run in one worker. Its code, buffers and broadcasts serve task after task, so V8 warms up once. */
export class StageRunner {
  readonly source: Source;
  private readonly sinks: Sink[] = [];
  private readonly tables = new Map<string, BroadcastTable>();
  /** For a stage that reads an input: how many rows and rejects it has given. */
  private readonly rowsRead: Float64Array;
  private shortcut: Shortcut | undefined;
  private meter!: TaskMeter;

  constructor(
    readonly work: StageWork,
    private readonly nodes: readonly Node[],
    private readonly host: TaskHost,
    storage: Storage,
  ) {
    const { source } = work.stage;
    this.rowsRead = source.kind === "input" ? host.tallyOf(source.operator) : new Float64Array(0);
    for (const id of Object.keys(work.broadcasts)) this.loadBroadcast(id, storage);
    const steps = allSteps(work.stage.steps);
    const sinkCount = steps.filter((step) => step.kind !== "operator").length;
    if (source.kind === "input" && steps.some((step) => step.kind === "output")) host.originals = new Originals();
    const entry = compileStage(work.stage, work.plan, host, {
      sink: (step) => this.addSink(step, (work.memory * SHARES.sinks) / sinkCount).write,
      broadcast: (operator, join) => {
        const { spec, inputs } = work.plan.operators[operator];
        const keys = (spec as JoinSpec).on.map((key) => key.left);
        return broadcastJoin(
          this.tables.get(masterOf(operator)) as BroadcastTable,
          inputs[0].columns,
          keys,
          join,
          host,
        );
      },
    });
    const outputs = this.sinks.filter((sink) => sink instanceof OutputSink);
    this.source = sourceFor({
      work,
      nodes,
      host,
      entry,
      shortcut: this.shortcut,
      budget: work.memory * SHARES.source,
      drain: async () => {
        this.meter.beat(this.rowsRead);
        for (const output of outputs) await output.drain();
      },
      nextFile: (name) => outputs[0].nextFile(name),
    });
  }

  /** After a failure the sinks hold half a task's rows, so the runner must not be used again. */
  async run(task: Task, storage: Storage, meter: TaskMeter): Promise<Pick<TaskResult, "runs" | "written">> {
    const { portion } = task;
    const shared = meter.countingBlocks(storage.shared, portion.kind === "range" ? portion.runs.flat() : []);
    this.meter = meter;
    try {
      for (const [output, first] of task.headers ?? []) this.host.headerOf(output).first = first;
      for (const sink of this.sinks) sink.begin(task, storage);
      await this.source.feed(portion, { ...storage, shared }, meter);
      const results = [];
      for (const sink of this.sinks) results.push(await sink.finish());
      return {
        runs: results.flatMap(({ runs = [] }) => runs),
        written: results.flatMap(({ written = [] }) => written),
      };
    } catch (error) {
      await Promise.allSettled(this.sinks.map(async (sink) => sink.abort?.()));
      throw error;
    }
  }

  private loadBroadcast(id: string, storage: Storage): void {
    const { work, host } = this;
    const exchange = work.plan.exchanges[id];
    const { spec } = work.plan.operators[exchange.operator];
    const runs = work.broadcasts[id];
    const heap = sum(
      runs.flat().map(({ rows, address }) => rows * heapSizeOf(address.length / rows, exchange.columns.length)),
    );
    const isView = spec.kind !== "join";
    if (isView && heap > work.memory) host.tooLarge(exchange.operator, "its rows", work.memory);
    const fits = isView || heap <= (work.memory * SHARES.masters) / Object.keys(work.broadcasts).length;
    const firstOnly = !isView && spec.mode.startsWith("master") && !spec.selects;
    const shelfFor = fits ? shelfOfValues : shelfOfRecords;
    const table = new BroadcastTable(exchange, merge(runs, {}, work.memory * SHARES.source, storage), {
      rowCount: sum(runs.flat().map(({ rows }) => rows)),
      firstOnly,
      shelf: firstOnly && spec.mode === "masterCheck" ? SHELF_OF_NOTHING : shelfFor(exchange, host.freezesRows),
    });
    if (isView) host.views.set(this.nodes[exchange.operator], viewContents(table));
    else this.tables.set(id, table);
  }

  private addSink(step: SinkStep, budget: number): Sink {
    const sink = this.sinkFor(step, budget);
    this.sinks.push(sink);
    return sink;
  }

  private sinkFor(step: SinkStep, budget: number): Sink {
    const { work, host } = this;
    const { operators, exchanges } = work.plan;
    if (step.kind === "output") {
      const codec = this.nodes[step.operator].parts.codec as Codec;
      return new OutputSink(operators[step.operator] as OperatorOf<"output">, step, codec, work, budget, host);
    }
    const exchange = exchanges[step.exchange];
    const operator = operators[exchange.operator];
    if (exchange.preparation === "combine") {
      const combiner = compileCombiner(operator, host);
      return new ExchangeSink(
        exchange.id,
        step.lane,
        budget / 2,
        (sorter) => new CombiningFeed(exchange, combiner, sorter, budget / 2),
      );
    }
    return new ExchangeSink(exchange.id, step.lane, budget, (sorter) => {
      const feed = rowFeed(exchange, sorter);
      if (exchange.preparation === "nameFile") return namingFeed(operator as OperatorOf<"output">, feed, host);
      if (step === soleStepOf(work.stage)) this.shortcut = this.shortcutTo(sorter, exchange);
      return feed;
    });
  }

  private shortcutTo(sorter: Sorter, exchange: Exchange): Shortcut {
    return cellEncoder(exchange, (records, count, longest) => {
      this.rowsRead[0] += count;
      sorter.addAll(records, count, longest);
    });
  }
}
