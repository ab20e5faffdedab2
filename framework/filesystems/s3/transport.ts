import { bodyOf, HttpClient } from "../remote/http.js";
import type { Attempt } from "../remote/requests.js";

const UNATTENDED_MILLISECONDS = 30_000;

/** A request as the SDK has built and signed it. */
interface SignedRequest {
  readonly protocol: string;
  readonly hostname: string;
  readonly port?: number;
  readonly method: string;
  readonly path: string;
  readonly query?: Readonly<Record<string, string | string[] | null>>;
  readonly headers: Record<string, string>;
  readonly body?: string | Uint8Array | readonly Uint8Array[];
}

/** The options of an SDK call, which the SDK hands on to its request handler. */
export interface CallOptions {
  readonly abortSignal: AbortSignal;
  readonly attempt: Attempt;
}

/** The SDK's request handler. Unlike its own, this one tells the retry loop whenever bytes move. */
export class Transport {
  private readonly http = new HttpClient();

  async handle(request: SignedRequest, { attempt = unattended() }: Partial<CallOptions> = {}) {
    const { protocol, hostname, port, method } = request;
    // MinIO hangs up after it has refused to complete an upload, without saying that it will.
    const mayHangUp = method === "POST" && "if-none-match" in request.headers;
    const headers = mayHangUp ? { ...request.headers, connection: "close" } : request.headers;
    const path = request.path + queryOf(request);
    const answer = await this.http.send(
      { protocol, hostname, port, method, path, headers, body: chunksOf(request) },
      attempt,
    );
    const statusCode = answer.statusCode as number;
    const isContent = request.query?.["x-id"] === "GetObject" && statusCode < 300;
    const body = isContent ? answer : await bodyOf(answer, attempt);
    return { response: { statusCode, headers: answer.headers, body } };
  }
}

/** The SDK also sends requests of its own through here, to get credentials. */
const unattended = (): Attempt => ({
  signal: AbortSignal.timeout(UNATTENDED_MILLISECONDS),
  isRepeat: false,
  progress() {},
  advance() {},
});

function chunksOf({ body, method }: SignedRequest): readonly Uint8Array[] | undefined {
  if (typeof body === "string") return [Buffer.from(body)];
  if (body instanceof Uint8Array) return [body];
  return body ?? (method === "PUT" || method === "POST" ? [] : undefined);
}

/** As signatures spell it, which is stricter than `encodeURIComponent`. */
export const percentEncoded = (text: string): string =>
  encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);

function queryOf({ query = {} }: SignedRequest): string {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values ?? ""].flat().map((value) => `${percentEncoded(name)}=${percentEncoded(value)}`),
  );
  return pairs.length > 0 ? `?${pairs.join("&")}` : "";
}
