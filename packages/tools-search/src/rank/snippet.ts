import { codeOf, definitionAt, isImport } from "@mcp-sluice/internal/code";
import { characterBoundary } from "@mcp-sluice/internal/text";
import type { Span } from "../text/chunks.js";
import { exactTermOf, termsOf, wordsOf } from "../text/terms.js";
import type { Concept, Query } from "./query.js";

const CONTEXT_BEFORE_MATCH = 30;

/** Part of a chunk. Its lines count from the chunk's first. */
export interface Snippet extends Span {
  text: string;
}

/** Gives the lines that matter most: at most `count`, each cut to `width` characters. */
export type SnippetCutter = (count: number, width: number) => Snippet;

export function snippetCutter(
  path: string,
  lines: readonly string[],
  query: Query,
  worth: ReadonlyMap<Concept, number>,
): SnippetCutter {
  const code = codeOf(path, lines);
  const matches = lines.map((line) => conceptsIn(line, query.concepts));
  const names = lines.map((_line, index) => definitionAt(code, index)?.name);
  const worthOf = (concepts: Concept[]): number =>
    [...new Set(concepts)].reduce((sum, concept) => sum + (worth.get(concept) ?? 0), 0);
  const fullWorth = worthOf(query.concepts);

  const scores = lines.map((line, index) => {
    const [name, score] = [names[index], worthOf(matches[index] ?? [])];
    if (name === undefined) return isImport(line) ? score / 4 : score;
    const isWanted = query.identifiers.some(({ exact }) => exact === exactTermOf(name));
    // With no word to go by, as for a match by meaning, the first definition is shown.
    return (
      Number.EPSILON +
      score +
      worthOf(conceptsIn(name, query.concepts)) +
      (isWanted ? fullWorth : 0)
    );
  });
  const anchor = scores.indexOf(Math.max(...scores));

  const meritOf = (start: number, count: number): number =>
    worthOf(matches.slice(start, start + count).flat()) +
    (names.slice(start, start + count).some(Boolean) ? fullWorth / 4 : 0);

  return (count, width) => {
    let start = anchor;
    for (let earlier = anchor - 1; earlier > anchor - count && earlier >= 0; earlier--) {
      if (meritOf(earlier, count) > meritOf(start, count)) start = earlier;
    }
    let end = Math.min(lines.length, start + count);
    while (end - 1 > anchor && !/[\p{L}\p{N}]/u.test(lines[end - 1] ?? "")) end--;
    const shown = lines.slice(start, end).map((line) => cutLine(line, width, query));
    return { start, end, text: shown.join("\n") };
  };
}

/** A long line, cut to the part around its first match. */
export function cutLine(line: string, width: number, { words }: Query): string {
  if (line.length <= width) return line;
  const lower = line.toLowerCase();
  const match = Math.min(...words.map((word) => lower.indexOf(word)).filter((at) => at >= 0));
  const isFarIn = match > width / 2 && match < line.length;
  const before = Math.min(CONTEXT_BEFORE_MATCH, Math.floor(width / 4));
  const from = isFarIn ? characterBoundary(line, match - before) : 0;
  const to = characterBoundary(line, from + width);
  return `${from > 0 ? "…" : ""}${line.slice(from, to)}${to < line.length ? "…" : ""}`;
}

export function conceptsIn(text: string, concepts: Concept[]): Concept[] {
  const terms = wordsOf(text).flatMap(termsOf);
  return concepts.filter(({ spellings }) => terms.some((term) => spellings.has(term)));
}
