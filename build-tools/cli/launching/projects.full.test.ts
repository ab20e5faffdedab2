import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { batchOf, configured, project, ROWS } from "./project.fixture.js";

const SOURCE = batchOf('b.jobflow("j", copy(new URL("../in.csv", import.meta.url).pathname, "out.csv", refuse("j")));');
const PLUGIN = {
  ...configured({ plugins: ["plugin.ts"] }),
  "plugin.ts": 'if (!globalThis.told) console.error("plugged"); globalThis.told = true;',
};

function build(p) {
  p.write("tsconfig.json", '{ "compilerOptions": { "noCheck": true } }');
  return p.command(0, ["sumida", "build"]);
}

const hook = `import Module from "node:module";
  const { require } = Module.prototype;
  Module.prototype.require = function (name) { if (name === "esbuild") throw new Error("no esbuild"); return require.call(this, name); };`;
const WITHOUT_ESBUILD = {
  NODE_OPTIONS: `--import=data:text/javascript;base64,${Buffer.from(hook).toString("base64")}`,
};

test("a project's batches are listed and found by id, and a broken module stops only itself", async (t) => {
  const p = project(t, {
    "batches/one.ts": SOURCE,
    "batches/one.js": SOURCE,
    "batches/broken.ts": "export default (;",
    "batches/script.ts": 'throw new Error("must not be loaded");',
    "batches/settings.ts": "export default {};",
  });
  await p.command(0, ["sumida", "run", "test"]);
  const { stdout, stderr } = await p.command(2, ["sumida", "list"]);
  assert.deepEqual([stdout, stderr], ["test  batches/one.ts\n", 'error: batches/broken.ts:1: Unexpected ";".\n']);
  assert.match((await p.command(2, ["sumida", "run", "tset"])).stderr, /no batch "tset"\. Did you mean "test"\?/);
  p.write("batches/two.ts", SOURCE);
  assert.match(
    (await p.command(2, ["sumida", "run", "test"])).stderr,
    /"batches\/one\.ts", "batches\/two\.ts" all have the id "test"/,
  );
});

test("a build runs elsewhere with neither sources nor bundler, by id or path, and names the author's lines", async (t) => {
  const origin = project(t, { "batches/one.ts": SOURCE, ...PLUGIN });
  await build(origin);
  await assert.rejects(origin.command(0, ["sumida", "run", "batches/one.ts"], WITHOUT_ESBUILD), /no esbuild/);
  const p = project(t, { "in.csv": "id,note\n7,moved\n", "sumida.config.json": PLUGIN["sumida.config.json"] });
  cpSync(join(origin.cwd, "built"), join(p.cwd, "built"), { recursive: true });
  assert.match((await p.command(0, ["sumida", "run", "test"], WITHOUT_ESBUILD)).stderr, /^plugged\n/);
  assert.equal(p.read("out.csv"), "id,note\n7,moved\n");
  p.write("j.fail");
  assert.match(
    (await p.command(1, ["sumida", "run", "built/test.batch.mjs"], WITHOUT_ESBUILD)).stderr,
    /^error: batches\/one\.ts:5: filter threw/m,
  );
});

test("a build warns that its source has changed, and is refused if it is another Sumida's or half copied", async (t) => {
  const p = project(t, { "batches/one.ts": SOURCE });
  await build(p);
  p.write("batches/one.ts", SOURCE.replace("out.csv", "new.csv"));
  const manifest = JSON.parse(p.read("built/sumida-build.json"));
  p.write("built/sumida-build.json", JSON.stringify({ ...manifest, sumida: "0.0.1" }));
  assert.match(
    (await p.command(2, ["sumida", "run", "test"])).stderr,
    /built was built with Sumida "0\.0\.1", but this is Sumida/,
  );
  const unverified = ["sumida", "run", "test", "-D", "verifyApplication=false"];
  assert.match(
    (await p.command(0, unverified)).stderr,
    /^warn: "batches\/one\.ts" changed, but the old build in "built" is used\. .* run sumida build/,
  );
  assert.equal(p.read("out.csv"), ROWS);
  p.write("built/test.batch.mjs", p.read("built/test.batch.mjs").slice(0, 300));
  assert.match((await p.command(2, unverified)).stderr, /is not the file that its manifest lists/);
});

test("a built batch that came without its manifest says so, by id and by path", async (t) => {
  const p = project(t, { "batches/one.ts": SOURCE });
  await build(p);
  const server = project(t, { "built/test.batch.mjs": p.read("built/test.batch.mjs") });
  for (const name of ["test", "built/test", "built/test.batch.mjs"]) {
    const { stderr } = await server.command(2, ["sumida", "run", name]);
    assert.match(
      stderr,
      /built\/test\.batch\.mjs is a built batch, but no sumida-build\.json .* Copy the whole folder/,
    );
  }
});

test("a path that leads through a file is no batch, and no plugin", async (t) => {
  const p = project(t, { "batch.ts": SOURCE });
  assert.match((await p.command(2, ["sumida", "run", "in.csv/x.ts"])).stderr, /there is no file "in\.csv\/x\.ts"/);
  p.write("sumida.config.json", JSON.stringify({ version: 1, plugins: ["in.csv/x.ts"] }));
  assert.match((await p.run(2)).stderr, /in\.csv\/x\.ts is not a file/);
});
