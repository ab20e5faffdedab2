import { SumidaError } from "../../support/errors.js";
import { oneLine } from "../../support/wording.js";
import { failedAs, type StorageFailure, storageError } from "../filesystem.js";
import { isPassingStatus, Setback, setbackOf } from "../remote/setbacks.js";

/** What the SDK throws for an answer. Its name is S3's code, if the answer had a body to hold one. */
interface Refusal extends Error {
  readonly $metadata?: { readonly httpStatusCode?: number; readonly clockSkewCorrected?: boolean };
  readonly $response?: { readonly headers?: Readonly<Record<string, string | undefined>> };
}

export const statusOf = (error: unknown): number | undefined => (error as Refusal).$metadata?.httpStatusCode;

export const isRefusal = (error: unknown, code: string): boolean => (error as Refusal).name === code;

/** The bucket's region, if a refusal tells it. */
export const regionIn = (error: unknown): string | undefined =>
  (error as Refusal).$response?.headers?.["x-amz-bucket-region"];

/** Turns one refusal into a result, as the handler of a `catch`. */
export const tolerating =
  (code: string) =>
  (error: unknown): undefined => {
    if (!isRefusal(error, code)) throw error;
  };

/** For a look that is only a precaution, and that a narrow policy may not allow. */
export const unlessDenied = <T>(look: Promise<T>): Promise<T | undefined> =>
  look.catch((error) => (failedAs(error, "permission-denied") ? undefined : Promise.reject(error)));

const PASSING = ["RequestTimeout", "BadDigest", "IncompleteBody", "ConditionalRequestConflict", "OperationAborted"];

const CHECK_CREDENTIALS = "Check the data source's keys or profile, or else AWS_ACCESS_KEY_ID and AWS_PROFILE.";
const CHECK_REGION = "Check the option region, or AWS_REGION.";
export const CHECK_ENDPOINT = "Check the option endpoint, or AWS_ENDPOINT_URL.";

type Meaning = readonly [failure: StorageFailure, reason: string, remedy?: string];

const MEANINGS: Readonly<Record<string, Meaning>> = {
  NoSuchKey: ["not-found", "there is no such file"],
  NoSuchBucket: ["storage", "there is no such bucket", "Check its name and the endpoint, or create it."],
  InvalidBucketName: ["storage", "no bucket can have that name", "Check the part of the URL after s3://."],
  NoSuchUpload: ["not-found", "its upload is gone", "Run again, and see that nothing aborts uploads this young."],
  InvalidAccessKeyId: ["permission-denied", "the store does not know the access key", CHECK_CREDENTIALS],
  SignatureDoesNotMatch: ["permission-denied", "the secret key is wrong", CHECK_CREDENTIALS],
  InvalidToken: ["permission-denied", "the session token is wrong", CHECK_CREDENTIALS],
  InvalidTokenId: ["permission-denied", "the session token is wrong", CHECK_CREDENTIALS],
  ExpiredToken: ["permission-denied", "the session has expired", "Sign in again, or use a profile that renews itself."],
  RequestTimeTooSkewed: ["storage", "this machine's clock is far from the store's", "Set the clock."],
  PermanentRedirect: ["storage", "the bucket is in another region", CHECK_REGION],
  AuthorizationHeaderMalformed: ["permission-denied", "the region or the access key is wrong", CHECK_REGION],
  InvalidObjectState: ["storage", "the file is in archive storage", "Restore it first."],
  InvalidStorageClass: ["storage", "the store has no such storage class", "Check the option storageClass."],
  XMinioStorageFull: ["no-space", "the store is full"],
  XMinioAdminBucketQuotaExceeded: ["no-space", "the bucket is over its quota"],
  XMinioInvalidObjectName: ["wrong-kind", "the store cannot hold that name", "Choose a shorter or plainer one."],
  XMinioInvalidResourceName: ["wrong-kind", "the store cannot hold that name", "Choose a plainer one."],
};

/** A `Setback` if another try may help. The SDK's error is not kept as a cause, since it can hold a session token. */
export function failureOf(error: unknown, what: string): unknown {
  if (error instanceof SumidaError || !(error instanceof Error)) return error;
  const { name, $metadata } = error as Refusal;
  const status = statusOf(error);
  const answer = `the server answered ${status}${/^(Unknown|Error$|\d)/.test(name) ? "" : ` ${name}`}`;
  const setback = setbackOf(error);
  if (setback) return setback;
  const isPassing = status !== undefined && (isPassingStatus(status) || PASSING.includes(name));
  if (isPassing || $metadata?.clockSkewCorrected) return new Setback(answer);
  const [failure, reason, remedy] = Object.hasOwn(MEANINGS, name) ? MEANINGS[name] : otherMeaning(error, answer);
  return storageError(failure, `cannot ${what}: ${reason}`, { remedy });
}

function otherMeaning(error: Error, answer: string): Meaning {
  const status = statusOf(error);
  const words = oneLine(error.message.split("\n")[0]).replace(/\.$/, "");
  if (/^(Credentials|Token)ProviderError$/.test(error.name)) {
    return ["permission-denied", `there are no credentials to use (${words})`, CHECK_CREDENTIALS];
  }
  if (status === undefined) return ["storage", words, "Check the URL, and the data source's options."];
  // Only a refusal in S3's own form has words worth repeating.
  const isFromS3 = "Code" in error;
  const reason = isFromS3 ? `${answer} (${words})` : answer;
  if (status === 401 || status === 403) {
    return ["permission-denied", reason, "Check the credentials, and that they have the permissions in docs/s3.md."];
  }
  return isFromS3
    ? ["storage", reason, "Check that the store supports the data source's options."]
    : ["storage", `${answer}, and not as S3 would`, CHECK_ENDPOINT];
}
