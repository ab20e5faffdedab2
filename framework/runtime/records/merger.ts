import { clamp, pack, sum } from "../../support/collections.js";
import { type BlockStore, type Run, RunWriter } from "./blocks.js";
import type { DiskBlocks } from "./disk-blocks.js";
import { compareKeys } from "./record.js";
import { type KeyRange, RunCursor } from "./run-cursor.js";

const MAX_FAN_IN = 256;

/** Merges runs by key. Ties go to the earlier run, so rows keep their order through a shuffle. */
export class Merger {
  /** The cursor whose record is next. Once that is done, all are. */
  top: RunCursor;
  /** A tournament: node `n` holds the loser of the match between nodes `2n` and `2n + 1`. */
  private readonly losers: Int32Array;
  private winner: number;

  constructor(
    private readonly cursors: readonly RunCursor[],
    /** How many records came before the range. */
    readonly skipped: number,
  ) {
    this.losers = new Int32Array(cursors.length);
    this.winner = this.play(1);
    this.top = cursors[this.winner];
  }

  advance(): void {
    const { cursors, losers } = this;
    let { winner } = this;
    cursors[winner].advance();
    for (let node = (winner + cursors.length) >> 1; node > 0; node >>= 1) {
      const challenger = losers[node];
      if (this.beats(challenger, winner)) {
        losers[node] = winner;
        winner = challenger;
      }
    }
    this.winner = winner;
    this.top = cursors[winner];
  }

  private play(node: number): number {
    if (node >= this.cursors.length) return node - this.cursors.length;
    const left = this.play(2 * node);
    const right = this.play(2 * node + 1);
    const leftWins = this.beats(left, right);
    this.losers[node] = leftWins ? right : left;
    return leftWins ? left : right;
  }

  private beats(first: number, second: number): boolean {
    const a = this.cursors[first];
    const b = this.cursors[second];
    if (a.word0 !== b.word0) return a.word0 < b.word0;
    if (a.word1 !== b.word1) return a.word1 < b.word1;
    if (a.isDone || b.isDone) return b.isDone;
    const order = compareKeys(a.view, a.record, b.view, b.record, 0);
    return order === 0 ? first < second : order < 0;
  }
}

/** Where a task finds the blocks that it was given, and keeps those that are only its own. */
export interface Storage {
  readonly shared: BlockStore;
  readonly scratch: DiskBlocks;
  readonly blockSize: number;
}

let passes = 0;

/** Holds one block of each run, so with more runs than `budget` allows it first merges neighbours into longer ones. */
export function merge(runs: readonly Run[], range: KeyRange, budget: number, storage: Storage): Merger {
  const { shared, scratch, blockSize } = storage;
  const fanIn = clamp(Math.floor(budget / blockSize), 2, MAX_FAN_IN);
  let skipped = 0;
  let open = (run: Run): RunCursor => new RunCursor(shared, run, range);
  const mergerOf = (some: readonly Run[]): Merger => {
    const cursors = (some.length > 0 ? some : [[]]).map(open);
    skipped += sum(cursors.map((cursor) => cursor.skipped));
    return new Merger(cursors, skipped);
  };

  let remaining = runs;
  while (remaining.length > fanIn) {
    const writer = new RunWriter(scratch, `merge-${passes++}`, blockSize);
    const longer = pack(remaining, () => 1, fanIn).map((neighbours) => {
      for (const merger = mergerOf(neighbours); !merger.top.isDone; merger.advance())
        writer.add(merger.top.view, merger.top.record);
      return writer.endRun();
    });
    if (remaining !== runs) scratch.release(remaining.flat().map((block) => block.address));
    remaining = longer;
    open = (run) => new RunCursor(scratch, run);
  }
  return mergerOf(remaining);
}
