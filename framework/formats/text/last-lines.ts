// `skipLastLines`: the file as if it ended before them.
import { ByteWriter, KiB } from "../../support/bytes.js";
import { SumidaError } from "../../support/errors.js";
import { formatSize } from "../../support/wording.js";
import { CR, LF } from "../ascii.js";
import type { ByteStream } from "../charsets/charset.js";
import type { ByteSource } from "../format.js";
import { isBlankLine, looseText } from "./records.js";
import type { TextSettings } from "./settings.js";

export async function withoutLastLines(source: ByteSource, settings: TextSettings): Promise<ByteSource> {
  if (settings.skipLastLines === 0) return source;
  const { name } = source;
  if (source.size === Infinity) return { name, size: Infinity, read: () => holdingBack(source, settings) };
  return { name, size: await sizeWithoutLastLines(source, settings), read: (start, end) => source.read(start, end) };
}

/** Each span reads the file's end for itself, as it does the header. */
async function sizeWithoutLastLines(source: ByteSource, settings: TextSettings): Promise<number> {
  for (let count = 4 * KiB; ; count *= 4) {
    const start = Math.max(0, source.size - count);
    const tail = new ByteWriter(source.size - start);
    for await (const chunk of source.read(start, source.size)) tail.append(chunk);
    const cut = startOfLastLines(tail.contents(), settings);
    checkHeld(tail.length - cut, source, settings);
    if (cut > 0 || start === 0) return start + cut;
  }
}

/** Hands on a stream's lines as soon as enough others have come after them. */
async function* holdingBack(source: ByteSource, settings: TextSettings): ByteStream {
  const held = new ByteWriter();
  let lookAt = 0;
  for await (const chunk of source.read(0, Infinity)) {
    held.append(chunk);
    if (held.length < lookAt) continue;
    const bytes = held.contents();
    const wholeLines = Math.max(bytes.lastIndexOf(LF), bytes.lastIndexOf(CR)) + 1;
    const cut = startOfLastLines(bytes.subarray(0, wholeLines), settings);
    yield bytes.subarray(0, cut);
    held.length = bytes.copy(bytes, 0, cut);
    // What is held may still be the last lines and one whole record before them.
    checkHeld(held.length / 2, source, settings);
    lookAt = 2 * held.length;
  }
  const cut = startOfLastLines(held.contents(), settings);
  checkHeld(held.length - cut, source, settings);
  yield held.bytes.subarray(0, cut);
}

/** 0 if the bytes have too few lines. Empty rows at the very end do not count. */
function startOfLastLines(bytes: Buffer, settings: TextSettings): number {
  let left = settings.skipLastLines;
  let end = bytes.length;
  while (end > 0) {
    let start = end;
    while (start > 0 && bytes[start - 1] !== LF && bytes[start - 1] !== CR) start--;
    if (
      left < settings.skipLastLines ||
      (start < end && !isBlankLine(looseText(bytes.subarray(start, end), settings.charset.encoding), settings))
    )
      left--;
    if (left === 0) return start;
    end = start - (bytes[start - 1] === LF && bytes[start - 2] === CR ? 2 : 1);
  }
  return 0;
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
