import { inBatches } from "./batches.js";
import type { Change, ChangedFile, StoredBlob, Version } from "./records.js";
import { changeOf, changeRow, type Db } from "./tables.js";

/** Undefined for a version that was sent as text. */
export async function findChange(
  db: Db,
  { itemId, version }: Pick<Version, "itemId" | "version">,
): Promise<Change | undefined> {
  const row = await db
    .selectFrom("reviewChanges")
    .selectAll()
    .where("itemId", "=", itemId)
    .where("version", "=", version)
    .executeTakeFirst();
  return row && changeOf(row);
}

/**
 * The files that earlier versions on the same base changed, and that this one leaves as they were.
 * A comparison shows their lines, so a comment can be on them.
 */
export async function filesPutBack(db: Db, change: Change): Promise<ChangedFile[]> {
  const rows = await db
    .selectFrom("reviewChanges")
    .selectAll()
    .where("itemId", "=", change.itemId)
    .where("version", "<", change.version)
    .execute();
  const own = new Set(change.files.flatMap(({ path, oldPath = path }) => [path, oldPath]));
  return rows
    .map(changeOf)
    .flatMap(({ baseCommit, files }) => (baseCommit === change.baseCommit ? files : []))
    .map(({ oldPath, ...file }) => ({ ...file, path: oldPath ?? file.path, after: file.before }))
    .filter(({ path, after }) => after && !own.has(path));
}

export async function saveChange(db: Db, change: Change, blobs: StoredBlob[]): Promise<void> {
  await db.insertInto("reviewChanges").values(changeRow(change)).execute();
  await inBatches(blobs, (batch) =>
    db
      .insertInto("reviewBlobs")
      .values(batch)
      .onConflict((conflict) => conflict.doNothing())
      .execute(),
  );
}

/** Contents by git's id. A binary or very large file has none. */
export async function loadBlobs(db: Db, ids: string[]): Promise<Map<string, string>> {
  const blobs = new Map<string, string>();
  await inBatches(ids, async (batch) => {
    const rows = await db.selectFrom("reviewBlobs").selectAll().where("id", "in", batch).execute();
    for (const { id, content } of rows) blobs.set(id, content);
  });
  return blobs;
}
