import type { IfEmpty } from "../directio/output.js";
import { type BasedPath, type Location, locate, type Path } from "../directio/paths.js";
import { type Codec, codecOf, type Format } from "../formats/format.js";
import { columnsOf } from "../model/model.js";
import { type Fault, SumidaError } from "../support/errors.js";
import { aBoolean, aText, aTextList, checkOptions, expecting, isObject, oneOf } from "../support/options.js";
import { flowOf, portOf } from "./edge.js";
import type { Flow, Order } from "./flow.js";
import { Node } from "./node.js";
import { demand, outputsOf, termsOf } from "./operators/arguments.js";

/** The rows of an input's files, in the order of their names. */
export interface Input<R> extends Flow<R> {}

export interface ReadOptions {
  /** Without it, a path that matches no file fails the jobflow. */
  optional?: boolean;
}

export interface WriteOptions<R> {
  /** Sorts the rows of each file. Ties, and all rows without it, keep the flow's order. */
  order?: Order<R>;
  /** What a fixed name gets when there are no rows. The default is `header`; `noFile` removes the old file. */
  ifEmpty?: IfEmpty;
  /** Allows this output to replace or delete a file that its jobflow reads. */
  replacesInput?: boolean;
}

/** A jobflow's files. Its outputs are published together, once all of them are complete. */
export interface DirectIo {
  read<R>(name: string, format: Format<R>, path: string | Omit<BasedPath, "delete">, options?: ReadOptions): Input<R>;
  write<R>(name: string, flow: Flow<R>, format: Format<NoInfer<R>>, path: Path, options?: WriteOptions<R>): void;
}

const aFormat = expecting("a format, such as csv(Sale)", (value) => isObject(value) && codecOf(value) !== undefined);

export const directIo: DirectIo = {
  read(name, format, path, options) {
    const { codec, location, faults } = endpoint("read", name, format, path);
    const node = new Node({
      method: "read",
      name,
      spec: { kind: "input", name, location, isOptional: options?.optional === true },
      outputs: outputsOf({ out: format.model }),
      codec,
      faults: [...faults, ...checkOptions(options, { optional: aBoolean })],
    });
    return flowOf(node);
  },

  write(name, flow, format, path, options) {
    const input = portOf("write", flow);
    const { codec, location, faults } = endpoint("write", name, format, path);
    const rules = { order: aTextList, ifEmpty: oneOf("header", "emptyFile", "noFile"), replacesInput: aBoolean };
    const optionFaults = checkOptions(options, rules);
    const { order = [], ifEmpty = "header", replacesInput = false } = optionFaults.length === 0 ? (options ?? {}) : {};
    const columns = columnsOf(format.model);
    new Node({
      method: "write",
      name,
      spec: {
        kind: "output",
        target: { name, location, ifEmpty, replacesInput },
        columns,
        order: termsOf(order, columns),
      },
      inputs: [input],
      codec,
      faults: [...faults, ...optionFaults],
    });
  },
};

function endpoint(
  method: "read" | "write",
  name: string,
  format: object,
  path: Path,
): { codec: Codec; location: Location; faults: Fault[] } {
  demand(method, { name: [name, aText], format: [format, aFormat] });
  const codec = codecOf(format) as Codec;
  try {
    return { codec, location: locate(path), faults: [...codec.faults[method]] };
  } catch (error) {
    if (!(error instanceof SumidaError)) throw error;
    // A stand-in that passes the other checks, so that they can go on to find the graph's other mistakes.
    const location = { scheme: "file", base: `/${name}`, pattern: method, deletes: [] };
    return { codec, location, faults: [...codec.faults[method], error.fault] };
  }
}
