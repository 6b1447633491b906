import type { Dialect as Driver, Kysely } from "kysely";
import type { Problem } from "../problems.js";
import type { Dialect, Work } from "../types.js";

export type Mode = "read" | "write";

/** How long a write waits for its turn. It is under a tool's default timeout of 30 s. */
export const LOCK_WAIT_MS = 20_000;

/** What differs between SQLite and PostgreSQL. */
export interface Engine {
  dialect: Dialect;
  driver: Driver;
  /** How errors name the database. It holds no secret. */
  label: string;
  /** What any failure to connect is taken for, if `diagnose` does not know it. */
  cannotConnect: Problem;
  /** Whether the database that is open has been deleted or replaced, so that writes would be lost. */
  isGone(): boolean;
  /** Keeps one connection for a job, which gets a Kysely that uses only that connection. */
  reserve<Result>(db: Kysely<unknown>, job: Work<unknown, Result>): Promise<Result>;
  /** Throws if its caller is inside a transaction, for an engine that can run only one at a time. */
  refuseNested?(): void;
  begin(db: Kysely<unknown>, mode: Mode): Promise<void>;
  /** Keeps other writers who name this lock waiting until the transaction ends. */
  lock(db: Kysely<unknown>, name: string): Promise<void>;
  hasTable(db: Kysely<unknown>, name: string): Promise<boolean>;
  /** Undefined for an error that is not the database's, or that is a fault in the query. */
  diagnose(error: unknown): Problem | undefined;
  /** Whether a commit that failed with this error is known to have saved nothing. */
  refusedCommit(error: unknown): boolean;
}
