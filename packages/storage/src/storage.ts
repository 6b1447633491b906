import { join, resolve } from "node:path";
import { ToolError } from "@mcp-sluice/internal/errors";
import { stateFolder } from "@mcp-sluice/internal/project";
import type { Connection } from "./connection.js";
import type { Database, Dialect, Schema } from "./types.js";

export interface StorageOptions {
  /** A `postgres://` URL. Without one, the database is SQLite. */
  url?: string;
  /** The folder of the SQLite file. Default: `SLUICE_HOME`, then the platform's data folder. */
  stateDir?: string;
}

export interface Storage {
  /** The tables of one schema, which is migrated when it is first used. */
  database<Tables>(schema: Schema): Database<Tables>;
  /** Resolves if the database answers a query. */
  check(): Promise<void>;
  /** Waits for the transactions in flight. Later ones are refused. */
  close(): Promise<void>;
}

/**
 * A handle for any number of users to share. Nothing is loaded or opened until it is used.
 *
 * @example
 * ```ts
 * import { openStorage } from "@mcp-sluice/storage";
 *
 * const storage = openStorage({ url: process.env.SLUICE_DATABASE_URL });
 * await storage.check();
 * await storage.close();
 * ```
 */
export function openStorage({ url, stateDir }: StorageOptions = {}): Storage {
  if (url) checkUrl(url);
  const dialect: Dialect = url ? "postgres" : "sqlite";
  const location = url || join(resolve(stateDir ?? stateFolder()), "sluice.db");
  const inFlight = new Set<Promise<unknown>>();
  let connection: Promise<Connection> | undefined;
  let closing: Promise<void> | undefined;

  async function use<Result>(job: (open: Connection) => Promise<Result>): Promise<Result> {
    if (closing) throw new ToolError("STORAGE_UNAVAILABLE", "The storage has been closed.");
    connection ??= import("./connection.js").then(({ connect }) => connect(dialect, location));
    const current = connection;
    const running = current.then((open) =>
      job(open).catch((error: unknown) => {
        // The next call opens the file that is there now, or makes a new one.
        if (connection === current && open.isGone()) {
          connection = undefined;
          void Promise.allSettled(inFlight)
            .then(() => open.close())
            .catch(() => {});
        }
        throw error;
      }),
    );
    inFlight.add(running);
    return running.finally(() => inFlight.delete(running));
  }

  return {
    database: (schema) => ({
      dialect,
      read: (work, options) => use((open) => open.run(schema, "read", work, options?.signal)),
      write: (work, options) => use((open) => open.run(schema, "write", work, options?.signal)),
    }),
    check: () => use((open) => open.check()),
    close() {
      closing ??= Promise.allSettled(inFlight).then(async () => (await connection)?.close());
      return closing;
    },
  };
}

function checkUrl(url: string): void {
  if (/^postgres(ql)?:\/\//i.test(url)) return refuseChannelBinding(url);
  // The URL is not repeated, since it may hold a password.
  throw new ToolError("CONFIG_ERROR", "The database URL does not start with postgres://.", {
    suggestion: "Write postgres://user:password@host:5432/database, or give none to use SQLite.",
  });
}

/** pg would connect without it, and the user would rely on a check that is not made. */
function refuseChannelBinding(url: string): void {
  const [, setting = process.env.PGCHANNELBINDING] = /[?&]channel_binding=(\w+)/.exec(url) ?? [];
  if (setting !== "require") return;
  throw new ToolError("CONFIG_ERROR", "Sluice cannot enforce channel_binding=require.", {
    suggestion: "Remove it, and set sslmode=verify-full, which proves the server's identity too.",
  });
}
