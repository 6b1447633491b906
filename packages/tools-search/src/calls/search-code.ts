import { maskLines } from "@mcp-sluice/internal/text";
import { type Reply, reply, type RunContext } from "@mcp-sluice/kit";
import type { Project } from "../project.js";
import { type Row, snippets, wholeChunks } from "../rank/results.js";
import type { SearchInput } from "../search-tools.js";
import { type Scope, scopeOf } from "../tree/scope.js";
import { type Found, findBySymbol, findByWords, symbolQueryOf } from "./find.js";
import { notesOn } from "./notes.js";
import { createWaiter, type Waiter } from "./waiting.js";

// Words give a good answer already, so a search does not wait long for vectors.
const EMBEDDING_PATIENCE_MS = 5000;

export async function searchCode(
  project: Project,
  input: SearchInput,
  context: RunContext,
): Promise<Reply<{ results: Row[] }>> {
  const { root, index } = project;
  const scope = await scopeOf(root, input);
  const symbolQuery = symbolQueryOf(input);
  const wait = createWaiter(project, context);
  let isCurrent = await wait(index.refresh());

  const find = async (): Promise<Found> => {
    const bySymbol = symbolQuery && (await findBySymbol(project, input, scope, symbolQuery));
    // A query such as "where is caching used" only looked like a question about a symbol.
    if (bySymbol && (input.find || bySymbol.hits.length > 0)) return bySymbol;
    const nearness = isCurrent ? await nearnessTo(input.query, scope, project, wait) : undefined;
    const byWords = findByWords(project, input, scope, nearness ?? new Map());
    return { ...byWords, notes: [...(bySymbol?.notes ?? []), ...byWords.notes] };
  };
  let found = await find();
  if (found.hasChanged && isCurrent) {
    index.doubt();
    isCurrent = await wait(index.refresh());
    found = await find();
  }
  const { query, worth, hasChanged } = found;
  // This comes before the cut, after which a secret could no longer be recognised.
  const hits = found.hits.map((hit) => ({ ...hit, lines: maskLines(hit.lines) }));
  const results = input.full ? wholeChunks(hits, query) : snippets(hits, query, worth);

  const notes = notesOn(project, isCurrent, scope);
  if (hasChanged) notes.push("Files changed during the search. Search again.");
  notes.push(...found.notes);
  // Rows stay data, so that jq, the budget and the other encodings work on them.
  return reply({ results }, { notes });
}

/** Undefined with no endpoint, or with one that fails, which the notes then say. */
async function nearnessTo(
  text: string,
  scope: Scope,
  { index, semantic }: Project,
  wait: Waiter,
): Promise<Map<string, number> | undefined> {
  if (!semantic) return undefined;
  try {
    const vector = await semantic.embedQuery(text);
    await wait(
      semantic.sync(() => index.corpus, vector.length, "unshared"),
      EMBEDDING_PATIENCE_MS,
    );
    return await semantic.nearness(vector, index.corpus, scope);
  } catch (error) {
    if (!semantic.problem) throw error;
    return undefined;
  }
}
