import type { Storage } from "@mcp-sluice/storage";
import { idOf } from "../db/ids.js";
import { loadVersion } from "../db/items.js";
import { SCHEMA } from "../db/migrations.js";
import { loadProject } from "../db/projects.js";
import type { Item } from "../db/records.js";
import { type Db, itemOf, type Tables } from "../db/tables.js";
import { personsObjection, personsVerdict } from "../person/verdicts.js";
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
  if (objection) return objection;
  if (item.status !== "approved" && item.status !== "merged") {
    return `What is staged is ${id}, which is ${item.status} and not approved.`;
  }
  const flaw = await flawInApproval(db, item);
  return flaw && `What is staged is ${id}, which ${flaw}.`;
}

/** An agent can make a project that needs no approval or allows its own, so a status is not enough. */
async function flawInApproval(db: Db, item: Item): Promise<string | undefined> {
  if ((await personsVerdict(db, item))?.verdict === "approve") return undefined;
  const last = await db
    .selectFrom("reviewReviews")
    .select(["verdict", "reviewerId"])
    .where("itemId", "=", item.id)
    .where("version", "=", item.version)
    .where("verdict", "!=", "comment")
    .orderBy("id", "desc")
    .limit(1)
    .executeTakeFirst();
  if (last?.verdict !== "approve") return "was merged without an approval";
  const { submittedBy: lastAuthor } = await loadVersion(db, item, item.version);
  if (last.reviewerId !== item.submittedBy && last.reviewerId !== lastAuthor) return undefined;
  const { settings, personRules } = await loadProject(db, item.projectId);
  if (settings.allowSelfReview && personRules.locked) return undefined;
  return "only its author approved, in a project whose settings no person has locked to allow that";
}
