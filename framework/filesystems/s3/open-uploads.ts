import { mapAtOnce } from "../../support/at-once.js";
import { isPlainKey } from "../paths.js";
import type { Bucket } from "./bucket.js";
import { decodedKey, notAListing } from "./listing.js";

/** A multipart upload that has been neither completed nor aborted. */
export interface OpenUpload {
  readonly path: string;
  readonly id: string;
}

export const uploadsTo = async (bucket: Bucket, path: string): Promise<OpenUpload[]> =>
  (await uploadsFrom(bucket, path, bucket.object(path).Key)).filter((upload) => upload.path === path);

/**
 * MinIO finds uploads by their exact key and not by a folder's prefix, and with no prefix it lists those of all its
 * buckets. So where a store that is not Amazon's finds none, that list gives the keys to ask about.
 */
export async function uploadsUnder(bucket: Bucket, folder: string): Promise<OpenUpload[]> {
  const prefix = bucket.prefix(folder);
  const listed = await uploadsFrom(bucket, folder, prefix);
  if (bucket.isAmazons || (prefix !== "" && listed.length > 0)) return listed;
  const everywhere = prefix === "" ? listed : await uploadsFrom(bucket, folder, "");
  const paths = [...new Set(everywhere.map(({ path }) => path))].filter((path) => path.startsWith(`/${prefix}`));
  return (await mapAtOnce(paths, (path) => uploadsTo(bucket, path))).flat();
}

async function uploadsFrom(bucket: Bucket, shownAs: string, prefix: string): Promise<OpenUpload[]> {
  const uploads: OpenUpload[] = [];
  const request = { Bucket: bucket.name, Prefix: prefix || undefined, EncodingType: "url" as const };
  for (let after = {}; ; ) {
    const page = await bucket.send("list the uploads under", shownAs, async ({ s3, via }) => {
      const answer = await s3.listMultipartUploads({ ...request, ...after }, via);
      if (answer.IsTruncated !== false && !answer.NextKeyMarker) throw notAListing();
      return answer;
    });
    for (const { Key, UploadId = "" } of page.Uploads ?? []) {
      const key = decodedKey(Key, page);
      // Sumida starts no upload to any other key.
      if (isPlainKey(key)) uploads.push({ path: `/${key}`, id: UploadId });
    }
    if (!page.IsTruncated) return uploads;
    after = { KeyMarker: decodedKey(page.NextKeyMarker, page), UploadIdMarker: page.NextUploadIdMarker };
  }
}
