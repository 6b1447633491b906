import { sql } from "kysely";
import { numberIn } from "./ids.js";
import type { Review } from "./records.js";
import { type Db, eventOf } from "./tables.js";

// An index has this same condition, and a database uses it only if the two are spelt alike.
const ASKS = sql<boolean>`type = 'response' and details like '%"action":"need_discussion"%'`;

export interface Question {
  review: Review;
  reviewId: string;
  response: string;
}

/** Replies with `need_discussion`, until that reviewer reviews again or the work moves on. */
export async function openQuestions(db: Db): Promise<Question[]> {
  const rows = await db
    .selectFrom("reviewEvents")
    .selectAll()
    .where(ASKS)
    .where((is) =>
      is.not(
        is.exists(
          is
            .selectFrom("reviewEvents as later")
            .select("later.id")
            .whereRef("later.itemId", "=", "reviewEvents.itemId")
            .whereRef("later.id", ">", "reviewEvents.id")
            .where("later.type", "in", ["update", "merge"]),
        ),
      ),
    )
    .orderBy("id")
    .execute();

  const questions: Question[] = [];
  for (const { id, type, details } of rows.map(eventOf)) {
    if (type !== "response") continue;
    const review = await db
      .selectFrom("reviewReviews")
      .selectAll()
      .where("id", "=", numberIn("review", details.reviewId))
      .executeTakeFirst();
    if (!review || (await hasReviewedSince(db, review, id))) continue;
    questions.push({ review, reviewId: details.reviewId, response: details.response });
  }
  return questions;
}

async function hasReviewedSince(db: Db, review: Review, eventId: number): Promise<boolean> {
  const later = await db
    .selectFrom("reviewEvents")
    .select("id")
    .where("itemId", "=", review.itemId)
    .where("id", ">", eventId)
    .where("actor", "=", review.reviewerId)
    .where("type", "in", ["review", "approve", "comment"])
    .executeTakeFirst();
  return later !== undefined;
}
