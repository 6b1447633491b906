// Stretches of a file that no single line gives away.
import type { Span } from "./chunks.js";
import { indentOf } from "./languages.js";

const RUST_TEST = /^\s*#\[(?:cfg\(test\)|cfg\(all\(test\b.*|(?:\w+::)*test\b.*)\]\s*$/;
const ZIG_TEST = /^\s*test\b.*\{\s*$/;

/** The tests that Rust and Zig keep in the file that they test. */
export function inlineTests(path: string, lines: readonly string[]): Span[] {
  const opening = path.endsWith(".rs") ? RUST_TEST : path.endsWith(".zig") ? ZIG_TEST : undefined;
  if (!opening) return [];
  const blocks: Span[] = [];
  let start: number | undefined;
  for (const [index, line] of lines.entries()) {
    if (start === undefined) {
      if (opening.test(line)) start = index;
    } else if (indentOf(line) === indentOf(lines[start] ?? "") && /[};]$/.test(line.trimEnd())) {
      blocks.push({ start, end: index + 1 });
      start = undefined;
    }
  }
  return blocks;
}

/** For each of `count` lines, 1 if it lies in one of the spans. */
export function linesIn(spans: readonly Span[], count: number): Uint8Array {
  const marks = new Uint8Array(count);
  for (const { start, end } of spans) marks.fill(1, start, end);
  return marks;
}
