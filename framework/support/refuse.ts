import { type Fault, RequestError } from "./errors.js";
import { SourceSite } from "./source-site.js";

/** Throws, at the author's line, for a declaration so wrong that nothing can be built on it. */
export function refuse(what: string, faults: readonly Fault[]): void {
  if (faults.length === 0) return;
  throw new RequestError(located(faults, what, new SourceSite()));
}

/** Says whose faults these are, and where the author declared it. */
export function located(faults: readonly Fault[], what: string, site: SourceSite): Fault[] {
  return faults.map((fault) => ({ ...fault, source: site.line, problem: `${what}: ${fault.problem}` }));
}
