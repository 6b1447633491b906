import { join } from "node:path";
import { stateFolder, userDatabase } from "@mcp-sluice/internal/project";
import { createFileStore, type ResultStore } from "@mcp-sluice/output";
import { createDatabaseStore, openStorage, type Storage } from "@mcp-sluice/storage";

// One pool for each database, however many servers this process makes.
const storages = new Map<string, Storage>();

export function sharedStorage(): Storage {
  const { url, stateDir } = userDatabase();
  const storage = storages.get(url || stateDir) ?? openStorage({ url, stateDir });
  storages.set(url || stateDir, storage);
  return storage;
}

/** The store that every `sluice` process of this user shares, so that an id outlives a restart. */
export function openResultStore(): ResultStore {
  if (userDatabase().url) return createDatabaseStore(sharedStorage());
  return createFileStore(join(stateFolder(), "results"));
}
