import type { MatchedFile } from "../directio/input-files.js";
import type { IfEmpty } from "../directio/output.js";
import { type BasedPath, type FilePath, type Location, locate, type Path, type Resolver } from "../directio/paths.js";
import { memberPatternOf } from "../directio/plain-files.js";
import { aTrigger } from "../directio/triggers.js";
import { LOCAL_DISK, type StoredPath } from "../filesystems/store.js";
import { within } from "../formats/file-options.js";
import { aFormat, type Codec, codecOf, type Format } from "../formats/format.js";
import { Reject } from "../formats/reject.js";
import { columnsOf, type Row } from "../model/model.js";
import { type Fault, SumidaError } from "../support/errors.js";
import { aBoolean, aFunction, aText, aTextList, checkOptions, expecting, isObject, oneOf } from "../support/options.js";
import { flowOf, portOf } from "./edge.js";
import type { Flow, Order } from "./flow.js";
import { Node } from "./node.js";
import { demand, outputsOf, termsOf } from "./operators/arguments.js";
import type { RejectLimit } from "./spec.js";

/** The rows of an input's files, in the order of their names. */
export interface Input<R> extends Flow<R> {
  /** The records that a `reject` policy turned away. If the format has such a policy, they must be used or stopped. */
  readonly rejects: Flow<Row<typeof Reject>>;
}

/** The options of `io.read`. */
export interface ReadOptions<R = unknown> {
  /** Without it, a path that matches no file fails the jobflow. */
  optional?: boolean;
  /** Fails the jobflow if more records than `count` are rejected, or more than a `share` (0 to 1) of all that are read. */
  rejectLimit?: RejectLimit;
  /** Chooses among the files that match, before any is opened. */
  pathFilter?: (file: MatchedFile) => boolean;
  /** Chooses among the rows, as `filter` does. */
  recordFilter?: (row: R) => boolean;
  /** Takes only the files whose trigger has arrived: `"{file}.ok"`, `"{stem}.end"`, `"{folder}/END"` or `"_SUCCESS"`. */
  trigger?: string;
  /** What the commit does with the files that were read, and their triggers. An `archive` is a folder, on any store. */
  afterwards?: "delete" | { archive: string };
}

/** The options of `io.write`. */
export interface WriteOptions<R> {
  /** Sorts the rows of each file. Ties, and all rows without it, keep the flow's order. */
  order?: Order<R>;
  /** What a fixed name gets when there are no rows. The default is `header`; `noFile` removes the old file. */
  ifEmpty?: IfEmpty;
  /** Allows this output to replace or delete a file that its jobflow reads. */
  replacesInput?: boolean;
  /** Empty files that appear once all the jobflow's data has, named as an input's `trigger` is. */
  trigger?: string;
}

/** A jobflow's files. Its outputs are published together, once all of them are complete. */
export interface DirectIo {
  read<R>(
    name: string,
    format: Format<R>,
    path: string | FilePath | Omit<BasedPath, "delete">,
    options?: ReadOptions<NoInfer<R>>,
  ): Input<R>;
  write<R>(name: string, flow: Flow<R>, format: Format<NoInfer<R>>, path: Path, options?: WriteOptions<R>): void;
}

const aLimit = expecting(
  "an object with count or share, such as { count: 10 }",
  (value) => isObject(value) && Object.keys(value).length > 0,
);
const LIMIT_RULES = {
  count: expecting("a whole number from 0 up", (value) => Number.isSafeInteger(value) && (value as number) >= 0),
  share: expecting(
    "from 0 to 1, such as 0.05 for 5%",
    (value) => typeof value === "number" && value >= 0 && value <= 1,
  ),
};

const READ_RULES = {
  optional: aBoolean,
  rejectLimit: aLimit,
  pathFilter: aFunction,
  recordFilter: aFunction,
  trigger: aTrigger,
  afterwards: expecting(
    '"delete", or { archive: "a folder" }',
    (value) =>
      value === "delete" ||
      (isObject(value) &&
        Object.keys(value).join() === "archive" &&
        typeof value.archive === "string" &&
        value.archive !== ""),
  ),
};

export const directIo = (sources: Resolver): DirectIo => ({
  read<R>(name: string, format: Format<R>, path: Path, options?: ReadOptions<R>): Input<R> {
    const { codec, location, faults } = endpoint("read", name, format, path, sources);
    const optionFaults = checkReadOptions(options);
    const given = optionFaults.length === 0 ? (options ?? {}) : {};
    const { optional = false, rejectLimit, trigger, pathFilter, recordFilter, afterwards } = given;
    const { archive, faults: archiveFaults } = archiveOf(afterwards, sources);
    const node = new Node({
      method: "read",
      name,
      spec: {
        kind: "input",
        name,
        location,
        isOptional: optional,
        trigger,
        isConsumed: afterwards === undefined ? undefined : true,
        archive,
        canReject: codec.canReject,
        rejectLimit: { ...rejectLimit },
      },
      outputs: outputsOf({ out: format.model, rejects: Reject }),
      codec,
      pathFilter,
      faults: [...faults, ...optionFaults, ...archiveFaults],
    });
    const rows = flowOf<R>(node);
    return Object.assign(recordFilter ? rows.filter(recordFilter) : rows, {
      rejects: flowOf<Row<typeof Reject>>(node, 1),
    });
  },

  write(name, flow, format, path, options) {
    const input = portOf("write", flow);
    const { codec, location, faults } = endpoint("write", name, format, path, sources);
    const rules = {
      order: aTextList,
      ifEmpty: oneOf("header", "emptyFile", "noFile"),
      replacesInput: aBoolean,
      trigger: aTrigger,
    };
    const optionFaults = checkOptions(options, rules);
    const {
      order = [],
      ifEmpty = "header",
      replacesInput = false,
      trigger,
    } = optionFaults.length === 0 ? (options ?? {}) : {};
    const columns = columnsOf(format.model);
    new Node({
      method: "write",
      name,
      spec: {
        kind: "output",
        target: { name, location, ifEmpty, replacesInput, trigger },
        columns,
        order: termsOf(order, columns),
      },
      inputs: [input],
      codec,
      faults: [...faults, ...optionFaults],
    });
  },
});

function archiveOf(
  afterwards: ReadOptions["afterwards"],
  sources: Resolver,
): { archive?: StoredPath; faults: Fault[] } {
  try {
    return { archive: isObject(afterwards) ? sources.resolve(afterwards.archive) : undefined, faults: [] };
  } catch (error) {
    if (!(error instanceof SumidaError)) throw error;
    return { faults: [error.fault] };
  }
}

function checkReadOptions(options: ReadOptions<never> | undefined): Fault[] {
  const faults = checkOptions(options, READ_RULES);
  return faults.length > 0 ? faults : within("rejectLimit", checkOptions(options?.rejectLimit, LIMIT_RULES));
}

function endpoint(
  method: "read" | "write",
  name: string,
  format: object,
  path: Path,
  sources: Resolver,
): { codec: Codec; location: Location; faults: Fault[] } {
  demand(method, { name: [name, aText], format: [format, aFormat] });
  const codec = codecOf(format) as Codec;
  try {
    memberPatternOf(codec.compression);
    return { codec, location: locate(path, sources), faults: [...codec.faults[method]] };
  } catch (error) {
    if (!(error instanceof SumidaError)) throw error;
    // A stand-in that passes the other checks, so that they can go on to find the graph's other mistakes.
    const location = { store: LOCAL_DISK, base: `/${name}`, pattern: method, deletes: [] };
    return { codec, location, faults: [...codec.faults[method], error.fault] };
  }
}
