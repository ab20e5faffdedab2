import type { Gunzip, Gzip } from "node:zlib";
import type { ByteStream } from "../charsets/charset.js";
import type { Compression, Compressor } from "./compression.js";
import { corrupt, cutShort, notCompressed, trailingBytes } from "./faults.js";

export const GZIP: Compression = { name: "gzip", decompress, compressTo };

/** Each piece is a trip to another thread, so Node's default of 16 KiB is several times as slow. */
const OPTIONS = { chunkSize: 1 << 20 };
const SIGNATURE = [0x1f, 0x8b];

async function* decompress(chunks: ByteStream): ByteStream {
  const gunzip = (await import("node:zlib")).createGunzip(OPTIONS);
  const head: number[] = [];
  const feeding = feed(gunzip, chunks, head);
  feeding.catch((error) => gunzip.destroy(error));
  try {
    yield* gunzip;
    await feeding;
  } catch (error) {
    throw explain(error, head);
  } finally {
    gunzip.destroy();
    await feeding.catch(() => {});
  }
}

async function feed(gunzip: Gunzip, chunks: ByteStream, head: number[]): Promise<void> {
  let hasStopped = false;
  for await (const chunk of chunks) {
    if (head.length < 4) head.push(...chunk.subarray(0, 4 - head.length));
    const before = gunzip.bytesWritten;
    if (!hasStopped) await written(gunzip, chunk);
    if (gunzip.destroyed && !gunzip.readableEnded) return;
    // Node takes a zero after a member for a tape's padding, and silently drops all that follows.
    const unread = chunk.subarray(gunzip.bytesWritten - before);
    if (unread.some((byte) => byte !== 0)) throw trailingBytes("gzip");
    hasStopped ||= unread.length > 0;
  }
  if (!hasStopped) gunzip.end();
}

/** Resolves once the stream is done with `bytes`. A failure is left to its reader, as zlib then never calls back. */
function written(stream: Gunzip | Gzip, bytes: Uint8Array): Promise<void> {
  return new Promise((resolve) => {
    stream.once("close", resolve);
    stream.write(bytes, () => {
      stream.off("close", resolve);
      resolve();
    });
  });
}

function explain(error: unknown, head: readonly number[]): unknown {
  const { code, message } = error as NodeJS.ErrnoException;
  if (code !== "Z_BUF_ERROR" && code !== "Z_DATA_ERROR") return error;
  const isGzip = head.length > 0 && head.slice(0, 2).every((byte, at) => byte === SIGNATURE[at]);
  if (!isGzip) return notCompressed("gzip", Uint8Array.from(head));
  if (code === "Z_BUF_ERROR") return cutShort("gzip");
  return message === "incorrect header check" ? trailingBytes("gzip") : corrupt("gzip", message);
}

async function compressTo(write: (bytes: Uint8Array) => Promise<void>): Promise<Compressor> {
  const gzip = (await import("node:zlib")).createGzip(OPTIONS);
  const draining = (async () => {
    for await (const bytes of gzip) await write(bytes);
  })();
  // The next call reports a failure.
  draining.catch(() => {});
  return {
    async write(bytes) {
      await written(gzip, bytes);
      if (gzip.destroyed) await draining;
    },
    finish() {
      gzip.end();
      return draining;
    },
    close: () => void gzip.destroy(),
  };
}
