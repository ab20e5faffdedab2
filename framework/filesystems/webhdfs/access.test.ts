import assert from "node:assert/strict";
import { userInfo } from "node:os";
import { test } from "node:test";
import { inspect } from "node:util";
import { jsonReply, startServer } from "../../../testkit/servers/http-server.js";
import { checkOptions } from "../../support/options.js";
import { folderWith } from "../folder.fixture.js";
import { cluster, inTurn, MODES, open, put, selfSigned, stage, text } from "./webhdfs.fixture.js";
import { webHdfsDriver } from "./webhdfs.js";
import { BLOCK_BYTES } from "./writer.js";

const TOKEN = "SECRET-t0ken_";
const FILE = { type: "FILE", pathSuffix: "a", permission: "644", length: 1, modificationTime: 1 };

const roundTrip = async (fs, path = "/out/a") => {
  await put(fs, path, "there and back");
  assert.equal(await text(fs, path), "there and back");
};

const failsWith = (promise, code, message) =>
  assert.rejects(promise, (error) => {
    assert.match(error.message, message);
    assert.equal(error.code, code);
    assert.doesNotMatch(inspect(error, { depth: 9 }), /SECRET/);
    return true;
  });

const thrown = (status, exception, message) => jsonReply(status, { RemoteException: { exception, message } });

/** A server that answers as told, and the filesystem on it. */
async function scripted(t, answer, options = {}, tls) {
  const server = await startServer({ answer }, { tls });
  t.after(() => server.close());
  return { server, fs: open(server.url.replace("https", "swebhdfs").replace("http", "webhdfs"), options) };
}

async function closedAddress() {
  const server = await startServer({});
  await server.close();
  return new URL(server.url).host;
}

test("the user is the option, or else HADOOP_USER_NAME, or else the login name", async (t) => {
  const { hdfs } = await cluster(t);
  const userOf = async (options) => {
    await open(hdfs.root, options).stat("/");
    return /user\.name=(.*)/.exec(hdfs.requests.at(-1))[1];
  };
  process.env.HADOOP_USER_NAME = "night";
  assert.deepEqual([await userOf({ user: "etl" }), await userOf({})], ["etl", "night"]);
  delete process.env.HADOOP_USER_NAME;
  assert.equal(await userOf({}), userInfo().username);
  await failsWith(userOf({ user: "a b" }), "permission-denied", /Invalid value.*Check the option user/);
});

for (const [name, mode] of MODES) {
  test(`${name}: a lack of permission names the URL and the user, and is not retried`, async (t) => {
    const { hdfs, fs } = await cluster(t, mode);
    hdfs.makeFolder("/theirs", { owner: "sales", permission: 0o755 });
    hdfs.put("/theirs/a", "x", { owner: "sales", permission: 0o600 });
    const message = /webhdfs:\/\/127.0.0.1:\d+\/theirs\/.*Permission denied.*Give the user "etl" access/;
    await failsWith(text(fs, "/theirs/a"), "permission-denied", message);
    await failsWith(fs.checkTarget("/theirs/new/b"), "permission-denied", message);
    await failsWith(fs.delete("/theirs/a"), "permission-denied", message);
    assert.equal(hdfs.requests.filter((request) => /op=(OPEN|CHECKACCESS|DELETE)/.test(request)).length, 3);
  });

  test(`${name}: a proxy user acts as another, if the cluster allows it`, async (t) => {
    const { hdfs, fs } = await cluster(t, { ...mode, proxyUsers: ["oozie"] }, { user: "oozie", proxyUser: "sales" });
    hdfs.makeFolder("/out", { owner: "sales", permission: 0o700 });
    await roundTrip(fs);
    const other = open(hdfs.root, { user: "etl", proxyUser: "sales" });
    await failsWith(other.stat("/out"), "permission-denied", /not allowed to impersonate.*proxyuser settings/);
  });

  test(`${name}: a cluster with Kerberos takes a delegation token, and says so to whoever has none`, async (t) => {
    const security = { demandsKerberos: true, tokens: { [TOKEN]: "sales" } };
    const { hdfs, fs } = await cluster(t, { ...mode, ...security }, { delegationToken: `${TOKEN}\n` });
    hdfs.makeFolder("/out", { owner: "sales", permission: 0o700 });
    await roundTrip(fs);
    await failsWith(
      open(hdfs.root).stat("/out"),
      "permission-denied",
      /Kerberos, which Sumida does not.*delegationToken/,
    );
    const expired = open(hdfs.root, { delegationToken: "SECRET-expired" });
    await failsWith(expired.stat("/out"), "permission-denied", /InvalidToken.*may have expired/);
  });

  test(`${name}: the usual header against CSRF is always sent, and another can be named`, async (t) => {
    await roundTrip((await cluster(t, { ...mode, csrfHeader: "X-XSRF-HEADER" })).fs);
    const { hdfs, fs } = await cluster(t, { ...mode, csrfHeader: "X-Ours" });
    await failsWith(put(fs, "/a", ""), "storage", /CSRF.*option csrfHeader/);
    await roundTrip(open(hdfs.root, { user: "etl", csrfHeader: "X-Ours" }));
  });

  test(`${name}: HTTPS trusts the authority in caFile, and no stranger`, async (t) => {
    const tls = selfSigned();
    const folder = folderWith(t, { "ca.pem": tls.cert, "other.pem": selfSigned().cert, "key.pem": tls.key });
    const { hdfs, fs } = await cluster(t, { ...mode, tls }, { user: "etl", caFile: `${folder}/ca.pem` });
    await roundTrip(fs);
    const statWith = (file) => open(hdfs.root, { caFile: file && `${folder}/${file}` }).stat("/");
    for (const file of [undefined, "other.pem"]) await failsWith(statWith(file), "storage", /not trusted.*caFile/);
    await failsWith(statWith("none.pem"), "storage", /none.pem cannot be read/);
    await failsWith(statWith("key.pem"), "storage", /holds no certificate/);
  });
}

