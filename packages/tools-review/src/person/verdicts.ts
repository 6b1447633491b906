// What a person has decided. It is read from their reviews, which no tool can write or change.
import type { SelectQueryBuilder } from "kysely";
import { idOf } from "../db/ids.js";
import { loadProject } from "../db/projects.js";
import type { Item, Review } from "../db/records.js";
import type { Db, Tables } from "../db/tables.js";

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

/** The work that holds a merge back, and the verdict on it. With none, its project's rule does. */
interface Objection {
  work: Work;
  last?: Review;
}

export async function findObjection(db: Db, item: Work): Promise<Objection | undefined> {
  if ((await personsVerdict(db, item))?.verdict === "approve") return undefined;
  const own = await objectionTo(db, item);
  if (own) return own;
  for (const twin of await twinsOf(db, item)) {
    const objection = await objectionTo(db, twin);
    if (objection) return objection;
  }
  return undefined;
}

async function objectionTo(db: Db, work: Work): Promise<Objection | undefined> {
  const last = await lastVerdict(db, work);
  if (last?.verdict === "approve" && last.version === work.version) return undefined;
  if (last) return { work, last };
  return (await loadProject(db, work.projectId)).personRules.requirePerson ? { work } : undefined;
}

/** Tells an agent why this work may not be merged or committed until a person approves it. */
export async function personsObjection(db: Db, item: Work): Promise<string | undefined> {
  const objection = await findObjection(db, item);
  if (!objection) return undefined;
  const { work, last } = objection;
  const id = idOf("work", work.id);
  const twin = work.id === item.id ? "" : `${id} holds the same change. `;
  if (!last) return `${twin}Project '${work.projectId}' requires a person's approval of ${id}.`;
  return last.verdict === "approve"
    ? `${twin}${last.reviewerId}, a person, approved version ${last.version} of ${id}, so a later one needs a person's approval too.`
    : `${twin}${last.reviewerId}, a person, asked for changes to version ${last.version} of ${id}, and only a person's approval lifts that.`;
}

/** Only work that a person has reviewed or must approve, and its twins, can come to need them. */
export function itemsOfConcern(db: Db): SelectQueryBuilder<Tables, "reviewItems", { id: number }> {
  const strict = db
    .selectFrom("reviewProjects")
    .select("id")
    .where("personRules", "like", '%"requirePerson":true%');
  const watched = db
    .selectFrom("reviewItems")
    .select("id")
    .where("projectId", "in", strict)
    .union(db.selectFrom("reviewReviews").select("itemId as id").where("role", "=", "person"));
  const changes = db.selectFrom("reviewChanges");
  const fingerprints = changes.select("fingerprint").where("itemId", "in", watched);
  return watched.union(changes.select("itemId as id").where("fingerprint", "in", fingerprints));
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
