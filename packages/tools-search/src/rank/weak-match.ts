// Relevance is relative to the best result, so it cannot say that even the best is poor.
import type { Query } from "./query.js";
import type { ReadHit } from "./results.js";
import type { Signals } from "./signals.js";
import { conceptsIn } from "./snippet.js";

const SHARE_OF_A_GOOD_MATCH = 0.3;
const MAX_WORDS_NAMED = 4;

/** The reason, if no result has much of what the query asks for. Rare words count for most. */
export function weaknessOf(
  hits: readonly ReadHit[],
  query: Query,
  { worth, absent }: Signals,
): string | undefined {
  const words = query.concepts.filter(({ word }) => word !== undefined);
  const worthOf = (concepts: typeof words): number =>
    concepts.reduce((sum, concept) => sum + (worth.get(concept) ?? 0), 0);
  const enough = worthOf(words) * SHARE_OF_A_GOOD_MATCH;
  const isGood = ({ path, lines }: ReadHit): boolean =>
    worthOf(conceptsIn([path, ...lines].join("\n"), words)) >= enough;
  const missing = words.filter((concept) => absent.has(concept));
  // One missing word is most often just the caller's way to put it.
  const isForeign = missing.length >= Math.max(2, words.length / 2);
  if (hits.length === 0 ? missing.length === 0 : !isForeign && hits.some(isGood)) return undefined;

  const quoted = missing.slice(0, MAX_WORDS_NAMED).map(({ word }) => JSON.stringify(word));
  const list = quoted.join(" or ");
  return list ? `no file has ${list}` : "each result has few of the words";
}