test("a redirect from HTTPS to HTTP is not followed", async (t) => {
  const tls = selfSigned();
  const { server: plain } = await scripted(t, () => ({ status: 201 }));
  const options = { delegationToken: TOKEN, caFile: `${folderWith(t, { "ca.pem": tls.cert })}/ca.pem` };
  const { fs } = await scripted(
    t,
    ({ url }) => ({ status: 307, headers: { location: plain.url + url } }),
    options,
    tls,
  );
  await failsWith((await fs.create("/a")).finish(), "storage", /from HTTPS to plain HTTP/);
  assert.deepEqual(plain.requests, []);
});

test("a data node out of reach is named, without the token in its address", async (t) => {
  const dataNode = await closedAddress();
  const redirect = ({ url }) => ({ status: 307, headers: { location: `http://${dataNode}${url}&delegation=SECRET` } });
  const { fs } = await scripted(t, (request) => (request.method === "PUT" ? redirect(request) : { status: 200 }));
  const message = new RegExp(`data node ${dataNode}: the server cannot be reached.*after 7 tries.*HttpFS`);
  await failsWith((await fs.create("/a")).finish(), "storage", message);
});

test("the active name node is found, kept, and found again after a failover in mid-file", async (t) => {
  const { hdfs } = await cluster(t, { nameNodes: 3 });
  const fs = open("webhdfs://prod", { user: "etl", nameNodes: hdfs.nameNodes.map(({ address }) => address) });
  hdfs.active = 1;
  for (let round = 0; round < 3; round++) await fs.stat("/");
  assert.equal(hdfs.requests.length, 4);

  // For a while, none is active.
  const fail = async () => {
    hdfs.active = -1;
    await hdfs.nameNodes[1].close();
  };
  const takeOver = () => {
    hdfs.active = 2;
  };
  const content = Buffer.alloc(BLOCK_BYTES + 1, "x");
  const writer = await fs.stage("/out/a", "/work/1");
  hdfs.faults = inTurn(() => true, undefined, fail, ...Array.from({ length: 5 }), takeOver);
  await writer.write(content);
  await fs.publish(await writer.finish());
  assert.equal(hdfs.active, 2);
  assert.ok(hdfs.get("/out/a").equals(content));
});

test("a name node that hangs is passed over", async (t) => {
  const { server: hung } = await scripted(t, () => new Promise(() => {}));
  const { hdfs } = await cluster(t);
  const nameNodes = [new URL(hung.url).host, hdfs.nameNodes[0].address];
  assert.equal((await open("webhdfs://prod", { nameNodes, timeout: 0.3 }).stat("/")).kind, "folder");
});

