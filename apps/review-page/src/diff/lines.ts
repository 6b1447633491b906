import type { Location } from "@mcp-sluice/tools-review/private";
import { parsePatch } from "diff";

const CHUNK_LINES = 80;

export interface Line {
  kind: "added" | "removed" | "same";
  text: string;
  old?: number;
  new?: number;
  /** The line on the other side that this one replaces, or is replaced by. */
  partner?: Line;
  lacksNewline?: boolean;
}

/** Lines that are drawn together, once they come near the window. */
export interface Chunk {
  key: string;
  lines: Line[];
  /** It is part of the diff itself, and not context that was opened. */
  isChanged: boolean;
}

export interface Hunk {
  /** The first line on each side, and the first line after the hunk. */
  start: { old: number; new: number };
  end: { old: number; new: number };
  chunks: Chunk[];
}

export function rowsOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\n$/, "").split("\n");
}

/** Work that was sent as text is one hunk, with no old side. */
export function hunksOfText(text: string): Hunk[] {
  const lines = rowsOf(text).map(
    (row, index): Line => ({ kind: "same", text: row, new: index + 1 }),
  );
  const end = { old: 1, new: lines.length + 1 };
  return [{ start: { old: 1, new: 1 }, end, chunks: chunked(lines, true) }];
}

export function hunksOfPatch(patch: string): Hunk[] {
  const hunks = parsePatch(patch).flatMap((file) => file.hunks);
  return hunks.map(({ oldStart, newStart, lines: rows }) => {
    const lines: Line[] = [];
    let [old, now] = [oldStart, newStart];
    for (const row of rows) {
      const [sign, text, last] = [row.charAt(0), row.slice(1), lines.at(-1)];
      if (sign === "+") lines.push({ kind: "added", text, new: now++ });
      else if (sign === "-") lines.push({ kind: "removed", text, old: old++ });
      else if (sign !== "\\") lines.push({ kind: "same", text, old: old++, new: now++ });
      else if (last) last.lacksNewline = true;
    }
    pairUp(lines);
    const start = { old: oldStart, new: newStart };
    return { start, end: { old, new: now }, chunks: chunked(lines, true) };
  });
}

function pairUp(lines: Line[]): void {
  let removed: Line[] = [];
  let taken = 0;
  for (const [index, line] of lines.entries()) {
    if (line.kind !== "added" && lines[index - 1]?.kind !== "removed") [removed, taken] = [[], 0];
    if (line.kind === "same") removed = [];
    else if (line.kind === "removed") removed.push(line);
    else line.partner = removed[taken++];
    if (line.partner) line.partner.partner = line;
  }
}

export function chunked(all: Line[], isChanged: boolean): Chunk[] {
  return Array.from({ length: Math.ceil(all.length / CHUNK_LINES) }, (_, index) => {
    const lines = all.slice(index * CHUNK_LINES, (index + 1) * CHUNK_LINES);
    return { key: `${lines[0]?.old} ${lines[0]?.new}`, lines, isChanged };
  });
}

export function covers({ side, startLine, endLine }: Location, line: Line): boolean {
  const number = side === "old" ? line.old : line.new;
  const first = startLine || endLine;
  return !!number && !!first && number >= first && number <= (endLine || first);
}

/** The old and the new side of each row. Partners in different chunks each get their own. */
export function sideBySide(lines: Line[]): [Line | undefined, Line | undefined][] {
  const here = new Set(lines);
  return lines.flatMap((line): [Line | undefined, Line | undefined][] => {
    const partner = line.partner && here.has(line.partner) ? line.partner : undefined;
    if (line.kind === "same") return [[line, line]];
    if (line.kind === "removed") return [[line, partner]];
    return partner ? [] : [[undefined, line]];
  });
}
