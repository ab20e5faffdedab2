import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { HttpFault, HttpFaults, HttpRequest } from "./faults.js";

/** A server for tests, on a free port of the loopback address. */
export interface TestServer {
  /** Such as `http://127.0.0.1:41234`. */
  readonly url: string;
  /** Set it at any time to make requests fail. */
  faults: HttpFaults | undefined;
  /** The method and URL of each request so far, such as `GET /a?b=c`. A test may empty it. */
  readonly requests: string[];
  /** Stops it, and drops its connections. */
  close(): Promise<void>;
}

export interface TestServerOptions {
  readonly faults?: HttpFaults;
  /** With these, in PEM, it speaks HTTPS. */
  readonly tls?: { readonly key: string; readonly cert: string };
}

export interface HttpReply {
  readonly status: number;
  readonly headers?: OutgoingHttpHeaders;
  readonly body?: Uint8Array | string;
}

/** A protocol. It knows nothing of sockets or faults. */
export interface HttpService {
  answer(request: HttpRequest): HttpReply | Promise<HttpReply>;
  /** For a service that keeps what it got of a request that was cut. The body is that part. */
  keepPart?(request: HttpRequest): void;
}

export const jsonReply = (status: number, value: unknown, headers?: OutgoingHttpHeaders): HttpReply => ({
  status,
  headers: { "content-type": "application/json; charset=UTF-8", ...headers },
  body: JSON.stringify(value),
});

export async function startServer(service: HttpService, { faults, tls }: TestServerOptions = {}): Promise<TestServer> {
  const listener = tls
    ? process.getBuiltinModule("node:https").createServer(tls)
    : process.getBuiltinModule("node:http").createServer();
  // An idle connection that closed by itself would be a fault that no test asked for.
  listener.keepAliveTimeout = 0;
  await new Promise<void>((resolve, reject) => listener.once("error", reject).listen(0, "127.0.0.1", resolve));
  const { port } = listener.address() as AddressInfo;
  const server: TestServer = {
    url: `${tls ? "https" : "http"}://127.0.0.1:${port}`,
    faults,
    requests: [],
    close: () =>
      new Promise((resolve) => {
        listener.close(() => resolve());
        listener.closeAllConnections();
      }),
  };

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const request = await receive(incoming);
    server.requests.push(`${request.method} ${request.url}`);
    if (!incoming.complete) return service.keepPart?.(request);
    const fault = await server.faults?.(request);
    if (fault) await misbehave(fault, service, request, response);
    else send(await service.answer(request), response);
  }

  listener.on("request", (incoming: IncomingMessage, response: ServerResponse) => {
    // 501, because a client would retry a 500, and so hide the mistake in the service or in the test's faults.
    serve(incoming, response).catch((error) => send({ status: 501, body: String(error?.stack ?? error) }, response));
  });
  return server;
}

function receive(incoming: IncomingMessage): Promise<HttpRequest> {
  const { method = "", url = "", headers } = incoming;
  const chunks: Buffer[] = [];
  return new Promise((resolve) => {
    const done = (): void => resolve({ method, url, headers, body: Buffer.concat(chunks.splice(0)) });
    incoming.on("data", (chunk) => chunks.push(chunk));
    incoming.once("end", done).on("error", done);
  });
}

async function misbehave(
  fault: HttpFault,
  service: HttpService,
  request: HttpRequest,
  response: ServerResponse,
): Promise<void> {
  if (fault.kind === "cut-reply") return sendPart(await service.answer(request), fault, response);
  if (fault.kind === "cut-request") service.keepPart?.({ ...request, body: shareOf(request.body, fault.share) });
  else if (fault.when === "after") await service.answer(request);

  if (fault.kind === "status") send({ status: fault.status ?? 503 }, response);
  else if (fault.kind !== "stall") response.destroy();
}

const shareOf = (body: Uint8Array, share: number): Buffer =>
  Buffer.from(body.buffer, body.byteOffset, Math.min(body.length, Math.floor(body.length * share)));

function setHead({ status, headers }: HttpReply, response: ServerResponse): void {
  response.statusCode = status;
  for (const [name, value] of Object.entries(headers ?? {})) if (value !== undefined) response.setHeader(name, value);
}

function send(reply: HttpReply, response: ServerResponse): void {
  if (response.headersSent) return void response.destroy();
  setHead(reply, response);
  response.end(reply.body);
}

function sendPart(
  { body = "", ...head }: HttpReply,
  { share, stalls }: { share: number; stalls?: boolean },
  response: ServerResponse,
): void {
  const whole = typeof body === "string" ? Buffer.from(body) : body;
  function stop(): void {
    if (!stalls) response.destroy();
  }
  // The headers of a reply with no body are all of it.
  if (whole.length === 0) return stop();
  setHead(head, response);
  response.setHeader("content-length", whole.length).flushHeaders();
  response.write(shareOf(whole, share), stop);
}
