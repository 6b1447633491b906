import { join } from "node:path";
import { stateFolder } from "@mcp-sluice/internal/project";
import { createFileStore, type ResultStore } from "@mcp-sluice/output";
import { createDatabaseStore, openStorage, type Storage } from "@mcp-sluice/storage";

// One pool for each database, however many servers this process makes.
const storages = new Map<string, Storage>();

/** The database at `SLUICE_DATABASE_URL`, else the SQLite file in the state folder. */
export function sharedStorage(): Storage {
  const url = process.env.SLUICE_DATABASE_URL;
  const stateDir = stateFolder();
  const storage = storages.get(url || stateDir) ?? openStorage({ url, stateDir });
  storages.set(url || stateDir, storage);
  return storage;
}

/** The store that every `sluice` process of this user shares, so that an id outlives a restart. */
export function openResultStore(): ResultStore {
  if (process.env.SLUICE_DATABASE_URL) return createDatabaseStore(sharedStorage());
  return createFileStore(join(stateFolder(), "results"));
}
