import { aBoolean, aText, expecting, isObject, type OptionRules } from "../../support/options.js";
import { storageError } from "../filesystem.js";
import { AN_ENDPOINT, isEndpoint, REMOTE_OPTIONS, type RemoteOptions } from "../remote/options.js";

const GOOGLE = "https://storage.googleapis.com";

export interface GcsOptions extends Partial<RemoteOptions> {
  readonly endpoint?: string;
  readonly keyFile?: string;
  /** What a key file holds, as JSON text or parsed. */
  readonly credentials?: string | object;
  readonly anonymous?: boolean;
  readonly projectId?: string;
  /** Who pays, in a bucket with Requester Pays. */
  readonly userProject?: string;
  /** Whether an object with `Content-Encoding: gzip` is read, which is as its compressed bytes. */
  readonly readsGzipEncoded?: boolean;
}

export const GCS_OPTIONS: OptionRules = {
  endpoint: expecting(AN_ENDPOINT, isEndpoint),
  keyFile: aText,
  credentials: expecting("a key, as JSON text or an object", (value) => typeof value === "string" || isObject(value)),
  anonymous: aBoolean,
  projectId: aText,
  userProject: aText,
  readsGzipEncoded: aBoolean,
  ...REMOTE_OPTIONS,
};

/** Where requests go, with no slash at its end. The emulator's variable is read as the SDK reads it. */
export function endpointOf({ endpoint }: GcsOptions): string {
  const given = endpoint ?? (process.env.STORAGE_EMULATOR_HOST || GOOGLE);
  const url = given.includes("://") ? given : `https://${given}`;
  if (isEndpoint(url)) return new URL(url).href.replace(/(\/storage\/v1)?\/*$/, "");
  throw storageError("storage", `${endpoint ? "endpoint" : "STORAGE_EMULATOR_HOST"} must be ${AN_ENDPOINT}`);
}

/** As with the SDK, the machine's own credentials go to no server but Google's unless a source says so. */
export const isAnonymous = (options: GcsOptions): boolean =>
  options.anonymous ??
  (endpointOf(options) !== GOOGLE && options.keyFile === undefined && options.credentials === undefined);
