import { type Kysely, sql } from "kysely";
import type { Engine, Mode } from "./engines/engine.js";
import { kyselyOn } from "./kysely.js";
import { checkVersion, migrate } from "./migrate.js";
import { transact } from "./transact.js";
import type { Dialect, Schema, Work } from "./types.js";

export interface Connection {
  run<Tables, Result>(
    schema: Schema,
    mode: Mode,
    work: Work<Tables, Result>,
    signal?: AbortSignal,
  ): Promise<Result>;
  check(): Promise<void>;
  isGone(): boolean;
  close(): Promise<void>;
}

export async function connect(dialect: Dialect, location: string): Promise<Connection> {
  const engine: Engine =
    dialect === "postgres"
      ? (await import("./engines/postgres.js")).postgresEngine(location)
      : (await import("./engines/sqlite.js")).sqliteEngine(location);
  const db = kyselyOn(engine.driver);
  const migrations = new WeakMap<Schema, Promise<void>>();

  function migrated(schema: Schema): Promise<void> {
    const running =
      migrations.get(schema) ??
      migrate(db, engine, schema).catch((error: unknown) => {
        // The next call tries again: the database may be back by then.
        migrations.delete(schema);
        throw error;
      });
    migrations.set(schema, running);
    return running;
  }

  return {
    async run<Tables, Result>(
      schema: Schema,
      mode: Mode,
      work: Work<Tables, Result>,
      signal?: AbortSignal,
    ) {
      engine.refuseNested?.();
      await migrated(schema);
      return transact(db, engine, { mode, lock: schema.name, signal }, async (inside) => {
        // A newer release may have migrated the database since this process started.
        await checkVersion(inside, schema);
        // Kysely's table types exist only at compile time, and the caller vouches for them.
        return work(inside as Kysely<Tables>);
      });
    },
    async check() {
      engine.refuseNested?.();
      await transact(db, engine, { mode: "read" }, (inside) => sql`select 1`.execute(inside));
    },
    isGone: () => engine.isGone(),
    close: () => db.destroy(),
  };
}
