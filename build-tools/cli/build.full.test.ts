import assert from "node:assert/strict";
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { templatesOf } from "../scaffolding/templates.js";
import { sumida } from "./command.fixture.js";
import { configured, project, ROOT, ROWS } from "./launching/project.fixture.js";

const BUILD = ["sumida", "build"];
const DMDL = "@directio.text.csv(header = force, line_separator = unix)\nnote = { id : INT; note : TEXT; };\n";
const COPY = 'io.write("out", io.read("in", noteCsv, "in.csv"), noteCsv, "out.csv");';

/** `body` is on line 4. */
const batchOf = (body = COPY, args = "{}", id = "copy") => `import { arg, batch } from "sumida";
import { noteCsv } from "../generated/models.js";
export default batch("${id}", ${args}, (b, args) => b.jobflow("j", (io) => {
${body}
}));`;

function installed(t, files = {}) {
  const p = project(t, { "dmdl/note.dmdl": DMDL, "batches/copy.ts": batchOf(), ...files });
  mkdirSync(join(p.cwd, "node_modules"));
  symlinkSync(ROOT, join(p.cwd, "node_modules/sumida"));
  symlinkSync(join(ROOT, "node_modules/@types"), join(p.cwd, "node_modules/@types"));
  return p;
}

test("the same code has the same build id anywhere, and other code another", async (t) => {
  const [one, two] = [installed(t), installed(t)];
  const { stdout } = await one.command(0, BUILD);
  assert.match(stdout, /^generated\/models\.ts: 1 model, 1 format\nbuilt: build \w{16} of copy\n$/);
  await two.command(0, BUILD);
  assert.deepEqual(two.contents("built"), one.contents("built"));
  two.write("batches/copy.ts", batchOf(COPY, "{}", "renamed"));
  assert.notEqual(/build (\w+)/.exec((await two.command(0, BUILD)).stdout)[1], /build (\w+)/.exec(stdout)[1]);
  assert.deepEqual(Object.keys(two.contents("built")), [
    "renamed.batch.mjs",
    "renamed.batch.mjs.map",
    "sumida-build.json",
  ]);
});

test("each kind of mistake names its file and line, and leaves the last build whole", async (t) => {
  const p = installed(t);
  await p.command(0, BUILD);
  const built = p.contents("built");
  for (const [file, text, message] of [
    ["dmdl/note.dmdl", DMDL.replace("TEXT", "TXT"), /^error: dmdl\/note\.dmdl:2:\d+: /],
    ["dmdl/note.dmdl", DMDL.replace("note =", "memo ="), /^error: batches\/copy\.ts:2:10: TS\d+: .*'noteCsv'/],
    [
      "batches/copy.ts",
      batchOf("const n: number = 'a';"),
      /^error: batches\/copy\.ts:4:7: TS2322: Type 'string' is not/,
    ],
    ["batches/copy.ts", batchOf('io.read("in", noteCsv, "in.csv");'), /^error: batches\/copy\.ts:4: read "in"/],
    ["batches/copy.ts", batchOf('throw new Error("no");'), /^error: batches\/copy\.ts:4: describing .* threw/],
  ]) {
    const good = p.read(file);
    p.write(file, text);
    assert.match((await p.command(2, BUILD)).stderr, message);
    assert.deepEqual(p.contents("built"), built);
    p.write(file, good);
  }
});

test("a batch that is not built is warned of, and a folder in the way leaves the last build whole", async (t) => {
  const named = batchOf(COPY, "{}", "named").replace("export default", "export const named =");
  const p = installed(t, { "batches/named.ts": named, "batches/old/deep.ts": batchOf(COPY, "{}", "deep") });
  const { stderr } = await p.command(0, BUILD);
  assert.deepEqual(stderr.match(/\S+(?=: its batch is not built)/g), ["batches/named.ts", "batches/old/deep.ts"]);
  p.write("batches/copy.ts", batchOf(COPY, "{ more: arg.int().optional() }"));
  p.write("batches/z.ts", batchOf(COPY, "{}", "z"));
  mkdirSync(join(p.cwd, "built/z.batch.mjs"));
  const built = p.contents("built");
  assert.match((await p.command(1, BUILD)).stderr, /z\.batch\.mjs: it is a folder/);
  assert.deepEqual(p.contents("built"), built);
});

test("a project's tsconfig.json is heeded even if its batches are JavaScript", async (t) => {
  const p = installed(t, {
    "batches/copy.js": batchOf(),
    "tsconfig.json": "{}",
    "rate.ts": "export const n: number = '';",
  });
  p.remove("batches/copy.ts");
  assert.match((await p.command(2, BUILD)).stderr, /rate\.ts:1:\d+: TS2322/);
});

