import { escapeMarkdown } from "@mcp-sluice/internal/text";
import { eventsWhere, loadEvents, measureEvents } from "../db/events.js";
import type { Scope } from "../db/scope.js";
import type { Db } from "../db/tables.js";
import type { Page } from "../paging.js";
import { counted, longDuration, minuteOf } from "../wording.js";
import { headlineOf } from "./messages.js";
import { MESSAGES, type View } from "./view.js";

export async function timelineView(
  db: Db,
  { filter }: Scope,
  { limit, offset }: Page,
): Promise<View> {
  const query = eventsWhere(db, { ...filter, types: ["project", ...MESSAGES] });
  const { count, ms } = await measureEvents(query);
  const events = await loadEvents(query.limit(limit).offset(offset));
  const timeline = events.map((event) => ({
    time: minuteOf(event.at),
    actor: event.role,
    action: headlineOf(event),
  }));
  const duration = longDuration(ms);
  return {
    data: { timeline, stats: { totalEvents: count, duration } },
    total: count,
    markdown: () => ({
      lead: `${counted(count, "event")} over ${duration}. Times are in UTC.`,
      blocks: timeline.map(
        ({ time, actor, action }) => `- ${time}, ${actor}: ${escapeMarkdown(action)}`,
      ),
      separator: "\n",
    }),
  };
}
