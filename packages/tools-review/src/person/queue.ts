import { inBatches } from "../db/batches.js";
import { idOf } from "../db/ids.js";
import { archivedProjects, checkProject } from "../db/projects.js";
import type { Item } from "../db/records.js";
import { type Db, itemOf } from "../db/tables.js";
import type { Transaction } from "../db/transaction.js";
import { MAX_INTEGER } from "../fields.js";
import { INDEXES } from "../search/indexes.js";
import { queryWords } from "../search/terms.js";
import type { Priority, Status } from "../vocabulary.js";
import { whyPersonIsNeeded } from "./needs.js";
import { itemsOfConcern } from "./verdicts.js";

const DEFAULT_ROWS = 200;

export interface QueueFilter {
  projectId?: string;
  /** With none, all work that is neither merged nor archived. */
  status?: Status;
  /** Only the work that needs a person. */
  needsPerson?: boolean;
  search?: string;
  limit?: number;
}

export interface QueueRow
  extends Pick<Item, "projectId" | "title" | "status" | "version" | "submittedBy" | "updatedAt"> {
  id: string;
  priority?: Priority;
  /** Why the next step is a person's, if it is. */
  needsPerson?: string;
  /** Its project is archived, so no agent can change it. */
  isArchived?: true;
}

export interface Queue {
  workItems: QueueRow[];
  total: number;
  /** How many of the total need a person. */
  needing: number;
  projects: string[];
}

type Listed = Pick<Item, "id" | "title" | "submittedBy">;

/** What needs a person comes first, and within each part the most recently changed. */
export async function loadQueue(tx: Transaction, filter: QueueFilter): Promise<Queue> {
  const { db } = tx;
  const { projectId, status, search = "", limit = DEFAULT_ROWS } = filter;
  await checkProject(db, projectId);
  const chosen = db
    .selectFrom("reviewItems")
    .where((is) => is.and({ projectId, status }))
    .$if(!status, (query) =>
      query.where("status", "!=", "merged").where("projectId", "not in", archivedProjects(db)),
    )
    .orderBy("updatedAt", "desc")
    .orderBy("id", "desc");
  const matches = await matcherOf(tx, search);
  const projects = await db.selectFrom("reviewProjects").select(["id", "status"]).execute();
  const archived = new Set(projects.flatMap(({ id, status }) => (status === "archived" ? id : [])));

  const first: QueueRow[] = [];
  const ofConcern = chosen.selectAll().where("id", "in", itemsOfConcern(db));
  for (const item of (await ofConcern.execute()).filter(matches).map(itemOf)) {
    const row = await queueRow(db, item, archived.has(item.projectId));
    if (row.needsPerson) first.push(row);
  }
  const taken = new Set(first.map(({ id }) => id));
  const all = filter.needsPerson
    ? []
    : await chosen.select(["id", "title", "submittedBy"]).execute();
  const rest = all.filter((item) => matches(item) && !taken.has(idOf("work", item.id)));

  const workItems = first.slice(0, limit);
  const ids = rest.slice(0, limit - workItems.length).map(({ id }) => id);
  await inBatches(ids, async (batch) => {
    const rows = await chosen.selectAll().where("id", "in", batch).execute();
    workItems.push(...rows.map((row) => plainRow(itemOf(row), archived.has(row.projectId))));
  });
  return {
    workItems,
    total: first.length + rest.length,
    needing: first.length,
    projects: projects.map(({ id }) => id).sort(),
  };
}

/** The index knows only whole words, and someone who is still typing has given part of one. */
async function matcherOf(tx: Transaction, search: string): Promise<(item: Listed) => boolean> {
  const words = queryWords(search);
  const query = { words, keys: [], limit: MAX_INTEGER };
  const found = words.length > 0 ? await INDEXES[tx.dialect].find(tx.db, query) : [];
  const ids = new Set(found.map(({ id }) => id));
  const parts = search.toLowerCase().match(/\S+/g) ?? [];
  return ({ id, title, submittedBy }) => {
    const label = `${idOf("work", id)} ${title} ${submittedBy}`.toLowerCase();
    return ids.has(id) || parts.every((part) => label.includes(part));
  };
}

export async function queueRow(db: Db, item: Item, isArchived: boolean): Promise<QueueRow> {
  const needsPerson = isArchived ? undefined : await whyPersonIsNeeded(db, item);
  return { ...plainRow(item, isArchived), needsPerson };
}

function plainRow(item: Item, isArchived: boolean): QueueRow {
  const { projectId, title, status, version, submittedBy, updatedAt } = item;
  return {
    id: idOf("work", item.id),
    projectId,
    title,
    status,
    version,
    submittedBy,
    updatedAt,
    priority: item.metadata.priority,
    isArchived: isArchived || undefined,
  };
}
