import { MASK, TRUNCATION_MARKER } from "@mcp-sluice/internal/text";
import { ToolError } from "@mcp-sluice/kit";
import { claim, DEFAULT_CLAIM_SECONDS } from "../db/claims.js";
import { saveChange } from "../db/changes.js";
import { addTallies, talliesOf } from "../db/counts.js";
import { eventsWhere, logEvent } from "../db/events.js";
import { idOf, lastNumber, notFound, numberIn } from "../db/ids.js";
import { dependenciesOf, linksOf, loadVersion, moveItem, openItem } from "../db/items.js";
import { loadProject, notActive } from "../db/projects.js";
import { recordReading } from "../db/readings.js";
import type { Item, Project } from "../db/records.js";
import { isPending, suggestionsOf } from "../db/reviews.js";
import { write } from "../db/session.js";
import { itemRow } from "../db/tables.js";
import type { Caller, Transaction } from "../db/transaction.js";
import { summariseChange } from "../diffs/files.js";
import { type ReadChange, readChange } from "../git/read-change.js";
import type { Input } from "../inputs.js";
import { personsObjection } from "../person/verdicts.js";
import { type Answer, showItem, success } from "../replies.js";
import { reindex } from "../search/reindex.js";
import { refuseMaskedCopy } from "../secrets.js";
import { counted, shortened } from "../wording.js";

const PREVIEW_CHARACTERS = 500;

/** A version as it was sent, or as it was read from git. */
type Source = Omit<ReadChange, "change"> & Partial<Pick<ReadChange, "change">>;

export async function submitWork(input: Input<"submit_work">, caller: Caller): Promise<Answer> {
  const { content, gitDiff, draft, description = null, metadata = {}, ...fields } = input;
  const source = await sourceOf({ content, gitDiff }, caller);
  return write(caller, async (tx) => {
    const { db, now } = tx;
    const project = await loadProject(db, input.projectId);
    if (project.status !== "active") throw notActive(project);
    const item: Item = {
      ...fields,
      id: (await lastNumber(db, "reviewItems")) + 1,
      description,
      metadata,
      status: draft ? "draft" : "pending_review",
      version: 1,
      submittedBy: tx.actor,
      submittedAt: now,
      updatedAt: now,
      claimedBy: null,
      claimExpiresAt: null,
    };
    const notes = await warnOfMissingDependencies(tx, item);
    await db.insertInto("reviewItems").values(itemRow(item)).execute();
    await addTallies(db, talliesOf(item, 1));
    const links = linksOf(item);
    if (links.length > 0) await db.insertInto("reviewLinks").values(links).execute();
    await saveVersion(tx, item, source, "Initial submission");

    const contentPreview = shortened(source.content, PREVIEW_CHARACTERS);
    const details = { workType: item.type, version: 1, contentPreview };
    await logEvent(tx, item, { type: draft ? "draft" : "submit", details }, wakes(project, item));
    return saved(await assign(tx, project, item), source, notes);
  });
}

export async function updateWork(input: Input<"update_work">, caller: Caller): Promise<Answer> {
  const { content, changeDescription, draft } = input;
  if (content?.trimEnd().endsWith(TRUNCATION_MARKER)) {
    throw new ToolError(
      "VALIDATION_ERROR",
      `The content ends in "${TRUNCATION_MARKER}", so it is a shortened copy, and saving it would lose the rest.`,
      { suggestion: "Fetch the whole text with get_work_detail and read_result, and send that." },
    );
  }
  const source = await sourceOf(input, caller);
  return write(caller, async (tx) => {
    const { item: old, project } = await openItem(tx.db, input.workItemId);
    if (content?.includes(MASK)) {
      refuseMaskedCopy((await loadVersion(tx.db, old, old.version)).content, content);
    }
    const version = old.version + 1;
    const step = draft ? "draft" : "update";
    const item = await moveItem(tx, old, step, { version, submittedAt: tx.now });
    await saveVersion(tx, item, source, changeDescription);
    await recordReading(tx, item.id, version);
    const resolvedSuggestions = await acceptSuggestions(tx, item, input.resolvedSuggestions ?? []);

    const details = { version, changeDescription, resolvedSuggestions, draft: draft || undefined };
    await logEvent(tx, item, { type: "update", details }, wakes(project, item));
    const notes = old.status === "approved" ? ["The earlier approval no longer counts."] : [];
    const objection = await personsObjection(tx.db, item);
    if (objection) notes.push(objection);
    return saved(await assign(tx, project, item), source, notes);
  });
}

