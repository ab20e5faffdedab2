// Lets `npm start`, `npm test` and `npm run bench` work in a fresh clone: installs if needed, and builds.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const isInstalled = changedAt("node_modules/.package-lock.json") >= changedAt("package-lock.json");

// `npm ci` builds too, through the `prepare` script.
const command = isInstalled ? "npm run --silent build" : "npm ci --include=dev --ignore-scripts=false";
process.exitCode = spawnSync(command, { shell: true, stdio: "inherit" }).status ?? 1;
