// Searches for the largest page, list or text that still fits.

// Rows of very uneven size mislead the estimate, so after this many probes the range is halved.
const MAX_AIMED_PROBES = 8;

/**
 * The candidate for the largest `n` from `least` to `most` that is accepted, or undefined if even
 * `least` is not. It starts small, so that no probe is much larger than the answer.
 */
export function largestAccepted<Candidate>(
  least: number,
  most: number,
  build: (n: number) => Candidate,
  accept: (candidate: Candidate) => boolean,
): Candidate | undefined {
  let best: Candidate | undefined;
  let low = least - 1;
  let high = most + 1;
  let step = 1;
  while (high - low > 1) {
    const n = Math.min(low + step, low + Math.ceil((high - low) / 2));
    const candidate = build(n);
    if (accept(candidate)) {
      best = candidate;
      low = n;
      step *= 4;
    } else {
      high = n;
    }
  }
  return best;
}

/**
 * The same search, for candidates whose fullness grows about in line with `n` and may be at most 1.
 * It aims each probe, since one near the answer costs as much as encoding the whole page.
 */
export function largestWithin<Candidate>(
  least: number,
  most: number,
  build: (n: number) => Candidate,
  fullnessOf: (candidate: Candidate) => number,
): Candidate | undefined {
  let best: Candidate | undefined;
  let [low, high] = [least - 1, most + 1];
  let previous: { n: number; fullness: number } | undefined;
  let aim = least;
  for (let probes = 1; high - low > 1; probes++) {
    const n = Math.max(low + 1, Math.min(high - 1, aim));
    const candidate = build(n);
    const fullness = fullnessOf(candidate);
    if (fullness <= 1) [best, low] = [candidate, n];
    else high = n;

    const slope = previous ? (fullness - previous.fullness) / (n - previous.n) : 0;
    const canAim = slope > 0 && Number.isFinite(slope) && probes < MAX_AIMED_PROBES;
    const blind = Math.min(low * 8, Math.floor((low + high) / 2));
    aim = canAim ? Math.floor(n + (1 - fullness) / slope) : blind;
    previous = { n, fullness };
  }
  return best;
}
