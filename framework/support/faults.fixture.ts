import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { formatFault } from "./errors.js";

/**
 * Expects `action` to fail with just these faults. Each is its code, text that stands on the line that it blames, and
 * a pattern for the rest of its message.
 */
export async function assertFaults(action, ...expected) {
  await assert.rejects(
    async () => action(),
    (error) => {
      if (!error.faults && !error.fault) throw error;
      const faults = error.faults ?? [error.fault];
      const codes = faults.map(({ code }) => code);
      assert.deepEqual(
        codes,
        expected.map(([code]) => code),
        error.message,
      );
      for (const [index, [, blamed, message]] of expected.entries()) {
        const { source, ...fault } = faults[index];
        const [, file, line] = /^(.*\.test\.ts):(\d+)$/.exec(source) ?? assert.fail(`${source} is no line of a test`);
        const text = readFileSync(file, "utf8").split("\n")[line - 1];
        assert.ok(text.includes(blamed), `${source} does not hold ${blamed}: ${text}`);
        assert.match(formatFault(fault), message);
      }
      return true;
    },
  );
}
