// Time zones, by name or by offset. Times are seconds since 1970: on the clock of UTC, or on a zone's wall clock.

export interface Zone {
  /** The seconds by which the zone's clocks are ahead of UTC at that moment. */
  offsetAt(epochSecond: number): number;
}

export const fixedZone = (offset: number): Zone => ({ offsetAt: () => offset });

export const localTimeZone = (): string => new Intl.DateTimeFormat("en-US").resolvedOptions().timeZone ?? "UTC";

export function isTimeZone(name: string): boolean {
  try {
    new Intl.DateTimeFormat("en-US", { timeZone: name });
    return true;
  } catch {
    return /^[+-]\d\d:\d\d$/.test(name);
  }
}
