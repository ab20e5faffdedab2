import { posix } from "node:path";
import { type Entry, type FileSystem, type FileSystemDriver, storageError } from "../filesystem.js";
import { foldersAbove } from "../paths.js";
import { Bucket } from "./bucket.js";
import { deleteFolder, deleteObject, deleteVersion, pruneFolder } from "./deleting.js";
import { tolerating, unlessDenied } from "./failures.js";
import { entriesOf, entryAt, fileAt, firstKeys } from "./listing.js";
import { uploadsUnder } from "./open-uploads.js";
import { objectSettings, S3_OPTIONS } from "./options.js";
import { readObject } from "./reading.js";
import { abortUpload, completeUpload, payloadOf, stagedFileOf, startUpload, uploadOf } from "./uploads.js";
import { StagingWriter, WorkingFileWriter } from "./writer.js";

const LONGEST_NAME_ON_DISK = 255;

/** Amazon S3, and stores that speak its protocol. A staged file is a multipart upload that has yet to be completed. */
export const s3Driver: FileSystemDriver = {
  options: S3_OPTIONS,
  open: (store) => s3FileSystem(new Bucket(store)),
};

function s3FileSystem(bucket: Bucket): FileSystem {
  const checkDeleting = deletionChecker(bucket);
  return {
    stat: (path) => entryAt(bucket, path),
    list: (folder, start = "") => entriesOf(bucket, folder, { start, Delimiter: "/" }),
    listDeep: (folder) => entriesOf(bucket, folder),
    read: (path, range) => readObject(bucket, path, range),
    create: async (path, partOf = path) => new WorkingFileWriter(bucket, path, partOf),

    async createIfAbsent(path, bytes, workPath) {
      const request = { ...bucket.object(path), ...objectSettings(bucket.options, "work"), ...payloadOf([bytes]) };
      await bucket.send("write", path, ({ s3, via }) =>
        s3.putObject({ ...request, IfNoneMatch: "*" }, via).catch(tolerating("PreconditionFailed")),
      );
      await checkDeleting(workPath);
    },

    stage: async (target) => new StagingWriter(bucket, await startUpload(bucket, target, target, "output")),
    checkTarget: targetChecker(bucket),
    publish: (file, { keepsExisting = false } = {}) => completeUpload(bucket, file, keepsExisting),

    async *listStaged(folder) {
      for (const upload of await uploadsUnder(bucket, folder)) yield stagedFileOf({ ...upload, mark: "" }, []);
    },

    discard: (file) => abortUpload(bucket, uploadOf(file)),
    delete: (path, version) =>
      version === undefined ? deleteObject(bucket, path) : deleteVersion(bucket, path, version),
    deleteFolder: (path) => deleteFolder(bucket, path),
    pruneFolder: (path) => pruneFolder(bucket, path),
  };
}

/** A policy can allow writes and no deletes, which a commit must not learn half way. It tries an unused name. */
function deletionChecker(bucket: Bucket): (unused: string) => Promise<void> {
  const allowed = new Set<string>();
  return async (unused) => {
    const folder = posix.dirname(unused);
    if (!allowed.has(folder)) await deleteObject(bucket, unused, posix.join(folder, "*"));
    allowed.add(folder);
  };
}

/** S3 would let one name be both a file and a folder, but a pattern would then find only one, and MinIO hides one. */
function targetChecker(bucket: Bucket): FileSystem["checkTarget"] {
  /** Targets that are checked together mostly have the same folders above them. */
  const pending = new Map<string, Promise<Entry | undefined>>();

  function fileInPlaceOf(folder: string): Promise<Entry | undefined> {
    const look = () => unlessDenied(fileAt(bucket, folder)).finally(() => pending.delete(folder));
    if (!pending.has(folder)) pending.set(folder, look());
    return pending.get(folder) as Promise<Entry | undefined>;
  }

  return async (path) => {
    const cannotWrite = (reason: string): Error =>
      storageError("wrong-kind", `cannot write ${bucket.show(path)}: ${reason}`);
    if ((await firstKeys(bucket, path, 1)).length > 0 || path === "/") throw cannotWrite("it is a folder");
    // A store that keeps objects as files takes the parts of one with too long a name, and refuses only to join them.
    if (path.split("/").some((name) => Buffer.byteLength(name) > LONGEST_NAME_ON_DISK)) await fileAt(bucket, path);
    const file = (await Promise.all(foldersAbove(path).map(fileInPlaceOf))).find(Boolean);
    if (file) throw cannotWrite(`${bucket.show(file.path)} is not a folder`);
  };
}
