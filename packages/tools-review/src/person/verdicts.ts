// What a person has decided. It is read from their reviews, which no tool can write or change.
import { idOf } from "../db/ids.js";
import { loadProject } from "../db/projects.js";
import type { Item, Review } from "../db/records.js";
import type { Db } from "../db/tables.js";

type Work = Pick<Item, "id" | "version" | "projectId">;

function lastVerdict(db: Db, { id, version }: Work): Promise<Review | undefined> {
  return db
    .selectFrom("reviewReviews")
    .selectAll()
    .where("itemId", "=", id)
    .where("version", "<=", version)
    .where("role", "=", "person")
    .where("verdict", "!=", "comment")
    .orderBy("id", "desc")
    .limit(1)
    .executeTakeFirst();
}

/** A refusal stands over every later version. An approval is of one version only. */
export async function personsVerdict(db: Db, item: Work): Promise<Review | undefined> {
  const last = await lastVerdict(db, item);
  return last?.verdict === "approve" && last.version !== item.version ? undefined : last;
}

/** Why this work may not be merged or committed until a person approves it, if that is so. */
export async function personsObjection(db: Db, item: Work): Promise<string | undefined> {
  if ((await personsVerdict(db, item))?.verdict === "approve") return undefined;
  const own = await objectionTo(db, item);
  if (own) return own;
  for (const twin of await twinsOf(db, item)) {
    const objection = await objectionTo(db, twin);
    if (objection) return `${idOf("work", twin.id)} holds the same change. ${objection}`;
  }
  return undefined;
}

async function objectionTo(db: Db, item: Work): Promise<string | undefined> {
  const id = idOf("work", item.id);
  const last = await lastVerdict(db, item);
  if (last?.verdict === "approve") {
    if (last.version === item.version) return undefined;
    return `${last.reviewerId}, a person, approved version ${last.version} of ${id}, so a later one needs a person's approval too.`;
  }
  if (last) {
    return `${last.reviewerId}, a person, asked for changes to version ${last.version} of ${id}, and only a person's approval lifts that.`;
  }
  const { personRules } = await loadProject(db, item.projectId);
  if (!personRules.requirePerson) return undefined;
  return `Project '${item.projectId}' requires a person's approval of ${id}.`;
}

/** Other items with the very same change from git, so that submitting it again is no way round. */
function twinsOf(db: Db, { id, version }: Work): Promise<Work[]> {
  return db
    .selectFrom("reviewChanges as own")
    .innerJoin("reviewChanges as other", "other.fingerprint", "own.fingerprint")
    .innerJoin("reviewItems as twin", "twin.id", "other.itemId")
    .select(["twin.id", "other.version", "twin.projectId"])
    .distinct()
    .where("own.itemId", "=", id)
    .where("own.version", "=", version)
    .where("twin.id", "!=", id)
    .execute();
}
