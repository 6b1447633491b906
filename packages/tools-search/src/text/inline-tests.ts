// Rust and Zig keep tests in the file that they test, so a path does not tell tests from code.
import { indentOf } from "@mcp-sluice/internal/code";

const RUST_TEST = /^\s*#\[(?:cfg\(test\)|cfg\(all\(test\b.*|(?:\w+::)*test\b.*)\]\s*$/;
const ZIG_TEST = /^\s*test\b.*\{\s*$/;

/** For each line, 1 if it is part of a test. A test that never closes is not counted. */
export function linesInTests(path: string, lines: readonly string[]): Uint8Array {
  const marks = new Uint8Array(lines.length);
  const opening = path.endsWith(".rs") ? RUST_TEST : path.endsWith(".zig") ? ZIG_TEST : undefined;
  if (!opening) return marks;
  let start: number | undefined;
  for (const [index, line] of lines.entries()) {
    if (start === undefined) {
      if (opening.test(line)) start = index;
    } else if (indentOf(line) === indentOf(lines[start] ?? "") && /[};]$/.test(line.trimEnd())) {
      marks.fill(1, start, index + 1);
      start = undefined;
    }
  }
  return marks;
}
