// A migration runs this too, so it reads only columns that the first version of the tables had.
import type { Dialect } from "@mcp-sluice/storage";
import { contentOfItem } from "../db/items.js";
import { type Db, itemOf, suggestionOf } from "../db/tables.js";
import { documentOf } from "./document.js";
import { INDEXES } from "./indexes.js";

// Each item's content may be 4 MiB, and all of a batch is in memory at once.
const BATCH_ITEMS = 50;

/** Indexes these items anew, each with its newest content and all its reviews. */
export async function reindex(db: Db, dialect: Dialect, ids: number[]): Promise<void> {
  for (let start = 0; start < ids.length; start += BATCH_ITEMS) {
    const batch = ids.slice(start, start + BATCH_ITEMS);
    const reviews = await reviewTexts(db, batch);
    const rows = await db
      .selectFrom("reviewItems")
      .selectAll()
      .select(contentOfItem().as("content"))
      .where("id", "in", batch)
      .execute();
    // The reviews come first, since the end of a very long text is not indexed.
    const documents = rows.map(({ content, ...row }) =>
      documentOf(itemOf(row), `${reviews.get(row.id) ?? ""}\n${content}`),
    );
    await INDEXES[dialect].put(db, documents);
  }
}

/** All that reviewers wrote about each item. */
export async function reviewTexts(db: Db, ids: number[]): Promise<Map<number, string>> {
  const reviews = db.selectFrom("reviewReviews").select(["itemId", "summary"]);
  const suggestions = db.selectFrom("reviewSuggestions").selectAll();
  const texts = new Map<number, string>();
  const add = (id: number, text: string): unknown =>
    texts.set(id, `${texts.get(id) ?? ""}${text}\n`);
  for (const row of await reviews.where("itemId", "in", ids).orderBy("id").execute()) {
    add(row.itemId, row.summary);
  }
  for (const row of await suggestions.where("itemId", "in", ids).orderBy("id").execute()) {
    const { title, explanation, suggestedContent = "" } = suggestionOf(row).details;
    add(row.itemId, `${title}\n${explanation}\n${suggestedContent}`);
  }
  return texts;
}
