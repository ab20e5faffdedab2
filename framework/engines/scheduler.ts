import type { CompiledJobflow } from "../compiler/compile.js";
import { fingerprint, is } from "../compiler/graph.js";
import { broadcastsOf, needsOf, type Plan, readyStages, type Stage, writesOf } from "../compiler/plan.js";
import { shuffleLargeMasters } from "../compiler/rules/join-strategy.js";
import { type Split, splitInput } from "../directio/inputs.js";
import type { InputFiles, OutputTransaction } from "../directio/transaction/output-transaction.js";
import type { Run } from "../runtime/records/blocks.js";
import type { Portion, SplitsPortion, StageWork, Task, TaskResult } from "../runtime/task.js";
import { SumidaError } from "../support/errors.js";
import { DynamicColumns } from "./dynamic-columns.js";
import type { Engine, RunSettings } from "./engine.js";
import { divideByKey, divideInOrder, sizeOfRuns } from "./ranges.js";
import { ReadPosition } from "./read-position.js";
import { type Surveyor, survey } from "./survey.js";
import type { Tally } from "./tally.js";
import type { Tracer } from "./tracing/tracer.js";

/** Rows that a test gives are divided as if each took this many bytes. */
export const GIVEN_ROW_BYTES = 64;

export interface Execution {
  readonly jobflow: CompiledJobflow;
  readonly inputFiles: InputFiles;
  readonly transaction: OutputTransaction;
  readonly tally: Tally;
  readonly tracer: Tracer;
  readonly engine: Engine;
  readonly settings: RunSettings;
  readonly signal: AbortSignal | undefined;
}

interface StartedStage {
  readonly work: StageWork;
  readonly tasks: readonly Task[];
  readonly results: AsyncIterable<TaskResult>;
}

/**
 * Runs a plan's stages, and accepts the stages and their tasks in order. That order is why the bytes, the reports and
 * even the first error are the same however many workers there are.
 */
export class Scheduler {
  private plan: Plan;
  private readonly fingerprint: readonly string[];
  /** By exchange, and then by lane. */
  private readonly runs = new Map<string, Run[][]>();
  private readonly measured = new Map<string, number>();
  private readonly dynamic: DynamicColumns;
  private attempts = 0;

  constructor(private readonly execution: Execution) {
    this.plan = execution.jobflow.plan;
    this.dynamic = new DynamicColumns(execution);
    this.fingerprint = fingerprint(execution.jobflow.graph.nodes);
  }

  /** Gives the exchanges that no stage reads. */
  async runStages(): Promise<Map<string, Run[]>> {
    await this.dynamic.findLayouts();
    const done = new Set<number>();
    const pending = (): Stage[] => this.plan.stages.filter(({ id }) => !done.has(id));
    while (pending().length > 0) {
      for (const started of await this.startSome(readyStages(pending(), this.plan))) {
        const { stage } = started.work;
        await this.finish(started);
        done.add(stage.id);
        for (const id of writesOf(stage)) this.measured.set(id, sizeOfRuns(this.runsOf(id)));
        this.plan = shuffleLargeMasters(this.plan, this.measured, this.execution.settings.broadcastLimit);
        this.execution.tracer.revise(this.plan);
        const needed = new Set(pending().flatMap((later) => needsOf(later, this.plan)));
        for (const id of needsOf(stage, this.plan)) if (!needed.has(id)) this.release(id);
      }
    }
    this.dynamic.settleEmptyOutputs();
    return new Map([...this.runs.keys()].map((id) => [id, this.runsOf(id)]));
  }

  /** A stage of one task would leave the other workers idle, so the next starts beside it. */
  private async startSome(ready: readonly Stage[]): Promise<StartedStage[]> {
    const started: StartedStage[] = [];
    for (const stage of ready) {
      started.push(await this.start(stage));
      if (started[started.length - 1].tasks.length > 1) break;
    }
    return started;
  }

  private async start(stage: Stage): Promise<StartedStage> {
    const { engine, transaction, jobflow, settings, tracer } = this.execution;
    const { operators, exchanges } = this.plan;
    const meter = tracer.beginStage(stage);
    const portions = this.divide(stage);
    const work: StageWork = {
      transactionId: transaction.id,
      ids: settings.ids ?? { batchId: "test", flowId: jobflow.graph.id, executionId: transaction.id },
      jobflow: jobflow.graph.id,
      fingerprint: this.fingerprint,
      plan: { operators, exchanges },
      stage,
      broadcasts: Object.fromEntries(broadcastsOf(stage, this.plan).map((id) => [id, this.runsOf(id)])),
      taskCount: portions.length,
      memory: engine.taskMemory,
      sharesMemory: engine.sharesMemory,
      relayFolder: engine.relayFolder,
      timeZone: settings.timeZone,
      layout: this.dynamic.layoutFor(stage),
    };
    const tasks = (await this.surveyed(work, portions)).map((portion, index) => this.attempt(index, portion));
    meter.beginTasks(tasks.map(({ portion }) => portion));
    return { work, tasks, results: this.run(work, tasks) };
  }

