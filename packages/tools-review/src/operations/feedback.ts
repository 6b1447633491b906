import { logEvent } from "../db/events.js";
import { idOf, lastNumber, notFound } from "../db/ids.js";
import { loadItem, openItem } from "../db/items.js";
import type { Suggestion } from "../db/records.js";
import { isPending, loadReview, loadSuggestion, reviewsOf, showSuggestion } from "../db/reviews.js";
import { read, write } from "../db/session.js";
import type { Caller } from "../db/transaction.js";
import { type Followed, prepareFollow } from "../diffs/follow.js";
import type { Input } from "../inputs.js";
import { personsObjection } from "../person/verdicts.js";
import { type Answer, nameItem, success } from "../replies.js";
import { masked } from "../secrets.js";
import { SEVERITIES } from "../vocabulary.js";

export async function getReviewFeedback(
  { workItemId, includeResolved }: Input<"get_review_feedback">,
  caller: Caller,
): Promise<Answer> {
  const { workItem, reviews, listed, follow, cursor } = await read(caller, async ({ db }) => {
    const item = await loadItem(db, workItemId);
    const reviews = await reviewsOf(db, item.id);
    const needsPerson = item.status === "merged" ? undefined : await personsObjection(db, item);
    const listed = reviews.flatMap(({ version, suggestions }) =>
      suggestions
        .filter((suggestion) => includeResolved || isPending(suggestion))
        .map((suggestion) => ({ suggestion, version, location: suggestion.details.location })),
    );
    return {
      workItem: { ...nameItem(item), version: item.version, needsPerson },
      reviews,
      listed: listed.map(({ suggestion }) => suggestion),
      follow: await prepareFollow(db, item, listed, item.version, masked),
      cursor: await lastNumber(db, "reviewEvents"),
    };
  });

  const places = new Map(follow().map((place, index) => [listed[index], place]));
  const pending = listed.filter(isPending);
  const bySeverity = SEVERITIES.map(
    (severity) =>
      [severity, pending.filter(({ details }) => details.severity === severity).length] as const,
  );
  return success({
    workItem,
    reviews: reviews.map(({ id, itemId: _itemId, suggestions, ...review }) => ({
      id: idOf("review", id),
      ...review,
      suggestions: suggestions.flatMap((suggestion) => {
        const place = places.get(suggestion);
        return place ? showAt(suggestion, place) : [];
      }),
    })),
    summary: {
      totalReviews: reviews.length,
      pendingSuggestions: pending.length,
      bySeverity: Object.fromEntries(bySeverity.filter(([, count]) => count > 0)),
    },
    cursor,
  });
}

/** Its `location` is in the newest version, since that is the one that a worker edits. */
function showAt(suggestion: Suggestion, { location, outdated, originalCode }: Followed): object {
  const original = suggestion.details.location;
  const hasMoved = location?.file !== original?.file || location?.startLine !== original?.startLine;
  return {
    ...showSuggestion(suggestion),
    location,
    outdated,
    originalLocation: outdated || hasMoved ? original : undefined,
    originalCode: outdated && originalCode,
  };
}

export function respondToReview(
  input: Input<"respond_to_review">,
  caller: Caller,
): Promise<Answer> {
  const { action, response } = input;
  return write(caller, async (tx) => {
    const { item } = await openItem(tx.db, input.workItemId);
    const workItemId = idOf("work", item.id);
    const review = await loadReview(tx.db, input.reviewId);
    if (review.itemId !== item.id) throw notFound("review", input.reviewId, workItemId);
    const details = { reviewId: idOf("review", review.id), action, response };
    await logEvent(tx, item, { type: "response", details });
    return success({ response: { workItemId, ...details, createdAt: tx.now } });
  });
}

export function markSuggestionResolved(
  { suggestionId, resolution, comment }: Input<"mark_suggestion_resolved">,
  caller: Caller,
): Promise<Answer> {
  return write(caller, async (tx) => {
    const suggestion = await loadSuggestion(tx.db, suggestionId);
    const { id, itemId, details } = suggestion;
    const { item } = await openItem(tx.db, idOf("work", itemId));
    const change = { status: resolution, comment: comment ?? null };
    await tx.db.updateTable("reviewSuggestions").set(change).where("id", "=", id).execute();
    await logEvent(tx, item, {
      type: "resolve",
      details: { suggestionId: idOf("sug", id), title: details.title, resolution, comment },
    });
    return success({ suggestion: showSuggestion({ ...suggestion, ...change }) });
  });
}
