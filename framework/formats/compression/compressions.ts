import type { Compression } from "./compression.js";
import { GZIP } from "./gzip.js";
import { ZSTD } from "./zstd.js";

/** Each loads its library when it is first given bytes. */
export const COMPRESSIONS: Readonly<Record<"gzip" | "zstd", Compression>> = { gzip: GZIP, zstd: ZSTD };
