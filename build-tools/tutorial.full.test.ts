// Follows docs/tutorial.md from top to bottom. Links to this clone stand in for what npm would install.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folderWith } from "../framework/filesystems/folder.fixture.js";
import { commandsOf, comparable, env, link, pages, TUTORIAL, write } from "./docs.fixture.js";
import { ROOT } from "./programs/folders.js";

const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
const TARBALL = `sumida/sumida-${version}.tgz`;

function install(project, tools = []) {
  link(join(project, "node_modules/sumida"), ".");
  link(join(project, "node_modules/.bin/sumida"), "bin/sumida.js");
  for (const tool of tools) link(join(project, "node_modules", tool), `node_modules/${tool}`);
  if (tools.includes("typescript")) link(join(project, "node_modules/.bin/tsc"), "node_modules/typescript/bin/tsc");
}

/** What each line of an `sh` block does here. It gives the current folder, if it changes that. */
const STAND_INS = {
  "(cd sumida && npm install && npm pack)": () => {},
  [`npx --yes file:${TARBALL} init shop`]: (cwd) =>
    void execFileSync(process.execPath, [join(ROOT, "bin/sumida.js"), "init", "shop"], { cwd }),
  "cd shop": (cwd) => join(cwd, "shop"),
  "npm install": (cwd) =>
    install(cwd, Object.keys(JSON.parse(readFileSync(join(cwd, "package.json"), "utf8")).devDependencies)),
  "mkdir ../server && cp -r built ../server && cd ../server"(cwd) {
    mkdirSync(join(cwd, "../server"));
    cpSync(join(cwd, "built"), join(cwd, "../server/built"), { recursive: true });
    return join(cwd, "../server");
  },
  [`npm install --prefix . ../${TARBALL}`]: (cwd) => install(cwd),
};

function patch(path, diff) {
  const without = (sign) => diff.replace(new RegExp(`^[${sign}].*\\n`, "gm"), "").replace(/^./gm, "");
  const parts = readFileSync(path, "utf8").split(without("+"));
  assert.equal(parts.length, 2, `${path} must hold these lines once:\n${without("+")}`);
  write(path, parts.join(without("-")));
}

/** A line of three dots stands for any lines. */
function patternOf(shown) {
  const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const parts = comparable(shown).split(/^\.\.\.\n/m);
  return new RegExp(`^${parts.map(literal).join("(?:.*\\n)*")}$`);
}

function runCommands(block, cwd) {
  for (const { command, shown } of commandsOf(block)) {
    const { stdout, status } = spawnSync(`exec 2>&1; ${command}`, { shell: true, cwd, env, encoding: "utf8" });
    assert.match(comparable(stdout), patternOf(shown), `line ${block.line}: ${command} printed\n${stdout}`);
    assert.equal(
      status !== 0,
      /^error: |: error TS|^ℹ fail [1-9]/m.test(shown),
      `line ${block.line}: ${command} exited ${status}`,
    );
  }
}

test("the tutorial's steps give what it shows", (t) => {
  let cwd = folderWith(t);
  for (const block of pages.find(({ path }) => path === TUTORIAL).blocks) {
    const { language, file, code } = block;
    if (language === "console") runCommands(block, cwd);
    else if (language === "diff") patch(join(cwd, file), code);
    else if (file) write(join(cwd, file), code);
    else {
      for (const line of code.trim().split("\n")) {
        assert.ok(Object.hasOwn(STAND_INS, line), `nothing tests ${line}`);
        cwd = STAND_INS[line](cwd) ?? cwd;
      }
    }
  }
});
