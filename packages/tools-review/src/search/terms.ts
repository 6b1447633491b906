// Text becomes terms here, not in the database, so that SQLite and PostgreSQL find the same items
// and no character of a query can be an operator. A change here needs a migration that reindexes.
import { cutToCharacters } from "@mcp-sluice/internal/text";
import { stemmer } from "stemmer";

const MAX_TERM_CHARACTERS = 48;

// These scripts put no space between words, so each of their characters is a term.
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
const ACCENTS = /[\u0300-\u036f]/g;
const INNER_CAPITAL = /(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u;

function wordsOf(text: string): string[] {
  return text.normalize("NFKD").replace(ACCENTS, "").replace(UNSPACED, " $& ").match(WORD) ?? [];
}

function termOf(word: string): string {
  const lower = cutToCharacters(word, MAX_TERM_CHARACTERS).toLowerCase();
  return /^[a-z]+$/.test(lower) ? stemmer(lower) : lower;
}

function partsOf(word: string): string[] {
  const parts = cutToCharacters(word, MAX_TERM_CHARACTERS).split(INNER_CAPITAL);
  return parts.length > 1 ? parts : [];
}

/** A text has a word if it has its term, or else all its parts, as `getUserName` has `userName`. */
export interface Word {
  term: string;
  parts: string[];
}

export function queryWords(query: string): Word[] {
  const words = [...new Set(wordsOf(query))];
  return words.map((word) => ({ term: termOf(word), parts: partsOf(word).map(termOf) }));
}

export function allTerms(words: Word[]): string[] {
  return [...new Set(words.flatMap(({ term, parts }) => [term, ...parts]))];
}

/** How often each term occurs. A name such as `AuthService` counts whole, and as its parts. */
export function countTerms(text: string): Map<string, number> {
  const words = new Map<string, number>();
  for (const word of wordsOf(text)) words.set(word, (words.get(word) ?? 0) + 1);

  const terms = new Map<string, number>();
  for (const [word, count] of words) {
    for (const term of [word, ...partsOf(word)].map(termOf)) {
      terms.set(term, (terms.get(term) ?? 0) + count);
    }
  }
  return terms;
}
