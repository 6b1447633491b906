import { accessSync, closeSync, constants, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { errorCode } from "@mcp-sluice/internal/errors";
import { DatabaseSync, type DatabaseSyncInstance } from "@photostructure/sqlite";
import type { SqliteDatabase, SqliteStatement } from "kysely";

// An import grows the write-ahead log to its own size, and SQLite would keep all of that.
const KEPT_LOG_BYTES = 8 * 1024 * 1024;

// The driver frees a statement only when it is garbage-collected, so they are used again.
const KEPT_STATEMENTS = 200;

/** `wasWritten` says, at the close, whether the log is to be folded into the file. */
export function openFile(file: string, wasWritten: () => boolean): SqliteDatabase {
  createPrivately(file);
  // SQLite's own wait for a lock would block the event loop, so `transact` waits instead.
  const database = new DatabaseSync(file, { timeout: 0 });
  try {
    // `synchronous = full` flushes each commit, and `fullfsync` makes macOS mean it.
    database.exec(`pragma journal_mode = wal; pragma synchronous = full; pragma fullfsync = on;
      pragma foreign_keys = on; pragma journal_size_limit = ${KEPT_LOG_BYTES}`);
  } catch (error) {
    database.close();
    throw error;
  }

  const statements = new Map<string, SqliteStatement>();
  return {
    prepare(query) {
      if (statements.size >= KEPT_STATEMENTS) statements.clear();
      const statement = statements.get(query) ?? prepare(database, query);
      statements.set(query, statement);
      return statement;
    },
    close() {
      statements.clear();
      if (wasWritten()) foldLog(database);
      database.close();
    },
  };
}

function prepare(database: DatabaseSyncInstance, query: string): SqliteStatement {
  const statement = database.prepare(query);
  return {
    reader: statement.columns().length > 0,
    all: (values) => statement.all(...values),
    run: (values) => statement.run(...values),
    // The driver's own iterator ends early, with no error, if its statement is garbage-collected.
    iterate: (values) => statement.all(...values).values(),
  };
}

/** SQLite would do this itself, but only once the last statement had been collected. */
function foldLog(database: DatabaseSyncInstance): void {
  try {
    database.exec("pragma wal_checkpoint(truncate)");
  } catch {
    // On a full disk the log stays, and is as safe.
  }
}

export function isFolderReadOnly(file: string): boolean {
  try {
    accessSync(dirname(file), constants.W_OK);
    return false;
  } catch (error) {
    return errorCode(error) !== "ENOENT";
  }
}

/** SQLite gives its side files the mode of the database. */
function createPrivately(file: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  try {
    // Never open a file that exists: closing it would drop this process's locks on it.
    closeSync(openSync(file, "wx", 0o600));
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  }
}
