import { findProgram } from "./programs.js";

/** A test body that is given the programs' paths. Without one of them the test is skipped, but under CI it fails. */
export const needing = (programs, body) => (t) => {
  const missing = programs.find((program) => !findProgram(program));
  if (!missing) return body(...programs.map(findProgram));
  const reason = `${missing.name} is missing: run "npm run bench -- --install-only", or set ${missing.variable} to its path`;
  if (process.env.CI === "true") throw new Error(reason);
  t.skip(reason);
};
