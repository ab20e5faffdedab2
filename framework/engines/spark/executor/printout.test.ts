import assert from "node:assert/strict";
import { EventEmitter } from "node:events";
import { test } from "node:test";
import { Printout } from "./printout.js";

test("what a task prints keeps its bytes, and only what is past the limit goes to the log", (t) => {
  const write = t.mock.method(process.stderr, "write", () => true);
  const [printout, worker] = [new Printout(), { stdout: new EventEmitter(), stderr: new EventEmitter() }];
  const shiftJis = Buffer.alloc(2 ** 20 + 4, "93fa967b", "hex");
  printout.listenTo(worker);
  worker.stdout.emit("data", shiftJis);
  const [kept, note] = printout.take();
  assert.deepEqual([kept, write.mock.calls[0].arguments], [["stdout", shiftJis.subarray(4)], [shiftJis.subarray(-4)]]);
  assert.match(String(note[1]), /printed more than 1 MiB/);
});
