// The passages that best match some words, ranked by BM25.
import { estimateTokens } from "@mcp-sluice/formatters";
import { type JsonObject, type JsonValue, stringifyJson } from "@mcp-sluice/internal/json";
import { pace, visitEach } from "@mcp-sluice/internal/process";
import { characterBoundary, trackFences } from "@mcp-sluice/internal/text";
import { budgetOf, hasOwnBudget } from "../core/budget.js";
import type { Draft, Request } from "../core/content.js";
import { linesOf } from "../core/lines.js";
import { childrenOf, LONG_STRING, type Part, stringsIn, wholePart } from "../core/parts.js";
import { loadAllFields } from "../read/deferred.js";
import { sourceOf } from "../read/read.js";
import { locatorFor } from "../stores/results.js";

const ANSWER_TOKENS = 1000;
const MIN_PASSAGE = 300;
const MAX_PASSAGE = 900;
const [K1, B] = [1.2, 0.75];

// A passage that scores less than this share of the best one is noise.
const MIN_SHARE_OF_BEST = 1 / 4;

// Scripts without spaces are indexed by character. A version such as 0.5.3 is one word.
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|\d+(?:\.\d+)+|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}])+/gu;

interface Passage {
  part: Part;
  fields: JsonObject;
  text: string;
}

/** The stage for `query`. */
export async function query(draft: Draft, request: Request): Promise<Draft> {
  const { params, options, notes } = request;
  if (!params.query) return draft;
  const { value } = await loadAllFields(await draft.data.read("search"), options);
  const ranked = await rank(value, params.query, options.signal);

  const { bytes, tokens } = budgetOf(params, options);
  let room = Math.min(hasOwnBudget(params) ? Infinity : ANSWER_TOKENS, tokens * 0.8, bytes / 5);
  const locate = locatorFor(draft, request);
  const rows: JsonValue[] = [];
  for (const { part, fields } of ranked) {
    const row = { ...(await locate(part)), ...fields };
    room -= estimateTokens(stringifyJson(row));
    if (room < 0 && rows.length > 0) break;
    rows.push(row);
  }
  if (ranked.length === 0) notes.add("No passage has any of those words.");
  else if (rows.length < ranked.length) {
    notes.add(`These are the best ${rows.length} of ${ranked.length} passages that match well.`);
  }
  return { data: sourceOf({ kind: "value", value: rows }, request) };
}

async function rank(value: JsonValue, words: string, signal?: AbortSignal): Promise<Passage[]> {
  const terms = [...new Set(termsOf(words))];
  const holders = terms.map(() => 0);
  const hits: { passage: Passage; counts: number[]; length: number }[] = [];
  let [passages, totalLength] = [0, 0];
  await visitPassages(wholePart(value), signal, (passage) => {
    const found = termsOf(passage.text);
    const counts = terms.map((term) => found.filter((each) => each === term).length);
    passages++;
    totalLength += found.length;
    counts.forEach((count, index) => {
      if (count > 0) holders[index] = (holders[index] ?? 0) + 1;
    });
    if (counts.some(Boolean)) hits.push({ passage, counts, length: found.length });
  });

  const weights = holders.map((held) => Math.log(1 + (passages - held + 0.5) / (held + 0.5)));
  const scored = hits.map(({ passage, counts, length }) => {
    const damping = K1 * (1 - B + (B * length * passages) / totalLength);
    const score = counts.reduce(
      (sum, count, index) => sum + ((weights[index] ?? 0) * count) / (count + damping),
      0,
    );
    return { passage, score };
  });
  const [best] = scored.sort((a, b) => b.score - a.score);
  return scored
    .filter(({ score }) => score >= (best?.score ?? 0) * MIN_SHARE_OF_BEST)
    .map(({ passage }) => passage);
}

function termsOf(text: string): string[] {
  const words: string[] = text.toLowerCase().match(WORD) ?? [];
  return words.map((word) => (word.length > 4 ? word.replace(/(?:ing|ed|es|e|s)$/, "") : word));
}

/** A text is cut into paragraphs. In a value, a row or a field with no long string is one passage. */
async function visitPassages(
  part: Part,
  signal: AbortSignal | undefined,
  visit: (passage: Passage) => void,
): Promise<void> {
  const { value, holder, steps } = part;
  if (typeof value === "string" && (value.length >= LONG_STRING || steps.length === 0)) {
    return visitParagraphs(value, signal, (fields, text) => visit({ part, fields, text }));
  }
  const isRow = Array.isArray(holder) && stringsIn(part, LONG_STRING).next().done;
  if (isRow || typeof value !== "object" || value === null) {
    // Line ends are escaped in JSON, and would stick to the word after them.
    visit({ part, fields: { value }, text: stringifyJson(value).replace(/\\[nrt]/g, " ") });
    return pace(signal);
  }
  for (const child of childrenOf(part)) await visitPassages(child, signal, visit);
}

async function visitParagraphs(
  whole: string,
  signal: AbortSignal | undefined,
  visit: (fields: JsonObject, searched: string) => void,
): Promise<void> {
  const isCode = trackFences();
  let start = { line: 1, offset: 0, index: 0 };
  let [heading, under] = ["", ""];
  const endAt = (next: typeof start): void => {
    const text = whole.slice(start.index, next.index).trimEnd();
    const { line, offset } = start;
    if (text !== "") visit({ line, offset, ...(under && { under }), text }, `${under}\n${text}`);
    [start, under] = [next, heading];
  };

  await visitEach(linesOf(whole), signal, ({ text, number: line, offset, index }) => {
    const below = whole.slice(index + text.length, index + text.length + 6);
    const isHeading =
      !isCode(text) &&
      (/^#{1,6} \S/.test(text) || (text !== "" && /^\r?\n([=~-])\1\1/.test(below)));
    const length = index - start.index;
    const followsBlank = /\n\r?\n$/.test(whole.slice(Math.max(0, index - 3), index));
    if (
      isHeading ||
      length + text.length > MAX_PASSAGE ||
      (followsBlank && length >= MIN_PASSAGE)
    ) {
      endAt({ line, offset, index });
    }
    if (isHeading) [heading, under] = [text.slice(0, 100).toWellFormed(), ""];
    // A line that is longer than a passage is cut at spaces.
    while (index + text.length - start.index > MAX_PASSAGE) {
      const piece = whole.slice(start.index, characterBoundary(whole, start.index + MAX_PASSAGE));
      const space = piece.lastIndexOf(" ");
      const kept = space > MIN_PASSAGE ? piece.slice(0, space + 1) : piece;
      endAt({
        line,
        offset: start.offset + Buffer.byteLength(kept),
        index: start.index + kept.length,
      });
    }
  });
  endAt({ ...start, index: whole.length });
}
