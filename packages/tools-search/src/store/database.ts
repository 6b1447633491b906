import { createHash } from "node:crypto";
import { mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { errorMessage } from "@mcp-sluice/internal/errors";
import { DatabaseSync, type DatabaseSyncInstance } from "@photostructure/sqlite";

const FORMAT_VERSION = 1;
const ROWS_A_PAGE = 100;
const BUSY_TIMEOUT_MS = 2000;
// SQLite's texts for SQLITE_CORRUPT and SQLITE_NOTADB. The driver gives no code when a read fails.
const DAMAGED = /malformed|not a database/;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS files (
    path TEXT PRIMARY KEY, analyzer INTEGER NOT NULL, details TEXT NOT NULL, postings BLOB NOT NULL
  );
  CREATE TABLE IF NOT EXISTS vectors (
    space TEXT NOT NULL, key TEXT NOT NULL, vector BLOB NOT NULL, PRIMARY KEY (space, key)
  );
  PRAGMA user_version = ${FORMAT_VERSION};`;

type Value = string | number | Uint8Array;

/**
 * One project's SQLite file. All in it can be made again from the project, so no fault here fails
 * a search: the index then lives in memory, and `problem` says why.
 */
export class Database {
  readonly path: string;
  problem: string | undefined;
  private connection: DatabaseSyncInstance | undefined;

  constructor(stateDir: string, root: string) {
    const name = createHash("sha256").update(root).digest("hex").slice(0, 16);
    this.path = join(stateDir, "search", `${name}.db`);
    this.open();
  }

  /**
   * The rows of a table that have `value` in `column`. It ends early if the file is damaged.
   * It reads in pages, since the driver's own iterator stops when its statement is collected.
   */
  *rows<Row>(table: string, column: string, value: Value): Generator<Row> {
    // The plus keeps SQLite on the order of row ids, away from any index on the column.
    const sql = `SELECT rowid, * FROM ${table} WHERE +${column} = ? AND rowid > ? ORDER BY rowid`;
    try {
      const statement = this.connection?.prepare(`${sql} LIMIT ${ROWS_A_PAGE}`);
      for (let after: number | undefined = 0; statement && after !== undefined; ) {
        // The schema above fixes the types of the columns.
        const page = statement.all(value, after) as (Row & { rowid: number })[];
        yield* page;
        after = page[ROWS_A_PAGE - 1]?.rowid;
      }
    } catch (error) {
      this.recover(error);
    }
  }

  /** Runs a statement for each list of values, in one transaction. */
  write(sql: string, rows: readonly Value[][]): void {
    if (rows.length === 0) return;
    // Of two processes that make the file at once, SQLite turns one away without waiting.
    const connection = this.connection ?? this.open();
    if (!connection) return;
    try {
      connection.exec("BEGIN IMMEDIATE");
      const statement = connection.prepare(sql);
      for (const values of rows) statement.run(...values);
      connection.exec("COMMIT");
      this.problem = undefined;
    } catch (error) {
      if (connection.isTransaction) connection.exec("ROLLBACK");
      this.recover(error);
    }
  }

  private open(): DatabaseSyncInstance | undefined {
    try {
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      this.connect();
    } catch (error) {
      this.recover(error);
    }
    return this.connection;
  }

  private connect(): void {
    const connection = new DatabaseSync(this.path, { timeout: BUSY_TIMEOUT_MS });
    try {
      const version = Number(connection.prepare("PRAGMA user_version").get()?.user_version);
      if (version > FORMAT_VERSION) {
        throw new Error(`a newer Sluice wrote it, in format ${version}; upgrade to use it`);
      }
      connection.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
      if (version === 0) connection.exec(`BEGIN IMMEDIATE; ${SCHEMA} COMMIT`);
      this.connection = connection;
    } catch (error) {
      connection.close();
      throw error;
    }
  }

  private recover(error: unknown): void {
    if (!DAMAGED.test(errorMessage(error))) {
      this.problem = errorMessage(error);
      return;
    }
    try {
      this.connection?.close();
      this.connection = undefined;
      for (const suffix of ["", "-wal", "-shm"]) rmSync(this.path + suffix, { force: true });
      this.connect();
    } catch (again) {
      this.problem = errorMessage(again);
    }
  }
}

export function bytesOf(numbers: Float32Array | Float64Array): Uint8Array {
  return new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
}

/** A copy, since an array of floats needs a buffer that starts at a multiple of their size. */
export function bufferOf(bytes: Uint8Array): ArrayBuffer {
  return new Uint8Array(bytes).buffer;
}
