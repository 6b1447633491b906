import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "@mcp-sluice/kit";
import type { Storage } from "@mcp-sluice/storage";
import { eventsWhere, loadEvents, type TitledEvent } from "../db/events.js";
import { lastNumber } from "../db/ids.js";
import { SCHEMA } from "../db/migrations.js";
import type { Db, Tables } from "../db/tables.js";
import { showEvent } from "./activity.js";

const POLL_MS = 500;

export interface Watch {
  /** Earlier submissions are no news. */
  since: Date;
  signal: AbortSignal;
}

/** Yields each submission or update, by any process, in a project with `notifyOnSubmit`. */
export async function* submissions(
  storage: Storage,
  { since, signal }: Watch,
): AsyncGenerator<object> {
  let cursor: number | undefined;
  const look = async (db: Db): Promise<[TitledEvent[], number]> => {
    const query = eventsWhere(db, { types: ["submit", "update"] })
      .where("id", ">", cursor ?? (await lastBefore(db, since)))
      .where("wakes", "=", 1);
    return [await loadEvents(query), await lastNumber(db, "reviewEvents")];
  };
  for (;;) {
    await sleep(POLL_MS, undefined, { ref: false });
    if (signal.aborted) return;
    try {
      const [events, newest] = await storage.database<Tables>(SCHEMA).read(look);
      cursor = newest;
      yield* events.map(showEvent);
    } catch (error) {
      // The tools report a database that is down, and the next look finds what was missed.
      if (!(error instanceof ToolError)) throw error;
    }
  }
}

async function lastBefore(db: Db, time: Date): Promise<number> {
  const last = await eventsWhere(db, {})
    .select("id")
    .where("at", "<", time.toISOString())
    .orderBy("id", "desc")
    .limit(1)
    .executeTakeFirst();
  return last?.id ?? 0;
}
