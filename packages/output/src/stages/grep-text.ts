// The matches of a pattern in one text.
import { ToolError } from "@mcp-sluice/internal/errors";
import { characterBoundary, type Pattern, shortenToBytes } from "@mcp-sluice/internal/text";
import { type Line, linesOf } from "../result/lines.js";
import type { TextResult } from "../result/result.js";
import { withoutColours } from "../text/colours.js";
import { type Listed, withHeadings } from "./numbered-lines.js";

// A line longer than this, such as minified JSON, is shown as an excerpt round each match.
const MAX_WHOLE_LINE = 400;
const EXCERPT_CONTEXT = 100;
const MAX_MATCHES = 2_000_000;

export type Regex = Pick<Pattern, "test" | "matcher">;

export type Match = { line: number; offset: number; before?: string; text: string; after?: string };

/** Each match as a row. Colour codes are neither searched nor shown. */
export function matchesInText(text: string, regex: Regex, context: number): Match[] {
  const matches: Match[] = [];
  for (const { line, excerpt, before, after } of hitsIn(text, regex, context)) {
    const around = (lines: Line[]): string => lines.map((each) => each.text).join("\n");
    const { offset, text: shown } = excerpt;
    matches.push(
      context > 0
        ? { line: line.number, offset, before: around(before), text: shown, after: around(after) }
        : { line: line.number, offset, text: shown },
    );
  }
  return matches;
}

/** The matches as `grep -n` prints them, and how many they are. */
export function listMatches(
  result: TextResult,
  regex: Regex,
  context: number,
): { count: number; lines: string[] } {
  const listed: Listed[] = [];
  const beside = ({ number, text }: Line): string => `${number}- ${text}`;
  for (const { line, excerpt, before, after } of hitsIn(result.text, regex, context)) {
    const isPart = excerpt.text.length < line.text.length;
    const match = `${line.number}: ${isPart ? `…${excerpt.text}…` : excerpt.text}`;
    const text = [...before.map(beside), match, ...after.map(beside)].join("\n");
    listed.push({ number: line.number, text, before: before.length });
  }
  return { count: listed.length, lines: listed.length > 0 ? withHeadings(result, listed) : [] };
}

interface Hit {
  line: Line;
  excerpt: { offset: number; text: string };
  before: Line[];
  after: Line[];
}

/** A line of context is given once: after the last match if it is near enough, or else before the next. */
function* hitsIn(text: string, regex: Regex, context: number): Generator<Hit> {
  let last: Hit | undefined;
  let before: Line[] = [];
  let count = 0;
  for (const line of linesOf(text)) {
    const written = line.text;
    line.text = withoutColours(written);
    if (regex.test(line.text)) {
      for (const excerpt of excerptsOf(line, regex)) {
        // Bytes were counted without the codes, so only the line's start is a true offset.
        if (written !== line.text) excerpt.offset = line.offset;
        if (last) yield last;
        last = { line, excerpt, before, after: [] };
        before = [];
        if (++count > MAX_MATCHES) throw tooManyMatches();
      }
    } else if (context > 0) {
      line.text = shortenToBytes(line.text, MAX_WHOLE_LINE);
      if (last && last.after.length < context) last.after.push(line);
      else if (before.push(line) > context) before.shift();
    }
  }
  if (last) yield last;
}

function* excerptsOf(
  { text, offset: lineOffset }: Line,
  regex: Regex,
): Generator<{ offset: number; text: string }> {
  if (text.length <= MAX_WHOLE_LINE) {
    yield { offset: lineOffset, text };
    return;
  }
  const matcher = regex.matcher(text);
  let [start, offset, count] = [0, lineOffset, 0];
  while (matcher.find()) {
    // A pattern such as "x*" matches nothing at every place, which counts once for the line.
    if (count++ > 0 && matcher.end() === matcher.start()) continue;
    const next = characterBoundary(text, Math.max(start, matcher.start() - EXCERPT_CONTEXT));
    offset += Buffer.byteLength(text.slice(start, next));
    start = next;
    const end = Math.min(matcher.end() + EXCERPT_CONTEXT, start + MAX_WHOLE_LINE);
    yield { offset, text: text.slice(start, characterBoundary(text, end)) };
  }
}

function tooManyMatches(): ToolError {
  return new ToolError("LIMIT_EXCEEDED", "grep has more than the limit of 2,000,000 matches.", {
    suggestion: "Make the pattern narrower.",
  });
}
