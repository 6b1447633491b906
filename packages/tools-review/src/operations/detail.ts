import { idOf } from "../db/ids.js";
import { dependenciesOf, loadItem, loadVersion } from "../db/items.js";
import { recordReading, versionRead } from "../db/readings.js";
import type { Item } from "../db/records.js";
import { isPending, reviewsOf } from "../db/reviews.js";
import { read, writeIfPossible } from "../db/session.js";
import type { Db } from "../db/tables.js";
import type { Caller } from "../db/transaction.js";
import { summariseChange } from "../diffs/files.js";
import { prepareShown } from "../diffs/shown.js";
import type { Input } from "../inputs.js";
import { type Answer, describeItem, nameItem, success } from "../replies.js";
import { masked, maskNotes } from "../secrets.js";
import { listed } from "../wording.js";

const RELATED_ITEMS = 10;
// Shorter content fits the default budget, and so is not cut.
const LONG_CONTENT = 8000;
const NAMED_FILES = 40;

export async function getWorkDetail(
  input: Input<"get_work_detail">,
  caller: Caller,
): Promise<Answer> {
  const { includeHistory, includeContext = true, diffFromVersion } = input;
  const { item, shown, show, isNew, history, ...rest } = await read(caller, async (tx) => {
    const { db } = tx;
    const item = await loadItem(db, input.workItemId);
    const shown = await loadVersion(db, item, input.version ?? item.version);
    const base = diffFromVersion ? await loadVersion(db, item, diffFromVersion) : undefined;
    return {
      item,
      shown,
      show: await prepareShown(db, shown, { base, file: input.file }),
      isNew: shown.version > ((await versionRead(tx, item.id)) ?? 0),
      history: includeHistory
        ? await historyOf(db, item, !diffFromVersion && !input.file)
        : undefined,
      context: includeContext ? await contextOf(db, item) : undefined,
      previousReviews: await summariseReviews(db, item),
    };
  });

  const notes: string[] = [];
  const { version, submittedAt } = shown;
  if (isNew && !(await writeIfPossible(caller, (tx) => recordReading(tx, item.id, version)))) {
    notes.push(`This reading could not be recorded, so give submit_review version ${version}.`);
  }
  if (version < item.version) {
    notes.push(`The newest version is ${item.version}, and the status is that version's.`);
  }
  const { text, isComparison, files, change, notes: remarks } = show();
  const texts = [text, ...(history ?? []).flatMap(({ content }) => content ?? [])];
  const safe = texts.map(masked);
  const field = isComparison ? "diff" : "content";
  const workItem = {
    ...describeItem({ ...item, version, submittedAt }),
    git: change && summariseChange(change),
    files: files?.map(({ patch: _patch, before: _before, after: _after, ...file }) => file),
    [field]: safe[0],
  };
  notes.push(...remarks, ...maskNotes(texts, safe));
  if (text.length > LONG_CONTENT && !caller.needsAllRows && input.file === undefined) {
    notes.push(...guideTo(field, files));
  }
  const versions = history?.map((each, index) => ({ ...each, content: safe[index + 1] }));
  return success({ workItem, history: versions, ...rest }, { notes });
}

/** A result that is cut shows few of its fields but all its notes, so these say what is in it. */
function guideTo(field: string, files: { path: string }[] = []): string[] {
  const rest = `With jq_filter "del(.workItem.${field})", get_work_detail gives all else, such as the description and earlier reviews.`;
  if (files.length < 2) return [rest];
  const paths = files.map(({ path }) => JSON.stringify(path));
  return [
    `With file, get_work_detail gives the diff of one of these ${files.length}: ${listed(paths, NAMED_FILES)}.`,
    rest,
  ];
}

function historyOf(db: Db, item: Item, withContent: boolean): Promise<{ content?: string }[]> {
  return db
    .selectFrom("reviewVersions")
    .select(["version", "submittedBy", "submittedAt", "changeDescription"])
    .$if(withContent, (query) => query.select("content"))
    .where("itemId", "=", item.id)
    .orderBy("version")
    .execute();
}

/** Related are the items that depend on this one, then the project's newest. */
async function contextOf(db: Db, item: Item): Promise<object> {
  const dependencies = await dependenciesOf(db, item);
  const newest = db
    .selectFrom("reviewItems")
    .select(["id", "type", "title", "status"])
    .where("id", "not in", [item.id, ...dependencies.map(({ id }) => id)])
    .orderBy("id", "desc")
    .limit(RELATED_ITEMS);
  const linked = db.selectFrom("reviewLinks").select("itemId").where("dependsOn", "=", item.id);
  const dependents = await newest.where("id", "in", linked).execute();
  const siblings = await newest.where("projectId", "=", item.projectId).execute();
  const related = new Map([...dependents, ...siblings].map((other) => [other.id, other]));
  return {
    dependencies: dependencies.map(nameItem),
    relatedItems: [...related.values()].slice(0, RELATED_ITEMS).map(nameItem),
  };
}

async function summariseReviews(db: Db, item: Item): Promise<object[]> {
  const reviews = await reviewsOf(db, item.id);
  return reviews.map(({ id, reviewerId, role, version, verdict, summary, suggestions }) => ({
    id: idOf("review", id),
    reviewerId,
    role,
    version,
    verdict,
    summary,
    suggestionsCount: suggestions.length,
    allResolved: !suggestions.some(isPending),
  }));
}
