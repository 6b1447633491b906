import type { ResultStore, StoredResult, StoreLimits } from "@mcp-sluice/output";
import { resultsToDrop } from "@mcp-sluice/output/private";
import { type Kysely, type SelectQueryBuilder, sql } from "kysely";
import type { Storage } from "./storage.js";
import type { Schema } from "./types.js";

// Both are `bigint` columns, which pg returns as strings.
type Big = number | string;

interface Tables {
  sluiceResults: Pick<StoredResult, "kind" | "format" | "text"> & {
    owner: string;
    id: string;
    /** A JSON array. */
    notes: string | null;
    storedAt: Big;
    /** The bytes of all results stored before this one, which gives their order. */
    startsAt: Big;
    bytes: number;
  };
}

const HEADER = ["kind", "format", "notes"] as const;
const DELETED_AT_ONCE = 500;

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

export function resultTable(
  storage: Storage,
  limits: Required<StoreLimits>,
): Required<Omit<ResultStore, "folder">> {
  const { capacityBytes, maxAgeMs } = limits;
  const database = storage.database<Tables>(SCHEMA);
  const oldestKept = (): number => Math.max(0, Math.ceil(Date.now() - maxAgeMs));
  const deleteExpired = (db: Kysely<Tables>): Promise<unknown> =>
    db.deleteFrom("sluiceResults").where("storedAt", "<", oldestKept()).execute();

  /** Reads one result. A read also removes those that have expired, if there are any. */
  async function find<Row>(
    owner: string,
    id: string,
    read: (rows: SelectQueryBuilder<Tables, "sluiceResults", object>) => Promise<Row>,
  ): Promise<Row> {
    const [row, expired] = await database.read(async (db) => {
      const all = db.selectFrom("sluiceResults");
      const fresh = all.where("storedAt", ">=", oldestKept());
      return [
        await read(fresh.where("owner", "=", owner).where("id", "=", id)),
        await all.select("id").where("storedAt", "<", oldestKept()).limit(1).executeTakeFirst(),
      ] as const;
    });
    if (expired) await database.write(deleteExpired);
    return row;
  }

  return {
    async put(owner, id, { kind, format, text, notes: warnings }) {
      const notes = warnings ? JSON.stringify(warnings) : null;
      const bytes = Buffer.byteLength(owner + id + (notes ?? "")) + Buffer.byteLength(text) || 1;
      await database.write(async (db) => {
        await deleteExpired(db);
        const startsAt = await endOfNewest(db);
        await makeRoom(db, { owner, bytes }, capacityBytes);
        await db
          .insertInto("sluiceResults")
          .values({ owner, id, kind, format, notes, text, storedAt: Date.now(), startsAt, bytes })
          // An id names one value for good.
          .onConflict((conflict) => conflict.columns(["owner", "id"]).doNothing())
          .execute();
      });
    },
    async get(owner, id) {
      const row = await find(owner, id, (rows) =>
        rows.select([...HEADER, "text"]).executeTakeFirst(),
      );
      return row && { ...row, notes: notesIn(row) };
    },
    async peek(owner, id) {
      const row = await find(owner, id, (rows) => rows.select(HEADER).executeTakeFirst());
      return row && { ...row, notes: notesIn(row) };
    },
  };
}

function notesIn({ notes }: { notes: string | null }): string[] | undefined {
  return notes === null ? undefined : JSON.parse(notes);
}

async function makeRoom(
  db: Kysely<Tables>,
  added: { owner: string; bytes: number },
  capacityBytes: number,
): Promise<void> {
  const all = db.selectFrom("sluiceResults");
  const { used } = await all
    .select((the) => the.fn.sum("bytes").as("used"))
    .executeTakeFirstOrThrow();
  if (Number(used) + added.bytes <= capacityBytes) return;
  const older = await all.select(["owner", "bytes", "startsAt"]).orderBy("startsAt").execute();
  const dropped = resultsToDrop(older, added, { bytes: capacityBytes, results: Infinity });
  for (let start = 0; start < dropped.length; start += DELETED_AT_ONCE) {
    const places = dropped.slice(start, start + DELETED_AT_ONCE).map(({ startsAt }) => startsAt);
    await db.deleteFrom("sluiceResults").where("startsAt", "in", places).execute();
  }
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
