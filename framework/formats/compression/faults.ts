import { type Fault, SumidaError } from "../../support/errors.js";

const FETCH_AGAIN = "Fetch it again, or ask its sender for another copy.";

const badCompression = (problem: string, remedy: string): Fault => ({ code: "bad-compression", problem, remedy });
const fault = (problem: string, remedy: string): SumidaError => new SumidaError(badCompression(problem, remedy));

export const cutData = (name: string): Fault =>
  badCompression(`the file ends in the middle of its ${name} data`, `It may still be on its way. ${FETCH_AGAIN}`);

export const damagedData = (name: string, detail?: string): Fault =>
  badCompression(`the file's ${name} data is damaged${detail ? ` (${detail})` : ""}`, FETCH_AGAIN);

export const cutShort = (name: string): SumidaError => new SumidaError(cutData(name));

export const corrupt = (name: string, detail?: string): SumidaError => new SumidaError(damagedData(name, detail));

export const trailingBytes = (name: string): SumidaError =>
  fault(`the file has other bytes after its ${name} data`, "Compress what was appended to it, or remove that.");

export const unsupported = (name: string, need: string, option: string): SumidaError =>
  fault(`the file's ${name} data needs ${need}`, `Compress it again without ${option}.`);

const OTHER_FORMATS: readonly (readonly [signature: RegExp, remedy: string])[] = [
  [/^1f8b/, 'It is gzip: set compression: "gzip".'],
  [/^28b52ffd/, 'It is zstd: set compression: "zstd".'],
  [/^504b0304/, 'It is a ZIP archive: set compression: "zip".'],
  [/^425a68/, "It is bzip2: decompress it first."],
  [/^fd377a58/, "It is xz: decompress it first."],
];

/** From the file's first four bytes. */
export function notCompressed(name: string, head: Uint8Array): SumidaError {
  if (head.length === 0) return fault(`the file is empty, which no ${name} file is`, FETCH_AGAIN);
  const hex = Buffer.from(head).toString("hex");
  const [, remedy] = OTHER_FORMATS.find(([signature]) => signature.test(hex)) ?? [];
  return fault(
    `the file is not compressed with ${name}`,
    remedy ?? "If it is plain, leave out the compression option.",
  );
}
