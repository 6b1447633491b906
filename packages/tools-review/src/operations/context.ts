import { milestoneOf } from "../conversation/messages.js";
import { inBatches } from "../db/batches.js";
import { eventsWhere, loadEvents } from "../db/events.js";
import { contentOfItem } from "../db/items.js";
import { loadProject } from "../db/projects.js";
import { read, writeIfPossible } from "../db/session.js";
import type { Caller } from "../db/transaction.js";
import type { Input } from "../inputs.js";
import { type Answer, nameItem, success } from "../replies.js";
import { masked, maskNotes } from "../secrets.js";
import { oneLine } from "../wording.js";

const SUMMARY_CHARACTERS = 120;
const OPENING_CHARACTERS = 1000;

export async function getProjectContext(
  { projectId, includeContent, includeResolved }: Input<"get_project_context">,
  caller: Caller,
): Promise<Answer> {
  const { project, items, events } = await read(caller, async ({ db }) => ({
    project: await loadProject(db, projectId),
    items: await db
      .selectFrom("reviewItems")
      .select(["id", "type", "title", "status", "version", "description"])
      .select(contentOfItem(includeContent ? undefined : OPENING_CHARACTERS).as("content"))
      .where("projectId", "=", projectId)
      .$if(!includeResolved, (query) => query.where("status", "!=", "merged"))
      .orderBy("id")
      .execute(),
    events: await loadEvents(
      eventsWhere(db, { projectId, types: ["project", "approve", "merge"] }),
    ),
  }));
  if (includeContent) await recordFirstReadings(caller, items);

  const { id, name, description, status } = project;
  const originals = items.map(({ content }) => content);
  const contents = originals.map(masked);
  const notes = includeContent ? maskNotes(originals, contents) : [];
  return success(
    {
      project: { id, name, description: description ?? undefined, status },
      workItems: items.map((item, index) => ({
        ...nameItem(item),
        version: item.version,
        summary: oneLine(item.description || (contents[index] ?? ""), SUMMARY_CHARACTERS),
        content: includeContent ? contents[index] : undefined,
      })),
      timeline: events.map((event) => ({ date: event.at.slice(0, 10), event: milestoneOf(event) })),
    },
    { notes },
  );
}

/** This reply may be cut before an item is shown, so it never replaces an earlier reading. */
async function recordFirstReadings(
  caller: Caller,
  items: { id: number; version: number }[],
): Promise<void> {
  const readings = items.map(({ id, version }) => ({ itemId: id, actor: caller.actor, version }));
  await writeIfPossible(caller, ({ db }) =>
    inBatches(readings, (batch) =>
      db
        .insertInto("reviewReadings")
        .values(batch)
        .onConflict((conflict) => conflict.doNothing())
        .execute(),
    ),
  );
}
