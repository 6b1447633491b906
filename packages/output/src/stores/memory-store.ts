import { LRUCache } from "lru-cache";
import { MAX_RESULT_BYTES } from "../core/limits.js";
import {
  overCapacity,
  type ResultStore,
  type StoredResult,
  type StoreLimits,
} from "../core/store.js";

const HOUR_MS = 60 * 60 * 1000;
const MAX_ENTRIES = 2000;

/** Keeps cut results in this process. Defaults: 256 MiB, one hour. */
export function createMemoryStore(limits: StoreLimits = {}): ResultStore {
  const { capacityBytes = MAX_RESULT_BYTES, maxAgeMs = HOUR_MS } = limits;
  const cache = new LRUCache<string, StoredResult>({
    max: MAX_ENTRIES,
    maxSize: capacityBytes,
    ttl: maxAgeMs,
  });

  return {
    async put(owner, id, result) {
      // A character counts as a byte, since measuring a large text would take a pass over it.
      const size = Math.max(1, result.text.length);
      if (size > capacityBytes) throw overCapacity(capacityBytes);
      cache.purgeStale();
      cache.set(JSON.stringify([owner, id]), result, { size });
    },
    async get(owner, id) {
      return cache.get(JSON.stringify([owner, id]));
    },
  };
}