export function mergeWork({ workItemId }: Input<"merge_work">, caller: Caller): Promise<Answer> {
  return write(caller, async (tx) => {
    const { item, project } = await openItem(tx.db, workItemId);
    const objection = item.status !== "merged" && (await personsObjection(tx.db, item));
    if (objection) {
      throw new ToolError("PERMISSION_DENIED", objection, {
        suggestion:
          "Ask the person to look at it, and use wait_for_activity to hear their verdict.",
      });
    }
    const step = project.settings.requireApproval ? "merge" : "merge_unapproved";
    const merged = await moveItem(tx, item, step);
    await logEvent(tx, item, { type: "merge", details: { version: item.version } });
    const open = (await suggestionsOf(tx.db, item.id)).filter(isPending).length;
    const notes = open > 0 ? [`It was merged with ${counted(open, "suggestion")} pending.`] : [];
    return success({ workItem: showItem(merged) }, { notes });
  });
}

async function sourceOf(
  { content, gitDiff }: { content?: string; gitDiff?: string },
  { root, signal }: Caller,
): Promise<Source> {
  if (content !== undefined && gitDiff === undefined) return { content, blobs: [], notes: [] };
  if (content !== undefined || gitDiff === undefined) {
    throw new ToolError("VALIDATION_ERROR", "Give either content or gitDiff.", {
      suggestion: 'Send text as content, or have a change read from git with gitDiff "staged".',
    });
  }
  if (root === undefined) {
    throw new ToolError("PERMISSION_DENIED", "This server does not read from a repository.", {
      suggestion: "Send the diff as content, or have the server started with --allow-git-diff.",
    });
  }
  return readChange({ root, signal }, gitDiff.trim());
}

function saved(item: Item, source: Source, notes: string[]): Answer {
  const workItem = { ...showItem(item), git: source.change && summariseChange(source.change) };
  return success({ workItem }, { notes: [...notes, ...source.notes] });
}

function wakes({ settings }: Project, { status }: Item): boolean {
  return settings.notifyOnSubmit && status !== "draft";
}

async function saveVersion(
  { db, dialect, actor, now }: Transaction,
  item: Item,
  { content, change, blobs }: Source,
  changeDescription: string,
): Promise<void> {
  const { id: itemId, version } = item;
  await db
    .insertInto("reviewVersions")
    .values({ itemId, version, content, changeDescription, submittedBy: actor, submittedAt: now })
    .execute();
  if (change) await saveChange(db, { itemId, version, ...change }, blobs);
  await reindex(db, dialect, [itemId]);
}

async function warnOfMissingDependencies({ db }: Transaction, item: Item): Promise<string[]> {
  const found = new Set((await dependenciesOf(db, item)).map(({ id }) => id));
  const missing = item.metadata.dependencies?.filter((id) => !found.has(numberIn("work", id)));
  return missing?.length ? [`These dependencies name no work item: ${missing.join(", ")}.`] : [];
}

async function acceptSuggestions(
  { db }: Transaction,
  item: Item,
  ids: string[],
): Promise<string[]> {
  if (ids.length === 0) return [];
  const known = new Set((await suggestionsOf(db, item.id)).map(({ id }) => id));
  const stranger = ids.find((id) => !known.has(numberIn("sug", id)));
  if (stranger !== undefined) throw notFound("sug", stranger, idOf("work", item.id));
  const numbers = [...new Set(ids.map((id) => numberIn("sug", id)))];
  await db
    .updateTable("reviewSuggestions")
    .set({ status: "accepted" })
    .where("id", "in", numbers)
    // An earlier, more exact resolution stands.
    .where("status", "=", "pending")
    .execute();
  return numbers.map((number) => idOf("sug", number));
}

/** Claims new work for whoever last reviewed it, or else last reviewed in its project. */
async function assign(tx: Transaction, project: Project, item: Item): Promise<Item> {
  if (!project.settings.autoAssignReviewer || item.status === "draft") return item;
  for (const scope of [{ itemId: item.id }, { projectId: project.id }]) {
    const last = await eventsWhere(tx.db, { ...scope, types: ["review", "approve", "comment"] })
      .select("actor")
      .where("role", "!=", "person")
      .where("actor", "not in", [item.submittedBy, tx.actor])
      .orderBy("id", "desc")
      .limit(1)
      .executeTakeFirst();
    if (!last) continue;
    const reviewer: Transaction = { ...tx, actor: last.actor, role: "reviewer" };
    return claim(reviewer, item, DEFAULT_CLAIM_SECONDS, { assigned: true });
  }
  return item;
}
