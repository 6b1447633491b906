import type { ResultStore, StoreLimits } from "@mcp-sluice/output";
import type { Storage } from "./storage.js";

const GIB = 1024 ** 3;
const DAY_MS = 24 * 60 * 60 * 1000;

/**
 * Keeps cut results in the database, for any replica to read. Defaults: 1 GiB, one day.
 *
 * @example
 * ```ts
 * import { createSluice } from "@mcp-sluice/kit";
 * import { createDatabaseStore, openStorage } from "@mcp-sluice/storage";
 *
 * const storage = openStorage({ url: process.env.SLUICE_DATABASE_URL });
 * const sluice = createSluice({ store: createDatabaseStore(storage) });
 * ```
 */
export function createDatabaseStore(storage: Storage, limits: StoreLimits = {}): ResultStore {
  const { capacityBytes = GIB, maxAgeMs = DAY_MS } = limits;
  let table: Promise<Required<Omit<ResultStore, "folder">>> | undefined;
  const load = (): Promise<Required<Omit<ResultStore, "folder">>> =>
    (table ??= import("./result-table.js").then(({ resultTable }) =>
      resultTable(storage, { capacityBytes, maxAgeMs }),
    ));
  return {
    put: async (owner, id, result) => (await load()).put(owner, id, result),
    get: async (owner, id) => (await load()).get(owner, id),
    peek: async (owner, id) => (await load()).peek(owner, id),
  };
}
