// The two ways to search. Both read the code from the files, and leave out a chunk that has changed.
import { ToolError } from "@mcp-sluice/kit";
import type { Project } from "../project.js";
import { nameInSignature, type SymbolQuery, symbolIn, symbolQueryIn } from "../rank/intent.js";
import { type Concept, namesIn, parseQuery, type Query } from "../rank/query.js";
import { best, rank } from "../rank/rank.js";
import type { ReadHit } from "../rank/results.js";
import { gatherSignals } from "../rank/signals.js";
import { findSymbol, type Occurrences } from "../rank/symbols.js";
import { favourVerbatim } from "../rank/verbatim.js";
import { weaknessOf } from "../rank/weak-match.js";
import { MAX_RESULTS, type SearchInput } from "../search-tools.js";
import { chunkReader } from "../store/indexed-file.js";
import type { Scope } from "../tree/scope.js";

// Their text can reorder the hits, and a small limit must not change which comes first.
const FEWEST_READ = 10;

export interface Found {
  hits: ReadHit[];
  /** What the snippets are chosen by. */
  query: Query;
  worth: ReadonlyMap<Concept, number>;
  hasChanged: boolean;
  notes: string[];
}

export function findByWords(
  { root, index: { corpus } }: Project,
  input: SearchInput,
  scope: Scope,
  nearness: ReadonlyMap<string, number>,
): Found {
  const query = parseQuery(input.query);
  const signals = gatherSignals(corpus, query);
  const read = chunkReader(root);
  const limit = Math.max(input.limit, FEWEST_READ);
  const ranked = rank(corpus, query, signals, { limit, scope, nearness });
  const current = ranked.flatMap((hit) => {
    const lines = read(hit.path, hit.chunk);
    return lines ? { ...hit, lines } : [];
  });
  const hits = best(favourVerbatim(current, input.query), input.limit);
  const found = { hits, query, worth: signals.worth, hasChanged: current.length < ranked.length };
  if (hits.length === 0 && query.concepts.length === 0) {
    return { ...found, notes: ["The query has no word or identifier. Use grep for punctuation."] };
  }
  const weakness = weaknessOf(hits, query, signals);
  if (!weakness) return { ...found, notes: [] };
  // Vectors always find some nearest chunk, and models differ too much to set a cut-off for it.
  const note =
    nearness.size > 0
      ? `These are only the nearest by meaning, and may be unrelated: ${weakness}.`
      : `Nothing matches well: ${weakness}.`;
  return { ...found, notes: [note] };
}

/** What `find` asks for, or else what the words of the query do. */
export function symbolQueryOf({ query, find }: SearchInput): SymbolQuery | undefined {
  const asked = symbolQueryIn(query);
  if (!find) return asked;
  const symbol =
    asked?.symbol ?? nameInSignature(query) ?? symbolIn(query.replace(/\(.*/s, "").trim());
  if (symbol && namesIn(symbol).length > 0) return { find, symbol };
  throw new ToolError("VALIDATION_ERROR", "With find, query must be one symbol.", {
    suggestion: "Give a name such as parseDate or Client.send, or leave find out.",
  });
}

export async function findBySymbol(
  { root, index: { corpus } }: Project,
  input: SearchInput,
  scope: Scope,
  asked: SymbolQuery,
): Promise<Found> {
  const { limit, full = false } = input;
  const occurrences = await findSymbol(root, corpus, { ...asked, scope, limit, full });
  const query = parseQuery(asked.symbol);
  const worth = new Map(query.concepts.map((concept) => [concept, concept.weight]));
  const { hits, hasChanged } = occurrences;
  return { hits, query, worth, hasChanged, notes: notesOnSymbol(occurrences, asked, input) };
}

function notesOnSymbol(
  { hits, total, isComplete, unmatchedQualifier: owner }: Occurrences,
  { find, symbol }: SymbolQuery,
  input: SearchInput,
): string[] {
  if (total === 0 && isComplete) {
    const advice = input.find
      ? "Letter case counts. Search without find for every mention."
      : "The query was searched as words instead.";
    return [`No ${find === "uses" ? "use" : find} of ${symbol} was recognised. ${advice}`];
  }
  const count = `${hits.length} of ${isComplete ? "" : "at least "}${total}`;
  const forMore = input.limit < MAX_RESULTS ? "Raise limit, or narrow" : "Narrow";
  return [
    !input.find && `Read as find=${find} for ${symbol}. For a topic, give its words alone.`,
    owner &&
      (find === "uses"
        ? `Types are not known, so some of these may not belong to ${owner}.`
        : `None of these was seen to belong to ${owner}.`),
    (total > hits.length || !isComplete) && `These are ${count}. ${forMore} by path or glob.`,
  ].flatMap((note) => note || []);
}
