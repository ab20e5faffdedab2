import { type HttpReply, jsonReply } from "../http-server.js";
import { type Bucket, checkPreconditions, compareNames, type StoredObject } from "./bucket.js";
import { type Call, invalid, longParameter, Refusal } from "./call.js";

export function getObject(call: Call, bucket: Bucket, name: string): HttpReply {
  call.demand("storage.objects.get", name);
  const object = bucket.existing(name, longParameter(call.query, "generation"));
  checkPreconditions(call.query, object);
  return call.query.get("alt") === "media" ? download(call, object) : jsonReply(200, bucket.resource(object));
}

function download(
  { headers: asked }: Call,
  { bytes, generation, crc32c, md5Hash, properties }: StoredObject,
): HttpReply {
  const { contentType, contentEncoding } = properties;
  const headers = {
    "content-type": contentType,
    "x-goog-generation": generation,
    "x-goog-hash": `crc32c=${crc32c}${md5Hash ? `,md5=${md5Hash}` : ""}`,
    "x-goog-stored-content-encoding": contentEncoding ?? "identity",
    "x-goog-stored-content-length": bytes.length,
  };
  if (contentEncoding === "gzip" && !asked["accept-encoding"]?.includes("gzip")) {
    // An object that is unpacked on its way comes whole, whatever range was asked for.
    return { status: 200, headers, body: process.getBuiltinModule("node:zlib").gunzipSync(bytes) };
  }
  const stored = { ...headers, "content-encoding": contentEncoding };
  const range = rangeOf(asked.range, bytes.length);
  if (!range) return { status: 200, headers: stored, body: bytes };
  return {
    status: 206,
    headers: { ...stored, "content-range": `bytes ${range.start}-${range.end - 1}/${bytes.length}` },
    body: bytes.subarray(range.start, range.end),
  };
}

/** A header that makes no sense is ignored, as HTTP has it. */
function rangeOf(header: string | undefined, size: number): { start: number; end: number } | undefined {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/.exec(header ?? "") ?? [];
  if ((!first && !last) || (first && last && Number(last) < Number(first))) return undefined;
  const start = first ? Number(first) : Math.max(0, size - Number(last));
  if (start >= size) throw new Refusal(416, "requestedRangeNotSatisfiable", "The range starts past the object's end.");
  return { start, end: first && last ? Math.min(size, Number(last) + 1) : size };
}

/** Objects and prefixes count alike towards a page. Its token is the last of them. */
export function listObjects({ query, demand }: Call, bucket: Bucket, pageSize: number): HttpReply {
  const parameter = (name: string): string => query.get(name) ?? "";
  const [prefix, delimiter, from, until] = ["prefix", "delimiter", "startOffset", "endOffset"].map(parameter);
  demand("storage.objects.list", prefix);
  if (query.has("matchGlob")) throw new Refusal(501, "notImplemented", "The test server has no matchGlob.");
  const after = lastOfPage(parameter("pageToken"));
  const most = Math.min(pageSize, Number(longParameter(query, "maxResults")) || pageSize);
  const items: object[] = [];
  const prefixes: string[] = [];
  let last: string | undefined;
  let nextPageToken: string | undefined;
  for (const name of bucket.names()) {
    if (!name.startsWith(prefix)) continue;
    if ((from && compareNames(name, from) < 0) || (until && compareNames(name, until) >= 0)) continue;
    const cut = delimiter ? name.indexOf(delimiter, prefix.length) : -1;
    const key = cut < 0 ? name : name.slice(0, cut + delimiter.length);
    if (key === last || (after !== undefined && compareNames(key, after) <= 0)) continue;
    if (items.length + prefixes.length === most) {
      nextPageToken = Buffer.from(`>${last}`).toString("base64");
      break;
    }
    if (cut < 0) items.push(bucket.resource(bucket.existing(name)));
    else prefixes.push(key);
    last = key;
  }
  const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);
  const page = { nextPageToken, prefixes: unlessEmpty(prefixes), items: unlessEmpty(items) };
  return jsonReply(200, onlyFields({ kind: "storage#objects", ...page }, query.get("fields")));
}

/** `fields` is such as `nextPageToken,items(name,size)`. What it leaves out, the caller does not get. */
function onlyFields(whole: Readonly<Record<string, unknown>>, fields: string | null | undefined): object {
  if (!fields || fields === "*") return whole;
  const kept = [...fields.matchAll(/(\w+)(?:\(([^)]*)\))?/g)].map(([, name, inner]) => {
    const value = whole[name];
    return [name, Array.isArray(value) ? value.map((item) => onlyFields(item, inner)) : value];
  });
  return Object.fromEntries(kept);
}

function lastOfPage(token: string): string | undefined {
  if (token === "") return undefined;
  const text = Buffer.from(token, "base64").toString();
  if (!text.startsWith(">")) throw invalid("The page token is not valid.");
  return text.slice(1);
}
