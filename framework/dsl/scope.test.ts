import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../compiler/compile.js";
import { runJobflow } from "../engines/coordinator.js";
import { InlineEngine } from "../engines/local/inline-engine.js";
import { batch, confluent, counter, report } from "../index.js";
import { MAX_REPORTS } from "../runtime/task.js";
import { Id, ids, ROOMY, sales, stores } from "./flows.fixture.js";

/** Runs a jobflow with two rows to a task, and gives its counts and the reports that were shown. */
async function run(describe, { splitSize = 128, Engine = InlineEngine } = {}) {
  const [jobflow] = compile(batch("b", {}, (b) => b.jobflow("j", describe)).describe({}));
  const engine = new Engine([jobflow.graph], ROOMY.memory);
  const shown = [];
  const onReport = ({ level, operator, message }) => shown.push(`${level}: ${operator}: ${message}`);
  try {
    const { counts } = await runJobflow(jobflow, { engine, settings: { ...ROOMY, splitSize }, onReport });
    return { ...counts, shown };
  } finally {
    await engine.close();
  }
}

function countAndReport() {
  const body = ({ id }) => {
    counter("rows").add();
    counter("ids").add(id);
    if (id % 2) report.warn(`odd ${id}`);
  };
  ids(5).extract({}, body, { name: "audit" });
}

class RunsTwice extends InlineEngine {
  async *run(work, tasks) {
    const lost = tasks.map((task) => ({ ...task, attempt: `${task.attempt}-lost` }));
    for await (const result of super.run(work, lost)) assert.equal(result.fault, undefined);
    yield* super.run(work, tasks);
  }
}

for (const [how, Engine] of Object.entries({ once: InlineEngine, twice: RunsTwice })) {
  test(`counters add up by name and reports come in order, with every task run ${how}`, async () => {
    const { counters, reports, shown } = await run(countAndReport, { Engine });
    assert.deepEqual(counters, [
      { name: "ids", count: 10 },
      { name: "rows", count: 5 },
    ]);
    assert.deepEqual(reports, { info: 0, warn: 2, error: 0 });
    assert.deepEqual(shown, ['warn: extract "audit": odd 1', 'warn: extract "audit": odd 3']);
  });
}

test("a report after emit is still its own operator's, and an error report does not fail the run", async () => {
  const { shown } = await run(() => {
    const { out } = ids(1).extract({ out: Id }, (row, emit) => {
      emit.out(row);
      report.error("after");
    });
    out.logging("info", ({ id }) => `row ${id}`);
  });
  assert.deepEqual(shown, ["info: logging: row 0", "error: extract: after"]);
});

test("past the limit, reports are counted but not shown", async () => {
  const { reports, shown } = await run(() => ids(MAX_REPORTS + 5).logging("info", () => "x"), { splitSize: 1 << 18 });
  assert.deepEqual([reports.info, shown.length], [MAX_REPORTS + 5, MAX_REPORTS]);
});

test("a named operator counts the rows of each port, over all its lanes", async () => {
  const { operators } = await run(() => {
    const { found, missed } = confluent(sales(), sales()).masterCheck(stores(), { on: ["store"], name: "known" });
    found.filter(({ id }) => id > 3, { name: "late" }).stop();
    missed.stop();
  });
  assert.deepEqual(operators, [
    { label: 'masterCheck "known"', port: "found", rows: 8 },
    { label: 'masterCheck "known"', port: "missed", rows: 2 },
    { label: 'filter "late"', port: "out", rows: 4 },
  ]);
});

test("counters, reports and views refuse to work outside an operator", () => {
  assert.throws(() => counter("n").add(), /A counter can be used only inside an operator's function/);
  assert.throws(() => report.info("x"), /report can be used only inside/);
  assert.throws(() => [...ids(1).view()], /A view can be used only inside/);
});

test("a counter needs a name, and takes only integers", () => {
  assert.throws(() => counter(""), /"" cannot name a counter/);
  assert.throws(() => counter("n").add(0.5), /takes integers, not 0.5/);
});
