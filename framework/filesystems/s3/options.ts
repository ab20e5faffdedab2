import type { ObjectCannedACL, ServerSideEncryption, StorageClass } from "@aws-sdk/client-s3";
import { aBoolean, aText, expecting, type OptionRules, oneOf } from "../../support/options.js";
import { AN_ENDPOINT, isEndpoint, REMOTE_OPTIONS, type RemoteOptions } from "../remote/options.js";

/** What a data source may say of its bucket. What it leaves out is up to the SDK and its environment. */
export interface S3Options extends Partial<RemoteOptions> {
  readonly endpoint?: string;
  readonly region?: string;
  readonly forcePathStyle?: boolean;
  readonly profile?: string;
  readonly accessKeyId?: string;
  readonly secretAccessKey?: string;
  readonly sessionToken?: string;
  readonly anonymous?: boolean;
  readonly serverSideEncryption?: ServerSideEncryption;
  readonly kmsKeyId?: string;
  readonly storageClass?: StorageClass;
  readonly acl?: ObjectCannedACL;
}

export const S3_OPTIONS: OptionRules = {
  endpoint: expecting(AN_ENDPOINT, isEndpoint),
  region: expecting('a region, such as "ap-northeast-1"', (value) => /^[a-z0-9][a-z0-9-]*$/i.test(value as string)),
  forcePathStyle: aBoolean,
  profile: aText,
  accessKeyId: aText,
  secretAccessKey: aText,
  sessionToken: aText,
  anonymous: aBoolean,
  serverSideEncryption: oneOf("AES256", "aws:kms", "aws:kms:dsse"),
  kmsKeyId: aText,
  storageClass: aText,
  acl: aText,
  ...REMOTE_OPTIONS,
};

/** For a request that makes an object. A working file is soon deleted, so it takes no class with a minimum term. */
export function objectSettings(options: S3Options, use: "output" | "work") {
  const { serverSideEncryption, kmsKeyId, storageClass, acl } = options;
  return {
    ServerSideEncryption: serverSideEncryption ?? (kmsKeyId === undefined ? undefined : ("aws:kms" as const)),
    SSEKMSKeyId: kmsKeyId,
    StorageClass: use === "output" ? storageClass : undefined,
    ACL: acl,
  };
}
