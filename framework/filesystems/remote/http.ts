import type { Agent, ClientRequest, IncomingMessage, OutgoingHttpHeaders } from "node:http";
import type { RequestOptions } from "node:https";
import { createRequire } from "node:module";
import type * as ProxyAgents from "https-proxy-agent";
import { KiB } from "../../support/bytes.js";
import { sum } from "../../support/collections.js";
import { proxyFor, proxyRefusal } from "./proxy.js";
import type { Attempt } from "./requests.js";
import { Setback } from "./setbacks.js";
import { watchdog } from "./watchdog.js";

const CONNECT_SECONDS = 5;
/** Servers close idle connections after some seconds. Closing them first spares a failed try. */
const KEPT_ALIVE = { keepAlive: true, timeout: 4000 };
/** A body goes out in slices, so that a slow upload is seen to make progress. */
const SLICE_BYTES = 512 * KiB;

export interface HttpRequest {
  /** `http:` or `https:`. */
  readonly protocol: string;
  readonly hostname: string;
  readonly port?: number | string;
  readonly method: string;
  /** With its query. It is sent exactly as it is, where a `URL` would resolve dot segments. */
  readonly path: string;
  readonly headers?: OutgoingHttpHeaders;
  readonly body?: readonly Uint8Array[];
  /** The certificates to trust in place of Node's own, in PEM. */
  readonly ca?: Buffer;
}

/** The connections to one store, which are kept alive but do not keep the process so. */
export class HttpClient {
  private readonly agents = new Map<string, Agent>();

  /** Resolves once the answer's headers have come, whatever its status. Its body must then be read, or resumed. */
  send({ body, headers, ...target }: HttpRequest, attempt: Attempt): Promise<IncomingMessage> {
    const http = process.getBuiltinModule(target.protocol === "https:" ? "node:https" : "node:http");
    const hostname = target.hostname.replace(/^\[(.*)\]$/, "$1");
    return new Promise((resolve, reject) => {
      attempt.signal.throwIfAborted();
      const request = http.request({
        ...target,
        hostname,
        headers: body ? { ...headers, "content-length": sum(body.map((chunk) => chunk.length)) } : headers,
        ...this.routeTo(target.protocol, hostname, target.port, http.Agent),
      });
      const destroy = (): void => void request.destroy();
      attempt.signal.addEventListener("abort", destroy);
      // A signal lives until a full collection, and would keep the request and its buffers that long.
      request.on("close", () => attempt.signal.removeEventListener("abort", destroy));
      request.on("error", reject).on("response", (response) => {
        attempt.progress();
        // A server that refuses a body need not read the rest of it.
        if (!request.writableEnded) response.on("end", () => request.destroy());
        resolve(response);
      });
      request.on("proxyConnect", ({ statusCode }) => statusCode === 200 || reject(proxyRefusal(statusCode)));
      limitConnecting(request);
      writeBody(request, body ?? [], attempt).catch(reject);
    });
  }

  private routeTo(protocol: string, hostname: string, port: HttpRequest["port"], Direct: typeof Agent): RequestOptions {
    const proxy = protocol === "https:" ? proxyFor(hostname, port || 443) : undefined;
    const route = proxy?.href ?? protocol;
    const agent = this.agents.get(route) ?? (proxy ? tunnelling(proxy) : new Direct(KEPT_ALIVE));
    this.agents.set(route, agent);
    if (!proxy) return { agent };
    // In a tunnel to an IP address, the library would have the certificate checked for "localhost".
    const { checkServerIdentity } = process.getBuiltinModule("node:tls");
    return { agent, checkServerIdentity: (_, certificate) => checkServerIdentity(hostname, certificate) };
  }
}

function tunnelling(proxy: URL): Agent {
  const { HttpsProxyAgent } = createRequire(import.meta.url)("https-proxy-agent") as typeof ProxyAgents;
  return new HttpsProxyAgent(proxy, KEPT_ALIVE);
}

/** An address that swallows packets would otherwise take the whole timeout, on every try. */
function limitConnecting(request: ClientRequest): void {
  request.once("socket", (socket) => {
    if (!socket.connecting) return;
    const { stop } = watchdog(CONNECT_SECONDS, () =>
      request.destroy(new Setback(`no connection was made in ${CONNECT_SECONDS} s`, "unreachable")),
    );
    socket.once("connect", stop).once("close", stop);
  });
}

async function writeBody(request: ClientRequest, body: readonly Uint8Array[], attempt: Attempt): Promise<void> {
  let unsent = 0;
  for (const chunk of body) {
    for (let at = 0; at < chunk.length; at += SLICE_BYTES) {
      const slice = chunk.subarray(at, at + SLICE_BYTES);
      unsent += slice.length;
      if (unsent < SLICE_BYTES) {
        request.write(slice);
        continue;
      }
      if (await new Promise((written) => request.write(slice, written))) return;
      unsent = 0;
      attempt.progress();
    }
  }
  request.end();
}

/** The whole of a small body. */
export async function bodyOf(response: AsyncIterable<Uint8Array>, attempt: Attempt): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of response) {
    chunks.push(chunk);
    attempt.progress();
  }
  return Buffer.concat(chunks);
}
