import { type BigIntStats, statSync } from "node:fs";
import { type Kysely, sql } from "kysely";
import type { Engine } from "./engine.js";
import { sqliteAccess } from "./sqlite-dialect.js";
import { corruption, diagnoseSqlite, refusedCommit } from "./sqlite-errors.js";
import { isFolderReadOnly, openFile } from "./sqlite-file.js";
import { trackTurn } from "./sqlite-turn.js";

// Checking reads the whole file, which past this size would hold up the first write.
const MAX_CHECKED_BYTES = 64 * 1024 * 1024;

export function sqliteEngine(file: string): Engine {
  let isOpen = false;
  let isChecked = false;
  let damage: unknown;
  let opened: bigint | undefined;
  const stats = (): BigIntStats | undefined =>
    statSync(file, { bigint: true, throwIfNoEntry: false });
  const turn = trackTurn();
  const { driver, direct } = sqliteAccess(async () => {
    const database = openFile(file, () => isChecked && !damage);
    opened = stats()?.ino;
    return database;
  });

  return {
    dialect: "sqlite",
    label: `The database ${file}`,
    cannotConnect: "refused",
    driver,
    reserve: (db, job) => db.connection().execute(() => turn.take(() => job(direct))),
    refuseNested: turn.refuseNested,
    isGone: () => opened !== undefined && stats()?.ino !== opened,
    async begin(db, mode) {
      isOpen = true;
      if (mode === "write") {
        // Writing to a damaged file can overwrite what might still be saved from it.
        if (damage) throw damage;
        if (!isChecked && (stats()?.size ?? 0) <= MAX_CHECKED_BYTES) await checkPages(db);
        isChecked = true;
      }
      // A plain `begin` takes the lock only at its first write, by when its reads may be stale.
      await sql.raw(mode === "write" ? "begin immediate" : "begin").execute(db);
    },
    // `begin immediate` has locked the whole file.
    lock: async () => {},
    async hasTable(db, name) {
      const { rows } = await sql`select 1 from sqlite_schema where name = ${name}`.execute(db);
      return rows.length > 0;
    },
    diagnose(error) {
      const problem = diagnoseSqlite(error);
      if (problem === "corrupt" && isOpen) damage = error;
      // Even a read makes side files, and SQLite then says only that it cannot open the database.
      return problem === "refused" && isFolderReadOnly(file) ? "readOnly" : problem;
    },
    refusedCommit,
  };
}

async function checkPages(db: Kysely<unknown>): Promise<void> {
  const { rows } = await sql<{ quickCheck: string }>`pragma quick_check(1)`.execute(db);
  if (rows[0]?.quickCheck !== "ok") throw corruption();
}