  private async surveyed(work: StageWork, portions: Portion[]): Promise<Portion[]> {
    const { source } = work.stage;
    const codec = source.kind === "input" ? this.execution.jobflow.graph.nodes[source.operator].parts.codec : undefined;
    if (!codec?.needsPositions) return portions;
    const tasks = (portions as SplitsPortion[]).map(({ splits }) => splits);
    return (await survey(tasks, (splits) => this.measure(work, splits))).map((splits) => ({ kind: "splits", splits }));
  }

  private async *measure(work: StageWork, splits: readonly Split[]): ReturnType<Surveyor> {
    const tasks = splits.map((split, index) =>
      this.attempt(index, { kind: "splits", splits: [split], isSurvey: true }),
    );
    for await (const { fault, extent } of this.run(work, tasks)) {
      this.execution.signal?.throwIfAborted();
      yield fault ? undefined : extent;
    }
  }

  private async finish({ work, tasks, results }: StartedStage): Promise<void> {
    const position = new ReadPosition();
    let next = 0;
    for await (const result of results) {
      this.execution.signal?.throwIfAborted();
      const { index, portion } = tasks[next++];
      if (portion.kind === "splits")
        await this.accept(work, await this.aligned(work, index, portion, result, position));
      else
        await this.accept(
          work,
          this.dynamic.isMisheaded(result) ? await this.redo(work, index, portion, result) : result,
        );
    }
    const { source } = work.stage;
    if (source.kind === "input") this.execution.tally.endInput(source.operator);
    this.execution.tracer.meterOf(work.stage).finish();
  }

  /** If the task guessed wrongly where its first record starts, or what an output's header is, it is told and run again. */
  private async aligned(
    work: StageWork,
    index: number,
    { splits: [split, ...others] }: SplitsPortion,
    guessed: TaskResult,
    position: ReadPosition,
  ): Promise<TaskResult> {
    position.enter(split);
    let result = position.rebase(split, guessed);
    if (position.isMisread(split, guessed.extent) || this.dynamic.isMisheaded(guessed)) {
      result = await this.redo(work, index, { kind: "splits", splits: [position.place(split), ...others] }, guessed);
    }
    if (result.extent) position.leave(result.extent);
    return result;
  }

  private async redo(work: StageWork, index: number, portion: Portion, wrong: TaskResult): Promise<TaskResult> {
    await this.drop(wrong);
    let result = wrong;
    const task = { ...this.attempt(index, portion), headers: this.dynamic.headers };
    for await (const again of this.run(work, [task])) result = again;
    return result;
  }

  private divide({ source }: Stage): Portion[] {
    const { inputFiles, jobflow, settings } = this.execution;
    if (source.kind === "handOver") return divideInOrder(this.runsOf(source.exchanges[0]), settings.splitSize);
    if (source.kind === "shuffle")
      return divideByKey(
        source.exchanges.map((id) => this.runsOf(id)),
        settings.splitSize,
        settings.chooseBoundaries,
      );
    const operator = this.plan.operators[source.operator];
    const { codec, rows = [] } = jobflow.graph.nodes[source.operator].parts;
    if (is(operator, "input")) {
      const { name, location } = operator.spec;
      const tasks = splitInput(
        location.store,
        inputFiles.get(name) ?? [],
        jobflow.graph.sources.splitSizeAt(location.store, location.base) ?? settings.splitSize,
        codec?.isSplittable ?? false,
      );
      return tasks.map((splits) => ({ kind: "splits", splits }));
    }
    const size = Math.ceil(settings.splitSize / GIVEN_ROW_BYTES);
    const count = Math.ceil(rows.length / size);
    return Array.from({ length: count }, (_, i) => ({
      kind: "given",
      start: i * size,
      end: Math.min(rows.length, (i + 1) * size),
    }));
  }

  private run(work: StageWork, tasks: readonly Task[]): AsyncIterable<TaskResult> {
    this.execution.signal?.throwIfAborted();
    const meter = this.execution.tracer.meterOf(work.stage);
    return this.execution.engine.run(work, tasks, (index, headway) => meter.hear(index, headway));
  }

  private attempt(index: number, portion: Portion): Task {
    return { index, attempt: String(this.attempts++), portion };
  }

  private async accept({ stage }: StageWork, result: TaskResult): Promise<void> {
    const { tally, tracer, transaction } = this.execution;
    tracer.meterOf(stage).accept(result);
    tally.add(result);
    if (result.fault) throw new SumidaError(result.fault);
    this.dynamic.accept(result);
    for (const { exchange, lane, runs } of result.runs) {
      const lanes = this.runs.get(exchange) ?? [];
      this.runs.set(exchange, lanes);
      for (const run of runs) (lanes[lane] ??= []).push(run);
    }
    for (const { operator, lane, written } of result.written) await transaction.output(operator).add(lane, written);
  }

  private async drop({ runs, written }: TaskResult): Promise<void> {
    const { engine, transaction } = this.execution;
    engine.release(runs.flatMap((lane) => lane.runs.flat()).map((block) => block.address));
    for (const part of written) await transaction.output(part.operator).drop(part.written);
  }

  private runsOf(exchange: string): Run[] {
    return this.runs.get(exchange)?.flat() ?? [];
  }

  private release(exchange: string): void {
    this.execution.engine.release(
      this.runsOf(exchange)
        .flat()
        .map((block) => block.address),
    );
    this.runs.delete(exchange);
  }
}
