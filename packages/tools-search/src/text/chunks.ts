import { type Code, type Definition, indentOf, isAnnotation } from "@mcp-sluice/internal/code";

const MAX_LINES = 50;
const MAX_CHARACTERS = 2000;

/** Lines `start` up to `end`, counted from 0, without `end`. */
export interface Span {
  start: number;
  end: number;
}

/**
 * Cuts a file into chunks that hold every line with text on it. A cut falls before a definition
 * and its comment if it can, else after a blank line, and as far out in the nesting as it can.
 */
export function cutIntoChunks(
  lines: readonly string[],
  code: Code,
  definitions: Definition[],
): Span[] {
  const isComment = (line: number): boolean =>
    code.lines[line] !== lines[line] && code.lines[line]?.trim() === "";
  const leadsIn = (line: number): boolean => isComment(line) || isAnnotation(lines[line] ?? "");
  const openings = new Set(definitions.map(({ line }) => startOfPreamble(line, leadsIn)));
  const isBlank = (line: number): boolean => lines[line]?.trim() === "";
  const meritOfCut = (line: number): number => {
    const kind = openings.has(line) ? 2 : Number(isBlank(line - 1));
    return isBlank(line) ? -Infinity : kind * 1000 - indentOf(lines[line] ?? "");
  };

  const count = lines.findLastIndex((line) => line.trim() !== "") + 1;
  const chunks: Span[] = [];
  for (let start = 0; start < count; ) {
    if (isBlank(start)) {
      start++;
      continue;
    }
    const limit = Math.min(count, farthestEnd(lines, start));
    let end = limit;
    if (limit < count) {
      const earliest = start + Math.ceil((limit - start) / 4);
      for (let line = limit - 1; line >= earliest; line--) {
        if (meritOfCut(line) > meritOfCut(end)) end = line;
      }
    }
    while (isBlank(end - 1)) end--;
    chunks.push({ start, end });
    start = end;
  }
  return chunks;
}

function farthestEnd(lines: readonly string[], start: number): number {
  const last = Math.min(lines.length, start + MAX_LINES);
  let characters = 0;
  for (let line = start; line < last; line++) {
    characters += lines[line]?.trim().length ?? 0;
    if (characters > MAX_CHARACTERS) return Math.max(line, start + 1);
  }
  return last;
}

function startOfPreamble(line: number, leadsIn: (line: number) => boolean): number {
  let start = line;
  while (line - start < MAX_LINES && leadsIn(start - 1)) start--;
  return start;
}
