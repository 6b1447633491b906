import type { ResultStore, StoredResult, StoreLimits } from "@mcp-sluice/output";
import { recentResults } from "@mcp-sluice/output/private";
import { type Kysely, type SelectQueryBuilder, sql } from "kysely";
import type { Storage } from "./storage.js";
import type { Schema } from "./types.js";

// Both are `bigint` columns, which pg returns as strings.
type Big = number | string;

interface Tables {
  sluiceResults: Omit<StoredResult, "notes"> & {
    owner: string;
    id: string;
    /** A JSON array. */
    notes: string | null;
    storedAt: Big;
    /** The bytes of all results stored before this one, so that the cap needs no sum. */
    startsAt: Big;
    bytes: number;
  };
}

const SCHEMA: Schema = {
  name: "results",
  migrations: [
    async (db) => {
      await sql`create table sluice_results (
        owner text not null,
        id text not null,
        kind text not null,
        format text not null,
        notes text,
        stored_at bigint not null,
        starts_at bigint not null unique,
        bytes integer not null,
        text text not null,
        primary key (owner, id)
      )`.execute(db);
      await sql`create index sluice_results_by_age on sluice_results (stored_at)`.execute(db);
    },
  ],
};

export function resultTable(storage: Storage, limits: Required<StoreLimits>): ResultStore {
  const { capacityBytes, maxAgeMs } = limits;
  const database = storage.database<Tables>(SCHEMA);
  const recent = recentResults();
  const oldestKept = (): number => Math.max(0, Math.ceil(Date.now() - maxAgeMs));

  return {
    async put(owner, id, { kind, format, text, notes: warnings }) {
      const notes = warnings ? JSON.stringify(warnings) : null;
      const bytes = Buffer.byteLength(owner + id + (notes ?? "")) + Buffer.byteLength(text) || 1;
      if (bytes > capacityBytes) {
        throw new Error(`it is larger than the store's limit of ${capacityBytes} bytes`);
      }
      await database.write(async (db) => {
        const startsAt = await endOfNewest(db);
        const firstKept = Math.max(0, Math.ceil(startsAt + bytes - capacityBytes));
        await db
          .deleteFrom("sluiceResults")
          .where((is) => is.or([is("storedAt", "<", oldestKept()), is("startsAt", "<", firstKept)]))
          .execute();
        await db
          .insertInto("sluiceResults")
          .values({ owner, id, kind, format, notes, text, storedAt: Date.now(), startsAt, bytes })
          // An id names one value for good.
          .onConflict((conflict) => conflict.columns(["owner", "id"]).doNothing())
          .execute();
      });
    },
    async get(owner, id) {
      const key = JSON.stringify([owner, id]);
      const rowIn = (db: Kysely<Tables>): SelectQueryBuilder<Tables, "sluiceResults", object> =>
        db
          .selectFrom("sluiceResults")
          .where("owner", "=", owner)
          .where("id", "=", id)
          .where("storedAt", ">=", oldestKept());
      const known = recent.get(key);
      if (known) {
        return (await database.read((db) => rowIn(db).select("id").executeTakeFirst())) && known;
      }
      const row = await database.read((db) =>
        rowIn(db).select(["kind", "format", "text", "notes"]).executeTakeFirst(),
      );
      if (!row) return undefined;
      const notes = row.notes === null ? undefined : JSON.parse(row.notes);
      return recent.keep(key, { ...row, notes });
    },
  };
}

async function endOfNewest(db: Kysely<Tables>): Promise<number> {
  const newest = await db
    .selectFrom("sluiceResults")
    .select(["startsAt", "bytes"])
    .orderBy("startsAt", "desc")
    .limit(1)
    .executeTakeFirst();
  return newest ? Number(newest.startsAt) + newest.bytes : 0;
}
