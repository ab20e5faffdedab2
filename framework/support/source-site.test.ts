import assert from "node:assert/strict";
import { test } from "node:test";
import { authorLine } from "./source-site.js";

test("the author's line is found whatever the function and the folder are called", () => {
  const frames = {
    "/jobs/a.ts:3:9": "/jobs/a.ts:3",
    "async main (file:///jobs/a.ts:3:9)": "/jobs/a.ts:3",
    "/jobs (old)/a.ts:3:9": "/jobs (old)/a.ts:3",
    "total (/jobs (old)/a.ts:3:9)": "/jobs (old)/a.ts:3",
    "Object.税込(円) (/jobs/a.ts:3:9)": "/jobs/a.ts:3",
    "Object.yen/kg (net) (/jobs/a.ts:3:9)": "/jobs/a.ts:3",
  };
  for (const [frame, line] of Object.entries(frames)) {
    const stack = `Error\n    at run (node:internal/x:1:1)\n    at ${frame}\n    at /jobs/caller.ts:7:1`;
    assert.equal(authorLine(Object.assign(new Error(), { stack })), line);
  }
});
