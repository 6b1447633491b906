import type { Kysely } from "kysely";

export type Dialect = "sqlite" | "postgres";

export type Migration = (db: Kysely<unknown>, dialect: Dialect) => Promise<unknown>;

/** A set of tables that is versioned and locked as one. */
export interface Schema {
  name: string;
  /** The schema's version is their number, so a released one is never changed or removed. */
  migrations: readonly Migration[];
}

interface TransactionOptions {
  /** Once it has aborted, nothing is committed. */
  signal?: AbortSignal;
}

export type Work<Tables, Result> = (db: Kysely<Tables>) => Promise<Result>;

/**
 * `work` may be rolled back and run again, so it should do nothing but query its `db`. It must not
 * catch a query's error, which may have ended the transaction.
 */
export interface Database<Tables> {
  readonly dialect: Dialect;
  /** Runs `work` on one snapshot. */
  read<Result>(work: Work<Tables, Result>, options?: TransactionOptions): Promise<Result>;
  /**
   * Runs `work` while no other process writes to this schema, so writes commit in the order in
   * which they ran. When it resolves, the change is on disk.
   */
  write<Result>(work: Work<Tables, Result>, options?: TransactionOptions): Promise<Result>;
}
