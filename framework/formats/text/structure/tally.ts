import { Decimal, type DecimalLike } from "../../../model/decimal.js";
import type { Value } from "../../../model/value-types.js";
import { type Control, kindsOf, type Structure } from "./levels.js";

/** The properties of the details that some record sums. */
export function summedIn(structure: Structure): string[] {
  const controls = kindsOf(structure).flatMap((kind) => [...kind.controls.values()]);
  return [...new Set(controls.flatMap((control) => ("total" in control ? [control.total] : [])))];
}

/** The counts and totals of a file or a group so far. Sums are exact, whatever their size. */
export class Tally {
  private readonly counts = { details: 0, groups: 0, records: 0 };
  /** `undefined` once an amount could not be read. */
  private readonly sums = new Map<string, Decimal | undefined>();

  /** Each amount is added to the sum of that name. */
  addDetail(amounts: readonly (readonly [name: string, amount: Value | null | undefined])[]): void {
    this.counts.details++;
    this.counts.records++;
    for (const [name, amount] of amounts) this.add(name, amount as DecimalLike | null | undefined);
  }

  /** A header or a trailer. */
  addRecords(count: number): void {
    this.counts.records += count;
  }

  addGroup({ counts, sums }: Tally): void {
    this.counts.groups++;
    this.counts.details += counts.details;
    this.counts.records += counts.records;
    for (const [name, amount] of sums) this.add(name, amount);
  }

  figure(control: Control): Decimal | undefined {
    return "count" in control ? Decimal.from(this.counts[control.count]) : this.sumOf(control.total);
  }

  private add(name: string, amount: DecimalLike | null | undefined): void {
    if (amount !== null) this.sums.set(name, amount === undefined ? undefined : this.sumOf(name)?.plus(amount));
  }

  private sumOf(name: string): Decimal | undefined {
    return this.sums.has(name) ? this.sums.get(name) : Decimal.from(0);
  }
}
