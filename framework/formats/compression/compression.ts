import type { ByteStream } from "../charsets/charset.js";

/** Bytes to fewer bytes and back. It knows no format. */
export interface Compression {
  readonly name: string;
  /**
   * Joined members are one stream. A cut or corrupt one is a `SumidaError`, with no place. On either side, a chunk is
   * valid until the next one is asked for.
   */
  decompress(chunks: ByteStream): ByteStream;
  /** Starts one file, as one member, since some programs silently stop at the end of the first. */
  compressTo(write: (bytes: Uint8Array) => Promise<void>): Promise<Compressor>;
}

export interface Compressor {
  /** `bytes` may be reused once this has resolved. */
  write(bytes: Uint8Array): Promise<void>;
  finish(): Promise<void>;
  /** Frees it, finished or not. */
  close(): void;
}
