// A model asks several things of one large result, and each would otherwise read all of it again.
// So the last few large results, and what was worked out from them, are kept for a short while.
import { pace } from "@mcp-sluice/internal/process";
import { LRUCache } from "lru-cache";
import { MIB } from "./limits.js";
import type { StoredResult } from "./store.js";

/** Below this length, going over a whole text takes too little time to be worth avoiding. */
export const LARGE_TEXT = 512 * 1024;

/** Lets other calls through between two passes over a text, if it is large enough to matter. */
export async function paceIfLarge(text: string): Promise<void> {
  if (text.length >= LARGE_TEXT) await pace();
}

const MOST_KEPT = 128 * MIB;
// Parsed data can take ten times the memory of its text, which then comes to a third of the heap.
const SHARE_OF_HEAP = 1 / 32;
// This is all that a Cloudflare Worker has.
const SMALL_HEAP = 128 * MIB;

// A WeakMap cannot have a string for its key, so each recent text has an object that stands for it.
let handles: LRUCache<string, object> | undefined;

/**
 * The same function, which does its work once for a recent large text. Calls share its results, so
 * these must never be changed, or be handed to an author's code.
 */
export function remembering<Result, Variant extends [] | [string | boolean | undefined]>(
  work: (text: string, ...variant: Variant) => Result,
): (text: string, ...variant: Variant) => Result {
  const results = new WeakMap<object, Map<unknown, { result: Result }>>();
  return (text, ...variant) => {
    if (text.length < LARGE_TEXT) return work(text, ...variant);
    handles ??= newCache();
    const handle = handles.get(text) ?? {};
    // Two copies of a text take a full pass to compare, so the copy that is in use becomes the key.
    handles.delete(text);
    handles.set(text, handle, { size: text.length });
    const known = results.get(handle) ?? new Map<unknown, { result: Result }>();
    const entry = known.get(variant[0]) ?? { result: work(text, ...variant) };
    results.set(handle, known.set(variant[0], entry));
    return entry.result;
  };
}

export interface RecentResults {
  get(key: string): StoredResult | undefined;
  /** Keeps the result if it is large, and returns it. */
  keep(key: string, result: StoredResult): StoredResult;
  forget(key: string): void;
}

/** For a store that is slow to read from. It must still check that it holds what it finds here. */
export function recentResults(): RecentResults {
  let results: LRUCache<string, StoredResult> | undefined;
  return {
    get: (key) => results?.get(key),
    keep(key, result) {
      const size = result.text.length;
      if (size >= LARGE_TEXT) (results ??= newCache()).set(key, result, { size });
      return result;
    },
    forget: (key) => void results?.delete(key),
  };
}

function newCache<Value extends object>(): LRUCache<string, Value> {
  const maxSize = Math.min(MOST_KEPT, Math.ceil(heapLimit() * SHARE_OF_HEAP));
  return new LRUCache({ max: 3, maxSize, ttl: 120_000, ttlAutopurge: true, updateAgeOnGet: true });
}

function heapLimit(): number {
  try {
    return process.getBuiltinModule("node:v8").getHeapStatistics().heap_size_limit || SMALL_HEAP;
  } catch {
    return SMALL_HEAP;
  }
}
