import type { Storage } from "@mcp-sluice/storage";
import { idOf } from "../db/ids.js";
import { SCHEMA } from "../db/migrations.js";
import type { Item } from "../db/records.js";
import { type Db, itemOf, type Tables } from "../db/tables.js";
import { personsObjection } from "../person/verdicts.js";
import type { StagedApproval } from "./types.js";
import { fingerprintOf, withTrees } from "./trees.js";

export async function checkStaged(storage: Storage, root: string): Promise<StagedApproval> {
  // A commit takes the whole index, also where the root is only a folder of the repository.
  const fingerprint = await withTrees({ root }, "staged", (trees) => fingerprintOf(trees, ":/"));
  if (!fingerprint) return { approved: false, reason: "Nothing is staged." };
  return storage.database<Tables>(SCHEMA).read(async (db) => {
    const matches = await db
      .selectFrom("reviewChanges")
      .innerJoin("reviewItems", "reviewItems.id", "reviewChanges.itemId")
      .selectAll("reviewItems")
      .select("reviewChanges.version as matched")
      .where("fingerprint", "=", fingerprint)
      .orderBy("reviewItems.id", "desc")
      .orderBy("reviewChanges.version", "desc")
      .execute();
    let firstReason: string | undefined;
    for (const { matched, ...row } of matches) {
      const reason = await whyNot(db, itemOf(row), matched);
      if (!reason) return { approved: true, workItemId: idOf("work", row.id) };
      firstReason ??= reason;
    }
    const unknown =
      'What is staged is not exactly the change of any work item. Send it with submit_work or update_work and gitDiff "staged", and have it approved.';
    return { approved: false, reason: firstReason ?? unknown };
  });
}

async function whyNot(db: Db, item: Item, matched: number): Promise<string | undefined> {
  const id = idOf("work", item.id);
  if (matched !== item.version) {
    return `What is staged is version ${matched} of ${id}, which is now at version ${item.version}.`;
  }
  const objection = await personsObjection(db, item);
  if (objection || item.status === "approved" || item.status === "merged") return objection;
  return `What is staged is ${id}, which is ${item.status} and not approved.`;
}
