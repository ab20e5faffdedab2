// What goes wrong before Spark runs. A script stands in for spark-submit.
import assert from "node:assert/strict";
import { once } from "node:events";
import { chmodSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { folderWith } from "../../../framework/filesystems/folder.fixture.js";
import { assertRefused, copying, run } from "../command.fixture.js";
import { configured } from "../launching/project.fixture.js";

const SPARK = ["--engine", "spark"];

function sparkThat(t, script) {
  const SPARK_HOME = folderWith(t, { "bin/spark-submit": `#!/bin/sh\n${script}\n` });
  chmodSync(join(SPARK_HOME, "bin/spark-submit"), 0o755);
  return { SPARK_HOME };
}

test("without spark-submit, the message says where it was sought", async (t) => {
  const empty = folderWith(t);
  const [inHome, onPath] = await Promise.all([
    run(t, copying(), SPARK, { env: { SPARK_HOME: empty } }),
    run(t, copying(), SPARK, { env: { SPARK_HOME: "" }, shell: `PATH=${empty}` }),
  ]);
  assertRefused(inHome, 2, /no spark-submit in \S+bin, where SPARK_HOME leads\. Install Spark/);
  assertRefused(onPath, 2, /no spark-submit on the PATH\. Install Spark/);
});

test("a spark-submit that cannot find the rest of Spark is told from a driver that failed", async (t) => {
  const result = await run(t, copying(), SPARK, { env: sparkThat(t, 'exec "$SPARK_HOME/bin/spark-class"') });
  assertRefused(result, 1, /could not find a program that it needs\. Check SPARK_HOME.*\n.*spark-class/);
});

test("a wrong JAVA_HOME gets that remedy too, though something that the driver started lives on", async (t) => {
  const script =
    'echo "/jdk/bin/java: No such file or directory"; (while [ -d "$SPARK_HOME" ]; do sleep 0.1; done) & exit 1';
  assertRefused(await run(t, copying(), SPARK, { env: sparkThat(t, script) }), 1, /Check SPARK_HOME and JAVA_HOME/);
});

test("a master must be reachable, and have a port and the Spark engine", async (t) => {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const closed = `spark://127.0.0.1:${server.address().port}`;
  await once(server.close(), "close");
  const page = createServer().listen(0, "127.0.0.1");
  await once(page, "listening");
  t.after(() => page.close());
  const env = sparkThat(t, "exit 9");
  for (const [args, status, message] of [
    [[...SPARK, "--master", closed], 1, /cannot reach the Spark master \S+ ECONNREFUSED\. Check that it is running/],
    [[...SPARK, "--master", `spark://127.0.0.1:${page.address().port}`], 1, /that is a web server's port/],
    [[...SPARK, "--master", "spark://127.0.0.1"], 2, /must have a host and a port/],
    [["--master", closed], 2, /the engine is the local one\. Add --engine spark/],
  ])
    assertRefused(await run(t, copying(), args, { env }), status, message);
});

test("settings that would be ignored or exposed are refused together", async (t) => {
  const spark = { conf: { "executor.memory": "1g" }, submit: ["--conf", "--deploy-mode=cluster"] };
  const { status, stderr } = await run(t, { ...copying(), ...configured({ spark }) });
  assert.equal(status, 2);
  assert.match(stderr, /starts with "spark\.".*submit\.0 does not belong.*submit\.1 is an option that Sumida/s);
});

test("a profile's settings reach spark-submit, the secret ones by its input, and its last words are shown", async (t) => {
  const env = sparkThat(
    t,
    'cd "$SPARK_HOME"; echo "$@" > args; head -n 1 > input; echo "JAVA_HOME is not set"; exit 1',
  );
  const conf = { "spark.executor.cores": 4, "spark.authenticate.secret": "hunter2" };
  const cluster = {
    engine: "spark",
    spark: { master: "yarn", conf, submit: ["--queue", "night"], environment: ["LANG", "PIN"] },
  };
  const files = { ...copying(), ...configured({ profiles: { cluster } }) };
  const result = await run(t, files, ["--profile", "cluster"], {
    env: { ...env, LANG: "ja_JP.UTF-8", PIN: "hunter2" },
  });
  assertRefused(result, 1, /Spark's driver exited with status 1\..*\n +JAVA_HOME is not set/);

  const [args, input] = ["args", "input"].map((name) => readFileSync(join(env.SPARK_HOME, name), "utf8"));
  assert.match(
    args,
    /--conf spark\.executorEnv\.LANG=ja_JP\.UTF-8 --conf spark\.executor\.cores=4 --queue night --master yarn /,
  );
  assert.doesNotMatch(args, /hunter2/);
  assert.equal(input, `settings ${btoa("spark.authenticate.secret")} ${btoa("hunter2")}\n`);
});

test("spark-submit gets a locale for Japanese paths, and its usage does not hide its complaint", async (t) => {
  const spark = sparkThat(t, 'echo "Unrecognized in $LC_ALL"; for n in 1 2 3 4 5; do echo "Usage: $n"; done; exit 1');
  assertRefused(await run(t, copying(), SPARK, { env: { ...spark, LC_ALL: "C" } }), 1, /Unrecognized in C\.UTF-8/);
});

test("a signal is heard while Spark is still starting", async (t) => {
  const env = sparkThat(t, 'kill -INT "$PPID"; exec sleep 600');
  const { status, before, after } = await run(t, copying(), SPARK, { env });
  assert.deepEqual({ status, after }, { status: 130, after: before });
});
