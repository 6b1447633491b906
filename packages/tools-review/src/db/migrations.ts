// A released migration never changes. To alter a table, add one to the end of the list.
import type { Dialect, Migration, Schema } from "@mcp-sluice/storage";
import { sql } from "kysely";
import { reindex } from "../search/reindex.js";
import type { Db } from "./tables.js";

const TABLES = [
  `create table review_projects (
    id text not null primary key,
    name text not null,
    description text,
    status text not null,
    settings text not null,
    archive_reason text,
    created_at text not null,
    updated_at text not null
  )`,
  `create table review_items (
    id integer primary key,
    project_id text not null references review_projects (id),
    type text not null,
    phase text not null,
    status text not null,
    urgency integer not null,
    version integer not null,
    submitted_by text not null,
    submitted_at text not null,
    updated_at text not null,
    claimed_by text,
    claim_expires_at text,
    title text not null,
    description text,
    metadata text not null
  )`,
  "create index review_items_by_project on review_items (project_id, id)",
  "create index review_items_by_type on review_items (type, id)",
  "create index review_items_by_status on review_items (status, id)",
  "create index review_items_by_both on review_items (project_id, status, id)",
  "create index review_queue on review_items (status, urgency, submitted_at, id)",
  "create index review_project_queue on review_items (project_id, status, urgency, submitted_at, id)",
  "create index review_claims on review_items (claim_expires_at) where claim_expires_at is not null",
  `create table review_versions (
    item_id integer not null references review_items (id),
    version integer not null,
    submitted_by text not null,
    submitted_at text not null,
    change_description text not null,
    content text not null,
    primary key (item_id, version)
  )`,
  `create table review_reviews (
    id integer primary key,
    item_id integer not null,
    version integer not null,
    reviewer_id text not null,
    verdict text not null,
    created_at text not null,
    summary text not null,
    foreign key (item_id, version) references review_versions (item_id, version)
  )`,
  "create index review_reviews_by_item on review_reviews (item_id, id)",
  `create table review_suggestions (
    id integer primary key,
    review_id integer not null references review_reviews (id),
    item_id integer not null references review_items (id),
    status text not null,
    comment text,
    details text not null
  )`,
  "create index review_suggestions_by_item on review_suggestions (item_id, id)",
  `create table review_events (
    id integer primary key,
    project_id text not null references review_projects (id),
    item_id integer references review_items (id),
    type text not null,
    actor text not null,
    role text not null,
    at text not null,
    wakes integer not null,
    details text not null
  )`,
  "create index review_events_by_project on review_events (project_id, id)",
  "create index review_events_by_item on review_events (item_id, id)",
  `create table review_readings (
    item_id integer not null references review_items (id),
    actor text not null,
    version integer not null,
    primary key (item_id, actor)
  )`,
  `create table review_links (
    depends_on integer not null,
    item_id integer not null references review_items (id),
    primary key (depends_on, item_id)
  )`,
  `create table review_counts (
    project_id text not null,
    status text not null,
    type text not null,
    phase text not null,
    urgency integer not null,
    items integer not null,
    primary key (project_id, status, type, phase, urgency)
  )`,
];

const SEARCH_INDEX: Record<Dialect, string[]> = {
  sqlite: [
    `create virtual table review_search using fts5 (
      title, about, body, keys, content = '', contentless_delete = 1, tokenize = 'ascii'
    )`,
  ],
  postgres: [
    "create table review_search (id integer primary key, terms tsvector not null)",
    "create index review_search_by_term on review_search using gin (terms)",
  ],
};

const createTables: Migration = async (db, dialect) => {
  for (const statement of [...TABLES, ...SEARCH_INDEX[dialect]]) {
    await sql.raw(statement).execute(db);
  }
};

const GIT_AND_PEOPLE = [
  `alter table review_projects
    add column person_rules text not null default '{"locked":false,"requirePerson":false}'`,
  "alter table review_reviews add column role text not null default 'reviewer'",
  `create table review_changes (
    item_id integer not null,
    version integer not null,
    git_diff text not null,
    base_commit text,
    branch text,
    fingerprint text not null,
    files text not null,
    primary key (item_id, version),
    foreign key (item_id, version) references review_versions (item_id, version)
  )`,
  "create index review_changes_by_fingerprint on review_changes (fingerprint)",
  "create table review_blobs (id text not null primary key, content text not null)",
  `create index review_questions on review_events (id)
    where type = 'response' and details like '%"action":"need_discussion"%'`,
];

const addGitAndPeople: Migration = async (untyped, dialect) => {
  for (const statement of GIT_AND_PEOPLE) await sql.raw(statement).execute(untyped);
  // A migration is given no types for its tables, which by now are these.
  const db = untyped as Db;
  const reviewed = await db.selectFrom("reviewReviews").select("itemId").distinct().execute();
  await reindex(
    db,
    dialect,
    reviewed.map(({ itemId }) => itemId),
  );
};

export const SCHEMA: Schema = { name: "review", migrations: [createTables, addGitAndPeople] };