test("a full disk leaves the last build whole", async (t) => {
  const moduleOf = (id, text) =>
    `import { batch } from "sumida"; export default batch("${id}", {}, (b) => b.jobflow("j", () => void [].push("${text}")));`;
  const { after } = await sumida(t, { "batches/a.js": moduleOf("a", ""), "batches/b.js": moduleOf("b", "") }, [
    "build",
  ]);
  assert.ok(after["built/b.batch.mjs"]);
  const changed = { ...after, "batches/a.js": moduleOf("a", "new"), "batches/b.js": moduleOf("b", "x".repeat(99_000)) };
  const failed = await sumida(t, changed, ["build"], { shell: 'trap "" XFSZ; ulimit -f 64' });
  assert.match(failed.stderr, /^error: cannot write built\/b\.batch\.mjs: file too large/);
  assert.deepEqual(failed.after, changed);
});

test("the project's own settings check it, and must take in its batches", async (t) => {
  const compilerOptions = { module: "preserve", noUnusedLocals: true, skipLibCheck: true };
  const p = installed(t, { "tsconfig.json": JSON.stringify({ compilerOptions }) });
  assert.match((await p.command(2, BUILD)).stderr, /^error: batches\/copy\.ts:1:10: TS6133: 'arg' is declared/);
  p.write("tsconfig.json", JSON.stringify({ compilerOptions, include: ["generated"] }));
  assert.match((await p.command(2, BUILD)).stderr, /^error: batches\/copy\.ts: tsconfig\.json leaves it out/);
});

test("examples stand in for arguments: what they may have caused is a warning, until -A settles it", async (t) => {
  const byColumn = COPY.replace('"in.csv")', '"in.csv").distinct([args.key as "id"])');
  const p = installed(t, { "batches/copy.ts": batchOf(byColumn, "{ key: arg.text(), f: arg.file().optional() }") });
  assert.match(
    (await p.command(0, BUILD)).stderr,
    /^warning: the graph of "copy" fails with examples for "key".*\n {2}batches\/copy\.ts:4: /,
  );
  assert.equal((await p.command(0, [...BUILD, "-A", "key=id"])).stderr, "");
  assert.match((await p.command(2, [...BUILD, "-A", "key=ids"])).stderr, /^error: batches\/copy\.ts:4: .*"ids"/);
  assert.match((await p.command(2, [...BUILD, "-A", "kye=id"])).stderr, /no batch has an argument "kye"/);
  p.write("batches/copy.ts", batchOf('io.read("in", noteCsv, args.path);', "{ path: arg.text() }"));
  assert.match((await p.command(2, BUILD)).stderr, /^error: batches\/copy\.ts:4: read "in"/);
  p.write("batches/copy.ts", batchOf(COPY, '{ rules: arg.file().default("/on/the/server") }'));
  assert.equal((await p.command(0, BUILD)).stderr, "");
});

test("a build needs no credentials and holds none, and carries its plugins to a server", async (t) => {
  const sources = {
    dw: {
      location: "s3://dw",
      options: { endpoint: "http://127.0.0.1:9", accessKeyId: "${UNSET_ID}", secretAccessKey: "s3cr3t" },
    },
  };
  const p = installed(t, {
    ...configured({ dmdl: { scripts: ["models"] }, sources, profiles: { live: { plugins: ["my-store.ts"] } } }),
    "dmdl/note.dmdl": "not read",
    "models/note.dmdl": DMDL,
    "my-store.ts": templatesOf("plugins")["my-store.ts"],
    "batches/copy.ts": batchOf(COPY.replace("out.csv", "my-store://box/out.csv")),
  });
  assert.match((await p.command(0, [...BUILD, "--profile", "live"])).stdout, /of copy, with 1 plugin\n/);
  const everything = JSON.stringify(p.contents("built"));
  assert.ok(!everything.includes("s3cr3t") && !everything.includes(p.cwd));

  const bare = project(t, {});
  cpSync(join(p.cwd, "built"), join(bare.cwd, "built"), { recursive: true });
  await bare.command(0, ["sumida", "run", "copy"]);
  assert.equal(bare.read("my-store/box/out.csv"), ROWS);

  const moved = project(t, configured({ built: "releases/7", plugins: ["my-store.ts"] }));
  cpSync(join(p.cwd, "built"), join(moved.cwd, "releases/7"), { recursive: true });
  await moved.command(0, ["sumida", "run", "copy"]);
  assert.equal((await moved.command(0, ["sumida", "fs", "cat", "my-store://box/out.csv"])).stdout, ROWS);
});

test("a batch that imports the configuration would carry its credentials, and is refused", async (t) => {
  const module = 'import settings from "../sumida.config.json"; console.log(settings);';
  const p = installed(t, { ...configured({}), "batches/copy.ts": "", "batches/b.js": module + batchOf() });
  assert.match((await p.command(2, BUILD)).stderr, /^error: batches\/b\.js: it imports sumida\.config\.json/);
  assert.equal(p.read("built/sumida-build.json"), undefined);
});

test("a folder with no batch is refused", async (t) => {
  assert.match((await project(t, {}).command(2, BUILD)).stderr, /^error: the project has no batch/);
});
