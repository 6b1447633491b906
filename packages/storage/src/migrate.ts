import { ToolError } from "@mcp-sluice/internal/errors";
import { type Kysely, sql } from "kysely";
import type { Engine } from "./engines/engine.js";
import { transact } from "./transact.js";
import type { Schema } from "./types.js";

// All schemas share the table of versions, so their migrations share a lock.
const MIGRATION_LOCK = "sluice_schemas";

/** Brings a schema up to date in one transaction. Any number of processes may try at once. */
export async function migrate(db: Kysely<unknown>, engine: Engine, schema: Schema): Promise<void> {
  const { name, migrations } = schema;
  // An up-to-date database needs no lock, and no right to write.
  const found = await transact(db, engine, { mode: "read" }, async (inside) =>
    (await engine.hasTable(inside, "sluice_schemas")) ? checkVersion(inside, schema) : 0,
  );
  if (found === migrations.length) return;

  await transact(db, engine, { mode: "write", lock: MIGRATION_LOCK }, async (inside) => {
    await engine.lock(inside, name);
    await sql`create table if not exists sluice_schemas (
      name text primary key,
      version integer not null
    )`.execute(inside);
    for (const migration of migrations.slice(await checkVersion(inside, schema))) {
      await migration(inside, engine.dialect);
    }
    await sql`insert into sluice_schemas (name, version) values (${name}, ${migrations.length})
      on conflict (name) do update set version = excluded.version`.execute(inside);
  });
}

/** The stored version of a schema. One that this release does not know is refused. */
export async function checkVersion(db: Kysely<unknown>, schema: Schema): Promise<number> {
  const { name, migrations } = schema;
  const { rows } = await sql<{ version: number }>`
    select version from sluice_schemas where name = ${name}`.execute(db);
  const version = rows[0]?.version ?? 0;
  if (version <= migrations.length) return version;
  throw new ToolError(
    "STORAGE_TOO_NEW",
    `The database holds version ${version} of the ${name} tables, and this release knows versions up to ${migrations.length}.`,
    { suggestion: "Nothing was changed. Upgrade to the release that wrote it, or a later one." },
  );
}
