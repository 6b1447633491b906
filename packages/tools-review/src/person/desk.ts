// What a person can do. No tool reaches this file, so no tool can overrule them.
import { ToolError } from "@mcp-sluice/kit";
import type { Storage } from "@mcp-sluice/storage";
import { z } from "zod";
import { loadBlobs } from "../db/changes.js";
import { eventsWhere, loadEvents } from "../db/events.js";
import { lastNumber, numberIn } from "../db/ids.js";
import { loadItem, loadVersion } from "../db/items.js";
import { loadProject } from "../db/projects.js";
import { recordReading } from "../db/readings.js";
import type { Project } from "../db/records.js";
import { loadScope } from "../db/scope.js";
import { read, write, writeIfPossible } from "../db/session.js";
import type { Caller, Transaction } from "../db/transaction.js";
import { type Followed, prepareFollow } from "../diffs/follow.js";
import * as field from "../fields.js";
import { changeProject } from "../operations/projects.js";
import { checkActor } from "../review-tools.js";
import { STATUSES } from "../vocabulary.js";
import { asReader, comment, JUDGEMENT, judge, type Outcome, REMARK } from "./judge.js";
import { type Message, toMessage } from "./messages.js";
import { loadQueue, type Queue } from "./queue.js";
import { type ItemView, prepareView } from "./view.js";

const NEWS_AT_ONCE = 500;

const version = field.between(1);
const QUEUE_FILTER = z.strictObject({
  projectId: field.label.optional(),
  status: z.enum(STATUSES).optional(),
  needsPerson: z.boolean().optional(),
  search: field.label.optional(),
  limit: field.between(1).optional(),
});
const VIEW_OPTIONS = z.strictObject({ version, from: version, file: field.label }).partial();
const TEXT_OPTIONS = z.strictObject({ version, blob: field.label.optional() });
const PLACES = z.strictObject({ version, places: field.listOf(REMARK.omit({ message: true })) });
const RULES = z.strictObject({
  settings: field.settings.strict().partial().optional(),
  personRules: z.strictObject({ locked: z.boolean(), requirePerson: z.boolean() }).partial(),
});

/** Input comes from flags and from requests, so each method checks what it is given. */
export interface Desk {
  queue(filter: unknown): Promise<Queue>;
  view(workItemId: string, options: unknown): Promise<ItemView>;
  /** The whole text of a file, by git's id for it, or else of the version. */
  text(workItemId: string, options: unknown): Promise<{ text: string }>;
  /** Where places in any version stand in the given one. */
  follow(workItemId: string, options: unknown): Promise<Followed[]>;
  /** A later verdict that names no version is then about this one. */
  markRead(view: ItemView): Promise<void>;
  judge(workItemId: string, judgement: unknown): Promise<Outcome>;
  comment(workItemId: string, remark: unknown): Promise<Outcome>;
  /** With no cursor, it gives no events and the cursor of this moment. */
  news(filter: { cursor?: number; projectId?: string; workItemId?: string }): Promise<News>;
  setRules(projectId: string, rules: unknown): Promise<Project>;
}

export interface News {
  events: Message[];
  cursor: number;
}

export function deskOf(storage: Storage, name: string): Desk {
  const { signal } = new AbortController();
  const actor = checkActor(name);
  const person: Caller = { storage, actor, role: "person", signal, needsAllRows: false };
  return {
    queue: (filter) => read(person, (tx) => loadQueue(tx, parse(QUEUE_FILTER, filter))),
    async view(id, options) {
      const checked = parse(VIEW_OPTIONS, options);
      return (await read(person, ({ db }) => prepareView(db, id, checked)))();
    },
    text: (id, options) => read(person, (tx) => textOf(tx, id, parse(TEXT_OPTIONS, options))),
    async follow(id, options) {
      const { places, version } = parse(PLACES, options);
      const follow = await read(person, async ({ db }) =>
        prepareFollow(db, await loadItem(db, id), places, version),
      );
      return follow();
    },
    async markRead({ workItem, shownVersion }) {
      const itemId = numberIn("work", workItem.id);
      await writeIfPossible(person, (tx) => recordReading(asReader(tx), itemId, shownVersion));
    },
    judge: (id, judgement) => write(person, (tx) => judge(tx, id, parse(JUDGEMENT, judgement))),
    comment: (id, remark) => write(person, (tx) => comment(tx, id, parse(REMARK, remark))),
    news: (filter) => read(person, (tx) => newsOf(tx, filter)),
    setRules: (id, rules) => write(person, (tx) => setRules(tx, id, parse(RULES, rules))),
  };
}

async function textOf(
  { db }: Transaction,
  id: string,
  { version, blob }: z.output<typeof TEXT_OPTIONS>,
): Promise<{ text: string }> {
  const { content } = await loadVersion(db, await loadItem(db, id), version);
  const text = blob === undefined ? content : (await loadBlobs(db, [blob])).get(blob);
  if (text !== undefined) return { text };
  throw new ToolError("LIMIT_EXCEEDED", "This file is too large to have been kept whole.");
}

async function newsOf({ db }: Transaction, input: Parameters<Desk["news"]>[0]): Promise<News> {
  const { filter } = await loadScope(db, input);
  const newest = await lastNumber(db, "reviewEvents");
  const query = eventsWhere(db, filter).where("id", ">", input.cursor ?? newest);
  const events = await loadEvents(query.limit(NEWS_AT_ONCE));
  return { events: events.map(toMessage), cursor: events[NEWS_AT_ONCE - 1]?.id ?? newest };
}

async function setRules(
  tx: Transaction,
  projectId: string,
  rules: z.output<typeof RULES>,
): Promise<Project> {
  const project = await loadProject(tx.db, projectId);
  const given = Object.values({ ...rules.settings, ...rules.personRules });
  if (given.every((value) => value === undefined)) return project;
  return changeProject(tx, project, { change: "Updated", ...rules });
}

function parse<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) =>
    [z.core.toDotPath(path), message].filter(Boolean).join(": "),
  );
  throw new ToolError("VALIDATION_ERROR", `${problems.join("; ")}.`);
}
