import { createRequire } from "node:module";
import type * as Sdk from "@aws-sdk/client-s3";
import type { S3, S3ClientConfig } from "@aws-sdk/client-s3";
import { isEndpoint } from "../remote/options.js";
import type { S3Options } from "./options.js";
import type { Transport } from "./transport.js";

/** Where none is named. A bucket that is elsewhere says so in its first answer. */
const FALLBACK_REGION = "us-east-1";
const NO_VERSION_WARNING = "AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED";

/** The SDK's client, and where it leads. */
export interface Connection {
  readonly client: S3;
  readonly region: string;
  /** Unless it is Amazon's own. */
  readonly endpoint: URL | undefined;
}

/** Loads the SDK. It asks nothing of the store yet. */
export async function connect(options: S3Options, transport: Transport): Promise<Connection> {
  // An import would have Node scan the SDK's source for its exports, in every thread.
  const { S3 } = createRequire(import.meta.url)("@aws-sdk/client-s3") as typeof Sdk;
  const clientWith = (config: S3ClientConfig): S3 => withoutVersionWarning(() => new S3(config));
  const { profile } = options;
  const usual = clientWith({ profile }).config;
  const address = options.endpoint ?? (await usual.serviceConfiguredEndpoint?.());
  if (address !== undefined && !isEndpoint(address)) {
    throw new Error("the endpoint in AWS_ENDPOINT_URL, or in the AWS profile, is not a plain http: or https: URL");
  }
  const endpoint = address === undefined ? undefined : new URL(address);
  // The SDK's last resort is to ask the machine's metadata service, which knows nothing of another vendor's store.
  const named =
    options.region ??
    (options.endpoint && !profile ? process.env.AWS_REGION : await usual.region().catch(() => undefined));
  const region = named || FALLBACK_REGION;

  const client = clientWith({
    region,
    ...identityOf(options),
    endpoint: address,
    forcePathStyle: options.forcePathStyle ?? (endpoint !== undefined && hasNoSubdomains(endpoint)),
    requestHandler: transport as S3ClientConfig["requestHandler"],
    maxAttempts: 1,
    expectContinueHeader: false,
    // Uploads bring their own checksums, and a range has none.
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
  });
  return { client, region, endpoint: endpoint?.hostname.match(/\.amazonaws\.com(\.cn)?$/) ? undefined : endpoint };
}

/** An address, or a bare name such as `localhost`. */
const hasNoSubdomains = ({ hostname }: URL): boolean => /^([\d.]+|[^.]+)$/.test(hostname);

function identityOf({ anonymous, profile, accessKeyId, secretAccessKey, sessionToken }: S3Options): S3ClientConfig {
  if (anonymous) {
    return { credentials: { accessKeyId: "", secretAccessKey: "" }, signer: { sign: async (request) => request } };
  }
  if (accessKeyId && secretAccessKey) return { profile, credentials: { accessKeyId, secretAccessKey, sessionToken } };
  if ((accessKeyId ?? secretAccessKey ?? sessionToken) === undefined) return { profile };
  // Falling back on the environment would act as someone else.
  throw new Error("the data source must give both accessKeyId and secretAccessKey, and neither may be empty");
}

/** The warning is about later releases of the SDK, and Sumida's is pinned. */
function withoutVersionWarning<T>(make: () => T): T {
  const before = process.env[NO_VERSION_WARNING];
  process.env[NO_VERSION_WARNING] = "true";
  try {
    return make();
  } finally {
    if (before === undefined) delete process.env[NO_VERSION_WARNING];
    else process.env[NO_VERSION_WARNING] = before;
  }
}
