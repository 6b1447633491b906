// An event as a person reads it.
import { messageOf } from "../conversation/messages.js";
import type { TitledEvent } from "../db/events.js";
import { idOf } from "../db/ids.js";
import type { Event } from "../db/records.js";

const RESPONSES = {
  acknowledged: "Took note of the review",
  will_fix: "Will fix what the review found",
  need_discussion: "Wants to discuss the review",
  disagree: "Disagrees with the review",
};
const RESOLUTIONS = {
  accepted: "Accepted",
  rejected: "Rejected",
  partially_accepted: "Accepted in part",
};

export interface Message extends Pick<Event, "id" | "at" | "actor" | "role" | "type"> {
  workItemId?: string;
  title: string | null;
  headline: string;
  /** What its author wrote. */
  text?: string;
  /** The review that this message is. */
  reviewId?: string;
  /** The review or the suggestion that this message answers. */
  replyTo?: string;
}

export function toMessage(event: TitledEvent): Message {
  const { id, at, actor, role, type, itemId, title } = event;
  const workItemId = itemId === null ? undefined : idOf("work", itemId);
  return { id, at, actor, role, type, workItemId, title, ...wordsOf(event) };
}

function wordsOf(event: TitledEvent): Pick<Message, "headline" | "text" | "reviewId" | "replyTo"> {
  const { type, details } = event;
  switch (type) {
    case "approve":
    case "review":
    case "comment": {
      const did = { approve: "Approved", review: "Asked for changes to", comment: "Commented on" };
      const { version, summary: text, reviewId } = details;
      return { headline: `${did[type]} version ${version}`, text, reviewId };
    }
    case "response":
      return {
        headline: RESPONSES[details.action],
        text: details.response,
        replyTo: details.reviewId,
      };
    case "resolve": {
      const headline = `${RESOLUTIONS[details.resolution]}: ${details.title}`;
      return { headline, text: details.comment, replyTo: details.suggestionId };
    }
    case "update":
      return { headline: messageOf(event), text: details.changeDescription };
    default:
      return { headline: messageOf(event) };
  }
}
