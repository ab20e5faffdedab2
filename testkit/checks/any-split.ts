import { AssertionError } from "node:assert";
import { compile } from "../../framework/compiler/compile.js";
import { InlineEngine } from "../../framework/engines/local/inline-engine.js";
import { GIVEN_ROW_BYTES } from "../../framework/engines/scheduler.js";
import type { AnyRow } from "../../framework/model/value-types.js";
import type { StageWork, Task, TaskResult } from "../../framework/runtime/task.js";
import { KiB } from "../../framework/support/bytes.js";
import { arrayFrom, mapValues } from "../../framework/support/collections.js";
import { SumidaError } from "../../framework/support/errors.js";
import { aBoolean, checkOptions } from "../../framework/support/options.js";
import { refuse } from "../../framework/support/refuse.js";
import { plural, quote } from "../../framework/support/wording.js";
import { explainRows } from "../assert-rows.js";
import { type AnyFlow, graphOf } from "../testers/flow-graph.js";
import { countersOf } from "../testers/observer.js";
import { type InlineSettings, runInline, TEST_SETTINGS } from "../testers/run-inline.js";

type Flows = AnyFlow | Readonly<Record<string, AnyFlow>>;
type Described = ReturnType<typeof graphOf>;

interface Trial {
  readonly when: string;
  readonly settings: Partial<InlineSettings>;
  readonly cause: string;
  readonly mayReorder?: boolean;
}

interface Results {
  readonly rows: Readonly<Record<string, readonly AnyRow[]>>;
  readonly counters: Readonly<Record<string, number>>;
  /** Of the largest `given` flow. */
  readonly givenRows: number;
}

/** Each task costs a file, so large inputs get larger tasks. */
const MOST_TASKS = 24;

const IMPURE = "Some function is not pure: it keeps state between calls, or reads the clock or random numbers.";
const DIVIDED = "Some fold that is marked partial is not associative, or some function keeps state between calls.";
const STATEFUL = "Some function keeps state between calls, which workers do not share.";
const REORDERED =
  "A join with a large master gives its rows in key order, and what follows depends on their order. Sort them, or give shuffleJoins: false if the masters will stay small.";

/**
 * Runs the flows again and again, divided into other tasks and with other memory, and throws if their rows or counters
 * change. Given a function, it describes them afresh for each run, and in some for each task, as every worker does.
 */
export async function assertSameUnderAnySplit(
  flows: Flows | (() => Flows),
  options?: { shuffleJoins?: boolean },
): Promise<void> {
  refuse("assertSameUnderAnySplit", checkOptions(options, { shuffleJoins: aBoolean }));
  const describe = (): Described => graphOf("assertSameUnderAnySplit", typeof flows === "function" ? flows() : flows);
  const run = (settings: Partial<InlineSettings>) => resultsOf(describe(), settings);
  const workers = typeof flows === "function" ? separateWorkers(describe) : undefined;
  const first = await run({});
  for (const trial of trialsFor(first.givenRows, options?.shuffleJoins ?? true, workers)) {
    const difference = await run(trial.settings).then(
      (results) => differenceOf(results, first, trial),
      (error: unknown) => (error instanceof SumidaError ? `The run fails: ${error.message}` : Promise.reject(error)),
    );
    if (difference === undefined) continue;
    const message = `The results change ${trial.when}. ${trial.cause}\n${difference}`;
    throw new AssertionError({ message, stackStartFn: assertSameUnderAnySplit });
  }
}

function trialsFor(rows: number, shufflesJoins: boolean, workers: InlineSettings["engine"]): Trial[] {
  const least = Math.max(1, Math.ceil(rows / MOST_TASKS));
  const sizes = new Set([least, 2 * least, 3 * least, Math.ceil(rows / 2), rows - 1].filter((n) => n > 0 && n < rows));
  const byRows = [...sizes].map((size) => ({
    when: `with up to ${plural(size, "row")} to a task`,
    settings: { splitSize: size * GIVEN_ROW_BYTES },
  }));
  const byKeys = [1, 2].map((size) => ({
    when: "with few keys to each task after a shuffle",
    settings: { splitSize: least * GIVEN_ROW_BYTES, chooseBoundaries: everyFew(size) },
  }));
  const divided = [...byRows, ...byKeys].flatMap(({ when, settings }): Trial[] => [
    { when, settings, cause: DIVIDED },
    { when: `${when}, and the last task run first`, settings: { ...settings, engine: BackwardEngine }, cause: DIVIDED },
    ...(workers
      ? [{ when: `${when}, each in its own worker`, settings: { ...settings, engine: workers }, cause: STATEFUL }]
      : []),
  ]);
  const shuffled = { when: "when joins are shuffled", settings: { broadcastLimit: 0 }, cause: REORDERED };
  return [
    { when: "from one run to the next", settings: {}, cause: IMPURE },
    ...divided,
    { when: "with little memory", settings: { memory: 4 * KiB }, cause: DIVIDED },
    ...(shufflesJoins ? [{ ...shuffled, mayReorder: true }] : []),
  ];
}

/** Counts from the last key, so that the short range comes first. */
const everyFew =
  (size: number) =>
  (keys: readonly string[]): string[] => {
    const step = size * Math.ceil(keys.length / MOST_TASKS);
    return keys.filter((_, index) => index > 0 && (keys.length - index) % step === 0);
  };

async function resultsOf({ graph, ends }: Described, settings: Partial<InlineSettings>): Promise<Results> {
  const { counts, rowsAt } = await runInline(compile([graph])[0], { ...TEST_SETTINGS, ...settings }, () => {});
  const givenRows = Math.max(0, ...graph.nodes.map(({ parts }) => parts.rows?.length ?? 0));
  return { rows: mapValues(ends, rowsAt), counters: countersOf(counts), givenRows };
}

function differenceOf(results: Results, first: Results, { mayReorder }: Trial): string | undefined {
  for (const [name, expected] of Object.entries(first.rows)) {
    const message = explainRows(results.rows[name], expected, { ordered: !mayReorder, subject: quote(name) });
    if (message) return message;
  }
  const countOf = ({ counters }: Results, name: string): number => (Object.hasOwn(counters, name) ? counters[name] : 0);
  const names = Object.keys({ ...first.counters, ...results.counters });
  const name = names.find((one) => countOf(first, one) !== countOf(results, one));
  return name && `The counter ${quote(name)} was ${countOf(first, name)}, and is now ${countOf(results, name)}.`;
}

function separateWorkers(describe: () => Described): InlineSettings["engine"] {
  return class extends InlineEngine {
    override async *run(work: StageWork, tasks: readonly Task[]): AsyncGenerator<TaskResult> {
      for (const task of tasks) {
        this.load([describe().graph]);
        yield* super.run(work, [task]);
      }
    }
  };
}

/**
 * Runs a stage's tasks last to first, as workers may. It also cuts given rows from their end, so that the short task
 * comes first: only then are three rows combined as a + (b + c).
 */
class BackwardEngine extends InlineEngine {
  override async *run(work: StageWork, tasks: readonly Task[]): AsyncGenerator<TaskResult> {
    const backwards = tasks.toReversed();
    const last = backwards[0]?.portion;
    const recut = backwards.map((task, index): Task => {
      const { portion } = tasks[index];
      if (portion.kind !== "given" || last.kind !== "given") return task;
      return { ...task, portion: { kind: "given", start: last.end - portion.end, end: last.end - portion.start } };
    });
    yield* (await arrayFrom(super.run(work, recut))).reverse();
  }
}
