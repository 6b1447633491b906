// The passages that best match some words, ranked by BM25.
import { estimateTokens, format } from "@mcp-sluice/formatters";
import {
  isContainer,
  type JsonObject,
  type JsonValue,
  stringifyJson,
} from "@mcp-sluice/internal/json";
import {
  characterBoundary,
  type Counted,
  countTerms,
  termsOf,
  trackFences,
  weighTerms,
} from "@mcp-sluice/internal/text";
import { budgetOf, hasOwnBudget } from "../contract/budget.js";
import { charge, type Meter } from "../contract/meter.js";
import { textResult, valueResult } from "../result/create.js";
import { linesOf } from "../result/lines.js";
import { childrenOf, LONG_STRING, type Part, stringsIn, wholePart } from "../result/parts.js";
import { type Draft, isReadByModel, searchedIn } from "./draft.js";
import type { Request } from "./request.js";
import { locatorFor } from "./to-store.js";

const ANSWER_TOKENS = 800;
const MIN_PASSAGE = 300;
const MAX_PASSAGE = 900;

// A passage that scores less than this share of the best one is noise.
const MIN_SHARE_OF_BEST = 1 / 4;

interface Passage {
  part: Part;
  fields: JsonObject;
  text: string;
}

/** The stage for `query`. */
export function query(draft: Draft, request: Request): Draft {
  const { params, options, notes } = request;
  if (!params.query) return draft;
  const searched = searchedIn(draft, request);
  const ranked = rank(searched, params.query, request.meter);

  const { bytes, tokens } = budgetOf(params, options);
  let room = Math.min(hasOwnBudget(params) ? Infinity : ANSWER_TOKENS, tokens * 0.8, bytes / 5);
  const locate = locatorFor(draft, request);
  const rows: JsonObject[] = [];
  for (const { part, fields } of ranked) {
    const row = { ...locate(part), ...fields };
    room -= estimateTokens(stringifyJson(row));
    if (room < 0 && rows.length > 0) break;
    rows.push(row);
  }
  if (ranked.length === 0) notes.add("No passage has any of those words.");
  else if (rows.length < ranked.length) {
    notes.add(`These are the best ${rows.length} of ${ranked.length} passages that match well.`);
  }
  const isOfOneText = rows.length > 0 && typeof searched === "string";
  return isOfOneText && isReadByModel(request)
    ? { result: textResult(asLines(rows)), asText: "always" }
    : { result: valueResult(rows) };
}

/** Each passage as it was written, below its line's number and its heading. */
function asLines(rows: JsonObject[]): string {
  const said = (value: JsonValue | undefined): string => (value ? format(value, "text") : "");
  const passages = rows.map(
    ({ line, under, text }) =>
      `[Line ${said(line)}${under ? `, under ${said(under)}` : ""}]\n${said(text)}`,
  );
  const id = said(rows[0]?.id);
  return [`The best passages${id && ` (id ${id})`}:`, ...passages].join("\n");
}

function rank(value: JsonValue, words: string, meter: Meter): Passage[] {
  const terms = termsOf(words);
  const all: Counted[] = [];
  const hits: { passage: Passage; counted: Counted }[] = [];
  visitPassages(wholePart(value), (passage) => {
    charge(meter, passage.text.length * terms.length);
    const counted = countTerms(terms, passage.text);
    all.push(counted);
    if (counted.counts.some(Boolean)) hits.push({ passage, counted });
  });

  const weighed = weighTerms(all);
  const scored = hits.map(({ passage, counted }) => ({ passage, score: weighed.score(counted) }));
  const [best] = scored.sort((a, b) => b.score - a.score);
  return scored
    .filter(({ score }) => score >= (best?.score ?? 0) * MIN_SHARE_OF_BEST)
    .map(({ passage }) => passage);
}

/** A text is cut into paragraphs. In a value, a row or a field with no long string is one passage. */
function visitPassages(part: Part, visit: (passage: Passage) => void): void {
  const { value, holder, steps } = part;
  if (typeof value === "string" && (value.length >= LONG_STRING || steps.length === 0)) {
    return visitParagraphs(value, (fields, text) => visit({ part, fields, text }));
  }
  const isRow = Array.isArray(holder) && stringsIn(part, LONG_STRING).next().done;
  if (isRow || !isContainer(value)) {
    // Line ends are escaped in JSON, and would stick to the word after them.
    visit({ part, fields: { value }, text: stringifyJson(value).replace(/\\[nrt]/g, " ") });
    return;
  }
  for (const child of childrenOf(part)) visitPassages(child, visit);
}

function visitParagraphs(
  whole: string,
  visit: (fields: JsonObject, searched: string) => void,
): void {
  const isCode = trackFences();
  let start = { line: 1, offset: 0, index: 0 };
  let [heading, under] = ["", ""];
  const endAt = (next: typeof start): void => {
    const text = whole.slice(start.index, next.index).trimEnd();
    const { line, offset } = start;
    if (text !== "") visit({ line, offset, ...(under && { under }), text }, `${under}\n${text}`);
    [start, under] = [next, heading];
  };

  for (const { text, number: line, offset, index } of linesOf(whole)) {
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
  }
  endAt({ ...start, index: whole.length });
}
