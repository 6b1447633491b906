import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "@mcp-sluice/kit";
import { messageOf } from "../conversation/messages.js";
import { eventsWhere, loadEvents, measureEvents, type TitledEvent } from "../db/events.js";
import { idOf, lastNumber } from "../db/ids.js";
import { loadScope } from "../db/scope.js";
import { read } from "../db/session.js";
import type { Caller, Transaction } from "../db/transaction.js";
import { DEFAULT_WAIT_SECONDS, type Input } from "../inputs.js";
import { pageOf, pageOptions } from "../paging.js";
import { type Answer, success } from "../replies.js";
import { oneLine } from "../wording.js";
import { notesOnSilence } from "./wait-notes.js";

const POLL_MS = 200;

// A batch must fit the default budget whole, or its cursor would pass events that were not shown.
const BATCH_EVENTS = 20;
const MESSAGE_CHARACTERS = 100;

interface News {
  events: TitledEvent[];
  cursor: number;
  hasMore: boolean;
}

export function getHistory(input: Input<"get_history">, caller: Caller): Promise<Answer> {
  // A request for changes is the only way to reject work.
  const types = input.eventTypes?.map((type) => (type === "reject" ? "review" : type));
  const page = pageOf(input, caller);
  return read(caller, async ({ db }) => {
    const { filter } = await loadScope(db, input);
    const query = eventsWhere(db, { ...filter, types });
    const { count: total } = await measureEvents(query);
    const rows = await loadEvents(query.limit(page.limit).offset(page.offset));
    const events = rows.map((event) => ({ ...showEvent(event), details: event.details }));
    return success({ events, total }, pageOptions(page, total, 50));
  });
}

export async function waitForActivity(
  input: Input<"wait_for_activity">,
  caller: Caller,
): Promise<Answer> {
  const deadline = performance.now() + (input.timeoutSeconds ?? DEFAULT_WAIT_SECONDS) * 1000;
  let { cursor } = input;
  let start = cursor;
  for (;;) {
    const news = await read(caller, (tx) => newsAfter(tx, { ...input, cursor }));
    const left = deadline - performance.now();
    if (news.events.length > 0) return success({ ...news, events: news.events.map(showEvent) });
    start ??= news.cursor;
    if (left <= 0) {
      const wait = { since: start, onlyRole: caller.onlyRole };
      return success(news, { notes: await read(caller, (tx) => notesOnSilence(tx, input, wait)) });
    }
    cursor = news.cursor;
    await sleep(Math.min(POLL_MS, left), undefined, { signal: caller.signal });
  }
}

/** Events are numbered under the write lock, so a snapshot that holds one holds all before it. */
async function newsAfter(
  { db, actor }: Transaction,
  input: Input<"wait_for_activity">,
): Promise<News> {
  const { filter } = await loadScope(db, input);
  const newest = await lastNumber(db, "reviewEvents");
  const { cursor = newest } = input;
  if (cursor === newest) return { events: [], cursor, hasMore: false };
  if (cursor > newest) {
    throw new ToolError("VALIDATION_ERROR", `Cursor ${cursor} is past the newest, ${newest}.`, {
      suggestion: "Pass the cursor of an earlier reply, 0 for every event, or none for new ones.",
    });
  }
  const found = await loadEvents(
    eventsWhere(db, filter)
      .where("id", ">", cursor)
      .where("wakes", "=", 1)
      // A release puts work back in everyone's queue, and may be an expiry that its actor missed.
      // A person is never the caller, whatever their name.
      .where((is) =>
        is.or([is("actor", "!=", actor), is("type", "=", "release"), is("role", "=", "person")]),
      )
      .limit(BATCH_EVENTS + 1),
  );
  const events = found.slice(0, BATCH_EVENTS);
  const hasMore = found.length > BATCH_EVENTS;
  return { events, cursor: hasMore ? (events.at(-1)?.id ?? cursor) : newest, hasMore };
}

export function showEvent(event: TitledEvent): object {
  const { id, at, type, projectId, itemId, actor, role } = event;
  const workItemId = itemId === null ? undefined : idOf("work", itemId);
  const message = oneLine(messageOf(event), MESSAGE_CHARACTERS);
  return { id, timestamp: at, type, projectId, workItemId, actor, role, message };
}
