import type { Fault } from "../support/errors.js";
import type { Incidents } from "./task.js";

/** Counts a task's warnings, or its rejects, by operator. Only the first `limit` of each are put into words. */
export class IncidentLog {
  private readonly byOperator = new Map<number, { operator: number; count: number; first: Fault[] }>();

  constructor(private readonly limit: number) {}

  /** Gives the operator's count so far. */
  add(operator: number, describe: () => Fault): number {
    let incidents = this.byOperator.get(operator);
    if (!incidents) this.byOperator.set(operator, (incidents = { operator, count: 0, first: [] }));
    if (incidents.count < this.limit) incidents.first.push(describe());
    return ++incidents.count;
  }

  /** What has been added since the last call. */
  take(): Incidents[] {
    const taken = [...this.byOperator.values()];
    this.byOperator.clear();
    return taken;
  }
}
