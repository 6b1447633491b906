import { countItems, countOpenItems } from "../db/counts.js";
import { idOf } from "../db/ids.js";
import { archivedProjects, checkProject } from "../db/projects.js";
import { openQuestions, type Question } from "../db/questions.js";
import type { Item } from "../db/records.js";
import { type Db, itemOf } from "../db/tables.js";
import { STATUSES, type Status } from "../vocabulary.js";
import { personsObjection, personsVerdict } from "./verdicts.js";

const DEFAULT_ROWS = 200;
const UNMERGED = STATUSES.filter((status) => status !== "merged");

export interface QueueFilter {
  projectId?: string;
  /** With none, all work that is neither merged nor archived. */
  status?: Status;
  limit?: number;
}

export interface QueueRow
  extends Pick<Item, "projectId" | "title" | "status" | "version" | "submittedBy" | "updatedAt"> {
  id: string;
  /** Why the next step is a person's, if it is. */
  needsPerson?: string;
}

export interface Queue {
  workItems: QueueRow[];
  total: number;
}

/** The most recently changed first. */
export async function loadQueue(db: Db, filter: QueueFilter): Promise<Queue> {
  const { projectId, status, limit = DEFAULT_ROWS } = filter;
  await checkProject(db, projectId);
  const statuses = status ? [status] : UNMERGED;
  const rows = await db
    .selectFrom("reviewItems")
    .selectAll()
    .where((is) => is.and({ projectId }))
    .where("status", "in", statuses)
    .$if(!status, (query) => query.where("projectId", "not in", archivedProjects(db)))
    .orderBy("updatedAt", "desc")
    .orderBy("id", "desc")
    .limit(limit)
    .execute();
  const queue: Queue = { workItems: [], total: 0 };
  const count = status ? countItems : countOpenItems;
  for (const each of statuses) queue.total += await count(db, { projectId, status: each });
  const questions = await openQuestions(db);
  for (const row of rows) queue.workItems.push(await queueRow(db, itemOf(row), questions));
  return queue;
}

export async function queueRow(db: Db, item: Item, questions: Question[]): Promise<QueueRow> {
  const { projectId, title, status, version, submittedBy, updatedAt } = item;
  const isAuthorsTurn =
    status === "draft" ||
    status === "merged" ||
    (await personsVerdict(db, item))?.version === version;
  const asked = questions.findLast(
    ({ review }) => review.itemId === item.id && review.role === "person",
  );
  const question = asked && `The author wants to discuss a review by ${asked.review.reviewerId}.`;
  const needsPerson = question ?? (isAuthorsTurn ? undefined : await personsObjection(db, item));
  const id = idOf("work", item.id);
  return { id, projectId, title, status, version, submittedBy, updatedAt, needsPerson };
}
