/**
 * Gives each of `wanted` a different one of `offered` that fits it, for as many as can have one; the rest get -1.
 * Taking the first fit is not enough: a loose expectation may take the only row that a strict one could have.
 */
export function pairUp(wanted: number, offered: number, fits: (want: number, offer: number) => boolean): number[] {
  const offerFor: number[] = Array.from({ length: wanted }, () => -1);
  const free = new Set(Array.from({ length: offered }, (_, offer) => offer));
  const holders = new Map<number, number>();

  function place(want: number, tried: Set<number>): boolean {
    const take = (offer: number): boolean => {
      free.delete(offer);
      holders.set(offer, want);
      offerFor[want] = offer;
      return true;
    };
    for (const offer of free) if (fits(want, offer)) return take(offer);
    for (const [offer, holder] of holders) {
      if (!tried.has(offer) && fits(want, offer) && place(holder, tried.add(offer))) return take(offer);
    }
    return false;
  }

  for (let want = 0; want < wanted; want++) place(want, new Set());
  return offerFor;
}
