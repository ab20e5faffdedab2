// `skipLastLines`: the file as if it ended before them.
import { ByteWriter, KiB } from "../../support/bytes.js";
import { SumidaError } from "../../support/errors.js";
import { formatSize, plural } from "../../support/wording.js";
import { CR, LF } from "../ascii.js";
import type { ByteStream } from "../charsets/charset.js";
import type { ByteSource } from "../format.js";
import { isBlankLine, looseText } from "./records.js";
import type { TextSettings } from "./settings.js";

export interface Shortened extends ByteSource {
  /** Whether any text was cut off. A stream knows only once it has been read to its end. */
  hasLostText: boolean;
}

export async function withoutLastLines(source: ByteSource, settings: TextSettings): Promise<Shortened> {
  const { name, size } = source;
  const shortened: Shortened = { name, size, hasLostText: false, read: (start, end) => source.read(start, end) };
  if (settings.skipLastLines === 0) return shortened;
  if (size === Infinity) return Object.assign(shortened, { read: () => holdingBack(source, shortened, settings) });
  return Object.assign(shortened, { size: await sizeWithoutLastLines(source, shortened, settings) });
}

/** Each span reads the file's end for itself, as it does the header. */
async function sizeWithoutLastLines(source: ByteSource, shortened: Shortened, settings: TextSettings): Promise<number> {
  for (let count = 4 * KiB; ; count *= 4) {
    const start = Math.max(0, source.size - count);
    const tail = new ByteWriter(source.size - start);
    for await (const chunk of source.read(start, source.size)) tail.append(chunk);
    const { cut, found } = lastLinesOf(tail.contents(), settings);
    checkHeld(tail.length - cut, source, settings);
    if (cut === 0 && start > 0) continue;
    noteFound(found, shortened, settings);
    return start + cut;
  }
}

/** Hands on a stream's lines as soon as enough others have come after them. */
async function* holdingBack(source: ByteSource, shortened: Shortened, settings: TextSettings): ByteStream {
  const held = new ByteWriter();
  let lookAt = 0;
  for await (const chunk of source.read(0, Infinity)) {
    held.append(chunk);
    if (held.length < lookAt) continue;
    const bytes = held.contents();
    const wholeLines = Math.max(bytes.lastIndexOf(LF), bytes.lastIndexOf(CR)) + 1;
    const { cut } = lastLinesOf(bytes.subarray(0, wholeLines), settings);
    yield bytes.subarray(0, cut);
    held.length = bytes.copy(bytes, 0, cut);
    // What is held may still be the last lines and one whole record before them.
    checkHeld(held.length / 2, source, settings);
    lookAt = 2 * held.length;
  }
  const { cut, found } = lastLinesOf(held.contents(), settings);
  checkHeld(held.length - cut, source, settings);
  noteFound(found, shortened, settings);
  yield held.bytes.subarray(0, cut);
}

/** Where they start, which is 0 if too few are `found`. Empty rows at the very end do not count. */
function lastLinesOf(bytes: Buffer, settings: TextSettings): { cut: number; found: number } {
  let found = 0;
  let end = bytes.length;
  while (end >= 0) {
    let start = end;
    while (start > 0 && bytes[start - 1] !== LF && bytes[start - 1] !== CR) start--;
    if (
      found > 0 ||
      (start < end && !isBlankLine(looseText(bytes.subarray(start, end), settings.charset.encoding), settings))
    )
      found++;
    if (found === settings.skipLastLines) return { cut: start, found };
    end = start - (bytes[start - 1] === LF && bytes[start - 2] === CR ? 2 : 1);
  }
  return { cut: 0, found };
}

function noteFound(found: number, shortened: Shortened, { skipLastLines }: TextSettings): void {
  shortened.hasLostText = found > 0;
  if (found === 0 || found === skipLastLines) return;
  throw new SumidaError({
    code: "too-few-lines",
    at: { file: shortened.name },
    problem: `the file has ${plural(found, "line")}, but skipLastLines is ${skipLastLines}`,
    remedy: "Check that the file is whole, or lower skipLastLines.",
  });
}

function checkHeld(count: number, source: ByteSource, { maxRecordSize }: TextSettings): void {
  if (count <= maxRecordSize) return;
  throw new SumidaError({
    code: "too-long",
    at: { file: source.name },
    problem: `the lines that skipLastLines holds back are longer than the limit of ${formatSize(maxRecordSize)}`,
    remedy: "Look for missing line ends, or raise maxRecordSize.",
  });
}
