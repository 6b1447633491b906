// The two ways to search. Both read the code from the files, and leave out a chunk that has changed.
import { ToolError } from "@mcp-sluice/kit";
import type { Project } from "../project.js";
import { nameInSignature, type SymbolQuery, symbolQueryIn } from "../rank/intent.js";
import { type Concept, namesIn, parseQuery, type Query } from "../rank/query.js";
import { best, rank } from "../rank/rank.js";
import type { ReadHit } from "../rank/results.js";
import { gatherSignals } from "../rank/signals.js";
import { findSymbol } from "../rank/symbols.js";
import { favourVerbatim } from "../rank/verbatim.js";
import { weakMatchNote } from "../rank/weak-match.js";
import type { SearchInput } from "../search-tools.js";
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
  note?: string;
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
    return { ...found, note: "The query has no word or identifier. Use grep for punctuation." };
  }
  // A match by meaning needs none of the words.
  return nearness.size > 0 ? found : { ...found, note: weakMatchNote(hits, query, signals) };
}

/** What `find` asks for, or else what the words of the query do. */
export function symbolQueryOf({ query, find }: SearchInput): SymbolQuery | undefined {
  const asked = symbolQueryIn(query);
  if (!find) return asked;
  const symbol = asked?.symbol ?? nameInSignature(query) ?? query.replace(/\(.*/s, "").trim();
  if (!/\s/.test(symbol) && namesIn(symbol).length > 0) return { find, symbol };
  throw new ToolError("VALIDATION_ERROR", "With find, query must be one symbol.", {
    suggestion: "Give a name such as parseDate or Client.send, or leave find out.",
  });
}

export async function findBySymbol(
  { root, index: { corpus } }: Project,
  { limit, full = false }: SearchInput,
  scope: Scope,
  asked: SymbolQuery,
): Promise<Found> {
  const request = { ...asked, scope, limit, full };
  const { hits, total, isComplete, hasChanged } = await findSymbol(root, corpus, request);
  const query = parseQuery(asked.symbol);
  const worth = new Map(query.concepts.map((concept) => [concept, concept.weight]));
  const found = { hits, query, worth, hasChanged };
  if (total > hits.length || !isComplete) {
    const count = `${hits.length} of ${isComplete ? "" : "at least "}${total}`;
    return { ...found, note: `These are ${count}. Raise limit, or narrow by path or glob.` };
  }
  if (total > 0) return found;
  const what = asked.find === "uses" ? "use" : "definition";
  const advice = "Letter case counts. Search without find for every mention.";
  return { ...found, note: `No ${what} of ${asked.symbol} was recognised. ${advice}` };
}
