// Kysely holds a connection for as long as a stream is open, so a query in that stream's loop would
// wait for ever. Here a stream has read all its rows at its start, and has nothing to hold.
import { type DatabaseConnection, SqliteDialect, SqliteDriver } from "kysely";
import type { Kysely, SqliteDatabase } from "kysely";
import { kyselyOn } from "../kysely.js";

/** Transactions take turns through `driver`. The one whose turn it is queries through `direct`. */
export function sqliteAccess(database: () => Promise<SqliteDatabase>): {
  driver: SqliteDialect;
  direct: Kysely<unknown>;
} {
  let opened: DatabaseConnection;
  class DirectDriver extends SqliteDriver {
    override init = async (): Promise<void> => {};
    override acquireConnection = async (): Promise<DatabaseConnection> => opened;
  }
  class DirectDialect extends SqliteDialect {
    override createDriver = (): DirectDriver => new DirectDriver({ database });
  }
  async function onCreateConnection(connection: DatabaseConnection): Promise<void> {
    opened = connection;
  }
  return {
    driver: new SqliteDialect({ database, onCreateConnection }),
    direct: kyselyOn(new DirectDialect({ database })),
  };
}
