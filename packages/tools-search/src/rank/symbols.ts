// The lines that define or use a name. The index says which chunks to read, and their text decides.
import {
  type Code,
  codeOf,
  definitionAt,
  type Family,
  familyOf,
  isImport,
  withParents,
} from "@mcp-sluice/internal/code";
import { pace } from "@mcp-sluice/internal/process";
import { type Chunk, keyOf } from "../store/indexed-file.js";
import { FIELD, forEachPosting } from "../store/postings.js";
import { exactTermOf, termsOf, wordsOf } from "../text/terms.js";
import { readSource } from "../tree/read-source.js";
import type { Scope } from "../tree/scope.js";
import type { Corpus, Document } from "./corpus.js";
import type { Find, SymbolQuery } from "./intent.js";
import { namesIn } from "./query.js";
import { best } from "./rank.js";
import type { ReadHit } from "./results.js";
import { roleWeigher } from "./roles.js";

const MAX_CHUNKS_READ = 2000;
const QUALIFIER_WEIGHTS = { defined: 1, mentioned: 0.7, absent: 0.4 };
const OWNED_WEIGHT = 4;
const USE_WEIGHTS = { call: 1, other: 0.7, import: 0.2 };

export interface Occurrences {
  /** Best first. */
  hits: ReadHit[];
  total: number;
  /** Every chunk that may have the name was read, so `total` is exact. */
  isComplete: boolean;
  hasChanged: boolean;
  /** The symbol's qualifier, unless one of the definitions belongs to it. */
  unmatchedQualifier?: string;
}

interface Request extends SymbolQuery {
  scope: Scope;
  limit: number;
  /** A hit is a whole chunk, and not a line. */
  full: boolean;
}

/** How much a line counts, or 0 if it is not what was asked for. */
type LineWeigher = (code: Code, line: number) => number;

export async function findSymbol(
  root: string,
  corpus: Corpus,
  request: Request,
): Promise<Occurrences> {
  const [name = "", qualifier] = namesIn(request.symbol).reverse();
  // A definition belongs to the class round it, but a use there may be of any other class.
  const owner = request.find === "definition" ? qualifier : undefined;
  const weigh = roleWeigher([]);
  const candidates = corpus.documents.flatMap((document) => {
    const chunks = chunksWith(document, name, request.find);
    const { path } = document.file;
    if (chunks.length === 0 || familyOf(path) === "prose" || !request.scope.has(path)) return [];
    return { path, chunks, score: weigh(document.roles) * qualifierWeight(document, qualifier) };
  });

  const found: ReadHit[][] = [];
  let [chunksLeft, hasChanged, hasOwner] = [MAX_CHUNKS_READ, false, false];
  for (const { path, chunks, score } of candidates.sort((a, b) => b.score - a.score)) {
    const wanted = chunks.slice(0, chunksLeft);
    chunksLeft -= chunks.length;
    await pace();
    const all = readSource(root, path).text.split("\n");
    const code = codeOf(path, all);
    const weighLine = lineWeigher(name, code.family, request.find);
    const weightAt = (line: number): number => {
      const weight = weighLine(code, line);
      const isOwn = weight > 0 && owner !== undefined && isOwned(code, line, path, owner);
      hasOwner ||= isOwn;
      return isOwn ? weight * OWNED_WEIGHT : weight;
    };
    const inFile: ReadHit[] = [];
    for (const chunk of wanted) {
      await pace();
      const lines = all.slice(chunk.start, chunk.end);
      const weights = lines.map((_text, at) => weightAt(chunk.start + at));
      if (keyOf(path, lines) !== chunk.key) hasChanged = true;
      else inFile.push(...hitsIn({ path, chunk, lines, score }, weights, request));
    }
    // Every file gets a place before any gets many.
    inFile.sort((a, b) => b.score - a.score);
    found.push(inFile.map((hit, repeats) => ({ ...hit, score: hit.score / (1 + repeats) })));
    if (chunksLeft < 0) break;
  }
  const hits = found.flat();
  return {
    hits: best(hits, request.limit),
    total: hits.length,
    isComplete: chunksLeft >= 0,
    hasChanged,
    unmatchedQualifier: hasOwner ? undefined : qualifier,
  };
}

/** The owner may be named in the path, in an enclosing block, or on the line, as in a Go method. */
function isOwned(code: Code, line: number, path: string, owner: string): boolean {
  return [path, ...withParents(code, line)].some((text) => namesIn(text).includes(owner));
}

function qualifierWeight(document: Document, qualifier: string | undefined): number {
  const { defined, mentioned, absent } = QUALIFIER_WEIGHTS;
  if (!qualifier || chunksWith(document, qualifier, "definition").length > 0) return defined;
  return chunksWith(document, qualifier, "uses").length > 0 ? mentioned : absent;
}

function chunksWith({ file }: Document, name: string, find: Find): Chunk[] {
  const term = find === "definition" ? exactTermOf(name) : termsOf(wordsOf(name)[0] ?? "")[0];
  const indexes = new Set<number>();
  forEachPosting(file.postings, term ?? 0, (chunk, field) => {
    if (field !== FIELD.fileName && field !== FIELD.folder) indexes.add(chunk);
  });
  return [...indexes].flatMap((index) => file.chunks[index] ?? []);
}

/** A use is its line. A definition is the rest of its chunk, from which a snippet is cut. */
function hitsIn(whole: ReadHit, weights: number[], { find, full }: Request): ReadHit[] {
  const { chunk, lines, score } = whole;
  if (full) return weights.some(Boolean) ? [{ ...whole, score: score * Math.max(...weights) }] : [];
  return weights.flatMap((weight, index) => {
    if (weight === 0) return [];
    const next =
      find === "uses" ? index + 1 : weights.findIndex((other, at) => other && at > index);
    const own = lines.slice(index, next < 0 ? undefined : next);
    const span = { start: chunk.start + index, end: chunk.start + index + own.length };
    return { ...whole, chunk: { ...chunk, ...span }, lines: own, score: score * weight };
  });
}

function lineWeigher(name: string, family: Family, find: Find): LineWeigher {
  // In JavaScript `$item` is another name than `item`. In a shell it is a use of it.
  const letter = String.raw`[\p{L}\p{N}_${family === "script" ? "$" : ""}]`;
  const word = `(?<!${letter})${name.replaceAll("$", "\\$")}(?!${letter})`;
  const [mention, call] = [new RegExp(word, "gu"), new RegExp(String.raw`${word}!? ?\(`, "u")];
  return (code, at) => {
    const line = code.lines[at] ?? "";
    const mentions = line.match(mention)?.length ?? 0;
    if (mentions === 0) return 0;
    const definition = definitionAt(code, at);
    const rank = definition?.name === name ? definition.rank : 0;
    if (find === "definition") return rank && rank + 1;
    if (rank > 0) return mentions > 1 ? USE_WEIGHTS.other : 0;
    if (call.test(line)) return USE_WEIGHTS.call;
    // A name alone on its line is most often in a list of imports or exports.
    return isImport(line) || wordsOf(line).length === 1 ? USE_WEIGHTS.import : USE_WEIGHTS.other;
  };
}
