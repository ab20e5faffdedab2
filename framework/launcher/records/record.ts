// What is stored of a run, and what `--json` prints. Times are in ISO 8601, UTC. Secrets have been hidden in all text.
import type { Level } from "../../dsl/spec.js";
import type { FileCounts, InputCounts, JobflowCounts } from "../../engines/tally.js";
import type { JobflowTrace } from "../../engines/tracing/trace.js";
import type { Fault } from "../../support/errors.js";
import type { Launcher } from "../locks/presence.js";
import type { Outcome } from "../logs/codes.js";
import type { Phase } from "../phases/phases.js";

/** A field can be added under the same version, if it is optional. */
export const RECORD_VERSION = 1;

export const MOST_RECORDED_WARNINGS = 100;

export interface RunRecord {
  readonly version: typeof RECORD_VERSION;
  /** Ids sort in the order in which the runs started. */
  readonly id: string;
  readonly batch: string;
  readonly arguments: Readonly<Record<string, string>>;
  /** `killed` is never stored: it is what `running` means once the launcher is dead. */
  status: "running" | Outcome | "killed";
  exitStatus?: number;
  readonly startedAt: string;
  seconds?: number;
  readonly launcher: Launcher;
  readonly sumida: string;
  /** What a resumption warns of, if it has changed. */
  readonly digests: { readonly code: string; readonly fileArguments: string; readonly mounts?: string };
  readonly profile?: string;
  /** The run that this one continues. */
  readonly resumes?: string;
  /** For a round of a parameter table: the first run of that backfill. */
  readonly backfill?: string;
  readonly table?: TableDigests;
  /** For a run of one phase, whose scheduler keeps track of the progress itself. */
  readonly phase?: Phase;
  readonly resumeCommand?: string;
  /** Only those that were asked for. */
  readonly jobflows: readonly JobflowRecord[];
}

/** By either of these, a resumption knows a backfill for its own. */
export interface TableDigests {
  /** Of the file's path and the other arguments, which outlast a correction of the table. */
  readonly place: string;
  /** Of all the rounds' arguments, which outlast a move. */
  readonly rounds: string;
}

/** What a resumption takes over. */
export interface Progress {
  executionId?: string;
  /** The name of the file whose being there proves the commit, also where no record tells of it. */
  readonly receipt: string;
  committed: boolean;
  /** The phases that need not run again, if it has committed. */
  done: Phase[];
  /** Its commands have begun, and `finalize` has not succeeded since. */
  needsFinalize: boolean;
}

export interface JobflowRecord extends Progress {
  readonly id: string;
  /** Both those that it names and those with which it shares files. */
  readonly after: readonly string[];
  /** `skipped` was asked for, and `passed` means that an earlier run had finished it. */
  status: "pending" | "running" | Outcome | "skipped" | "passed" | "killed";
  startedAt?: string;
  seconds?: number;
  /** Those of this run that had anything to do. */
  readonly phases: PhaseRecord[];
  counts?: RecordedCounts;
  /** The first of its warnings and error reports. */
  readonly warnings: { readonly level: Level; readonly message: string }[];
  failure?: Fault;
  /** The token of the launcher whose lock kept it from starting. */
  heldBy?: string;
  /** How its graph ran in this run, as far as it came. */
  trace?: JobflowTrace;
}

export interface PhaseRecord {
  readonly phase: Phase;
  status: "running" | Outcome;
  readonly startedAt: string;
  seconds?: number;
  readonly commands: CommandRecord[];
}

/** Its arguments are left out, since they may hold credentials. */
export interface CommandRecord {
  readonly name: string;
  status: "running" | Outcome;
  readonly startedAt: string;
  seconds?: number;
  tries: number;
}

/** Long lists of files are cut, so `fileCount` says how many there were. */
export interface RecordedCounts extends JobflowCounts {
  readonly inputs: readonly (InputCounts & { readonly fileCount: number })[];
  readonly outputs: readonly (FileCounts & { readonly fileCount: number })[];
}

export const isFinished = ({ status }: JobflowRecord): boolean =>
  status === "succeeded" || status === "skipped" || status === "passed";
