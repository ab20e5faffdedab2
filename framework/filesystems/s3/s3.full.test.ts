import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { assertBytes, noise } from "../../../testkit/filesystems/trial.js";
import { fileSystemContract } from "../../../testkit/index.js";
import { compareText } from "../../model/value-types.js";
import { MiB } from "../../support/bytes.js";
import { arrayFrom } from "../../support/collections.js";
import { onMinio, staged } from "./minio.fixture.js";
import { uploadOf } from "./uploads.js";

fileSystemContract((name, run) => test(name, onMinio(run)), {
  name: "S3",
  longestName: 255,
  pageSize: 1000,
  partSize: 8 * MiB,
  open: (bucket) => ({ fileSystem: bucket.open(), root: "/" }),
});

test(
  "the server copies large fragments, and only what fills a part is fetched",
  onMinio(async (direct, t) => {
    const { proxy, open } = await direct.behindProxy(t);
    const fs = open();
    const pieces = [11 * MiB, 5 * MiB, 100, 200].map((size, i) => noise(size, i));
    for (const [i, piece] of pieces.entries()) await direct.put(`work/東京 +%#?${i}`, piece);
    const moved = [];
    proxy.faults = ({ headers, body }) => {
      if (headers.range) moved.push(`fetch ${headers.range}`);
      else if (headers["x-amz-copy-source"]) moved.push(`copy ${headers["x-amz-copy-source-range"]}`);
      else if (body.length > 0) moved.push(`send ${body.length}`);
    };
    const writer = await fs.stage("/out/a", "/work/a");
    await writer.write(Buffer.from("head"));
    for (const [i, piece] of pieces.entries()) await writer.absorb(`/work/東京 +%#?${i}`, piece.length);
    const file = await writer.finish();
    assert.deepEqual(moved.sort(compareText), [
      `copy bytes=0-${5 * MiB - 1}`,
      `copy bytes=${5 * MiB - 4}-${11 * MiB - 1}`,
      "fetch bytes=0-199",
      `fetch bytes=0-${5 * MiB - 5}`,
      "fetch bytes=0-99",
      "send 300",
      `send ${5 * MiB}`,
    ]);
    assert.deepEqual(await direct.keys(), []);
    await fs.publish(file);
    assertBytes(await direct.get("out/a"), Buffer.concat([Buffer.from("head"), ...pieces]), "the file");
  }),
);

test(
  "a fragment that is missing or short fails the file, also when it is joined in the background",
  onMinio(async ({ open, put, uploads }) => {
    await put("short", noise(6 * MiB));
    for (const [path, size, code] of [
      ["/none", 5, "not-found"],
      ["/none", 6 * MiB, "not-found"],
      ["/short", 7 * MiB, "changed"],
    ]) {
      const writer = await open().stage("/out/a", "/work/a");
      await assert.rejects(
        writer.absorb(path, size).then(() => writer.finish()),
        { code },
      );
      await writer.abort();
    }
    assert.deepEqual(await uploads(), []);
  }),
);

test(
  "deleting a folder drops the upload of a working file that was never finished",
  onMinio(async ({ open, client, name, uploads }) => {
    for (const Key of ["out/work/a", "out/worker"]) await client.createMultipartUpload({ Bucket: name, Key });
    await open().deleteFolder("/out/work");
    assert.deepEqual(await uploads(), ["out/worker"]);
  }),
);

test(
  "the uploads of another bucket are not listed",
  onMinio(async ({ open, client, name }) => {
    await client.createBucket({ Bucket: `${name}-other` });
    await staged(open({}, `${name}-other`), "/out/a", "text");
    for (const folder of ["/", "/out"]) assert.deepEqual(await arrayFrom(open().listStaged(folder)), []);
  }),
);

test(
  "a repeated publish tells its own file from a later one with the same bytes",
  onMinio(async ({ open }) => {
    const fs = open();
    const [first, second] = [await staged(fs, "/a", "same"), await staged(fs, "/a", "same")];
    for (const file of [first, second, second]) await fs.publish(file);
    await assert.rejects(fs.publish(first), { code: "not-found" });
  }),
);

