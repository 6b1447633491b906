// All that a person sees of one work item, at the terminal or on the page.
import { MESSAGES } from "../conversation/view.js";
import { eventsWhere, loadEvents, type TitledEvent } from "../db/events.js";
import { idOf } from "../db/ids.js";
import { loadItem, loadVersion } from "../db/items.js";
import { loadProject } from "../db/projects.js";
import type { Item, Suggestion, Version } from "../db/records.js";
import { reviewsOf } from "../db/reviews.js";
import type { Db } from "../db/tables.js";
import { type FileDiff, type GitSummary, summariseChange } from "../diffs/files.js";
import { type Followed, prepareFollow } from "../diffs/follow.js";
import { prepareShown } from "../diffs/shown.js";
import { type Message, toMessage } from "./messages.js";
import { type QueueRow, queueRow } from "./queue.js";
import { personsVerdict } from "./verdicts.js";

export interface ViewOptions {
  /** Default: the newest. */
  version?: number;
  /** Compare with this version. */
  from?: number;
  file?: string;
}

/** Its `location` is in the version that is shown. */
export type ShownSuggestion = Suggestion["details"] &
  Followed &
  Pick<Suggestion, "status" | "comment"> & {
    id: string;
    reviewId: string;
    author: string;
    /** The version that it was made on, in which `originalLocation` counts. */
    version: number;
    originalLocation?: Followed["location"];
    /** What was said of it or of its review, oldest first. */
    replies: Message[];
  };

export interface ItemView {
  workItem: QueueRow &
    Pick<Item, "description" | "claimedBy"> & {
      userRequest?: string;
      /** The person whose approval of the newest version stands. */
      approvedBy?: string;
    };
  shownVersion: number;
  /** The version that a comparison was asked with. */
  from?: number;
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
  { version, from, file }: ViewOptions,
): Promise<() => ItemView> {
  const item = await loadItem(db, workItemId);
  const shown = await loadVersion(db, item, version ?? item.version);
  const base = from === undefined ? undefined : await loadVersion(db, item, from);
  const show = await prepareShown(db, shown, { base, file });
  const events = await loadEvents(eventsWhere(db, { itemId: item.id, types: MESSAGES }));
  const threads = await threadsOf(db, item, events);
  const follow = await prepareFollow(db, item, threads, shown.version);
  const view = {
    workItem: await describe(db, item),
    shownVersion: shown.version,
    from,
    versions: await db
      .selectFrom("reviewVersions")
      .select(["version", "submittedBy", "submittedAt", "changeDescription"])
      .where("itemId", "=", item.id)
      .orderBy("version")
      .execute(),
    conversation: events.map(toMessage),
  };
  return () => {
    const { text, files, change, ...rest } = show();
    const git = change && summariseChange(change);
    const places = follow();
    const suggestions = threads.map((thread, index) => ({
      ...thread,
      originalLocation: thread.location,
      ...places[index],
    }));
    return { ...view, ...rest, git, suggestions, ...(files ? { files } : { text }) };
  };
}

async function describe(db: Db, item: Item): Promise<ItemView["workItem"]> {
  const project = await loadProject(db, item.projectId);
  const verdict = await personsVerdict(db, item);
  return {
    ...(await queueRow(db, item, project.status === "archived")),
    description: item.description,
    claimedBy: item.claimedBy,
    userRequest: item.metadata.userRequest,
    approvedBy: verdict?.verdict === "approve" ? verdict.reviewerId : undefined,
  };
}

async function threadsOf(db: Db, item: Item, events: TitledEvent[]): Promise<ShownSuggestion[]> {
  return (await reviewsOf(db, item.id)).flatMap((review) =>
    review.suggestions.map(({ id: number, details, status, comment }) => {
      const [id, reviewId] = [idOf("sug", number), idOf("review", review.id)];
      const { reviewerId: author, version } = review;
      const replies = events.flatMap((event) => replyIn(event, id, reviewId) ?? []);
      return { id, reviewId, author, version, ...details, status, comment, replies };
    }),
  );
}

function replyIn(event: TitledEvent, id: string, reviewId: string): Message | undefined {
  const message = toMessage(event);
  if (message.replyTo === id || message.replyTo === reviewId) return message;
  if (event.type !== "update" || !event.details.resolvedSuggestions.includes(id)) return undefined;
  return {
    ...message,
    headline: `Called it fixed in version ${event.details.version}`,
    replyTo: id,
  };
}
