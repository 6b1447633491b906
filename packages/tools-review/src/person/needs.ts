// Whether the next step on a work item is a person's, in words for that person.
import { eventsWhere, loadEvents, type TitledEvent } from "../db/events.js";
import { idOf } from "../db/ids.js";
import type { Item } from "../db/records.js";
import { loadReview, loadSuggestion } from "../db/reviews.js";
import type { Db } from "../db/tables.js";
import { oneLine } from "../wording.js";
import { findObjection, personsVerdict } from "./verdicts.js";

const QUOTED_CHARACTERS = 200;

export async function whyPersonIsNeeded(db: Db, item: Item): Promise<string | undefined> {
  if (item.status === "merged") return undefined;
  const verdict = await personsVerdict(db, item);
  for (const event of (await sincePersonSpoke(db, item)).reverse()) {
    const dispute = await disputeIn(db, event, verdict?.verdict === "approve");
    if (dispute) return dispute;
  }
  if (item.status === "draft" || verdict?.version === item.version) return undefined;

  const objection = await findObjection(db, item);
  if (!objection) return undefined;
  const { work, last } = objection;
  const twin =
    work.id === item.id ? "" : ` of ${idOf("work", work.id)}, which holds the same change`;
  if (!last) return `The project ${work.projectId} merges nothing without your approval.`;
  const did = last.verdict === "approve" ? "approved" : "asked for changes to";
  return `${last.reviewerId} ${did} version ${last.version}${twin}, so version ${item.version} waits for your verdict.`;
}

/** What agents have answered or objected since a person last said anything on the item. */
async function sincePersonSpoke(db: Db, { id: itemId }: Item): Promise<TitledEvent[]> {
  const last = eventsWhere(db, { itemId })
    .select(({ fn }) => fn.max("id").as("id"))
    .where("role", "=", "person");
  const types = ["response", "resolve", "review"] as const;
  return loadEvents(eventsWhere(db, { itemId, types }).where("id", ">", last));
}

async function disputeIn(
  db: Db,
  { type, actor, details }: TitledEvent,
  isApproved: boolean,
): Promise<string | undefined> {
  const saying = (what: string, words?: string): string =>
    words ? `${actor} ${what}: “${oneLine(words, QUOTED_CHARACTERS)}”` : `${actor} ${what}.`;
  if (type === "review" && isApproved) {
    return saying("asks for changes, though you approved", details.summary);
  }
  if (type === "response" && ["disagree", "need_discussion"].includes(details.action)) {
    const { role, reviewerId } = await loadReview(db, details.reviewId);
    const does = details.action === "disagree" ? "disagrees with" : "wants to discuss";
    if (role === "person") return saying(`${does} a review by ${reviewerId}`, details.response);
  }
  if (type === "resolve" && details.resolution === "rejected") {
    const { reviewId, status } = await loadSuggestion(db, details.suggestionId);
    const { role, reviewerId } = await loadReview(db, idOf("review", reviewId));
    if (role === "person" && status === "rejected") {
      return saying(`rejected a comment by ${reviewerId}`, details.comment);
    }
  }
  return undefined;
}
