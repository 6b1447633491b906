// What a person can do. No tool reaches this file, so no tool can overrule them.
import { ToolError } from "@mcp-sluice/kit";
import type { Storage } from "@mcp-sluice/storage";
import { z } from "zod";
import { findChange } from "../db/changes.js";
import { eventsWhere, loadEvents } from "../db/events.js";
import { lastNumber, numberIn } from "../db/ids.js";
import { loadItem, moveItem, noSuchVersion } from "../db/items.js";
import { loadProject } from "../db/projects.js";
import { recordReading, versionRead } from "../db/readings.js";
import type { Item, Project } from "../db/records.js";
import { loadScope } from "../db/scope.js";
import { read, write, writeIfPossible } from "../db/session.js";
import type { Caller, Transaction } from "../db/transaction.js";
import * as field from "../fields.js";
import { changeProject } from "../operations/projects.js";
import { recordReview } from "../operations/reviewing.js";
import { checkActor } from "../review-tools.js";
import { STATUSES, VERDICTS } from "../vocabulary.js";
import { oneLine } from "../wording.js";
import { loadQueue, type Queue } from "./queue.js";
import { type ItemView, type Message, prepareView, toMessage } from "./view.js";

const NEWS_AT_ONCE = 500;
const TITLE_CHARACTERS = 80;

const version = field.between(1).optional();
const QUEUE_FILTER = z.strictObject({
  projectId: field.label.optional(),
  status: z.enum(STATUSES).optional(),
  limit: field.between(1).optional(),
});
const VIEW_OPTIONS = z.strictObject({
  version,
  from: version,
  file: field.label.optional(),
  whole: z.stringbool().optional(),
});
const JUDGEMENT = z.strictObject({
  verdict: z.enum(VERDICTS),
  message: field.statement,
  version,
  location: field.suggestion.shape.location,
});
const RULES = z.strictObject({
  settings: field.settings.strict().partial().optional(),
  personRules: z.strictObject({ locked: z.boolean(), requirePerson: z.boolean() }).partial(),
});

export type Judgement = z.input<typeof JUDGEMENT>;

/** Input comes from flags and from requests, so each method checks what it is given. */
export interface Desk {
  queue(filter: unknown): Promise<Queue>;
  view(workItemId: string, options: unknown): Promise<ItemView>;
  /** A later verdict that names no version is then about this one. */
  markRead(view: ItemView): Promise<void>;
  judge(workItemId: string, judgement: unknown): Promise<{ status: string; version: number }>;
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
    queue: (filter) => read(person, ({ db }) => loadQueue(db, parse(QUEUE_FILTER, filter))),
    async view(id, options) {
      const checked = parse(VIEW_OPTIONS, options);
      return (await read(person, ({ db }) => prepareView(db, id, checked)))();
    },
    async markRead({ workItem, shownVersion }) {
      const itemId = numberIn("work", workItem.id);
      await writeIfPossible(person, (tx) => recordReading(asReader(tx), itemId, shownVersion));
    },
    judge: (id, judgement) => write(person, (tx) => judge(tx, id, parse(JUDGEMENT, judgement))),
    news: (filter) => read(person, (tx) => newsOf(tx, filter)),
    setRules: (id, rules) => write(person, (tx) => setRules(tx, id, parse(RULES, rules))),
  };
}

/** No claim, ban on self-review or archive stands in a person's way. */
async function judge(tx: Transaction, id: string, judgement: Judgement): ReturnType<Desk["judge"]> {
  const { verdict, message, location } = judgement;
  const item = await loadItem(tx.db, id);
  const seen = judgement.version ?? (await versionRead(asReader(tx), item.id)) ?? item.version;
  if (seen > item.version) throw noSuchVersion(item, seen);
  if (seen < item.version) {
    throw new ToolError(
      "STALE_VERSION",
      `You saw version ${seen} of ${id}, which is now at version ${item.version}.`,
      {
        suggestion: `See what changed with "sluice review show ${id} --from ${seen}", then give your verdict again with --version ${item.version}.`,
      },
    );
  }
  if (location?.startLine && !location.file) await refuseIfSeveralFiles(tx, item);
  // A verdict counts as a reading, so that the next one cannot pass over an update unnoticed.
  await recordReading(asReader(tx), item.id, item.version);
  const { status } = await moveItem(tx, item, verdict);
  const title = oneLine(message, TITLE_CHARACTERS);
  const suggestions = location
    ? [{ type: "improvement", severity: "minor", title, explanation: message, location } as const]
    : [];
  await recordReview(tx, item, { verdict, summary: message, suggestions });
  return { status, version: item.version };
}

async function refuseIfSeveralFiles({ db }: Transaction, item: Item): Promise<void> {
  const change = await findChange(db, { itemId: item.id, version: item.version });
  if (!change || change.files.length < 2) return;
  throw new ToolError(
    "VALIDATION_ERROR",
    `This change has ${change.files.length} files, so a line needs its file.`,
    { suggestion: "Name the file with --file." },
  );
}

/** What an agent of the same name has read says nothing of what the person has. */
function asReader(tx: Transaction): Transaction {
  return { ...tx, actor: `person:${tx.actor}` };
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
