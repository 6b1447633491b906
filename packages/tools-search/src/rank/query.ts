import { exactTermOf, partsOf, type Term, termOf, wordsOf } from "../text/terms.js";
import { nameInSignature } from "./intent.js";
import { isStopWord, otherSpellings, synonymsOf } from "./vocabulary.js";

const MAX_WORDS = 32;
export const OTHER_SPELLING = 0.5;
const SYNONYM = 0.3;
const JOINED_WORDS = 0.5;

/** One thing that a query asks for. */
export interface Concept {
  /** Absent for words that were joined. */
  word?: string;
  /** How the word starts, to find it in a name such as `bytecache`. Absent for a short one. */
  root?: string;
  weight: number;
  /** The ways to write it, each with how sure it is that it means the same. */
  spellings: Map<Term, number>;
}

/** An identifier in a query, whose definition is probably wanted. */
interface Identifier {
  exact: Term;
  loose: Term;
}

export interface Query {
  concepts: Concept[];
  identifiers: Identifier[];
  /** The whole query is one name, such as `Router` or `http::Client`, or one signature. */
  isName: boolean;
  /** Its words and their parts, in lower case. */
  words: string[];
}

export function parseQuery(text: string): Query {
  const written = wordsOf(text).slice(0, MAX_WORDS);
  const telling = written.filter((word) => !isStopWord(word) && !/^[a-z]$/.test(word));
  const isName = !/\s/.test(text.trim());
  const defined = nameInSignature(text);
  const kept = telling.length > 0 && !isName ? telling : written;

  const concepts = new Map<Term, Concept>();
  const add = (term: Term, weight: number, others: Term[] = [], word?: string): void => {
    if (weight <= (concepts.get(term)?.weight ?? 0)) return;
    const synonyms = isName || !word ? [] : synonymsOf(term);
    const spellings = new Map<Term, number>([
      ...synonyms.map((other) => [other, SYNONYM] as const),
      ...others.map((other) => [other, OTHER_SPELLING] as const),
    ]);
    concepts.set(term, {
      word,
      root: word && rootOf(word),
      weight,
      spellings: spellings.set(term, 1),
    });
  };
  for (const word of kept) {
    const parts = partsOf(word);
    if (parts.length > 1) add(termOf(...parts), 1);
    for (const part of parts) {
      if (part.length === 1 && parts.length > 1) continue;
      const others = isName ? [] : otherSpellings(part).map((other) => termOf(other));
      add(termOf(part), parts.length > 1 ? 0.5 : 1, others, part);
    }
  }
  // "rate limit" also finds rateLimit and ratelimit.
  for (const [index, word] of written.entries()) {
    const next = written[index + 1];
    if (next === undefined || !kept.includes(word) || !kept.includes(next)) continue;
    add(termOf(...partsOf(word), ...partsOf(next)), JOINED_WORDS);
  }

  return {
    concepts: [...concepts.values()],
    identifiers: (defined ? [defined] : identifiersIn(text, isName)).map((name) => ({
      exact: exactTermOf(name),
      loose: termOf(...wordsOf(name).flatMap(partsOf)),
    })),
    isName: isName || defined !== undefined,
    words: [...kept.flatMap(partsOf), ...kept.map((word) => word.toLowerCase())],
  };
}

function rootOf(word: string): string | undefined {
  return word.length < 4 ? undefined : word.replace(/(?<=.{4})(?:ing|ed|es|s|e)$/, "");
}

export function namesIn(text: string): string[] {
  return text.match(/[\p{L}_$][\p{L}\p{M}\p{N}_$]*(?:-\p{L}+)*/gu) ?? [];
}

function identifiersIn(text: string, isName: boolean): string[] {
  const names = namesIn(text);
  if (isName) return names.slice(-1);
  const looksLikeCode = (name: string, index: number): boolean =>
    /\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}|_/u.test(name) ||
    (index > 0 && /^\p{Lu}\p{Ll}/u.test(name) && !isStopWord(name));
  return [...new Set(names.filter(looksLikeCode))].slice(0, MAX_WORDS);
}
