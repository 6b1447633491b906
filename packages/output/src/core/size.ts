import type { JsonValue } from "@mcp-sluice/internal/json";

// Rows of very uneven size mislead the estimate, so after this many probes the range is halved.
const MAX_AIMED_PROBES = 8;

/** About the length of the value's minified JSON. Counting stops once it is past `limit`. */
export function sizeOf(value: JsonValue, limit = Infinity): number {
  return measure(value, limit, true);
}

/** Whether the value's text is longer than `limit` in every format. A table drops the keys. */
export function surelyExceeds(value: JsonValue, limit: number): boolean {
  return limit !== Infinity && measure(value, limit, false) > limit;
}

function measure(value: JsonValue, limit: number, asJson: boolean): number {
  if (typeof value === "string") return value.length + (asJson ? 2 : 0);
  if (typeof value !== "object" || value === null) return String(value).length;
  let size = asJson ? 2 : 0;
  if (Array.isArray(value)) {
    for (const item of value) {
      if (size > limit) break;
      size += measure(item, limit - size, asJson) + (size > 0 ? 1 : 0);
    }
    return size;
  }
  for (const key in value) {
    if (size > limit) break;
    size += measure(value[key] ?? null, limit - size, asJson) + (asJson ? key.length + 4 : 0);
  }
  return size;
}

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
