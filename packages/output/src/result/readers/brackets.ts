// Finds a value in brackets that stands on lines of its own inside prose.
import type { Reading } from "./reader.js";

// A value starts a line, or follows some words and a colon, as in "The query gave: [...]".
const OPENS = /[[{(](?<=^.|\n.|\w [\w()]{1,30}: .)/g;
const BRACKET_OR_QUOTE = /[[\]{}()"']/g;
const REST_OF_LINE = /[ \t\r]*(?:\n\s*|$)/y;

interface Span {
  start: number;
  end: number;
}

/** Reads the longest such value, or run of such values, with `parse`. */
export function readInBrackets(text: string, parse: (text: string) => Reading): Reading {
  const spans = bracketSpans(text);
  const [span] = spans.toSorted((a, b) => b.end - b.start - (a.end - a.start));
  if (!span) return {};
  // A text that starts with data and has more of it further down is damaged data, not prose.
  const startsWithData = /^\s*[[{]/.test(text) && text.slice(0, spans[0]?.start).trim() === "";
  const after = text.slice(span.end);
  if (startsWithData && (spans.length > 1 || /^\s*(?:[{\]},]|\[[^\p{L}])/u.test(after))) return {};
  const { value, json, note } = parse(text.slice(span.start, span.end));
  return value === undefined
    ? {}
    : { value, json, note, outside: [text.slice(0, span.start), after] };
}

function bracketSpans(text: string): Span[] {
  const spans: Span[] = [];
  const opens = new RegExp(OPENS);
  let nextLine = -1;
  for (let open = opens.exec(text); open; open = opens.exec(text)) {
    const end = closingOf(text, open.index);
    // Whatever follows an unclosed bracket may be the inside of a torn value.
    if (end === undefined) break;
    opens.lastIndex = REST_OF_LINE.lastIndex = end;
    if (!REST_OF_LINE.test(text)) continue;
    const last = spans.at(-1);
    if (last && open.index === nextLine) last.end = end;
    else spans.push({ start: open.index, end });
    nextLine = REST_OF_LINE.lastIndex;
  }
  return spans;
}

function closingOf(text: string, start: number): number | undefined {
  const marks = new RegExp(BRACKET_OR_QUOTE);
  marks.lastIndex = start;
  let depth = 0;
  while (marks.test(text)) {
    const mark = text.charAt(marks.lastIndex - 1);
    if (mark === '"' || mark === "'") marks.lastIndex = afterString(text, marks.lastIndex, mark);
    else depth += "[{(".includes(mark) ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return undefined;
}

/** A string ends with its line at the latest, so that an apostrophe in prose hides little. */
function afterString(text: string, from: number, quote: string): number {
  let index = from;
  while (index < text.length && text[index] !== quote && text[index] !== "\n") {
    index += text[index] === "\\" ? 2 : 1;
  }
  return Math.min(index + 1, text.length);
}
