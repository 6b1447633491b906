import type { CallOptions, HostOptions } from "../../contract/options.js";
import type { ResultStore, StoredHeader, StoredResult } from "../../contract/store.js";
import { createMemoryStore } from "./memory-store.js";

// The process has one default store, since a stateless HTTP server makes a new transport for every request.
let sharedStore: ResultStore | undefined;

export function storeResult(id: string, result: StoredResult, options: CallOptions): Promise<void> {
  return storeOf(options).put(options.owner ?? "", id, { ...result, ...options.origin });
}

export function peekResult(id: string, options: HostOptions): Promise<StoredHeader | undefined> {
  return peekIn(storeOf(options), options.owner ?? "", id);
}

function peekIn(store: ResultStore, owner: string, id: string): Promise<StoredHeader | undefined> {
  return store.peek ? store.peek(owner, id) : store.get(owner, id);
}

export function loadResult(id: string, options: HostOptions): Promise<StoredResult | undefined> {
  return storeOf(options).get(options.owner ?? "", id);
}

/** The options for one authenticated caller. What was stored with no owner stays readable. */
export function forCaller<Options extends HostOptions>(options: Options, owner: string): Options {
  const inner = storeOf(options);
  const store: ResultStore = {
    put: (holder, id, result) => inner.put(holder, id, result),
    get: async (holder, id) => (await inner.get(holder, id)) ?? inner.get("", id),
    peek: async (holder, id) => (await peekIn(inner, holder, id)) ?? peekIn(inner, "", id),
  };
  return { ...options, owner, store };
}

function storeOf(options: HostOptions): ResultStore {
  if (options.store) return options.store;
  sharedStore ??= createMemoryStore();
  return sharedStore;
}
