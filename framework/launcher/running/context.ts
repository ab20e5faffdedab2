import type { Engines, RunSettings } from "../../engines/engine.js";
import type { StopSignals } from "../interruption.js";
import type { Locks } from "../locks/locks.js";
import type { Log } from "../logs/log.js";
import type { Phase } from "../phases/phases.js";
import type { Pools } from "../phases/pools.js";
import type { PreparedBatch } from "../prepare.js";
import type { ProgressDisplay } from "../progress/display.js";
import type { RunRecord, TableDigests } from "../records/record.js";
import type { Recorder } from "../records/recorder.js";
import type { RecordStore } from "../records/store.js";
import type { Mask } from "../secrets.js";
import type { LaunchSettings } from "../settings.js";

/** What was asked for, beside the batch and its arguments. */
export interface LaunchRequest {
  /** If there are any, only these jobflows run, whatever they come after. */
  readonly flows: readonly string[];
  /** These run nothing, and count as succeeded. */
  readonly skipFlows: readonly string[];
  readonly serializeFlows: boolean;
  readonly keepGoing: boolean;
  readonly resume: boolean;
  /** For a backfill. */
  readonly table?: TableDigests;
  readonly profile: string | undefined;
  /** For a single jobflow, where a scheduler supplies it. */
  readonly executionId?: string;
  /** Exactly this phase runs, and no `finalize` after it. */
  readonly phase?: Phase;
}

/** Who started the launch, and wants its results. */
export interface Caller {
  /** The command line that would resume this launch. */
  resumeCommand(batch: PreparedBatch, mask: Mask): string | undefined;
  onSummary(text: string): void;
  /** Called as each run ends. */
  onRecord(record: RunRecord): void;
}

export interface Launch {
  readonly request: LaunchRequest;
  readonly settings: LaunchSettings;
  readonly runSettings: RunSettings;
  readonly engines: Engines;
  readonly signals: StopSignals;
  readonly log: Log;
  readonly progress: ProgressDisplay;
  readonly caller: Caller;
}

/** One run of a batch. A launch makes one for each round of a backfill. */
export interface RunContext extends Launch {
  readonly batch: PreparedBatch;
  readonly store: RecordStore;
  readonly recorder: Recorder;
  readonly locks: Locks;
  readonly pools: Pools;
}
