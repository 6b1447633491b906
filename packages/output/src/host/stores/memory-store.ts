import { MAX_RESULT_BYTES } from "../../contract/limits.js";
import type { ResultStore, StoredResult, StoreLimits } from "../../contract/store.js";
import { type Holding, resultsToDrop } from "./shares.js";

const HOUR_MS = 60 * 60 * 1000;
const MAX_RESULTS = 2000;

interface Entry extends Holding {
  key: string;
  result: StoredResult;
  storedAt: number;
}

/** Keeps cut results in this process. Defaults: 256 MiB, one hour. */
export function createMemoryStore(limits: StoreLimits = {}): ResultStore {
  const { capacityBytes = MAX_RESULT_BYTES, maxAgeMs = HOUR_MS } = limits;
  const capacity = { bytes: capacityBytes, results: MAX_RESULTS };
  const entries = new Map<string, Entry>();

  // A map keeps the order of insertion, so the expired entries are its first ones.
  function dropExpired(): void {
    for (const { key, storedAt } of entries.values()) {
      if (Date.now() - storedAt <= maxAgeMs) return;
      entries.delete(key);
    }
  }

  return {
    async put(owner, id, result) {
      const key = JSON.stringify([owner, id]);
      // A character counts as a byte, since measuring a large text would take a pass over it.
      const added = { key, owner, result, bytes: result.text.length, storedAt: Date.now() };
      dropExpired();
      entries.delete(key);
      for (const entry of resultsToDrop([...entries.values()], added, capacity)) {
        entries.delete(entry.key);
      }
      entries.set(key, added);
    },
    async get(owner, id) {
      dropExpired();
      return entries.get(JSON.stringify([owner, id]))?.result;
    },
  };
}
