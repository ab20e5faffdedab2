import assert from "node:assert/strict";
import { request } from "node:http";
import { test } from "node:test";
import { startFaultProxy } from "./fault-proxy.js";
import { randomFaults } from "./faults.js";
import { startServer } from "./http-server.js";

async function recordingServer(t) {
  const [answered, parts] = [[], []];
  const server = await startServer({
    answer: (request) => (answered.push(request), { status: 200, headers: { etag: "e" }, body: "0123456789" }),
    keepPart: ({ body }) => parts.push(String(body)),
  });
  t.after(() => server.close());
  return { server, answered, parts };
}

/** The status and as much of the body as came, with a `!` if the connection broke. */
const put = ({ url }, path = "/", headers = {}) =>
  new Promise((resolve) => {
    const sent = request(
      { host: "127.0.0.1", port: new URL(url).port, path, method: "PUT", headers, agent: false },
      (reply) => {
        let text = `${reply.statusCode} `;
        reply.on("data", (chunk) => (text += chunk));
        reply.on("end", () => resolve(text)).on("error", () => resolve(`${text}!`));
      },
    );
    sent.on("error", () => resolve("!")).end("abcd");
  });

for (const [fault, seen, timesAnswered, kept] of [
  [undefined, "200 0123456789", 1, []],
  [{ kind: "status" }, "503 ", 0, []],
  [{ kind: "status", status: 429, when: "after" }, "429 ", 1, []],
  [{ kind: "reset" }, "!", 0, []],
  [{ kind: "reset", when: "after" }, "!", 1, []],
  [{ kind: "cut-reply", share: 0.3 }, "200 012!", 1, []],
  [{ kind: "cut-reply", share: 0 }, "200 !", 1, []],
  [{ kind: "cut-request", share: 0.5 }, "!", 0, ["ab"]],
]) {
  test(`the fault ${JSON.stringify(fault)} gives ${JSON.stringify(seen)}`, async (t) => {
    const { server, answered, parts } = await recordingServer(t);
    server.faults = () => fault;
    assert.deepEqual([await put(server), answered.length, parts], [seen, timesAnswered, kept]);
  });
}

test("a stalled request is unanswered until the server closes, and holds up no other", async (t) => {
  const { server } = await recordingServer(t);
  const stalled = put(server, "/slow");
  await new Promise((arrived) => {
    server.faults = ({ url }) => (url === "/slow" ? (arrived(), { kind: "stall" }) : undefined);
  });
  assert.equal(await Promise.race([stalled, put(server)]), "200 0123456789");
  await server.close();
  assert.equal(await stalled, "!");
  assert.deepEqual(server.requests, ["PUT /slow", "PUT /"]);
});

test("random faults repeat with their seed, come in every kind, and let a retry through", () => {
  const draw = (options, urlOf) => {
    const faults = randomFaults(options);
    return Array.from({ length: 1000 }, (_, i) => faults({ method: "GET", url: urlOf(i) }));
  };
  const faults = draw({ seed: 1, stalls: true }, String);
  assert.deepEqual(faults, draw({ seed: 1, stalls: true }, String));
  assert.notDeepEqual(faults, draw({ seed: 2, stalls: true }, String));
  const kinds = faults.filter(Boolean).map(({ kind }) => kind);
  assert.ok(kinds.length > 150 && kinds.length < 250, `${kinds.length}`);
  assert.equal(new Set(kinds).size, 5);
  const outcomes = draw({ seed: 1, rate: 1 }, () => "/").map((fault) => (fault ? "x" : "."));
  assert.match(outcomes.join(""), /^(xx\.{6})+$/);
});

test("the proxy passes on what a signature covers, unchanged", async (t) => {
  const { server, answered } = await recordingServer(t);
  const proxy = await startFaultProxy(server.url);
  t.after(() => proxy.close());
  assert.equal(await put(proxy, "/b//%2B/../a?uploads=", { "x-amz-date": "d" }), "200 0123456789");
  const [{ url, headers, body }] = answered;
  assert.deepEqual(
    [url, headers.host, headers["x-amz-date"], headers["content-length"], String(body)],
    ["/b//%2B/../a?uploads=", new URL(proxy.url).host, "d", "4", "abcd"],
  );
  proxy.faults = () => ({ kind: "reset", when: "after" });
  assert.deepEqual([await put(proxy), answered.length], ["!", 2]);
  await assert.rejects(startFaultProxy("https://127.0.0.1:1"), /only in front of/);
});
