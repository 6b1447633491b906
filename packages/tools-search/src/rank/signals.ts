// The evidence that a query's words give, for each chunk and each file.
import { rarity, saturate } from "@mcp-sluice/internal/text";
import { FIELD, forEachPosting } from "../store/postings.js";
import type { Term } from "../text/terms.js";
import { type Corpus, candidatesFor, type Document, namedWith } from "./corpus.js";
import { type Concept, OTHER_SPELLING, type Query } from "./query.js";
import { Tally } from "./tally.js";

// BM25's k1 and b. A whole file takes more repeats of a word to be about it than a chunk does.
const SATURATION = 1.2;
const FILE_SATURATION = 4;
const LENGTH_EFFECT = 0.5;

const IN_IMPORT = 0.25;
const IN_FOLDER = 0.5;
const IN_PART_OF_NAME = 0.5;

export interface Signals {
  /** BM25 of each chunk. */
  chunkText: Tally;
  /** From 0 to 1 for each chunk: how surely it defines the identifiers of the query. */
  definition: Tally;
  /** BM25 of each file as a whole. */
  fileText: Tally;
  /** BM25 of each file, over the names that it defines. */
  fileNames: Tally;
  /** The worth of the concepts in each file's path. */
  path: Tally;
  /** How many words of each file's name are in the query. */
  namedWords: Tally;
  /** For each concept, its weight times its rarity. */
  worth: Map<Concept, number>;
  /** The concepts that no file has. */
  absent: Set<Concept>;
  /** The worth of the words that some file has. */
  foundWorth: number;
}

/** How often one concept occurs, by chunk or by file. */
type Occurrences = Record<"chunks" | "files" | "names" | "fileName" | "path", Tally>;

export function gatherSignals(corpus: Corpus, query: Query): Signals {
  const byChunk = (): Tally => new Tally(corpus.chunkLengths.length);
  const byFile = (): Tally => new Tally(corpus.documents.length);
  const signals: Signals = {
    chunkText: byChunk(),
    definition: byChunk(),
    fileText: byFile(),
    fileNames: byFile(),
    path: byFile(),
    namedWords: byFile(),
    worth: new Map(),
    absent: new Set(),
    foundWorth: 0,
  };
  const names = query.identifiers.flatMap(({ exact, loose }) => [exact, loose]);
  const words = query.concepts.flatMap(({ spellings }) => [...spellings.keys()]);
  const candidates = candidatesFor(corpus, [...words, ...names]);

  for (const concept of query.concepts) {
    const found: Occurrences = {
      chunks: byChunk(),
      files: byFile(),
      names: byFile(),
      fileName: byFile(),
      path: byFile(),
    };
    for (const [term, sureness] of concept.spellings) {
      countOccurrences(found, candidates.get(term) ?? [], term, sureness);
    }
    const { root } = concept;
    for (const id of root ? namedWith(corpus, root) : []) found.fileName.raise(id, OTHER_SPELLING);
    for (const id of found.fileName.ids) found.path.raise(id, found.fileName.get(id));
    addConcept(signals, corpus, concept, found);
  }
  addDefinitions(signals.definition, candidates, names);
  return signals;
}

function countOccurrences(
  found: Occurrences,
  documents: Document[],
  term: Term,
  sureness: number,
): void {
  for (const { file, id, firstChunk } of documents) {
    forEachPosting(file.postings, term, (chunk, field, count) => {
      const amount = sureness * count;
      if (field === FIELD.fileName) found.fileName.raise(id, sureness);
      else if (field === FIELD.folder) found.path.raise(id, sureness * IN_FOLDER);
      else if (field === FIELD.definition) found.names.add(id, amount);
      else if (field === FIELD.name) {
        found.names.add(id, amount * IN_PART_OF_NAME);
        found.chunks.add(firstChunk + chunk, amount);
      } else {
        const share = field === FIELD.import ? IN_IMPORT : 1;
        found.chunks.add(firstChunk + chunk, amount * share);
        found.files.add(id, amount * share);
      }
    });
  }
}

function addConcept(signals: Signals, corpus: Corpus, concept: Concept, found: Occurrences): void {
  const { documents, chunkLengths } = corpus;
  // A chunk with only a synonym counts in part, so a common synonym leaves a rare word rare.
  const spread = found.chunks.ids.reduce((sum, id) => sum + Math.min(1, found.chunks.get(id)), 0);
  const worth = concept.weight * rarity(spread, chunkLengths.length);
  signals.worth.set(concept, worth);
  if (found.chunks.ids.length + found.path.ids.length === 0) signals.absent.add(concept);
  else if (concept.word) signals.foundWorth += worth;

  for (const chunk of found.chunks.ids) {
    const share = saturate(
      found.chunks.get(chunk),
      chunkLengths[chunk] ?? 1,
      SATURATION,
      LENGTH_EFFECT,
    );
    signals.chunkText.add(chunk, worth * share);
  }
  const addByFile = (to: Tally, counts: Tally, saturation: number): void => {
    for (const id of counts.ids) {
      to.add(
        id,
        worth * saturate(counts.get(id), documents[id]?.length ?? 1, saturation, LENGTH_EFFECT),
      );
    }
  };
  addByFile(signals.fileText, found.files, FILE_SATURATION);
  addByFile(signals.fileNames, found.names, SATURATION);
  for (const id of found.path.ids) signals.path.add(id, worth * found.path.get(id));
  for (const id of found.fileName.ids) signals.namedWords.add(id, found.fileName.get(id));
}

/** Half for the name in any case or style, half for its exact spelling; more for a higher rank. */
function addDefinitions(scores: Tally, candidates: Map<Term, Document[]>, terms: Term[]): void {
  for (const term of terms) {
    for (const { file, firstChunk } of candidates.get(term) ?? []) {
      forEachPosting(file.postings, term, (chunk, field, rank) => {
        if (field !== FIELD.definition) return;
        scores.add(firstChunk + chunk, (rank + 1) / 4 / terms.length);
      });
    }
  }
}
