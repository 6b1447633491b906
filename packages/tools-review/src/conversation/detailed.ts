import { codeBlock, escapeMarkdown } from "@mcp-sluice/internal/text";
import { eventsWhere, loadEvents, measureEvents, type TitledEvent } from "../db/events.js";
import { idOf } from "../db/ids.js";
import type { Scope } from "../db/scope.js";
import type { Db } from "../db/tables.js";
import type { Page } from "../paging.js";
import { masked } from "../secrets.js";
import { counted, longDuration, minuteOf } from "../wording.js";
import { contentOf, messageOf } from "./messages.js";
import { quote } from "./quote.js";
import { MESSAGES, type View } from "./view.js";

export async function detailedView(db: Db, scope: Scope, { limit, offset }: Page): Promise<View> {
  const query = eventsWhere(db, { ...scope.filter, types: MESSAGES });
  const { count, ms } = await measureEvents(query);
  const versions = await measureEvents(query.where("type", "in", ["submit", "draft", "update"]));
  const speakers = await query
    .select("actor")
    .groupBy("actor")
    .orderBy(({ fn }) => fn.min("id"))
    .execute();
  const events = await loadEvents(query.limit(limit).offset(offset));

  const summary = {
    totalMessages: count,
    participants: speakers.map(({ actor }) => actor),
    duration: longDuration(ms),
    revisions: versions.count,
    outcome: (scope.item ?? scope.project)?.status,
  };
  const conversation = events.map((event) => ({
    timestamp: event.at,
    workItemId: scope.item ? undefined : idOf("work", event.itemId ?? 0),
    actor: event.actor,
    role: event.role,
    action: event.type,
    message: messageOf(event),
    content: contentOf(event),
  }));
  const lead = [
    `${counted(count, "message")} and ${counted(summary.revisions, "version")} over ${summary.duration}.`,
    count > 0 && `Taking part: ${escapeMarkdown(summary.participants.join(", "))}.`,
    summary.outcome && `Status: **${summary.outcome}**.`,
  ];
  return {
    data: { conversation, summary },
    total: count,
    markdown: () => ({
      lead: lead.filter(Boolean).join(" "),
      blocks: events.map((event) => sectionOf(event, !scope.item)),
      separator: "\n\n",
    }),
  };
}

function sectionOf(event: TitledEvent, namesItem: boolean): string {
  const item = namesItem ? `, on ${event.title} (${idOf("work", event.itemId ?? 0)})` : "";
  const byline = `${minuteOf(event.at)} UTC, ${event.actor} as ${event.role}${item}`;
  const parts = [
    `## ${escapeMarkdown(messageOf(event))}`,
    escapeMarkdown(byline),
    ...bodyOf(event),
  ];
  return parts.filter(Boolean).join("\n\n");
}

function bodyOf({ type, details }: TitledEvent): string[] {
  switch (type) {
    case "submit":
    case "draft":
      return [
        codeBlock(
          masked(details.contentPreview)
            .replace(/^\s*\n/, "")
            .trimEnd(),
        ),
      ];
    case "update": {
      const resolved = escapeMarkdown(details.resolvedSuggestions.join(", "));
      return [quote(details.changeDescription), resolved && `Resolves ${resolved}.`];
    }
    case "review":
    case "approve":
    case "comment":
      return [quote(details.summary), details.suggestions.map(bulletOf).join("\n")];
    case "suggestion":
      return [bulletOf(details)];
    case "response":
      return [quote(details.response)];
    case "resolve":
      return [quote(details.comment ?? "")];
    default:
      return [];
  }
}

function bulletOf(suggestion: { title: string; severity: string; explanation: string }): string {
  const { title, severity, explanation } = suggestion;
  return `- **${severity}**: ${escapeMarkdown(title.trim())}\n${quote(explanation, "  ")}`;
}
