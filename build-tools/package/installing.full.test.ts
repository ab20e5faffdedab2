import assert from "node:assert/strict";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { publint } from "publint";
import { contentsOf } from "../../framework/filesystems/folder.fixture.js";
import { needing } from "../programs/programs.fixture.js";
import { PROGRAMS } from "../programs/programs.js";
import { install, lockAsTheClone, publish, readJson, shellIn } from "./installing.fixture.js";

const folder = realpathSync(mkdtempSync(join(tmpdir(), "sumida-package-")));
const [fromTarball, fromGit, shop] = ["from tarball", "from-git", "店 1"].map((name) => join(folder, name));
const TOTALS = "store_code,store_name,sales,amount\r\nS1,浅草,3,2376.00\r\nS2,両国,1,1540.50\r\n";

let published;
before(async () => {
  published = await publish(join(folder, "sumida"));
  await Promise.all([install(fromTarball, published.tarball), install(fromGit, published.gitUrl)]);
});
after(() => rmSync(folder, { recursive: true }));

const sumidaIn = (cwd, installation, node = process.execPath) => {
  const run = shellIn(cwd, node);
  return (...args) => run(node, join(installation, "node_modules/.bin/sumida"), ...args);
};

async function summarize(project, out, node) {
  await sumidaIn(project, project, node)(
    "run",
    "examples/summarize.ts",
    "-A",
    "data=examples/data",
    "-A",
    `out=${out}`,
  );
  return contentsOf(join(project, out));
}

async function assertWorks(project, node) {
  const run = shellIn(project, node);
  for (const made of ["out", "built"]) rmSync(join(project, made), { recursive: true, force: true });
  assert.match(await run("npm", "test"), /\bpass [1-9].*\bfail 0/s);
  await run("npm", "start");
  assert.equal(readFileSync(join(project, "out/2024-04-01/totals.csv"), "utf8"), TOTALS);
  assert.match(await run("npm", "run", "build"), /^built: build \w+ of daily-sales$/m);
}

test("publint finds nothing wrong", async () => {
  const { messages } = await publint({ pack: { tarball: new Uint8Array(readFileSync(published.tarball)).buffer } });
  assert.deepEqual(messages, []);
});

test("it ships code, declarations and the manual, and no test, example or benchmark", () => {
  const shipped =
    /^(package\.json|README\.md|docs\/[^/]+|bin\/[^/]+\.c?js|dist\/bundle\/(spark-driver\/)?[^/]+|dist\/.+\.d\.ts)$/;
  const unwanted = /\.(test|fixture)\.|(^|\/)(batches|benchmark|programs|scaffolding)\//;
  assert.ok(published.files.includes("dist/bundle/all.cjs"));
  assert.deepEqual(
    published.files.filter((path) => !shipped.test(path) || unwanted.test(path)),
    [],
  );
});

test("each library that loads on first use is installed with it", () => {
  const bundle = join(fromTarball, "node_modules/sumida/dist/bundle/all.cjs");
  const loads = readFileSync(bundle, "utf8").matchAll(
    /\b(?:require|import|load\d*|bundleUrl\))\("([@\w][\w@/.:-]*)"\)/g,
  );
  const libraries = [...new Set([...loads].map(([, name]) => name))].filter((name) => !isBuiltin(name));
  assert.ok(libraries.includes("@aws-sdk/client-s3"));
  const { dependencies, peerDependencies } = readJson(join(fromTarball, "node_modules/sumida/package.json"));
  const declared = ["sumida", ...Object.keys({ ...dependencies, ...peerDependencies })];
  assert.deepEqual(
    libraries.filter((name) => !declared.some((library) => `${name}/`.startsWith(`${library}/`))),
    [],
  );
});

for (const [origin, project] of Object.entries({ "the tarball": fromTarball, "a git URL": fromGit })) {
  test(`from ${origin}, the examples and all the declarations type-check, and an example runs`, async () => {
    const entries = ["sumida", "sumida/testkit", "sumida/build-tools"].map(
      (name, i) => `export * as _${i} from "${name}";`,
    );
    writeFileSync(join(project, "examples/entries.ts"), entries.join("\n"));
    const compilerOptions = { strict: true, target: "es2023", module: "nodenext", types: ["node"], noEmit: true };
    writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions, include: ["examples"] }));
    assert.equal(await shellIn(project)("node_modules/.bin/tsc"), "");
    assert.match(Object.values(await summarize(project, "out")).join(), /^category_code,/m);
  });
}

test("from the tarball, init writes a project that installs it, passes its test, runs and builds", async () => {
  await sumidaIn(folder, fromTarball)("init", shop);
  assert.equal(readJson(join(shop, "package.json")).dependencies.sumida, `file:${published.tarball}`);
  lockAsTheClone(shop);
  await shellIn(shop)("npm", "install");
  await assertWorks(shop);
});

test("from a git URL, init writes a project that names the commit, passes its test, runs and builds", async () => {
  // It lies inside the project that has that commit installed, to save cloning and building it again.
  const project = join(fromGit, "shop");
  await sumidaIn(fromGit, fromGit)("init", project);
  assert.equal(readJson(join(project, "package.json")).dependencies.sumida, `${published.gitUrl}#${published.commit}`);
  await assertWorks(project);
});

async function runOnServer(name, node) {
  const server = join(folder, name);
  mkdirSync(server);
  for (const part of ["built", "data"]) cpSync(join(shop, part), join(server, part), { recursive: true });
  await sumidaIn(server, fromGit, node)("run", "daily-sales", "-A", "day=2024-04-01");
  return readFileSync(join(server, "out/2024-04-01/totals.csv"), "utf8");
}

test("the built folder runs elsewhere, on another installation", async () => {
  assert.equal(await runOnServer("server"), TOTALS);
});

test(
  "on Node 24 it gives the same bytes, runs that build, and the new project works",
  needing([PROGRAMS.node24], async (node) => {
    assert.match(await shellIn(shop, node)("npm", "exec", "--call", "node --version"), /^v24\./);
    assert.deepEqual(await summarize(fromTarball, "out-24", node), contentsOf(join(fromTarball, "out")));
    assert.equal(await runOnServer("server-24", node), TOTALS);
    await assertWorks(shop, node);
  }),
);
