export { createDatabaseStore } from "./result-store.js";
export { openStorage, type Storage, type StorageOptions } from "./storage.js";
export type { Database, Dialect, Migration, Schema } from "./types.js";
