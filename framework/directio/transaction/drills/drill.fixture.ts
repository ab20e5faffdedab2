import assert from "node:assert/strict";
import { DataSources } from "../../data-sources.js";
import { runFiles } from "../../jobflow.fixture.js";
import { isThorough } from "./crashes.fixture.js";
import { assertSafeToSee, everything, fill, NEW, night, OLD, ROWS, readNext, visible } from "./night.fixture.js";

const runNight = (sources) => runFiles(night, { sources });

/**
 * A drill's `ground` has:
 * - `fresh()`, which gives the settings of empty folders;
 * - `crashing(settings, moment, work)`, which runs `work` ("night" or "read") until that moment, counted from 0, and
 *   gives whether it came that far.
 */
export const WORKS = { night: runNight, read: readNext };

async function crashedAt(ground, moment) {
  const settings = await ground.fresh();
  await fill(new DataSources(settings), OLD);
  return (await ground.crashing(settings, moment, "night")) ? settings : undefined;
}

/** Gives which output the crash came to. With `readsFirst` a reader meets the wreck, and otherwise the rerun does. */
async function recover(settings, readsFirst) {
  const sources = new DataSources(settings);
  const hadChanged = await assertSafeToSee(settings);
  const rows = readsFirst ? await readNext(sources) : undefined;
  if (readsFirst) assert.deepEqual(visible(await everything(sources)), rows === ROWS.old ? OLD : NEW);
  const outcome = await runNight(sources).then(
    () => "old",
    (error) => (error.code === "input-not-found" ? "new" : Promise.reject(error)),
  );
  if (readsFirst) assert.equal(rows, ROWS[outcome]);
  if (hadChanged) assert.equal(outcome, "new");
  assert.deepEqual(await everything(sources), NEW);
  return outcome;
}

const during = (what, work) =>
  work().catch((error) => {
    throw new Error(`after a crash at ${what}`, { cause: error });
  });

/** Crashes a night at every `step`th moment. Gives the moments, by the output that they came to. */
async function drillCommit(ground, step = 1) {
  const moments = { old: [], new: [] };
  for (let moment = 0, round = 0; ; moment += step, round++) {
    const settings = await crashedAt(ground, moment);
    if (!settings) break;
    moments[await during(`moment ${moment}`, () => recover(settings, round % 2 === 0))].push(moment);
  }
  assert.ok(moments.old.length > 1 && moments.new.length > 1, JSON.stringify(moments));
  return moments;
}

/** Crashes a night at `first`, and then the reader that repairs it at every `step`th moment. */
async function drillRepair(ground, first, step = 1) {
  let crashes = 0;
  for (let moment = 0; ; moment += step, crashes++) {
    const settings = await crashedAt(ground, first);
    const hasCrashed = await ground.crashing(settings, moment, "read");
    await during(`moments ${first} and ${moment}`, () => recover(settings, crashes % 2 === 0));
    if (!hasCrashed) break;
  }
  assert.ok(crashes > 0);
}

/** The whole drill. The repairs are of the last crash that comes to the old output, and of the first that does not. */
export async function drill(ground, { step = 1, repairStep = step } = {}) {
  const moments = await drillCommit(ground, isThorough ? 1 : step);
  const firsts = isThorough
    ? [moments.old.at(-1), ...moments.new.filter((_, index) => index % 16 === 0)]
    : [moments.old.at(-1), moments.new[0]];
  for (const first of firsts) await drillRepair(ground, first, isThorough ? 1 : repairStep);
}
