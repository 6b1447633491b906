// The index knows a chunk's words and not their order, which tells one signature from another.
import { wordsOf } from "../text/terms.js";
import type { ReadHit } from "./results.js";

const FEWEST_WORDS = 4;
const VERBATIM = 2;

/** Raises the hits that hold a pasted signature or message, however it is spaced and wrapped. */
export function favourVerbatim(hits: ReadHit[], text: string): ReadHit[] {
  const words = wordsOf(text);
  if (words.length < FEWEST_WORDS) return hits;
  const wanted = ` ${words.join(" ")} `;
  return hits.map((hit) =>
    ` ${wordsOf(hit.lines.join("\n")).join(" ")} `.includes(wanted)
      ? { ...hit, score: hit.score * VERBATIM }
      : hit,
  );
}
