import { ToolError } from "@mcp-sluice/kit";
import type { Storage } from "@mcp-sluice/storage";
import { type Insertable, sql } from "kysely";
import { inBatches } from "../db/batches.js";
import { addTallies, talliesOf } from "../db/counts.js";
import { linksOf } from "../db/items.js";
import { SCHEMA } from "../db/migrations.js";
import type { Item } from "../db/records.js";
import {
  changeRow,
  type Db,
  eventRow,
  itemRow,
  projectRow,
  suggestionRow,
  type Tables,
} from "../db/tables.js";
import { reindex } from "../search/reindex.js";
import type { Backup } from "./format.js";

export function importAll(storage: Storage, backup: Backup): Promise<void> {
  const database = storage.database<Tables>(SCHEMA);
  return database.write(async (db) => {
    await refuseUnlessEmpty(db);
    await fill(db, "reviewProjects", backup.projects.map(projectRow));
    await fill(db, "reviewItems", backup.workItems.map(itemRow));
    await fill(db, "reviewVersions", backup.versions);
    await fill(db, "reviewChanges", backup.changes.map(changeRow));
    await fill(db, "reviewBlobs", backup.blobs);
    await fill(db, "reviewReviews", backup.reviews);
    await fill(db, "reviewSuggestions", backup.suggestions.map(suggestionRow));
    await fill(db, "reviewEvents", backup.events.map(eventRow));
    await fill(db, "reviewReadings", backup.readings);
    await fill(db, "reviewLinks", backup.workItems.flatMap(linksOf));
    await count(db, backup.workItems);
    await reindex(
      db,
      database.dialect,
      backup.workItems.map(({ id }) => id),
    );
    // PostgreSQL would plan for empty tables until it next looked at them.
    if (database.dialect === "postgres") {
      await sql`analyze review_items, review_versions, review_events, review_search`.execute(db);
    }
  });
}

async function refuseUnlessEmpty(db: Db): Promise<void> {
  const project = await db.selectFrom("reviewProjects").select("id").limit(1).executeTakeFirst();
  if (!project) return;
  throw new ToolError(
    "DATABASE_NOT_EMPTY",
    `The database already holds projects, such as '${project.id}', and their ids would clash.`,
    {
      suggestion:
        "Nothing was imported. Point SLUICE_HOME at a new folder, or SLUICE_DATABASE_URL at a new database.",
    },
  );
}

function fill<Table extends keyof Tables>(
  db: Db,
  table: Table,
  rows: Insertable<Tables[Table]>[],
): Promise<void> {
  return inBatches(rows, (batch) => db.insertInto(table).values(batch).execute());
}

function count(db: Db, items: Item[]): Promise<void> {
  const sums = new Map<string, Tables["reviewCounts"]>();
  for (const tally of items.flatMap((item) => talliesOf(item, 1))) {
    const kind = Object.values(tally).join(" ");
    sums.set(kind, { ...tally, items: (sums.get(kind)?.items ?? 0) + 1 });
  }
  return inBatches([...sums.values()], (batch) => addTallies(db, batch));
}
