// All that a person sees of one work item, at the terminal or on the page.
import { messageOf } from "../conversation/messages.js";
import { MESSAGES } from "../conversation/view.js";
import { findChange } from "../db/changes.js";
import { eventsWhere, loadEvents, type TitledEvent } from "../db/events.js";
import { idOf } from "../db/ids.js";
import { loadItem, loadVersion } from "../db/items.js";
import { openQuestions } from "../db/questions.js";
import type { Change, Event, Item, Suggestion, Version } from "../db/records.js";
import { reviewsOf } from "../db/reviews.js";
import type { Db } from "../db/tables.js";
import { type FileDiff, type GitSummary, summariseChange } from "../diffs/files.js";
import { prepareShown } from "../diffs/shown.js";
import { type QueueRow, queueRow } from "./queue.js";

export interface ViewOptions {
  /** Default: the newest. */
  version?: number;
  /** Compare with this version. */
  from?: number;
  file?: string;
  /** Give each file's unchanged lines too. */
  whole?: boolean;
}

export interface Message extends Pick<Event, "id" | "at" | "actor" | "role" | "type"> {
  workItemId?: string;
  title: string | null;
  headline: string;
  /** What its author wrote. */
  text?: string;
  reviewId?: string;
}

export type ShownSuggestion = Suggestion["details"] &
  Pick<Suggestion, "status" | "comment"> & {
    id: string;
    reviewId: string;
    author: string;
    version: number;
    /** Its line numbers are true of what is shown. */
    isInPlace: boolean;
  };

export interface ItemView {
  workItem: QueueRow & Pick<Item, "description">;
  shownVersion: number;
  versions: Omit<Version, "itemId" | "content">[];
  git?: GitSummary;
  /** For work from git. Other work has `text`. */
  files?: FileDiff[];
  text?: string;
  isComparison: boolean;
  suggestions: ShownSuggestion[];
  conversation: Message[];
  notes: string[];
}

/** Returns the slow part, to be run once the transaction has ended. */
export async function prepareView(
  db: Db,
  workItemId: string,
  options: ViewOptions,
): Promise<() => ItemView> {
  const item = await loadItem(db, workItemId);
  const shown = await loadVersion(db, item, options.version ?? item.version);
  const base = options.from === undefined ? undefined : await loadVersion(db, item, options.from);
  const show = await prepareShown(db, shown, { ...options, base });
  const events = await loadEvents(eventsWhere(db, { itemId: item.id, types: MESSAGES }));
  const view = {
    workItem: {
      ...(await queueRow(db, item, await openQuestions(db))),
      description: item.description,
    },
    shownVersion: shown.version,
    versions: await db
      .selectFrom("reviewVersions")
      .select(["version", "submittedBy", "submittedAt", "changeDescription"])
      .where("itemId", "=", item.id)
      .orderBy("version")
      .execute(),
    suggestions: await suggestionsOn(db, shown, base !== undefined),
    conversation: events.map(toMessage),
  };
  return () => {
    const { text, files, change, ...rest } = show();
    const git = change && summariseChange(change);
    return { ...view, ...rest, git, ...(files ? { files } : { text }) };
  };
}

async function suggestionsOn(
  db: Db,
  shown: Version,
  isComparison: boolean,
): Promise<ShownSuggestion[]> {
  const shownChange = await findChange(db, shown);
  const all: ShownSuggestion[] = [];
  for (const review of await reviewsOf(db, shown.itemId)) {
    const change = review.suggestions.length > 0 ? await findChange(db, review) : undefined;
    for (const { id, details, status, comment } of review.suggestions) {
      const then = blobAt(change, details);
      const isSameText =
        review.version === shown.version || (!!then && then === blobAt(shownChange, details));
      all.push({
        id: idOf("sug", id),
        reviewId: idOf("review", review.id),
        author: review.reviewerId,
        version: review.version,
        ...details,
        status,
        comment,
        // The old side of a comparison is an earlier version, and not the base that was meant.
        isInPlace: isSameText && !(isComparison && details.location?.side === "old"),
      });
    }
  }
  return all;
}

function blobAt(
  change: Change | undefined,
  { location }: Suggestion["details"],
): string | undefined {
  const file = change?.files.find(({ path }) => path === location?.file);
  return (location?.side === "old" ? file?.before : file?.after)?.id;
}

export function toMessage(event: TitledEvent): Message {
  const { id, at, actor, role, type, itemId, title, details } = event;
  return {
    id,
    at,
    actor,
    role,
    type,
    workItemId: itemId === null ? undefined : idOf("work", itemId),
    title,
    headline: messageOf(event),
    text: wordsOf(details),
    reviewId: "verdict" in details ? details.reviewId : undefined,
  };
}

function wordsOf(details: Event["details"]): string | undefined {
  if ("summary" in details) return details.summary;
  if ("response" in details) return details.response;
  if ("changeDescription" in details) return details.changeDescription;
  return "comment" in details ? details.comment : undefined;
}
