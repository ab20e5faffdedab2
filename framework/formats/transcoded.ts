// Between a file's own bytes and those that a codec scans and writes, which are in `charset.encoding`.
import type { ByteWriter } from "../support/bytes.js";
import { SumidaError } from "../support/errors.js";
import type { ByteStream, Charset } from "./charsets/charset.js";
import { diagnoseSignature, SIGNATURE_BYTES } from "./charsets/diagnose.js";
import type { ByteSource } from "./format.js";

/** What a scanned file may start with, in a charset that has a mark. */
export const BYTE_ORDER_MARK = Buffer.from("\ufeff");

/** The file as a stream of UTF-8 if its charset has a transcoding, and otherwise itself. */
export function transcoded(source: ByteSource, charset: Charset, checksSignature = true): ByteSource {
  const { transcoding } = charset;
  if (!transcoding) return source;
  const read = (): ByteStream =>
    transcoding.toUtf8(checksSignature ? withSignatureChecked(source, charset) : source.read(0, source.size));
  return { name: source.name, size: Infinity, read };
}

/** Refuses a file whose first bytes show that it is not text in the charset. `transcoded` does so for what it wraps. */
export function checkSignature(head: Uint8Array, charset: Charset, file: string): void {
  const diagnosis = diagnoseSignature(head, charset);
  if (diagnosis) throw new SumidaError({ code: "not-text", at: { file, line: 1 }, ...diagnosis });
}

async function* withSignatureChecked(source: ByteSource, charset: Charset): ByteStream {
  let head: Buffer | undefined = Buffer.alloc(0);
  for await (const chunk of source.read(0, source.size)) {
    if (head === undefined) {
      yield chunk;
      continue;
    }
    head = Buffer.concat([head, chunk]);
    if (head.length < SIGNATURE_BYTES) continue;
    checkSignature(head, charset, source.name);
    yield head;
    head = undefined;
  }
  if (head === undefined) return;
  checkSignature(head, charset, source.name);
  yield head;
}

/** Turns the whole records that were written from `start` on into the file's own bytes. */
export function transcodeFrom(start: number, out: ByteWriter, { transcoding }: Charset): void {
  if (!transcoding) return;
  const text = out.bytes.toString("utf8", start, out.length);
  out.length = start;
  out.append(transcoding.encode(text));
}
