import { ToolError } from "@mcp-sluice/kit";
import type { Storage } from "@mcp-sluice/storage";
import { SCHEMA } from "../db/migrations.js";
import {
  changeOf,
  type Db,
  eventOf,
  itemOf,
  projectOf,
  suggestionOf,
  type Tables,
} from "../db/tables.js";
import { type Backup, FORMAT, MAX_BYTES, VERSION } from "./format.js";

type Lists = Omit<Backup, "format" | "version">;

/** One record to a line, so that backups can be searched and compared. */
export async function exportAll(storage: Storage): Promise<string> {
  const lists = await storage.database<Tables>(SCHEMA).read(loadAll);
  // The lines round the lists take less than this.
  let bytes = 1024;
  const lineOf = (record: object): string => {
    const line = `\n${JSON.stringify(record)}`;
    bytes += Buffer.byteLength(line) + 1;
    if (bytes <= MAX_BYTES) return line;
    throw tooLarge();
  };
  const parts = Object.entries(lists).map(
    ([name, records]) => `"${name}":[${records.map(lineOf).join(",")}\n]`,
  );
  return `{"format":"${FORMAT}","version":${VERSION},\n${parts.join(",\n")}}\n`;
}

async function loadAll(db: Db): Promise<Lists> {
  // Contents are the bulk of it, and loading gigabytes of them would end the process.
  const bytes = (await bytesIn(db, "reviewVersions")) + (await bytesIn(db, "reviewBlobs"));
  if (bytes > MAX_BYTES) throw tooLarge();
  const projects = await db.selectFrom("reviewProjects").selectAll().execute();
  const items = await db.selectFrom("reviewItems").selectAll().orderBy("id").execute();
  const versions = db.selectFrom("reviewVersions").selectAll().orderBy("itemId").orderBy("version");
  const changes = db.selectFrom("reviewChanges").selectAll().orderBy("itemId").orderBy("version");
  const blobs = await db.selectFrom("reviewBlobs").selectAll().execute();
  const reviews = db.selectFrom("reviewReviews").selectAll().orderBy("id");
  const suggestions = db.selectFrom("reviewSuggestions").selectAll().orderBy("id");
  const events = db.selectFrom("reviewEvents").selectAll().orderBy("id");
  const readings = await db.selectFrom("reviewReadings").selectAll().execute();
  // Names are sorted here, because each database has its own order for text.
  return {
    projects: projects.map(projectOf).sort((a, b) => compare(a.id, b.id)),
    workItems: items.map(itemOf),
    versions: await versions.execute(),
    changes: (await changes.execute()).map(changeOf),
    blobs: blobs.sort((a, b) => compare(a.id, b.id)),
    reviews: await reviews.execute(),
    suggestions: (await suggestions.execute()).map(suggestionOf),
    events: (await events.execute()).map(eventOf),
    readings: readings.sort((a, b) => a.itemId - b.itemId || compare(a.actor, b.actor)),
  };
}

async function bytesIn(db: Db, table: "reviewVersions" | "reviewBlobs"): Promise<number> {
  const { bytes } = await db
    .selectFrom(table)
    .select(({ fn }) => fn.sum(fn("octet_length", ["content"])).as("bytes"))
    .executeTakeFirstOrThrow();
  return Number(bytes);
}

function tooLarge(): ToolError {
  return new ToolError("LIMIT_EXCEEDED", "The backup would pass the limit of 256 MiB.", {
    suggestion: "Back up a database of this size with pg_dump, or with sqlite3's .backup.",
  });
}

function compare(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}
