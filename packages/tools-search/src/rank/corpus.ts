import { type IndexedFile, nameOf } from "../store/indexed-file.js";
import { mayHave } from "../store/postings.js";
import { partsOf, type Term, wordsOf } from "../text/terms.js";
import { type Role, rolesOf } from "./roles.js";
import { oldVersions } from "./versions.js";

/** The searchable files, with their chunks numbered in one run, so that scores fit flat arrays. */
export interface Corpus {
  documents: Document[];
  /** Each chunk's number of terms, over the mean. */
  chunkLengths: Float32Array;
}

export interface Document {
  file: IndexedFile;
  /** Its place in `documents`. */
  id: number;
  /** The number of its first chunk. */
  firstChunk: number;
  /** Its number of terms, over the mean. */
  length: number;
  roles: Role[];
  /** In lower case. */
  name: string;
  /** How many words its name has. */
  nameLength: number;
}

export function buildCorpus(indexed: Iterable<IndexedFile>): Corpus {
  // The order decides ties, and must not depend on when a file was indexed.
  const files = [...indexed]
    .filter(({ chunks }) => chunks.length > 0)
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  const lengths = files.flatMap(({ chunks }) => chunks.map(({ length }) => length));
  const total = Math.max(1, sum(lengths));
  const versionRoles = oldVersions(files.map(({ path }) => path));

  let chunkCount = 0;
  const documents = files.map((file, id) => {
    const firstChunk = chunkCount;
    chunkCount += file.chunks.length;
    const length = (sum(lengths.slice(firstChunk, chunkCount)) * files.length) / total;
    const name = nameOf(file.path);
    const nameLength = Math.max(1, wordsOf(name).flatMap(partsOf).length);
    const roles = rolesOf(file).concat(versionRoles.get(file.path) ?? []);
    return { file, id, firstChunk, length, roles, name: name.toLowerCase(), nameLength };
  });
  const chunkLengths = Float32Array.from(lengths, (length) => (length * chunkCount) / total);
  return { documents, chunkLengths };
}

/** For each term, the documents that probably have it, and all that do. */
export function candidatesFor({ documents }: Corpus, terms: Term[]): Map<Term, Document[]> {
  const lists = [...new Set(terms)].map((term): [Term, Document[]] => [term, []]);
  for (const document of documents) {
    for (const list of lists) if (mayHave(document.file.filter, list[0])) list[1].push(document);
  }
  return new Map(lists);
}

/** The ids of the documents with this text in their names. */
export function namedWith({ documents }: Corpus, text: string): number[] {
  return documents.filter(({ name }) => name.includes(text)).map(({ id }) => id);
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
