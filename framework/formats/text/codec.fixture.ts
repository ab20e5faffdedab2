// Drives a format through the Codec contract alone, so that these tests outlive any scanner.
import assert from "node:assert/strict";
import { ByteWriter } from "../../support/bytes.js";
import { SumidaError } from "../../support/errors.js";
import { codecOf } from "../format.js";

/** Like a real store, it reuses one buffer, and so spoils each chunk when the next is asked for. */
export function sourceOf(content, chunkSize = 65_536) {
  const bytes = Buffer.from(content);
  return {
    name: "in.csv",
    size: bytes.length,
    async *read(start, end) {
      assert.ok(start <= end && end <= bytes.length, `${start}..${end} is outside the file`);
      const chunk = Buffer.alloc(Math.min(chunkSize, end - start));
      for (let at = start; at < end; at += chunkSize) {
        yield chunk.subarray(0, bytes.copy(chunk, 0, at, Math.min(end, at + chunkSize)));
        chunk.fill('"');
      }
    },
  };
}

/** The rows and their lines, as far as the data error that ended them, if one did. */
export async function readSpan(reader, source, span = { start: 0, end: source.size, isAligned: true }) {
  const rows = [];
  const lines = [];
  try {
    for await (const batch of reader.read(source, span)) {
      batch.forEach((row) => {
        rows.push(row);
        lines.push(reader.line);
      });
    }
    return { rows, lines, fault: undefined };
  } catch (error) {
    if (!(error instanceof SumidaError)) throw error;
    return { rows, lines, fault: error.fault };
  }
}

export const readerOf = (format, wanted = Object.keys(format.model.fields)) => codecOf(format).reader(wanted);

export const attempt = (format, content, chunkSize) => readSpan(readerOf(format), sourceOf(content, chunkSize));

export async function read(format, content, chunkSize) {
  const { rows, fault } = await attempt(format, content, chunkSize);
  if (fault) throw new SumidaError(fault);
  return rows;
}

export async function write(format, rows) {
  const out = new ByteWriter();
  const writer = codecOf(format).writer(out);
  writer.begin();
  for (const row of rows) writer.write(row);
  await writer.end();
  return out.contents().toString();
}
