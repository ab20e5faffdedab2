import type { Block, Run } from "../runtime/records/blocks.js";
import type { RangePortion } from "../runtime/task.js";
import { clamp, pack, sum } from "../support/collections.js";
import type { RunSettings } from "./engine.js";

/** Beyond this many ranges, they grow instead: each one more reads a block of every run a second time. */
const MAX_RANGES = 512;
/** Data is divided this many ways even if that makes ranges smaller than a split. */
const LEAST_RANGES = 16;

const bytesOf = (block: Block): number => block.address.length;

export const sizeOfRuns = (runs: readonly Run[]): number => sum(runs.flat().map(bytesOf));

/** Divides the sorted inputs of a stage into ranges of group keys, by their indexes alone. There is always one. */
export function divideByKey(
  inputs: readonly (readonly Run[])[],
  splitSize: number,
  choose?: RunSettings["chooseBoundaries"],
): RangePortion[] {
  const boundaries = choose?.(firstKeysOf(inputs.flat())) ?? chooseBoundaries(inputs.flat(), splitSize);
  const portions = Array.from({ length: boundaries.length + 1 }, (_, index) => ({
    range: { low: boundaries[index - 1], high: boundaries[index] },
    runs: inputs.map(() => new Map<Run, Block[]>()),
    rowsEnding: 0,
  }));
  for (const [input, runs] of inputs.entries()) {
    for (const run of runs) {
      for (const block of run) {
        const reached = portions.slice(rangeOf(block.first, boundaries), rangeOf(block.last, boundaries) + 1);
        for (const { runs: blocksByRun } of reached) {
          if (!blocksByRun[input].get(run)?.push(block)) blocksByRun[input].set(run, [block]);
        }
        reached[reached.length - 1].rowsEnding += block.rows;
      }
    }
  }
  let rowsBefore = 0;
  return portions.map(({ range, runs, rowsEnding }) => {
    const portion = {
      kind: "range",
      range,
      runs: runs.map((blocksByRun) => [...blocksByRun.values()]),
      rowsBefore,
    } as const;
    rowsBefore += rowsEnding;
    return portion;
  });
}

/** Divides rows that need no sorting, in their order. */
export function divideInOrder(runs: readonly Run[], splitSize: number): RangePortion[] {
  const size = Math.max(splitSize, sizeOfRuns(runs) / MAX_RANGES);
  return pack(runs.flat(), bytesOf, size).map((blocks) => ({
    kind: "range",
    range: {},
    runs: [[blocks]],
    rowsBefore: 0,
  }));
}

const firstKeysOf = (runs: readonly Run[]): string[] => [...new Set(runs.flat().map(({ first }) => first))].sort();

function chooseBoundaries(runs: readonly Run[], splitSize: number): string[] {
  const blocks = runs.flat().sort((a, b) => (a.first < b.first ? -1 : a.first > b.first ? 1 : 0));
  const total = sum(blocks.map(bytesOf));
  // At a boundary one block of every run is read by both sides, so a range should span several of each.
  const worthwhile = (4 * runs.length * total) / Math.max(1, blocks.length);
  const wanted = Math.max(worthwhile, Math.min(total / LEAST_RANGES, splitSize));
  const size = clamp(wanted, splitSize / LEAST_RANGES, Math.max(4 * splitSize, total / MAX_RANGES));
  return [...new Set(pack(blocks, bytesOf, size).map(([block]) => block.first))].slice(1);
}

/** How many of the boundaries are at or before the key. */
function rangeOf(key: string, boundaries: readonly string[]): number {
  let low = 0;
  for (let high = boundaries.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (boundaries[middle] <= key) low = middle + 1;
    else high = middle;
  }
  return low;
}
