import { characterBoundary } from "@mcp-sluice/internal/text";
import { inBatches } from "../db/batches.js";
import { contentOfItem } from "../db/items.js";
import { checkProject } from "../db/projects.js";
import { read } from "../db/session.js";
import type { Db } from "../db/tables.js";
import type { Caller, Transaction } from "../db/transaction.js";
import { MAX_INTEGER } from "../fields.js";
import type { Input } from "../inputs.js";
import { pageOf, pageOptions } from "../paging.js";
import { type Answer, nameItem, success } from "../replies.js";
import { masked } from "../secrets.js";
import { oneLine } from "../wording.js";
import { projectKey, titleKey, typeKey } from "./document.js";
import { INDEXES, type Match } from "./indexes.js";
import { reviewTexts } from "./reindex.js";
import { allTerms, queryWords, type Word } from "./terms.js";

// Scoring every match of a common word would make a search slower as the database grows.
const RANKED_BY_DEFAULT = 1000;

const SCANNED_CHARACTERS = 20_000;
const SNIPPET_CHARACTERS = 120;
const LEAD_CHARACTERS = 40;

export function searchWork(input: Input<"search_work">, caller: Caller): Promise<Answer> {
  const words = queryWords(input.query);
  const page = pageOf(input, caller);
  const most = caller.needsAllRows ? MAX_INTEGER : Math.max(RANKED_BY_DEFAULT, page.limit);
  return read(caller, async (tx) => {
    await checkProject(tx.db, input.projectId);
    if (words.length === 0) {
      const notes = ["The query has no letters or digits, and only those are searched."];
      return success({ results: [], total: 0 }, { notes });
    }
    const { matches, isPartial } = await rank(tx, words, input, most);
    const terms = allTerms(words);
    const results: object[] = [];
    await inBatches(matches.slice(0, page.limit), async (batch) =>
      results.push(...(await describe(tx.db, batch, terms))),
    );
    const { showRows } = pageOptions(page, matches.length, 20);
    const warning =
      `Over ${most} items match. Only the newest ${most}, and as many with the words in their title, are ranked and counted. ` +
      "Add a word, or a jq_filter, which sees them all.";
    return success(
      { results, total: matches.length },
      { showRows, notes: isPartial ? [warning] : [] },
    );
  });
}

/** The best first, and of equals the newest. */
async function rank(
  { db, dialect }: Transaction,
  words: Word[],
  { projectId, type, status }: Input<"search_work">,
  most: number,
): Promise<{ matches: Match[]; isPartial: boolean }> {
  const filters = [projectId && projectKey(projectId), type && typeKey(type)];
  const keys = filters.flatMap((term) => (term ? { term, parts: [] } : []));
  const inTitle = words.map(({ term, parts }) => ({
    term: titleKey(term),
    parts: parts.map(titleKey),
  }));
  const search = { words, keys, status, limit: most + 1 };

  const index = INDEXES[dialect];
  const newest = await index.find(db, search);
  const isPartial = newest.length > most;
  const byTitle = isPartial ? await index.find(db, { ...search, keys: [...keys, ...inTitle] }) : [];
  const found = [...newest.slice(0, most), ...byTitle.slice(0, most)];
  const matches = [...new Map(found.map((match) => [match.id, match])).values()];
  return { matches: matches.sort((a, b) => b.score - a.score || b.id - a.id), isPartial };
}

async function describe(db: Db, matches: Match[], terms: string[]): Promise<object[]> {
  const ids = matches.map(({ id }) => id);
  const rows = await db
    .selectFrom("reviewItems")
    .select(["id", "projectId", "type", "title", "status", "description"])
    .select(contentOfItem(SCANNED_CHARACTERS).as("content"))
    .where("id", "in", ids)
    .execute();
  const reviews = await reviewTexts(db, ids);
  const byId = new Map(rows.map((row) => [row.id, row]));
  // A term is only letters and digits. Stemming turns a last "y" into "i".
  const anyTerm = new RegExp(terms.map((term) => term.replace(/i$/, "[iy]")).join("|"), "iu");
  return ids
    .flatMap((id) => byId.get(id) ?? [])
    .map((row) => ({
      ...nameItem(row),
      projectId: row.projectId,
      snippet: snippetOf(
        [masked(row.content), row.description ?? "", reviews.get(row.id) ?? ""],
        anyTerm,
      ),
    }));
}

/** The words round the first hit, or else the start of the first text. */
function snippetOf(texts: string[], anyTerm: RegExp): string {
  const text = texts.find((candidate) => anyTerm.test(candidate)) ?? texts[0] ?? "";
  const start = characterBoundary(text, Math.max(0, text.search(anyTerm) - LEAD_CHARACTERS));
  const rest = oneLine(text.slice(start, start + 10 * SNIPPET_CHARACTERS), SNIPPET_CHARACTERS);
  return start > 0 ? `…${rest}` : rest;
}
