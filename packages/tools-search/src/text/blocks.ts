// Stretches of a file that no single line gives away.
import type { Span } from "./chunks.js";
import { indentOf } from "./languages.js";

const RUST_TEST = /^\s*#\[(?:cfg\(test\)|cfg\(all\(test\b.*|(?:\w+::)*test\b.*)\]\s*$/;
const ZIG_TEST = /^\s*test\b.*\{\s*$/;
const ELIXIR_DOC = /^\s*@(?:module|type)?doc (?:~[sS])?"""\s*$/;

/** The tests that Rust and Zig keep in the file that they test. */
export function inlineTests(path: string, lines: readonly string[]): Span[] {
  const opening = path.endsWith(".rs") ? RUST_TEST : path.endsWith(".zig") ? ZIG_TEST : undefined;
  if (!opening) return [];
  const closes = (line: string, first: string): boolean =>
    indentOf(line) === indentOf(first) && /[};]$/.test(line.trimEnd());
  return blocksOf(lines, (line) => opening.test(line), closes);
}

/** Block comments and Elixir's docs, whose inner lines need have no mark of their own. */
export function docBlocks(lines: readonly string[]): Span[] {
  const opens = (line: string): boolean =>
    ELIXIR_DOC.test(line) || (/^\s*\/\*[*!]?(?:\s|$)/.test(line) && !line.includes("*/"));
  const closes = (line: string, first: string): boolean =>
    ELIXIR_DOC.test(first) ? line.trim() === '"""' : line.includes("*/");
  return blocksOf(lines, opens, closes);
}

/** Python's strings in triple quotes that start a line. */
export function docstrings(path: string, lines: readonly string[]): Span[] {
  if (!/\.py[ix]?$/.test(path)) return [];
  const spans: Span[] = [];
  let open: { quotes: string; start: number; isDoc: boolean } | undefined;
  for (const [line, text] of lines.entries()) {
    for (const { 0: quotes, index } of text.matchAll(/"""|'''/g)) {
      if (!open) open = { quotes, start: line, isDoc: /^\s*r?$/.test(text.slice(0, index)) };
      else if (quotes === open.quotes) {
        if (open.isDoc) spans.push({ start: open.start, end: line + 1 });
        open = undefined;
      }
    }
  }
  return spans;
}

/** For each of `count` lines, 1 if it lies in one of the spans. */
export function linesIn(spans: readonly Span[], count: number): Uint8Array {
  const marks = new Uint8Array(count);
  for (const { start, end } of spans) marks.fill(1, start, end);
  return marks;
}

/** A block that never closes is none. */
function blocksOf(
  lines: readonly string[],
  opens: (line: string) => boolean,
  closes: (line: string, first: string) => boolean,
): Span[] {
  const blocks: Span[] = [];
  let start: number | undefined;
  for (const [index, line] of lines.entries()) {
    if (start === undefined) {
      if (opens(line)) start = index;
    } else if (closes(line, lines[start] ?? "")) {
      blocks.push({ start, end: index + 1 });
      start = undefined;
    }
  }
  return blocks;
}