test("with no name node to be had, the error says what each did", async (t) => {
  const { hdfs } = await cluster(t);
  const down = await closedAddress();
  hdfs.active = -1;
  const fs = open("webhdfs://prod", { nameNodes: [down, hdfs.nameNodes[0].address], retries: 2 });
  await failsWith(fs.stat("/a"), "storage", /webhdfs:\/\/prod\/a: .*cannot be reached.*stands by.*option nameNodes/);
  await failsWith(open(hdfs.root).stat("/a"), "storage", /stands by.*3 tries.*option nameNodes/);
  await failsWith(open(`webhdfs://${down}`).stat("/a"), "storage", /cannot be reached.*3 tries.*Check the address/);
});

test("retries go by the exception, whatever the status", async (t) => {
  const cases = [
    [thrown(403, "SafeModeException", "in safe mode"), 3, "storage", /in safe mode/],
    [thrown(403, "RetriableException", "starting"), 3, "storage", /starting/],
    [thrown(403, "SecurityException", "InvalidToken: StandbyException"), 3, "storage", /stands by/],
    [thrown(500, "DSQuotaExceededException", "quota of /a\n\tat Stack.java"), 1, "no-space", /quota of \/a\. Free/],
    [thrown(500, "IOException", "no http://dn/x?delegation=SECRET&a"), 1, "storage", /delegation=\.\.\.&a/],
    [{ status: 403, body: "Forbidden" }, 1, "permission-denied", /answered 403/],
    [{ status: 404, body: "<html>" }, 1, "storage", /404, which is not how WebHDFS answers/],
    [{ status: 200, body: "<html>" }, 1, "storage", /web page/],
    [{ status: 302, headers: { location: "/login" } }, 1, "storage", /answered 302/],
    [{ status: 200, body: '{"FileSt' }, 3, "storage", /cut short/],
    [jsonReply(200, { FileStatus: { type: "FILE" } }), 1, "storage", /no status/],
  ];
  for (const [reply, tries, code, message] of cases) {
    const { server, fs } = await scripted(t, () => reply, { retries: 2 });
    await failsWith(fs.stat("/a"), code, message);
    assert.equal(server.requests.length, tries, inspect(message));
  }
});

test("an upload that is answered before its bytes were sent is no success", async (t) => {
  const { fs } = await scripted(t, ({ method }) =>
    method === "GET" ? thrown(404, "FileNotFoundException") : { status: 201 },
  );
  await failsWith(stage(fs, "/a", "x"), "storage", /201 with no address of a data node/);
});

test("a folder that allows no append is named as the cause", async (t) => {
  const { fs } = await scripted(t, ({ method, url, headers, body }) => {
    if (body.length === 0) return { status: 307, headers: { location: `http://${headers.host}${url}` } };
    return method === "PUT" ? { status: 201 } : thrown(400, "UnsupportedOperationException", "no append");
  });
  const writer = await fs.create("/work/1", "/cold/a");
  await writer.write(Buffer.alloc(BLOCK_BYTES + 1));
  await failsWith(writer.finish(), "storage", /\/cold\/a: .*not erasure-coded/);
});

test("an old server, with no pages, access check or file ids, still serves", async (t) => {
  const { fs } = await scripted(t, ({ url }) => {
    if (url.includes("op=LISTSTATUS&")) return jsonReply(200, { FileStatuses: { FileStatus: [FILE] } });
    if (url.includes("op=GETFILESTATUS")) {
      return jsonReply(200, { FileStatus: url.includes("/a?") ? FILE : { ...FILE, type: "DIRECTORY" } });
    }
    return thrown(400, "IllegalArgumentException", 'Invalid value for webhdfs parameter "op"');
  });
  const entries = [];
  for await (const entry of fs.list("/in")) entries.push(entry);
  assert.deepEqual(entries, [await fs.stat("/in/a")]);
  assert.notEqual(entries[0].identity, (await fs.stat("/other/a")).identity);
  await fs.checkTarget("/in/a");
});

test("options that cannot work are refused", () => {
  const faults = checkOptions({ keytab: "a", nameNodes: ["http://nn1"], user: "" }, webHdfsDriver.options);
  assert.deepEqual(
    faults.map(({ code }) => code),
    ["unknown-option", "bad-option", "bad-option"],
  );
  assert.match(faults[0].remedy, /Kerberos is not supported/);
  assert.throws(() => open("webhdfs://nn", { delegationToken: TOKEN, proxyUser: "a" }), /says by itself who/);
  for (const root of ["webhdfs://", "webhdfs://nn:99999"]) assert.throws(() => open(root), /not a host and port/);
});
