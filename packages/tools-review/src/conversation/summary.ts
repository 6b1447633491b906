import { escapeMarkdown } from "@mcp-sluice/internal/text";
import { eventsWhere, loadEvents, measureEvents, type TitledEvent } from "../db/events.js";
import { idOf } from "../db/ids.js";
import type { Item } from "../db/records.js";
import type { Scope } from "../db/scope.js";
import { type Db, itemOf } from "../db/tables.js";
import type { Page } from "../paging.js";
import { counted, oneLine, shortDuration } from "../wording.js";
import { quote } from "./quote.js";
import { MESSAGES, type View } from "./view.js";

const HIGHLIGHT_CHARACTERS = 120;

interface Thread {
  workItemId: string;
  title: string;
  type: string;
  messages: number;
  revisions: number;
  outcome: string;
  duration: string;
  highlights: string[];
}

export async function summaryView(db: Db, scope: Scope, { limit, offset }: Page): Promise<View> {
  const messages = eventsWhere(db, { ...scope.filter, types: MESSAGES });
  const items = db
    .selectFrom("reviewItems")
    .where((is) => is.and({ projectId: scope.project?.id, id: scope.item?.id }));
  const page = items.orderBy("id").limit(limit).offset(offset);

  const said = new Map<number | null, TitledEvent[]>();
  for (const event of await loadEvents(messages.where("itemId", "in", page.select("id")))) {
    const thread = said.get(event.itemId) ?? [];
    said.set(event.itemId, thread);
    thread.push(event);
  }
  const rows = await page.selectAll().execute();
  const conversations = rows.map((row) => threadOf(itemOf(row), said.get(row.id) ?? []));

  const { count, ms } = await measureEvents(messages);
  const sums = await items
    .select(({ fn }) => [
      fn.countAll().as("items"),
      fn.sum("version").as("versions"),
      fn.countAll().filterWhere("status", "!=", "draft").as("submitted"),
      fn.countAll().filterWhere("status", "in", ["approved", "merged"]).as("approved"),
    ])
    .executeTakeFirstOrThrow();
  const totals = {
    totalMessages: count,
    totalRevisions: Number(sums.versions),
    avgRevisionsPerItem: hundredths(sums.versions, sums.items) / 100,
    totalDuration: shortDuration(ms),
    approvalRate: `${hundredths(sums.approved, sums.submitted)}%`,
  };
  const total = Number(sums.items);
  return {
    data: { conversations, totals },
    total,
    markdown: () => ({
      lead: `${counted(total, "work item")} and ${counted(count, "message")} over ${totals.totalDuration}. Approved or merged: ${totals.approvalRate}.`,
      blocks: conversations.map(sectionOf),
      separator: "\n\n",
    }),
  };
}

/** PostgreSQL gives its sums as strings. */
function hundredths(part: unknown, whole: unknown): number {
  return Math.round((100 * Number(part)) / Number(whole)) || 0;
}

function threadOf({ id, title, type, version, status }: Item, events: TitledEvent[]): Thread {
  const ms = Date.parse(events.at(-1)?.at ?? "") - Date.parse(events[0]?.at ?? "");
  return {
    workItemId: idOf("work", id),
    title,
    type,
    messages: events.length,
    revisions: version,
    outcome: status,
    duration: shortDuration(ms > 0 ? ms : 0),
    highlights: events.flatMap((event) =>
      event.type === "update" ? oneLine(event.details.changeDescription, HIGHLIGHT_CHARACTERS) : [],
    ),
  };
}

function sectionOf(thread: Thread): string {
  const { workItemId, title, type, messages, revisions, outcome, duration, highlights } = thread;
  return [
    `## ${escapeMarkdown(title)} (${workItemId})`,
    `**${outcome}**: ${type}, ${counted(messages, "message")} and ${counted(revisions, "version")} over ${duration}.`,
    ...highlights.map((highlight) => quote(highlight)),
  ].join("\n\n");
}
