import { figure, formatSize, quote } from "../../support/wording.js";
import { cutData, damagedData } from "../compression/faults.js";
import { DataError } from "../plugins/data-error.js";

const fault = (code: string, problem: string, remedy: string): DataError => new DataError({ code, problem, remedy });

export const damaged = (detail: string): DataError => new DataError(damagedData("ZIP", detail));

export const cutShort = (): DataError => new DataError(cutData("ZIP"));

export const encrypted = (member?: string): DataError =>
  fault(
    "encrypted",
    `${member === undefined ? "the archive" : `the member ${quote(member)}`} is encrypted`,
    "Unpack it with its password first, or ask its sender for a copy that has none.",
  );

const METHODS: Readonly<Record<number, string>> = { 9: "Deflate64", 12: "bzip2", 14: "LZMA", 93: "zstd", 95: "xz" };

export const unknownMethod = (member: string, method: number): DataError =>
  fault(
    "bad-compression",
    `the member ${quote(member)} is compressed with ${METHODS[method] ?? `method ${method}`}`,
    "Unpack it first, or pack it again with Deflate.",
  );

export const tooLarge = (size: number, limit: number): DataError =>
  fault(
    "inflates-too-far",
    `the file inflates to ${formatSize(size)}, which is over the limit of ${formatSize(limit)}`,
    `If you trust it, set maxInflatedSize to ${figure(size).replaceAll(",", "_")} or more.`,
  );

export const badName = (bytes: Uint8Array, charset: string): DataError =>
  fault(
    "bad-encoding",
    `a member's name is not ${charset}: ${quote(Buffer.from(bytes).toString())}`,
    "Set nameCharset to the charset of the system that packed it.",
  );
