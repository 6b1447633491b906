import type { SelectQueryBuilder } from "kysely";
import { countItems, countOpenItems } from "../db/counts.js";
import { idOf, lastNumber } from "../db/ids.js";
import { archivedProjects, checkProject } from "../db/projects.js";
import { openQuestions } from "../db/questions.js";
import type { Item } from "../db/records.js";
import { read } from "../db/session.js";
import { itemOf, type Tables, urgencyOf } from "../db/tables.js";
import type { Caller, Transaction } from "../db/transaction.js";
import type { Input } from "../inputs.js";
import { pageOf, pageOptions } from "../paging.js";
import { type Answer, describeItem, showItem, success } from "../replies.js";

type ItemQuery = SelectQueryBuilder<Tables, "reviewItems", object>;

export function listWorkItems(input: Input<"list_work_items">, caller: Caller): Promise<Answer> {
  const { projectId, type, status } = input;
  const page = pageOf(input, caller);
  const filter = { projectId, type, status };
  return read(caller, async ({ db }) => {
    await checkProject(db, projectId);
    const total = await countItems(db, filter);
    const rows = await db
      .selectFrom("reviewItems")
      .selectAll()
      .where((is) => is.and(filter))
      .orderBy("id", "desc")
      // Knowing how many there are spares a search to the end of the table.
      .limit(Math.min(page.limit, Math.max(0, total - page.offset)))
      .offset(page.offset)
      .execute();
    const workItems = rows.map((row) => showItem(itemOf(row)));
    return success({ workItems, total }, pageOptions(page, total, 20));
  });
}

/** Questions to the caller and their own claims, then unclaimed work. An archived project's work cannot be reviewed. */
export function getPendingReviews(
  input: Input<"get_pending_reviews">,
  caller: Caller,
): Promise<Answer> {
  const { projectId, type, phase, priority } = input;
  const page = pageOf(input, caller);
  const filter = { projectId, type, phase, urgency: priority && urgencyOf(priority) };
  return read(caller, async (tx) => {
    const { db, actor } = tx;
    await checkProject(db, projectId);
    const matching = db
      .selectFrom("reviewItems")
      .where((is) => is.and(filter))
      .where("projectId", "not in", archivedProjects(db));
    const questions = await questionsFor(tx, filter);
    // Work that is in the queue anyway keeps its place there.
    const askedOnly = questions
      .filter(({ status, claimedBy }) => status !== "pending_review" && claimedBy !== actor)
      .map(({ itemId }) => itemId);
    const own = [
      ...(askedOnly.length > 0 ? await inQueueOrder(matching.where("id", "in", askedOnly)) : []),
      ...(await inQueueOrder(
        matching.where("status", "=", "in_review").where("claimedBy", "=", actor),
      )),
    ];
    const unclaimed = { ...filter, status: "pending_review" } as const;
    const waiting = await countOpenItems(db, unclaimed);
    const others = await inQueueOrder(
      matching.where("status", "=", unclaimed.status).limit(Math.min(page.limit, waiting)),
    );
    const total = own.length + waiting;
    const pendingReviews = [...own, ...others].slice(0, page.limit).map((row) => ({
      ...row,
      needsDiscussion: questions.find(({ itemId }) => idOf("work", itemId) === row.id)?.asked,
    }));
    const cursor = await lastNumber(db, "reviewEvents");
    return success({ pendingReviews, total, cursor }, pageOptions(page, total, 20));
  });
}

interface AskedItem extends Pick<Item, "status" | "claimedBy"> {
  itemId: number;
  asked: { reviewId: string; response: string };
}

/** The items on which a worker wants to discuss a review of this actor's, with the last question. */
export async function questionsFor(
  { db, actor }: Transaction,
  filter: Partial<Pick<Tables["reviewItems"], "projectId" | "type" | "phase" | "urgency">>,
): Promise<AskedItem[]> {
  const asked = new Map<number, AskedItem["asked"]>();
  for (const { review, ...question } of await openQuestions(db)) {
    if (review.reviewerId === actor && review.role !== "person") asked.set(review.itemId, question);
  }
  if (asked.size === 0) return [];
  const rows = await db
    .selectFrom("reviewItems")
    .select(["id as itemId", "status", "claimedBy"])
    .where("id", "in", [...asked.keys()])
    .where((is) => is.and(filter))
    .where("status", "!=", "merged")
    .where("projectId", "not in", archivedProjects(db))
    .execute();
  return rows.flatMap((row) => {
    const question = asked.get(row.itemId);
    return question ? { ...row, asked: question } : [];
  });
}

/** The most urgent first, then the longest waiting. */
async function inQueueOrder(query: ItemQuery): Promise<{ id: string }[]> {
  const rows = await query
    .selectAll()
    .select((from) => [
      from
        .selectFrom("reviewReviews")
        .select(from.fn.countAll().as("count"))
        .whereRef("itemId", "=", "reviewItems.id")
        .as("reviews"),
      from
        .selectFrom("reviewSuggestions")
        .select(from.fn.countAll().as("count"))
        .whereRef("itemId", "=", "reviewItems.id")
        .where("reviewSuggestions.status", "=", "pending")
        .as("unresolved"),
    ])
    .orderBy("urgency")
    .orderBy("submittedAt")
    .orderBy("id")
    .execute();
  return rows.map(({ reviews, unresolved, ...row }) => ({
    ...describeItem(itemOf(row)),
    previousReviews: Number(reviews),
    hasUnresolvedSuggestions: Number(unresolved) > 0,
  }));
}
