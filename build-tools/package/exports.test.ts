import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { API } from "typescript/sync";
import { folderWith } from "../../framework/filesystems/folder.fixture.js";
import { mapValues } from "../../framework/support/collections.js";
import { ROOT } from "../programs/folders.js";

const {
  exports: { "./package.json": _, ...typed },
} = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
const entries = mapValues(typed, ({ types }) => join(ROOT, types));

/** The table in docs/api.md. A row that names no entry point is of the one above. */
const listed = {};
let current;
for (const [row] of readFileSync(join(ROOT, "docs/api.md"), "utf8").matchAll(/^\|.*`.*/gm)) {
  const [, [entry], , values, types] = row.split("|").map((cell) => cell.match(/[\w/-]+/g) ?? []);
  if (entry) current = listed[entry] = { values: [], types: [] };
  current.values.push(...values);
  current.types.push(...types);
}

test("docs/api.md lists the entry points", () => {
  assert.deepEqual(
    Object.keys(listed),
    Object.keys(entries).map((name) => join("sumida", name)),
  );
});

const compiler = new API({ cwd: ROOT });
after(() => compiler.close());
const program = compiler.createProgram(Object.values(entries), {});
const { checker } = program.getProject();

for (const [name, declarations] of Object.entries(entries)) {
  const entry = join("sumida", name);
  const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(declarations)));

  test(`every export of ${entry} has a doc comment`, () => {
    const isBare = (symbol) => checker.getDocumentationCommentOfSymbol(checker.getAliasedSymbol(symbol)) === "";
    assert.deepEqual(
      symbols.filter(isBare).map((symbol) => symbol.name),
      [],
    );
  });

  test(`${entry} exports just what docs/api.md lists`, async () => {
    const values = Object.keys(await import(entry));
    const types = symbols.map((symbol) => symbol.name).filter((type) => !values.includes(type));
    assert.deepEqual(values.toSorted(), listed[entry].values.toSorted());
    assert.deepEqual(types.toSorted(), listed[entry].types.toSorted());
  });

  test(`every value of ${entry} is declared`, async () => {
    const declared = new Set(symbols.map((symbol) => symbol.name));
    assert.deepEqual(
      Object.keys(await import(entry)).filter((value) => !declared.has(value)),
      [],
    );
  });
}

test("a user's library can be compiled with --declaration", (t) => {
  const compilerOptions = {
    strict: true,
    target: "es2023",
    module: "nodenext",
    types: ["node"],
    typeRoots: [join(ROOT, "node_modules/@types")],
    declaration: true,
  };
  const project = folderWith(t, {
    "package.json": '{ "type": "module" }',
    "tsconfig.json": JSON.stringify({ compilerOptions, files: ["library.ts"] }),
    "library.ts": readFileSync(join(ROOT, "build-tools/package/library.types.ts")),
    "node_modules/sumida/package.json": readFileSync(join(ROOT, "package.json")),
  });
  // A copy, since through a link the compiler could name any module by its real path.
  cpSync(join(ROOT, "dist"), join(project, "node_modules/sumida/dist"), {
    recursive: true,
    filter: (path) => path.endsWith(".d.ts") || statSync(path).isDirectory(),
  });
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  const { status, stdout } = spawnSync(process.execPath, [tsc], { cwd: project, encoding: "utf8" });
  assert.equal(stdout, "");
  assert.equal(status, 0);
});
