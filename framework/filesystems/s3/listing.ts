import type { _Object, HeadObjectOutput } from "@aws-sdk/client-s3";
import { quote } from "../../support/wording.js";
import { type Entry, failedAs, storageError } from "../filesystem.js";
import { isPlainKey } from "../paths.js";
import { Setback } from "../remote/setbacks.js";
import type { Bucket, Call } from "./bucket.js";
import { CHECK_ENDPOINT, statusOf, unlessDenied } from "./failures.js";

interface Page {
  readonly objects: readonly (_Object & { readonly Key: string })[];
  readonly prefixes: readonly string[];
}

/** Keys are asked for in URL encoding, because XML cannot carry all that they may hold. Not every server obliges. */
export const decodedKey = (key = "", { EncodingType }: { readonly EncodingType?: string }): string =>
  EncodingType === "url" ? decodeURIComponent(key.replaceAll("+", " ")) : key;

/** Any web server can answer 200, and that must not pass for an empty folder. */
export const notAListing = (): Setback => new Setback("the answer is not an S3 listing", "lasting", CHECK_ENDPOINT);

/** The keys under a folder as they are, odd ones and markers too. */
export async function* pagesOf(
  bucket: Bucket,
  folder: string,
  { start = "", ...query }: { start?: string; Delimiter?: "/"; MaxKeys?: number } = {},
): AsyncGenerator<Page> {
  const request = {
    Bucket: bucket.name,
    Prefix: bucket.prefix(folder) + start,
    EncodingType: "url" as const,
    ...query,
  };
  let ContinuationToken: string | undefined;
  do {
    const page = await bucket.send("list", folder, async ({ s3, via }) => {
      const answer = await s3.listObjectsV2({ ...request, ContinuationToken }, via);
      if (answer.IsTruncated !== false && !answer.NextContinuationToken) throw notAListing();
      return answer;
    });
    yield {
      objects: (page.Contents ?? []).map((object) => ({ ...object, Key: decodedKey(object.Key, page) })),
      prefixes: (page.CommonPrefixes ?? []).map(({ Prefix }) => decodedKey(Prefix, page)),
    };
    ContinuationToken = page.IsTruncated ? page.NextContinuationToken : undefined;
  } while (ContinuationToken);
}

/** Up to `count` of the keys and prefixes that are directly in a folder, its own marker among them. */
export async function firstKeys(bucket: Bucket, folder: string, count: number): Promise<string[]> {
  const keys: string[] = [];
  // A page can be short, or even empty, and yet not the last.
  for await (const { objects, prefixes } of pagesOf(bucket, folder, { Delimiter: "/", MaxKeys: count })) {
    keys.push(...objects.map(({ Key }) => Key), ...prefixes);
    if (keys.length >= count) break;
  }
  return keys;
}

export async function* entriesOf(
  bucket: Bucket,
  folder: string,
  query?: { start: string; Delimiter: "/" },
): AsyncGenerator<Entry> {
  for await (const { objects, prefixes } of pagesOf(bucket, folder, query)) {
    for (const prefix of prefixes) yield bucket.entry(pathOf(bucket, prefix.slice(0, -1), prefix));
    for (const object of objects) {
      if (!isFolderMarker(object)) yield bucket.entry(pathOf(bucket, object.Key, object.Key), object.Size, object);
    }
  }
}

/** Consoles and Hadoop make these, so that an empty folder can be seen. */
const isFolderMarker = ({ Key, Size }: Page["objects"][number]): boolean => Size === 0 && /(\/|_\$folder\$)$/.test(Key);

/** To pass over such a key would lose its rows in silence, and to tidy it would lead to another file. */
function pathOf(bucket: Bucket, key: string, listed: string): string {
  if (isPlainKey(key)) return `/${key}`;
  const problem = `${bucket.show("/")} has a key that starts ${quote(listed)}, and no path can lead to it`;
  throw storageError("wrong-kind", problem, {
    remedy: 'Rename it with an S3 tool, so that no part of it is empty, "." or "..".',
  });
}

/** A missing bucket also gives nothing. */
export async function head(bucket: Bucket, path: string, { s3, via }: Call): Promise<HeadObjectOutput | undefined> {
  try {
    const answer = await s3.headObject(bucket.object(path), via);
    if (answer.ETag && answer.ContentLength !== undefined) return answer;
  } catch (error) {
    const status = statusOf(error);
    if (status === 404) return undefined;
    if (status !== 400 && status !== 403) throw error;
    // The answer to a HEAD has no body to give the reason in, so it is asked for in another way.
    const reason = await s3.getObject({ ...bucket.object(path), Range: "bytes=0-0" }, via).then(
      ({ Body }) => Body?.transformToByteArray().then(() => error),
      (other) => other,
    );
    throw reason;
  }
  throw new Setback("the answer is not about an S3 object", "lasting", CHECK_ENDPOINT);
}

export async function fileAt(bucket: Bucket, path: string): Promise<Entry | undefined> {
  const found = await bucket.send("look at", path, (call) => head(bucket, path, call));
  return found && bucket.entry(path, found.ContentLength, found);
}

export async function entryAt(bucket: Bucket, path: string): Promise<Entry | undefined> {
  try {
    const file = path === "/" ? undefined : await fileAt(bucket, path);
    if (file) return file;
  } catch (error) {
    // A policy for `results/*` does not cover the name `results`.
    const folder = failedAs(error, "permission-denied") && (await unlessDenied(folderAt(bucket, path)));
    if (!folder) throw error;
    return folder;
  }
  return folderAt(bucket, path);
}

async function folderAt(bucket: Bucket, path: string): Promise<Entry | undefined> {
  const isFolder = (await firstKeys(bucket, path, 1)).length > 0 || path === "/";
  return isFolder ? bucket.entry(path) : undefined;
}
