import { ToolError } from "@mcp-sluice/kit";
import { claim, DEFAULT_CLAIM_SECONDS, refuseIfClaimedByAnother, release } from "../db/claims.js";
import { logEvent } from "../db/events.js";
import { idOf, lastNumber } from "../db/ids.js";
import { loadVersion, moveItem, noSuchVersion, openItem } from "../db/items.js";
import { recordReading, versionRead } from "../db/readings.js";
import type { Item, Project, Review, Suggestion } from "../db/records.js";
import { insertSuggestion, loadReview, showSuggestion } from "../db/reviews.js";
import { write } from "../db/session.js";
import type { Caller, Transaction } from "../db/transaction.js";
import { located } from "../diffs/location.js";
import type { Input } from "../inputs.js";
import { personsObjection, personsVerdict } from "../person/verdicts.js";
import { type Answer, showItem, success } from "../replies.js";
import { reindex } from "../search/reindex.js";

const EVENT_OF = { approve: "approve", request_changes: "review", comment: "comment" } as const;

type Gist = Pick<Suggestion["details"], "title" | "severity" | "explanation">;

export function claimReview(input: Input<"claim_review">, caller: Caller): Promise<Answer> {
  const { workItemId, ttlSeconds = DEFAULT_CLAIM_SECONDS } = input;
  return write(caller, async (tx) => {
    const { item, project } = await openItem(tx.db, workItemId);
    refuseIfClaimedByAnother(tx, item);
    if (ttlSeconds === 0) return success({ workItem: showItem(await release(tx, item, false)) });
    await refuseSelfReview(tx, project, item);
    await recordReading(tx, item.id, item.version);
    return success({ workItem: showItem(await claim(tx, item, ttlSeconds)) });
  });
}

export function submitReview(input: Input<"submit_review">, caller: Caller): Promise<Answer> {
  return write(caller, async (tx) => {
    const { item, project } = await openItem(tx.db, input.workItemId);
    await refuseSelfReview(tx, project, item);
    refuseIfStale(item, input.version ?? (await versionRead(tx, item.id)) ?? item.version);
    if (input.verdict !== "comment") refuseIfClaimedByAnother(tx, item);

    const standing = input.verdict === "comment" ? undefined : await personsVerdict(tx.db, item);
    const { status } = await moveItem(tx, item, standing?.verdict ?? input.verdict);
    const review = await recordReview(tx, item, input);
    const note =
      standing?.verdict === "approve"
        ? `${standing.reviewerId}, a person, approved this version, and only a person can change that.`
        : input.verdict === "approve" && (await personsObjection(tx.db, item));
    return success({ review, workItemStatus: status }, { notes: note ? [note] : [] });
  });
}

/** Stores a review of the item's newest version, and returns it as a reply shows it. */
export async function recordReview(
  tx: Transaction,
  item: Item,
  { verdict, summary, suggestions = [] }: Omit<Input<"submit_review">, "workItemId">,
): Promise<object> {
  const { db, actor: reviewerId, now: createdAt } = tx;
  const { id: itemId, version } = item;
  const id = (await lastNumber(db, "reviewReviews")) + 1;
  const role = tx.role === "person" ? "person" : "reviewer";
  const review: Review = { id, itemId, version, reviewerId, role, verdict, summary, createdAt };
  await db.insertInto("reviewReviews").values(review).execute();
  const suggestionIds: string[] = [];
  for (const details of suggestions) {
    const added = await insertSuggestion(db, review, await located(db, review, details));
    suggestionIds.push(idOf("sug", added.id));
  }
  await reindex(db, tx.dialect, [itemId]);

  const reviewId = idOf("review", id);
  const details = { reviewId, version, verdict, summary, suggestions: suggestions.map(gistOf) };
  await logEvent(tx, item, { type: EVENT_OF[verdict], details });
  const workItemId = idOf("work", itemId);
  return { id: reviewId, workItemId, version, verdict, summary, suggestionIds, createdAt };
}

export function addSuggestion(input: Input<"add_suggestion">, caller: Caller): Promise<Answer> {
  const { reviewId: givenId, ...details } = input;
  return write(caller, async (tx) => {
    const review = await loadReview(tx.db, givenId);
    const reviewId = idOf("review", review.id);
    const { item } = await openItem(tx.db, idOf("work", review.itemId));
    if (review.reviewerId !== tx.actor || review.role === "person") {
      throw new ToolError("PERMISSION_DENIED", `${reviewId} was written by ${review.reviewerId}.`, {
        suggestion: "Make your suggestion in a review of your own, with submit_review.",
      });
    }
    refuseIfStale(item, review.version);
    await moveItem(tx, item, "comment");
    const added = await insertSuggestion(tx.db, review, await located(tx.db, review, details));
    await reindex(tx.db, tx.dialect, [item.id]);
    await logEvent(tx, item, {
      type: "suggestion",
      details: { reviewId, suggestionId: idOf("sug", added.id), ...gistOf(details) },
    });
    return success({ suggestion: { ...showSuggestion(added), reviewId } });
  });
}

function gistOf({ title, severity, explanation }: Gist): Gist {
  return { title, severity, explanation };
}

/** Work belongs to whoever submitted it, and to whoever wrote its newest version. */
async function refuseSelfReview(tx: Transaction, project: Project, item: Item): Promise<void> {
  if (project.settings.allowSelfReview) return;
  const { submittedBy: lastAuthor } = await loadVersion(tx.db, item, item.version);
  if (tx.actor !== item.submittedBy && tx.actor !== lastAuthor) return;
  throw new ToolError(
    "PERMISSION_DENIED",
    `${tx.actor} wrote ${idOf("work", item.id)}, and may not review their own work.`,
    {
      suggestion:
        "Review as a second actor: start the reviewer's server with --role reviewer, " +
        "or with --actor <another name>. A project allows self-review if its allowSelfReview setting is true.",
    },
  );
}

function refuseIfStale(item: Item, version: number): void {
  if (version > item.version) throw noSuchVersion(item, version);
  if (version === item.version) return;
  const workItemId = idOf("work", item.id);
  const call = JSON.stringify({ workItemId, diffFromVersion: version });
  throw new ToolError(
    "STALE_VERSION",
    `This is about version ${version} of ${workItemId}, which is now at version ${item.version}.`,
    { suggestion: `See what changed with get_work_detail ${call}, then send a new review.` },
  );
}
