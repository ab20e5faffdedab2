import { randomUUID } from "node:crypto";
import { sum } from "../../support/collections.js";
import { type StagedFile, storageError } from "../filesystem.js";
import { changedFile } from "../remote/ranged-read.js";
import { Setback } from "../remote/setbacks.js";
import type { Bucket } from "./bucket.js";
import { isRefusal, statusOf, tolerating, unlessDenied } from "./failures.js";
import { head } from "./listing.js";
import { type OpenUpload, uploadsTo } from "./open-uploads.js";
import { objectSettings } from "./options.js";
import { percentEncoded } from "./transport.js";

/** The metadata by which an object is known to come from one upload. Its ETag cannot be foretold under encryption. */
const MARK = "sumida-upload";
/** S3 sends nothing while it copies a part, and some servers send nothing while they join the parts. */
const SLOW = { patience: 4 };

/** A multipart upload. Nobody sees its object until it is completed. */
export interface Upload extends OpenUpload {
  readonly mark: string;
}

export const stagedFileOf = ({ path, id, mark }: Upload, etags: readonly string[]): StagedFile => ({
  target: path,
  handle: [mark, etags.join(), id].join(" "),
});

export function uploadOf({ target, handle }: StagedFile): Upload & { etags: string[] } {
  const [mark, etags = "", ...id] = handle.split(" ");
  return { path: target, id: id.join(" "), mark, etags: etags.split(",") };
}

/** The SDK neither copies nor hashes a body that is a list, and the server checks it against the CRC. */
export function payloadOf(chunks: readonly Uint8Array[]) {
  const { crc32 } = process.getBuiltinModule("node:zlib");
  const checksum = Buffer.alloc(4);
  checksum.writeUInt32BE(chunks.reduce((crc, chunk) => (chunk.length > 0 ? crc32(chunk, crc) : crc), 0));
  return {
    Body: chunks as unknown as Uint8Array,
    ContentLength: sum(chunks.map((chunk) => chunk.length)),
    ChecksumCRC32: checksum.toString("base64"),
  };
}

function required(value: string | undefined): string {
  if (!value) throw new Setback("the server's answer is incomplete");
  return value.replaceAll('"', "");
}

/** If an answer is lost, its upload stays open and empty until a sweep of `listStaged` finds it. */
export async function startUpload(bucket: Bucket, path: string, shownAs: string, use: "output" | "work") {
  const mark = randomUUID().slice(-12);
  const request = { ...bucket.object(path), ...objectSettings(bucket.options, use), Metadata: { [MARK]: mark } };
  const id = await bucket.send("write", shownAs, async ({ s3, via }) =>
    required((await s3.createMultipartUpload(request, via)).UploadId),
  );
  return { path, id, mark } satisfies Upload;
}

const named = (bucket: Bucket, { path, id }: OpenUpload) => ({ ...bucket.object(path), UploadId: id });

/** One part of an upload. They count from 1. */
export interface Part {
  readonly upload: Upload;
  readonly number: number;
  readonly shownAs: string;
}

/** Gives its ETag. */
export function sendPart(bucket: Bucket, part: Part, chunks: readonly Uint8Array[]): Promise<string> {
  const request = { ...named(bucket, part.upload), PartNumber: part.number, ...payloadOf(chunks) };
  return bucket.send("write", part.shownAs, async ({ s3, via }) => required((await s3.uploadPart(request, via)).ETag));
}

/** Has the server fill the part from another object. Gives its ETag. */
export function copyPart(bucket: Bucket, part: Part, from: string, start: number, end: number): Promise<string> {
  const request = {
    ...named(bucket, part.upload),
    PartNumber: part.number,
    CopySource: `${bucket.name}/${bucket.object(from).Key}`.split("/").map(percentEncoded).join("/"),
    CopySourceRange: `bytes=${start}-${end - 1}`,
  };
  return bucket.send(
    "write",
    part.shownAs,
    async ({ s3, via }) => {
      const answer = await s3.uploadPartCopy(request, via).catch((error) => {
        const isShort = statusOf(error) === 416 || (statusOf(error) === 400 && /range/i.test(error.message));
        throw isShort ? changedFile(bucket.show(from)) : error;
      });
      return required(answer.CopyPartResult?.ETag);
    },
    SLOW,
  );
}

/** `FileSystem.publish`. An upload can be completed only once, so a repeat never changes the object. */
export async function completeUpload(bucket: Bucket, file: StagedFile, keepsExisting: boolean): Promise<void> {
  const upload = uploadOf(file);
  const { path, etags, mark } = upload;
  const request = {
    ...named(bucket, upload),
    MultipartUpload: { Parts: etags.map((etag, index) => ({ PartNumber: index + 1, ETag: `"${etag}"` })) },
    IfNoneMatch: keepsExisting ? "*" : undefined,
  };
  const outcome = await bucket.send(
    "publish",
    path,
    async (call) => {
      try {
        required((await call.s3.completeMultipartUpload(request, call.via)).ETag);
        return "published";
      } catch (error) {
        const isTaken = statusOf(error) === 412;
        // S3 sends its 200 before it has done the work, so an answer that breaks off can look whole.
        if (statusOf(error) === 200) throw new Setback("the server's answer is incomplete");
        // A MinIO that dies while it completes an upload keeps the upload, but not its parts.
        if (!isTaken && !isRefusal(error, "NoSuchUpload") && !isRefusal(error, "InvalidPart")) throw error;
        if ((await head(bucket, path, call))?.Metadata?.[MARK] === mark) return "published";
        return isTaken ? "taken" : "gone";
      }
    },
    SLOW,
  );
  if (outcome === "published") return;
  // A server may test the condition before it looks for the upload.
  const open = outcome === "taken" ? await unlessDenied(uploadsTo(bucket, path)) : [];
  if (!open || open.some(({ id }) => id === upload.id)) {
    throw storageError("exists", `${bucket.show(path)} already exists`);
  }
  throw storageError("not-found", `cannot publish ${bucket.show(path)}: its upload is gone`, {
    remedy: "Run the jobflow again, and see that no lifecycle rule aborts uploads this young.",
  });
}

export async function abortUpload(bucket: Bucket, upload: OpenUpload): Promise<void> {
  await bucket.send("discard", upload.path, ({ s3, via }) =>
    s3.abortMultipartUpload(named(bucket, upload), via).catch(tolerating("NoSuchUpload")),
  );
}
