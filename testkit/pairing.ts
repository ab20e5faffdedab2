/**
 * Gives each of `wanted` a different one of `offered` that fits it, for as many as can have one; the rest get -1.
 * Taking the first fit is not enough: a loose expectation may take the only row that a strict one could have.
 */
export function pairUp(wanted: number, offered: number, fits: (want: number, offer: number) => boolean): number[] {
  const offerFor: number[] = Array.from({ length: wanted }, () => -1);
  const free = new Set(Array.from({ length: offered }, (_, offer) => offer));
  const holders = new Map<number, number>();
  /** The taken offers that may still be freed. What one search has tried in vain is of no use to the next. */
  let untried: Set<number> | undefined;

  /** Searches breadth first for a chain of holders who can each move on, the last of them to a free offer. */
  function place(first: number): void {
    const displacedBy = new Map<number, number | undefined>([[first, undefined]]);
    for (const want of displacedBy.keys()) {
      for (const offer of free) if (fits(want, offer)) return shift(want, offer, displacedBy);
      untried ??= new Set(holders.keys());
      for (const offer of untried) {
        if (!fits(want, offer)) continue;
        untried.delete(offer);
        displacedBy.set(holders.get(offer) as number, want);
      }
    }
  }

  function shift(last: number, freeOffer: number, displacedBy: ReadonlyMap<number, number | undefined>): void {
    free.delete(freeOffer);
    untried = undefined;
    let offer = freeOffer;
    for (let want: number | undefined = last; want !== undefined; want = displacedBy.get(want)) {
      holders.set(offer, want);
      [offerFor[want], offer] = [offer, offerFor[want]];
    }
  }

  for (let want = 0; want < wanted; want++) place(want);
  return offerFor;
}
