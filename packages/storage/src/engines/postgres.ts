import { errorCode, errorMessage, ToolError } from "@mcp-sluice/internal/errors";
import { isRecord } from "@mcp-sluice/internal/json";
import { PostgresDialect, sql } from "kysely";
import pg from "pg";
import type { Problem } from "../problems.js";
import { type Engine, LOCK_WAIT_MS } from "./engine.js";
import { FROZEN, isTlsProblem, openPool } from "./postgres-pool.js";

// A process that freezes or vanishes in mid-write holds the lock no longer than this.
const ABANDONED_MS = 15_000;

// Settings are local to the transaction, so that they hold behind a pooler too. A write is `read
// committed` because its snapshot must not be older than its lock.
const BEGIN = {
  read: "begin isolation level repeatable read read only",
  write: `begin isolation level read committed;
    set local lock_timeout = ${LOCK_WAIT_MS};
    set local idle_in_transaction_session_timeout = ${ABANDONED_MS};
    select set_config('synchronous_commit', 'on', true)
      where current_setting('synchronous_commit') = 'off'`,
};

// By the start of the SQLSTATE.
const STATES: [RegExp, Problem][] = [
  [/^(08|57P0|53300|25P03)/, "unreachable"],
  [/^(55P03|40001|40P01)/, "busy"],
  [/^53100/, "full"],
  [/^25006/, "standby"],
  [/^42501/, "denied"],
  [/^22P05/, "encoding"],
  [/^XX00[12]/, "corrupt"],
  [/^(28|3D|3F)/, "rejected"],
];

// pg gives these errors of its own no code and no class.
const LOST_CONNECTION =
  /^(Connection terminated|Client has encountered a connection error|timeout exceeded when trying to connect)/;

export function postgresEngine(url: string): Engine {
  return {
    dialect: "postgres",
    label: "The PostgreSQL database",
    cannotConnect: "rejected",
    driver: new PostgresDialect({ pool: () => openPool(url) }),
    reserve: (db, job) => db.connection().execute(job),
    async begin(db, mode) {
      await sql.raw(BEGIN[mode]).execute(db);
    },
    async lock(db, name) {
      await sql`select pg_advisory_xact_lock(
        hashtext('sluice ' || coalesce(current_schema(), '')), hashtext(${name}))`.execute(db);
    },
    async hasTable(db, name) {
      const { rows } = await sql`select 1 from pg_tables
        where schemaname = current_schema() and tablename = ${name}`.execute(db);
      return rows.length > 0;
    },
    isGone: () => false,
    diagnose,
    // Only an answer from a server that lives on shows that it rolled back.
    refusedCommit: (error) => error instanceof pg.DatabaseError && error.severity === "ERROR",
  };
}

function diagnose(error: unknown): Problem | undefined {
  if (error instanceof ToolError) return undefined;
  if (error instanceof AggregateError) return diagnose(error.errors[0]);
  if (error instanceof pg.DatabaseError) {
    return STATES.find(([pattern]) => pattern.test(String(errorCode(error))))?.[1];
  }
  if (errorCode(error) === FROZEN) return "frozen";
  if (isTlsProblem(error)) return "untrusted";
  const isSocketError = isRecord(error) && "syscall" in error && !("path" in error);
  return isSocketError || LOST_CONNECTION.test(errorMessage(error)) ? "unreachable" : undefined;
}
