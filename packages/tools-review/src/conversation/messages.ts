// Each way of putting an event into words.
import type { TitledEvent } from "../db/events.js";
import { masked } from "../secrets.js";
import { counted } from "../wording.js";

/** For a reader who knows which item it is about. */
export function messageOf(event: TitledEvent): string {
  const { type, details, title } = event;
  switch (type) {
    case "project":
      return `${details.change} project`;
    case "submit":
      return `Submitted ${details.workType} for review: ${title} (v${details.version})`;
    case "draft":
      return `Drafted ${details.workType}: ${title} (v${details.version})`;
    case "update":
      return `Updated ${details.draft ? "draft" : "work item"} (v${details.version})`;
    case "approve":
      return "Approved";
    case "review":
    case "comment":
      return `Reviewed with verdict: ${details.verdict}`;
    case "response":
      return `Responded: ${details.action}`;
    case "suggestion":
      return `Suggested: ${details.title}`;
    case "resolve":
      return `Resolved as ${details.resolution}: ${details.title}`;
    case "claim":
      return `${details.assigned ? "Was assigned" : "Claimed"} the review (v${details.version})`;
    case "release":
      return details.expired ? "The claim expired" : "Released the claim";
    case "merge":
      return `Merged (v${details.version})`;
  }
}

/** For a timeline, where the events of many items mix. */
export function headlineOf(event: TitledEvent): string {
  const { type, details, title } = event;
  switch (type) {
    case "project":
      return `⚡ ${messageOf(event)}`;
    case "submit":
      return `📝 Submitted: ${title}`;
    case "draft":
      return `📝 Drafted: ${title}`;
    case "update":
      return `🔄 Updated: ${title} (v${details.version})`;
    case "approve":
      return `✅ Approved: ${title}`;
    case "review":
      return `⚠️ Request changes (${counted(details.suggestions.length, "suggestion")})`;
    case "comment":
      return `💬 Commented: ${title}`;
    case "merge":
      return `🔀 Merged: ${title}`;
    default:
      return `💬 ${messageOf(event)}`;
  }
}

/** For the few events that mark a project's progress. */
export function milestoneOf({ type, details, title }: TitledEvent): string {
  if (type === "project") return `Project ${details.change.toLowerCase()}`;
  if (type !== "approve") return `${title} merged`;
  const revisions = details.version - 1;
  return `${title} approved${revisions > 0 ? ` after ${counted(revisions, "revision")}` : ""}`;
}

/** What a message of the detailed format holds. */
export function contentOf({ type, details, title }: TitledEvent): object {
  if (type === "submit" || type === "draft") {
    const [version, contentPreview] = [details.version, masked(details.contentPreview)];
    return { type: type === "submit" ? "submission" : "draft", title, version, contentPreview };
  }
  if (!("suggestions" in details)) return details;
  const suggestions = details.suggestions.map(({ title, severity }) => ({ title, severity }));
  return { ...details, suggestions: suggestions.length > 0 ? suggestions : undefined };
}
