import type { Chunk } from "../store/indexed-file.js";
import type { Scope } from "../tree/scope.js";
import type { Corpus, Document } from "./corpus.js";
import type { Query } from "./query.js";
import { BARE, type Role, roleWeigher, TESTS } from "./roles.js";
import type { Signals } from "./signals.js";

// Each signal runs from 0 to 1. A query that is one name wants its definition, not its meaning.
const FILE_WEIGHTS = { text: 1, names: 0.5, path: 1 };
const CHUNK_WEIGHTS = {
  phrase: { text: 1, definition: 0.5, nearness: 2 },
  name: { text: 1, definition: 2, nearness: 0.5 },
};
// A small file named for one common word of a long query must not beat the file that has them all.
const WORTH_OF_A_FULL_PATH = 0.3;
// Of two files that match alike, the larger is more often the real thing and not a wrapper.
const SIZE_EXPONENT = 0.1;
const MAX_SIZE = 10;
const EACH_REPEAT_OF_A_FILE = 0.5;

export interface Hit {
  path: string;
  chunk: Chunk;
  score: number;
}

interface Selection {
  limit: number;
  scope: Scope;
  /** From 0 to 1, by chunk key: how near its vector is to the query's. */
  nearness: ReadonlyMap<string, number>;
}

interface Candidate {
  document: Document;
  /** What all the file's chunks get, and what its best chunk gets on top. */
  shared: number;
  own: number;
  prior: number;
  score: number;
}

/** The best chunks, best first. */
export function rank(corpus: Corpus, query: Query, signals: Signals, selection: Selection): Hit[] {
  const { limit, scope, nearness } = selection;
  const weights = CHUNK_WEIGHTS[query.isName ? "name" : "phrase"];

  const weigh = roleWeigher(query.words);
  const evidence = ({ file, firstChunk }: Document, index: number): number =>
    weights.text * signals.chunkText.share(firstChunk + index) +
    weights.definition * signals.definition.get(firstChunk + index) +
    (nearness.size > 0 ? weights.nearness * (nearness.get(file.chunks[index]?.key ?? "") ?? 0) : 0);
  const inlineTestWeight = weigh([TESTS]);
  const ownScore = (document: Document, index: number): number =>
    evidence(document, index) * (document.file.chunks[index]?.isTest ? inlineTestWeight : 1);

  // Only the files with the best chunks can supply a result, so the others need no more work.
  const candidates: Candidate[] = [];
  for (const document of corpus.documents) {
    const shared = fileScore(document, signals);
    if ((shared === 0 && nearness.size === 0) || !scope.has(document.file.path)) continue;
    let own = 0;
    for (let index = 0; index < document.file.chunks.length; index++) {
      own = Math.max(own, ownScore(document, index));
    }
    const size = (1 + Math.min(document.length, MAX_SIZE)) ** SIZE_EXPONENT;
    const prior = size * weigh(rolesFor(document, signals));
    if (shared + own === 0) continue;
    candidates.push({ document, shared, own, prior, score: prior * (shared + own) });
  }

  const hits = best(candidates, limit).flatMap(({ document, shared, own, prior }) => {
    const { path, chunks } = document.file;
    const inFile = chunks.flatMap((chunk, index) => {
      const score = ownScore(document, index);
      // A file that matches by its path alone is shown by its first chunk.
      const isShown = own > 0 ? score > 0 : index === 0;
      return isShown ? { path, chunk, score: prior * (shared + score) } : [];
    });
    return best(inFile, limit).map((hit, repeats) => ({
      ...hit,
      score: hit.score * EACH_REPEAT_OF_A_FILE ** repeats,
    }));
  });
  return best(hits, limit);
}

/** A type has no body anywhere else, so the file that declares the one asked for is not bare. */
function rolesFor({ file, firstChunk, roles }: Document, { definition }: Signals): Role[] {
  const isWanted = file.isBare && file.chunks.some((_, at) => definition.get(firstChunk + at) >= 1);
  return isWanted ? roles.filter((role) => role !== BARE) : roles;
}

function fileScore({ id, nameLength }: Document, signals: Signals): number {
  // "cache" says more of cache.ts than of disk-cache-entry.ts.
  const covered = Math.min(1, signals.namedWords.get(id) / nameLength);
  const path = signals.path.share(id, WORTH_OF_A_FULL_PATH * signals.foundWorth);
  return (
    FILE_WEIGHTS.text * signals.fileText.share(id) +
    FILE_WEIGHTS.names * signals.fileNames.share(id) +
    (FILE_WEIGHTS.path * path * (1 + covered)) / 2
  );
}

export function best<Item extends { score: number }>(items: Item[], count: number): Item[] {
  // Sorting bare numbers to find the cut-off is much faster than sorting all the items.
  const least = new Float64Array(items.map(({ score }) => score)).sort().at(-count) ?? -Infinity;
  const kept = items.filter(({ score }) => score >= least);
  return kept.sort((a, b) => b.score - a.score).slice(0, count);
}