test(
  "an upload that no longer has its parts is lost, like one that is gone",
  onMinio(async ({ open, client, name, uploads }) => {
    const file = await staged(open(), "/a", "text");
    await client.uploadPart({ Bucket: name, Key: "a", UploadId: uploadOf(file).id, PartNumber: 1, Body: "other" });
    await assert.rejects(open().publish(file), { code: "not-found" });
    await open().discard(file);
    assert.deepEqual(await uploads(), []);
  }),
);

test(
  "the same bytes, written in a later second, are another version",
  onMinio(async ({ open, put }) => {
    const fs = open();
    await put("a", "same");
    const { version } = await fs.stat("/a");
    for (const written = Math.floor(Date.now() / 1000); Math.floor(Date.now() / 1000) === written; ) await sleep(20);
    await put("a", "same");
    await fs.delete("/a", version);
    assert.notEqual((await fs.stat("/a")).version, version);
  }),
);

test(
  "a folder's marker is a folder and never a file",
  onMinio(async ({ open, put, keys }) => {
    const fs = open();
    for (const key of ["in/empty/", "in/full/", "in/full_$folder$", "in/full/a"]) await put(key, "");
    const kinds = async (entries) =>
      (await arrayFrom(entries)).map(({ kind, path }) => `${kind} ${path}`).sort(compareText);
    assert.deepEqual(await kinds(fs.list("/in")), ["folder /in/empty", "folder /in/full"]);
    assert.deepEqual(await kinds(fs.listDeep("/in")), ["file /in/full/a"]);
    assert.deepEqual([await kinds(fs.list("/in/empty")), (await fs.stat("/in/empty")).kind], [[], "folder"]);
    for (const folder of ["/in/empty", "/in/full"]) await fs.pruneFolder(folder);
    assert.deepEqual(await kinds(fs.list("/in")), ["folder /in/full"]);
    await fs.deleteFolder("/in");
    assert.deepEqual(await keys(), []);
  }),
);

test(
  "one file has one identity, whatever the options that open it",
  onMinio(async ({ open, put, options, name }) => {
    await put("a", "");
    const { identity } = await open().stat("/a");
    assert.equal(identity, `s3:${new URL(options.endpoint).host}/${name}/a`);
    const endpoint = `${options.endpoint.replace("127.0.0.1", "localhost")}/`;
    assert.equal((await open({ endpoint }).stat("/a")).identity, identity);
  }),
);

const CALLS = {
  stat: (fs) => fs.stat("/in/a"),
  list: (fs) => arrayFrom(fs.list("/in")),
  read: (fs) => arrayFrom(fs.read("/in/a", { start: 0, end: 1, version: "v@1" })),
  stage: (fs) => fs.stage("/in/a", "/work"),
  createIfAbsent: (fs) => fs.createIfAbsent("/in/a", Buffer.from("x"), "/work"),
  delete: (fs) => fs.delete("/in/a"),
  listStaged: (fs) => arrayFrom(fs.listStaged("/in")),
};

for (const { mistake, options, bucket, code = "permission-denied", message } of [
  { mistake: "a missing bucket", bucket: "nowhere", code: "storage", message: /there is no such bucket\. Check/ },
  { mistake: "a wrong access key", options: { accessKeyId: "hush" }, message: /does not know the access key\. Check/ },
  { mistake: "a wrong secret", options: { secretAccessKey: "hush" }, message: /the secret key is wrong\. Check/ },
  { mistake: "a wrong token", options: { sessionToken: "hush" }, message: /the session token is wrong\. Check/ },
  { mistake: "no permission", options: { anonymous: true }, message: /403 AccessDenied.*permissions in docs\/s3.md/ },
  { mistake: "half a key", options: { secretAccessKey: undefined }, code: "storage", message: /both accessKeyId and/ },
]) {
  test(
    `${mistake} fails every call at once, with the URL and a remedy but no secret`,
    onMinio(async (minio) => {
      for (const [name, call] of Object.entries(CALLS)) {
        const error = await call(minio.open(options, bucket)).then(
          () => assert.fail(name),
          (thrown) => thrown,
        );
        assert.match(`${name}: ${error.message}`, message);
        assert.match(error.message, /^cannot [a-z ]+ s3:\/\/[\w-]+\/in/);
        assert.doesNotMatch(error.message, /hush|secret-|gave up/);
        assert.deepEqual([error.code, error.cause], [code, undefined]);
      }
    }),
  );
}
