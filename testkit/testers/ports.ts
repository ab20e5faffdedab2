// A jobflow's inputs and outputs as rows. They pass through the real formats both ways.
import { isAscii } from "node:buffer";
import { posix } from "node:path";
import { find } from "../../framework/directio/find.js";
import type { MatchedFile } from "../../framework/directio/input-files.js";
import { inputPatternOf, type Segment } from "../../framework/directio/input-pattern.js";
import { triggerOf } from "../../framework/directio/triggers.js";
import type { Node } from "../../framework/dsl/node.js";
import type { InputSpec, SpecOf } from "../../framework/dsl/spec.js";
import type { FileCounts } from "../../framework/engines/tally.js";
import { type StoredPath, showPath } from "../../framework/filesystems/store.js";
import type { Charset } from "../../framework/formats/charsets/charset.js";
import { UTF_8 } from "../../framework/formats/charsets/registry.js";
import { type Codec, defineFormat, type Format } from "../../framework/formats/format.js";
import { columnsOf, modelOf } from "../../framework/model/model.js";
import type { AnyRow } from "../../framework/model/value-types.js";
import { RequestError, SumidaError } from "../../framework/support/errors.js";
import { figure, plural, quote } from "../../framework/support/wording.js";
import { encode } from "../codecs.js";
import type { DataOptions } from "../data/address.js";
import { decodeAll, loadInput } from "../data/load.js";
import type { Sandbox } from "./sandbox.js";

/** What a wildcard becomes, as in Asakusa. */
const WILDCARD = "__testing__";

export interface PreparedFile extends StoredPath {
  readonly bytes: Uint8Array;
}

const nameFor = (segment: Segment): string =>
  segment.kind === "name" ? segment.name : segment.kind === "match" ? segment.pieces.join(WILDCARD) : WILDCARD;

/** One file that the input will read as these rows, and its trigger if it waits for one. */
export async function prepareInput(node: Node, data: unknown, options: DataOptions): Promise<PreparedFile[]> {
  const { name, location, trigger } = node.spec as InputSpec;
  const { store, base } = location;
  const codec = node.parts.codec as Codec;
  const { model } = node.outputs[0];
  const what = `the input ${quote(name)}`;
  if (codec.faults.write.length > 0) {
    const problem = `${what} cannot be made from rows, since its format cannot write: ${codec.faults.write[0].problem}`;
    throw new SumidaError({ code: "unwritable-input", problem, remedy: "Give its file in files." });
  }
  const path = posix.join(base, ...inputPatternOf(location)[0].map(nameFor));
  const fileName = showPath(store, path);
  const rows = await loadInput(columnsOf(model), data, what, options);
  const format = defineFormat(model, codec);
  const { bytes } = await encode(format, rows, { fileName, timeZone: options.timeZone }).catch((error: unknown) => {
    if (!(error instanceof SumidaError)) throw error;
    throw new SumidaError({ ...error.fault, problem: `${what}: ${error.fault.problem}` });
  });
  const back = await readBack(format, [[fileName, bytes]], rows.length, options.timeZone);
  if (typeof back === "string") {
    throw new SumidaError({
      code: "unwritable-input",
      problem: `${what} cannot be made from these rows, since its format does not read back what it writes`,
      remedy:
        "Give its file in files, with any lines that the format passes over, as by skipFirstLines or skipLastLines.",
      details: [back],
    });
  }
  exemptFromFilter(node, fileName);
  const triggers =
    trigger === undefined ? [] : [{ store, path: triggerOf(trigger, base, path), bytes: Buffer.alloc(0) }];
  return [{ store, path, bytes }, ...triggers];
}

/** The rows of files that were written from `count` rows; or why they are not all there. */
async function readBack(
  format: Format<AnyRow>,
  files: readonly (readonly [name: string, bytes: Uint8Array])[],
  count: number | undefined,
  timeZone: string | undefined,
): Promise<AnyRow[] | string> {
  try {
    const parts = [];
    for (const [name, bytes] of files) parts.push(await decodeAll(format, bytes, name, timeZone));
    const rows = parts.flat();
    if (count === undefined || rows.length === count) return rows;
    return `${plural(count, "row")} written, ${figure(rows.length)} read back.`;
  } catch (error) {
    if (error instanceof SumidaError || error instanceof RequestError) return error.message;
    throw error;
  }
}

/** In another charset, UTF-8 reads as other characters, or fails with advice that would break the real job. */
export async function refuseMisreadText({ spec, parts }: Node, sandbox: Sandbox): Promise<void> {
  const { name, location } = spec as InputSpec;
  const { store, base } = location;
  const { charset } = parts.codec as Codec;
  if (!charset || charset === UTF_8) return;
  for (const { path } of await find(sandbox.open(store).fileSystem, base, inputPatternOf(location))) {
    const text = sandbox.textAt({ store, path });
    if (!text || isSpelledAsUtf8(text, charset)) continue;
    throw new SumidaError({
      code: "wrong-charset",
      at: { file: showPath(store, path) },
      problem: `text in files is written as UTF-8, but the input ${quote(name)} reads ${charset.name}`,
      remedy: `Give the file as bytes in ${charset.name}, such as encode() makes, or as { copy: path }; or give rows in inputs.`,
    });
  }
}

const isSpelledAsUtf8 = (text: string, { transcoding, encoding }: Charset): boolean =>
  isAscii(Buffer.from(text)) && Buffer.from(text).equals((transcoding ?? encoding).encode(text));

/** The test did not choose the file's name, so the filter is not asked about it. */
function exemptFromFilter({ parts }: Node, fileName: string): void {
  const { pathFilter } = parts;
  if (pathFilter)
    Object.assign(parts, { pathFilter: (file: MatchedFile) => file.path === fileName || pathFilter(file) });
}

/** The rows of the files that an output wrote, in name order; or why they cannot be read. */
export async function readOutput(
  { spec, parts }: Node,
  written: FileCounts,
  files: Readonly<Record<string, Buffer>>,
  timeZone: string | undefined,
): Promise<AnyRow[] | Error> {
  const codec = parts.codec as Codec;
  const format = defineFormat(modelOf(written.name, (spec as SpecOf<"output">).columns), codec);
  const contents = (written.rows > 0 ? written.files : []).map((name) => [name, files[name]] as const);
  // In `lines`, null is the way to write no line.
  const count = codec.description.startsWith("lines ") ? undefined : written.rows;
  const back = await readBack(format, contents, count, timeZone);
  if (typeof back !== "string") return back;
  return new SumidaError({
    code: "unreadable-output",
    problem: `the output ${quote(written.name)} cannot be read back in its format`,
    remedy: "Check its bytes in the result's files, or trace it to see the rows that it was given.",
    details: [back],
  });
}
