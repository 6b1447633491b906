// A model asks several things of one large result, and each would otherwise read all of it again.
// So the last few large results, and what was worked out from them, are kept for a short while.
import { LRUCache } from "lru-cache";
import { MIB } from "./limits.js";
import type { StoredResult } from "./store.js";

/** Below this length, going over a whole text takes too little time to be worth avoiding. */
export const LARGE_TEXT = 512 * 1024;

// Parsed data takes several times the memory of its text, so little is kept, and not for long.
const KEPT = { max: 3, maxSize: 128 * MIB, ttl: 120_000, ttlAutopurge: true, updateAgeOnGet: true };

// What was worked out from a text hangs on its token, and is freed with it.
let tokens: LRUCache<string, object> | undefined;

/** The same function, which does its work once for a recent large text. Never change its results. */
export function remembering<Result, Variant extends [] | [string | boolean | undefined]>(
  work: (text: string, ...variant: Variant) => Result,
): (text: string, ...variant: Variant) => Result {
  const results = new WeakMap<object, Map<unknown, { result: Result }>>();
  return (text, ...variant) => {
    if (text.length < LARGE_TEXT) return work(text, ...variant);
    tokens ??= new LRUCache(KEPT);
    const token = tokens.get(text) ?? {};
    tokens.set(text, token, { size: text.length });
    const known = results.get(token) ?? new Map<unknown, { result: Result }>();
    const entry = known.get(variant[0]) ?? { result: work(text, ...variant) };
    results.set(token, known.set(variant[0], entry));
    return entry.result;
  };
}

export interface RecentResults {
  get(key: string): StoredResult | undefined;
  /** Keeps the result if it is large, and returns it. */
  keep(key: string, result: StoredResult): StoredResult;
}

/** For a store that is slow to read from. It must still check that it holds what it finds here. */
export function recentResults(): RecentResults {
  const results = new LRUCache<string, StoredResult>(KEPT);
  return {
    get: (key) => results.get(key),
    keep(key, result) {
      const size = result.text.length;
      if (size >= LARGE_TEXT) results.set(key, result, { size });
      else results.delete(key);
      return result;
    },
  };
}
